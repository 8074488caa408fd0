// Package sdkenv lays a pinned SDK out as an installed ROCm, for Make, CMake and setup.py.
package sdkenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/lock/lockpb"
	"github.com/rules-rocm/rules_rocm/tools/internal/sdk/store"
)

// revision goes up with each change to what a prefix holds, so that cached ones are written again.
const revision = 1

var (
	drivers = []string{"clang", "clang++"}
	helpers = []string{
		"clang-linker-wrapper", "clang-offload-bundler", "clang-offload-packager", "clang-scan-deps", "ld.lld", "llc", "lld",
		"llvm-ar", "llvm-mc", "llvm-nm", "llvm-objcopy", "llvm-objdump", "llvm-ranlib", "llvm-readelf", "llvm-strip",
	}
)

// Host is what a prefix takes from the machine.
type Host struct {
	// GCC is the folder of the GCC whose C and C++ libraries to build against. Without one the pinned sysroot serves.
	GCC string
	// Archs are those of its GPUs.
	Archs []string
}

type layout struct {
	Host
	compiler, hip, hipcc, sysroot part

	root string
	err  error // The first.
}

// Install returns the folder of a prefix, and writes it on first use.
func Install(ctx context.Context, s store.Store, pinned *lockpb.Lock, host Host) (root string, err error) {
	l := layout{Host: host}
	needed := map[string]*part{"hipcc": &l.hipcc, "hip": &l.hip, "compiler": &l.compiler, "sysroot": &l.sysroot}
	for _, name := range []string{"hipcc", "hip", "compiler", "sysroot"} {
		if name == "sysroot" && host.GCC != "" {
			continue
		}
		if *needed[name], err = unpackPart(ctx, s, pinned, name); err != nil {
			return "", err
		}
	}
	return s.Folder("rocm", fmt.Sprint(revision, l), func(root string) error {
		l.root = root
		l.writeCompiler()
		l.writeDrivers()
		l.write(".info/version", pinned.GetRocmVersion()+"\n")
		if l.err == nil {
			l.writeRuntime(ctx)
		}
		return l.err
	})
}

func (l *layout) fail(err error) { l.err = cmp.Or(l.err, err) }

// path makes the folder of a file of the prefix, and returns the file's path.
func (l *layout) path(name string) string {
	path := filepath.Join(l.root, name)
	l.fail(os.MkdirAll(filepath.Dir(path), 0o755))
	return path
}

func (l *layout) write(name, text string)  { l.fail(os.WriteFile(l.path(name), []byte(text), 0o644)) }
func (l *layout) link(name, target string) { l.fail(os.Symlink(target, l.path(name))) }

func (l *layout) script(name, commands string) {
	l.fail(os.WriteFile(l.path(name), []byte("#!/bin/sh\n"+commands+"\n"), 0o755))
}

func (l *layout) writeCompiler() {
	bitcode, bitcodeErr := findDir("ocml.bc", l.compiler.hip+"/amdgcn/bitcode", l.compiler.llvm)
	headers, headersErr := findDir("__clang_hip_runtime_wrapper.h", l.compiler.llvm+"/lib/clang")
	l.fail(errors.Join(bitcodeErr, headersErr))
	l.link("amdgcn/bitcode", bitcode)
	l.link("lib/llvm", "../llvm")
	l.link("llvm/lib/clang", filepath.Dir(filepath.Dir(headers)))

	// Arguments from a file bring no warning where they go unused.
	system := "--sysroot=" + l.sysroot.system
	if l.GCC != "" {
		system = "--gcc-install-dir=" + l.GCC
	}
	arguments := []string{
		system, "-resource-dir=" + filepath.Dir(headers), "-fuse-ld=lld",
		"--rocm-path=" + l.root, "--hip-path=" + l.root, "--rocm-device-lib-path=" + bitcode,
		"-isystem", l.root + "/include", // Before a distribution's /usr/include/hip.
		"-L" + l.root + "/lib", "-mcode-object-version=5",
	}
	// The HIP toolchain does the same, and says why.
	if major, _ := strconv.Atoi(filepath.Base(filepath.Dir(headers))); major >= 21 {
		arguments = append(arguments, "-Xarch_device -Wp,-target-feature,-real-true16")
	}
	l.write("libexec/clang.cfg", strings.Join(arguments, "\n")+"\n")

	// The driver starts itself and its helpers from libexec, where nothing adds arguments.
	for _, tool := range slices.Concat(drivers, helpers) {
		if firstOf(l.compiler.llvm+"/bin", tool) == "" {
			continue
		}
		l.script("libexec/"+tool, "exec "+l.compiler.command(l.compiler.llvm+"/bin/"+tool)+` "$@"`)
		arguments := ""
		if slices.Contains(drivers, tool) {
			arguments = " -no-canonical-prefixes --no-default-config --config=" + l.root + "/libexec/clang.cfg"
			l.link("bin/amd"+tool, "../llvm/bin/"+tool)
			l.link("llvm/bin/amd"+tool, tool)
		}
		l.script("llvm/bin/"+tool, "exec "+l.root+"/libexec/"+tool+arguments+` "$@"`)
	}
}

func (l *layout) writeDrivers() {
	var exports strings.Builder
	for _, setting := range Settings(l.root, nil) {
		if !setting.isList {
			exports.WriteString(setting.String() + "\n")
		}
	}
	for _, tool := range []string{"hipcc", "hipconfig"} {
		// In ROCm 6.1 the plain name is a Perl script.
		program := firstOf(l.hipcc.hip+"/bin", tool+".bin", tool)
		if program == "" {
			l.fail(fmt.Errorf("the SDK has no %s; write the lock again with `rocmctl lock`", tool))
		}
		l.script("bin/"+tool, exports.String()+"exec "+l.hipcc.command(l.hipcc.hip+"/bin/"+program)+` "$@"`)
	}
	// hipcc and CMake ask these when a build names no architecture. gfx000 stands for the CPU.
	l.script("bin/rocm_agent_enumerator", "printf '%s\\n' gfx000 "+strings.Join(l.Archs, " "))
	l.script("llvm/bin/amdgpu-arch", "for arch in "+strings.Join(l.Archs, " ")+`; do echo "$arch"; done`)
}
