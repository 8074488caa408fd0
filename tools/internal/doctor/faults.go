// Package doctor names the cause and the fix of ROCm build failures, from a host or from a log.
package doctor

// Fault is one way in which a build fails.
type Fault struct {
	ID string `json:"id"`
	// Row is its number in docs/failures.md; 0 for those that are not about a build.
	Row   int    `json:"row,omitempty"`
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

const usePinned = " `rocmctl exec -- COMMAND` does that with a pinned SDK."

var (
	newerBitcode = &Fault{"newer-bitcode", 1,
		"The device libraries' bitcode comes from a newer LLVM than the clang that reads it.",
		"Take clang and the bitcode from one ROCm: put its bin first on PATH, and unset DEVICE_LIB_PATH and HIP_DEVICE_LIB_PATH." + usePinned}
	noBitcode = &Fault{"no-bitcode", 2,
		"clang is not told where the device libraries are. hipcc reads DEVICE_LIB_PATH, and clang reads HIP_DEVICE_LIB_PATH.",
		"Install rocm-device-libs, and set both variables to the folder that holds ocml.bc." + usePinned}
	hardCodedClang = &Fault{"hard-coded-clang", 3,
		"The distribution's hipcc runs a clang of one fixed name, and was pointed at another ROCm's tree.",
		"Use the hipcc of that tree, or unset ROCM_PATH, HIP_PATH and HIP_CLANG_PATH to use the distribution's ROCm alone." + usePinned}
	mixedHeaders = &Fault{"mixed-headers", 4,
		"HIP's headers come from another ROCm than the rest of the build; often /usr/include/hip wins, through HIP_PATH=/usr.",
		"Remove the distribution's hipcc and libamdhip64-dev, and set HIP_PATH and ROCM_PATH to the same folder." + usePinned}
	versionFile = &Fault{"version-file", 5,
		"HIP's version is wrong or missing: its file moved from bin/.hipVersion to share/hip/version.",
		"Use the hipcc that came with this ROCm, and install its hip-dev package." + usePinned}
	noHipcc = &Fault{"no-hipcc", 6,
		"ROCm is installed without its compiler driver, which is enough to run programs but not to build them.",
		"Install the hipcc package of that same ROCm release, not the distribution's, or build under `rocmctl exec`."}
	wrongCompiler = &Fault{"wrong-compiler", 7,
		"The wrong compiler runs: HIP_CLANG_PATH is left over from another ROCm, or CXX is set where PyTorch reads PYTORCH_NVCC.",
		"Unset HIP_CLANG_PATH. For PyTorch extensions, name hipcc in PYTORCH_NVCC and leave CXX to the host's compiler."}
	nothingToLink = &Fault{"nothing-to-link", 8,
		"The link has no main. After `hipcc -v` that is harmless: it tries to link nothing.",
		"Ask for the version with `hipcc --version`. To compile without linking, pass -c."}
	noPythonHeaders = &Fault{"no-python-headers", 9,
		"The build needs the host's Python headers.",
		"Install python3-dev (or python3-devel) for that Python, or build //kernels:wheel_gfx90a, which needs none."}
	badWheelTag = &Fault{"bad-wheel-tag", 10,
		"The wheel's tag fits no Python here. One that was converted from an egg has a tag, such as py311-cp311, that fits none at all.",
		"Build the wheel itself, with `pip wheel` or //kernels:wheel_gfx90a. `rocmctl audit WHEEL` checks its tags."}
	missingKernels = &Fault{"missing-kernels", 11,
		"Generating the kernels failed unnoticed, and the link allowed undefined symbols.",
		"Run CK's generate.py by hand to see its error, then build afresh. `rocmctl audit WHEEL` finds such symbols before an install."}
	executableStack = &Fault{"executable-stack", 12,
		"A library, often PyTorch's own copy of the HIP runtime, asks for an executable stack, which the loader refuses.",
		"Run `patchelf --clear-execstack` on that file, or install a newer PyTorch."}
	otherRuntime = &Fault{"other-runtime", 13,
		"The host's HIP runtime is of another release than the program was built for, or is missing.",
		"Install ROCm 6.1 or later, of the major version that the program names. rules_rocm's libraries bind to any from 6.1 on."}
	silentFallback = &Fault{"silent-fallback", 14,
		"Flash attention is not in use: the framework fell back to another kernel, and reports no more than that.",
		"Install rules_rocm's wheel, check it with `python -m flash_attn_rocm`, and ask for attn_implementation=\"flash_attention_2\"."}
	unpinnedSources = &Fault{"unpinned-sources", 15,
		"The build takes things that it does not pin: flash-attention's Composable Kernel submodule, or torch at build time.",
		"Check out a tag with its submodules, and install torch first and pass --no-build-isolation; or build //kernels:wheel_gfx90a, which pins all."}
	flagForOtherClang = &Fault{"flag-for-other-clang", 16,
		"A flag was chosen from torch's HIP version, not from the compiler, which is older and lacks it.",
		"Build with the ROCm release that torch.version.hip names, or take the flag out of setup.py."}
	amdOnlyFlag = &Fault{"amd-only-flag", 17,
		"Only some of AMD's own compilers have this -mllvm flag.",
		"Take the flag out, or pass it only after a trial compile has accepted it."}
	noCxxHeaders = &Fault{"no-cxx-headers", 18,
		"clang picks the newest GCC, whose C++ headers are not installed.",
		"Install libstdc++-N-dev for the newest N in /usr/lib/gcc, or pass --gcc-install-dir." + usePinned}
	constantWarpSize = &Fault{"constant-warp-size", 19,
		"The code uses warpSize as a constant, and ROCm 7 made it a run-time value.",
		"Update that code (often an old Composable Kernel), or build it with ROCm 6: `rocmctl exec --sdk 6.4 -- COMMAND`."}
	oldHeaders = &Fault{"old-headers", 20,
		"Old HIP headers use __AMDGCN_WAVEFRONT_SIZE, which a new clang no longer defines.",
		"Take the headers and clang from one ROCm." + usePinned}
	unoptimisedCK = &Fault{"unoptimised-ck", 21,
		"Composable Kernel's device code was built at -O0, at which it does not compile.",
		"Build it with -O3, in debug builds too; add -g for symbols."}
	wrongFamily = &Fault{"wrong-family", 22,
		"Kernels that need CDNA's matrix instructions were built for an RDNA card.",
		"Build them for gfx90a, gfx942 or gfx950 only (GPU_ARCHS, PYTORCH_ROCM_ARCH). A Radeon card needs other kernels."}
	longLinkLine = &Fault{"long-link-line", 23,
		"Thousands of objects on one link line are more than the system takes.",
		"Keep the objects, and link them from a response file (@FILE); or build //kernels:wheel_gfx90a, which links a few."}
	noInstance = &Fault{"no-instance", 24,
		"No kernel instance in the library matches the call's type, head size and features.",
		"Build with that head size (OPT_DIM), or use rules_rocm's wheel, whose error names what is missing."}
	undeclaredInclusion = &Fault{"undeclared-inclusion", 25,
		"Links in /opt/rocm and clang's resource folder lead to headers that the Bazel toolchain does not declare.",
		"Compile HIP with hip_library, or give the toolchain the real paths (readlink -f) of both."}
	compilerLibraries = &Fault{"compiler-libraries", 26,
		"The compiler loads a library of the host, such as libtinfo or libxml2, that was not pinned with it.",
		"Install that library, or use an SDK that has its own loader and libraries: rocm.sdk, or `rocmctl exec`."}
	laneCount = &Fault{"lane-count", 27,
		"The code assumes 64 lanes in a wavefront, and RDNA cards have 32.",
		"Use warpSize in device code and hipDeviceProp_t's on the host, in place of a constant."}
	newCodeObject = &Fault{"new-code-object", 28,
		"The runtime cannot load the kernels. A new clang writes code-object version 6, which needs ROCm 6.3; else they are for another GPU.",
		"Compile with -mcode-object-version=5. `rocmctl inspect FILE` shows a file's version and architectures."}
	twoRuntimes = &Fault{"two-runtimes", 29,
		"Two HIP runtimes are in one process: an extension names the system's, and PyTorch brings its own.",
		"Link the extension against torch/lib's copy and import torch first, or use rules_rocm's wheel, which names no runtime."}

	noDriver = &Fault{"no-driver", 0,
		"The machine has an AMD GPU, and the compute driver lists none.",
		"Load the amdgpu driver (`modprobe amdgpu`); `dmesg` says why if it fails."}
	gpuAccess = &Fault{"gpu-access", 0,
		"This user cannot open the GPU.",
		"Join the group that owns the file (render or video) and log in again. Give a container /dev/kfd and /dev/dri."}
	strayVariable = &Fault{"stray-variable", 0,
		"A variable is set to something that does not fit this machine.",
		"Unset it, in the shell's start-up files too."}
)
