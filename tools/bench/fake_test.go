package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type object = map[string]any

// fake is a workspace, and a Bazel that hands out the plans of two libraries. Its compilers copy
// the kernels of testdata, and log each run.
type fake struct {
	t   *testing.T
	dir string
}

var fakeInstances = map[string][]string{
	"fwd_bf16_d32": {"f1"}, "fwd_bf16_d64": {"f2"}, "fwd_bf16_d128": {"f3"}, "bwd_bf16_d32": {"b1", "b2"},
}

// newFake takes the variables that name each side's build of the kernels.
func newFake(t *testing.T, ours, upstream string) fake {
	if os.Getenv("TEST_SRCDIR") == "" {
		t.Skip("needs kernels that Bazel builds")
	}
	f := fake{t, t.TempDir()}
	t.Setenv("TMPDIR", filepath.Join(f.dir, "tmp"))
	require.NoError(t, os.Mkdir(os.TempDir(), 0o755))
	for name, variable := range map[string]string{"ours": ours, "upstream.a": upstream} {
		require.NoError(t, os.Symlink(filepath.Join(os.Getenv("TEST_SRCDIR"), os.Getenv(variable)), filepath.Join(f.dir, name)))
	}
	f.write("bazel", `#!/bin/sh
for arg; do case $arg in --build_event_json_file=*) events=${arg#*=};; esac; done
cat "`+f.dir+`/$arg.events" >"$events"`)
	f.write("bazel-out/tool", "#!/bin/sh\necho >bazel-out/embedded")
	batches := object{}
	for key, instances := range fakeInstances {
		batches["cdna/"+key] = object{"replaces": instances}
	}
	f.writeJSON("bazel-out/index", object{"version": 2, "batches": batches})
	f.addLibrary("large", "fwd_bf16_d32", "fwd_bf16_d64", "fwd_bf16_d128", "bwd_bf16_d32")
	f.addLibrary("small", "fwd_bf16_d32")
	return f
}

func (f fake) write(name, text string) {
	require.NoError(f.t, os.MkdirAll(filepath.Dir(filepath.Join(f.dir, name)), 0o755))
	require.NoError(f.t, os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o755))
}

func (f fake) writeJSON(name string, value any) {
	data, err := json.Marshal(value)
	require.NoError(f.t, err)
	f.write(name, string(data))
}

func (f fake) compile(mnemonic, output string, inputs ...string) object {
	script := fmt.Sprintf("cat ours %s >/dev/null && cp ours %s && echo %[2]s >>%s/log", strings.Join(inputs, " "), output, f.dir)
	return object{"mnemonic": mnemonic, "argv": []string{"/bin/sh", "-c", script}, "generated": inputs, "outputs": []string{output}}
}

// addLibrary gives each family a precompiled header, and all batches one host object.
func (f fake) addLibrary(name string, keys ...string) {
	actions := []object{
		f.compile("HipPrecompile", "bazel-out/fwd.pch"), f.compile("HipPrecompile", "bazel-out/bwd.pch"), f.compile("HipHost", "bazel-out/host"),
		{"mnemonic": "Embed", "argv": []string{"bazel-out/tool"}, "generated": []string{"bazel-out/tool", "bazel-out/host"}, "outputs": []string{"bazel-out/embedded"}},
	}
	batches, linked := object{}, []string{"bazel-out/embedded"}
	for _, key := range keys {
		code, bundle := "bazel-out/"+key, "bazel-out/"+key+".bundle"
		actions = append(actions, f.compile("HipDevice", code, "bazel-out/"+key[:3]+".pch"), f.compile("HipBundle", bundle, code))
		batches[key], linked = object{"code_objects": []string{code}, "host_object": "bazel-out/host"}, append(linked, bundle)
	}
	f.writeJSON("bazel-out/"+name+".bench_plan.json", object{
		"version": 1, "label": name, "archs": []string{"gfx90a"}, "gpus": "cdna", "batches": batches, "index": "bazel-out/index",
		"instance_dir": "bazel-out/ck", "library": "bazel-out/" + name, "source_sets": [][]string{{"ours"}, {"upstream.a"}},
		"actions":  append(actions, f.compile("Link", "bazel-out/"+name, linked...)),
		"upstream": object{"argv": []string{"/bin/sh", "-c", `cp upstream.a "$4"`}, "source_set": 1},
	})
	f.write(name+".events", fmt.Sprintf(`{"started": {"workspaceDirectory": %q}}
{"workspaceInfo": {"localExecRoot": %[1]q}}
{"namedSetOfFiles": {"files": [{"name": "index"}, {"pathPrefix": ["bazel-out"], "name": "%s.bench_plan.json"}]}}`, f.dir, name))
}

// run returns what the benchmark prints, and checks that it leaves nothing behind.
func (f fake) run(args ...string) (string, error) {
	var out, log strings.Builder
	command := newCommand()
	command.SetOut(&out)
	command.SetErr(&log)
	command.SetArgs(append(args, "--bazel", filepath.Join(f.dir, "bazel")))
	err := command.ExecuteContext(f.t.Context())
	left, _ := os.ReadDir(os.TempDir())
	require.Empty(f.t, left)
	return out.String(), err
}

func (f fake) runJSON(result any, args ...string) {
	out, err := f.run(append(args, "--json")...)
	require.NoError(f.t, err)
	require.NoError(f.t, json.Unmarshal([]byte(out), result))
}

// compiled lists the outputs of our commands that have run.
func (f fake) compiled() []string {
	log, _ := os.ReadFile(filepath.Join(f.dir, "log"))
	return strings.Fields(strings.ReplaceAll(string(log), "bazel-out/", ""))
}
