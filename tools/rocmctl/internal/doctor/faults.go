// Package doctor names the cause and the fix of ROCm build failures, from a host or from a log.
package doctor

// Fault is one way in which a build fails.
type Fault struct {
	ID string `json:"id"`
	// Row is its number in docs/reference/failures.md; 0 for those that are not about a build.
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
		"The build lacks something that it does not pin: Composable Kernel's sources, a submodule of flash-attention, are not in the tree, or torch is not there at build time.",
		"Clone a tag with its submodules (`git clone --recursive`, or `git submodule update --init`), install torch first and pass --no-build-isolation; or build //kernels:wheel_gfx90a, which pins all."}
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
		"Kernels that are for CDNA cards (MI200 and later), such as this Composable Kernel's, were built for another architecture, such as RDNA.",
		"For gfx11 or gfx12, build a rules_rocm wheel such as //kernels:wheel_gfx1100, or take a flash-attention from after March 2026 (its pull request 2400), or its Triton backend (FLASH_ATTENTION_TRITON_AMD_ENABLE=TRUE). " +
			"Otherwise build for gfx90a, gfx942 or gfx950 only (GPU_ARCHS, PYTORCH_ROCM_ARCH)."}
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
		"The runtime is too old for the kernels' format. A new clang writes code-object version 6, which needs ROCm 6.3.",
		"Compile with -mcode-object-version=5. `rocmctl inspect FILE` shows a file's version and architectures."}
	twoRuntimes = &Fault{"two-runtimes", 29,
		"Two HIP runtimes are in one process: an extension names the system's, and PyTorch brings its own.",
		"Link the extension against torch/lib's copy and import torch first, or use rules_rocm's wheel, which names no runtime."}
	noCodeForGPU = &Fault{"no-code-for-gpu", 30,
		"The program has no code for this GPU's architecture. Often that is a second, integrated GPU.",
		"Build for the architecture that `rocminfo` gives: add it to GPU_TARGETS or PYTORCH_ROCM_ARCH, or install a build that has it. " +
			"Hide a GPU that you do not mean to use with HIP_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES. " +
			"`rocmctl inspect FILE` lists a file's architectures; if the GPU's is among them, see row 28."}
	noLibraryKernels = &Fault{"no-library-kernels", 31,
		"This rocBLAS or hipBLASLt has no kernels for the GPU's architecture.",
		"Install a rocBLAS or hipBLASLt that has them (PyTorch brings its own), hide that GPU with HIP_VISIBLE_DEVICES, or set HSA_OVERRIDE_GFX_VERSION to a sibling that it has. " +
			"If the files are there, check ROCBLAS_TENSILE_LIBPATH. PyTorch does without hipBLASLt under TORCH_BLAS_PREFER_HIPBLASLT=0."}
	missingPackage = &Fault{"missing-package", 32,
		"One of ROCm's development packages, with its headers, is not installed, or is not on the build's include and search paths.",
		"Take it from the same ROCm release as the compiler. If it is installed, set ROCM_PATH and CMAKE_PREFIX_PATH to the tree that has it."}
	missingLibrary = &Fault{"missing-library", 33,
		"The loader does not find one of ROCm's libraries: it is not installed, not on the search path, or of another release.",
		"Install the ROCm release that the program was built for, and put its lib folder in LD_LIBRARY_PATH or /etc/ld.so.conf.d."}
	mixedLibraries = &Fault{"mixed-libraries", 34,
		"One of ROCm's libraries lacks a function that another file needs, most often because they are of different releases.",
		"Take all of them from one ROCm: `ldd FILE` shows where each comes from. Take other releases out of LD_LIBRARY_PATH and LD_PRELOAD; PyTorch brings its own."}
	notLinked = &Fault{"not-linked", 35,
		"The link leaves out the HIP runtime, a ROCm library or the GPU code.",
		"Link with hipcc, or put -L$ROCM_PATH/lib and the library, such as -lamdhip64 or -lrocblas, after the objects."}
	over2GiB = &Fault{"over-2-gib", 36,
		"GPU code makes the library or program larger than 2 GiB, which is as far as x86-64 relocations reach.",
		"Build for fewer architectures (GPU_TARGETS, PYTORCH_ROCM_ARCH), or compile with --offload-compress, which needs ROCm 6.2."}
	otherTorch = &Fault{"other-torch", 37,
		"The extension was built for another PyTorch: another version, C++ ABI or kind of GPU.",
		"Rebuild it for this one (`pip install --no-build-isolation --no-cache-dir --no-binary NAME NAME`), or install the build that matches it. " +
			"For flash-attention, rules_rocm's wheel links to no PyTorch."}
	torchWithoutROCm = &Fault{"torch-without-rocm", 38,
		"This PyTorch is a build for CUDA or the CPU, which pip installs by default.",
		"Uninstall it, and install a ROCm build from PyTorch's or AMD's index; torch.version.hip is then set."}
	cudaBuild = &Fault{"cuda-build", 39,
		"The package was built, or is being built, for NVIDIA's CUDA.",
		"Install a ROCm build of PyTorch first, then a version of the package that supports ROCm, with --no-build-isolation and ROCM_PATH set. " +
			"Unset HIP_PLATFORM=nvidia. CUDA sources of your own need hipify."}
	noExtension = &Fault{"no-extension", 40,
		"flash-attention is installed without its compiled part.",
		"If it was built for its Triton backend, set FLASH_ATTENTION_TRITON_AMD_ENABLE=TRUE at run time too. Otherwise build it again, or install rules_rocm's wheel."}
	unknownArchitecture = &Fault{"unknown-architecture", 41,
		"This compiler or its device libraries do not know the architecture: they are older than the GPU, or the name is misspelt.",
		"Use a newer ROCm, or correct the name in GPU_TARGETS, PYTORCH_ROCM_ARCH or --offload-arch. Each --offload-arch takes a name such as gfx90a."}
	noArchitecture = &Fault{"no-architecture", 42,
		"The build asks the machine for its GPU's architecture, and gets none, as in a container.",
		"Name it: --offload-arch=gfx90a, or GPU_TARGETS, GPU_ARCHS or PYTORCH_ROCM_ARCH."}
	missingInstruction = &Fault{"missing-instruction", 43,
		"The code uses an instruction that one of the build's architectures lacks.",
		"Take that architecture out of GPU_TARGETS or PYTORCH_ROCM_ARCH, or guard the code with its macro, such as __gfx942__."}
	olderBitcode = &Fault{"older-bitcode", 44,
		"The device libraries are older than clang, and lack the code-object version that it writes.",
		"Take clang and rocm-device-libs from one ROCm, or ask for an older version with -mcode-object-version." + usePinned}
	noPlatform = &Fault{"no-platform", 45,
		"HIP's headers are compiled by the host's compiler, and no macro names the platform. ROCm 6 dropped __HIP_PLATFORM_HCC__.",
		"Pass -D__HIP_PLATFORM_AMD__, or link the CMake target hip::host; compile device code with hipcc."}
	changedAPI = &Fault{"changed-api", 46,
		"The code was written for another ROCm release, in which this part of the API differs.",
		"Use the ROCm release that the code names, or a version of the code for this one. Before ROCm 7, the _sync functions need -DHIP_ENABLE_WARP_SYNC_BUILTINS."}
	narrowLaneMask = &Fault{"narrow-lane-mask", 47,
		"The code passes CUDA's 32-bit lane mask to a _sync function, and HIP's masks have 64 bits.",
		"Pass a 64-bit mask, such as __activemask(), in place of 0xffffffff."}
	oldSystemLibraries = &Fault{"old-system-libraries", 48,
		"The C or C++ library that is loaded is older than the file needs. Often conda's libstdc++ hides the system's.",
		"Update that libstdc++ (in conda, the package libstdcxx-ng). For a GLIBC version, use a newer system or build on this one."}
	twoLLVMs = &Fault{"two-llvms", 49,
		"Two copies of LLVM are in one process: ROCm's comgr has one, and Mesa, Triton or another library brings the other.",
		"Load only one: `LD_DEBUG=libs` shows both. Take ROCm and Mesa from one distribution, or remove the OpenCL driver that you do not use."}
	outOfMemory = &Fault{"out-of-memory", 50,
		"A process was killed, most likely because the machine ran out of memory. Each compile of GPU kernels can take gigabytes.",
		"Run fewer at once (MAX_JOBS, -j), build for fewer architectures, or give the machine or container more memory."}
	diskFull = &Fault{"disk-full", 51,
		"A disk is full. Compiles of GPU kernels write large temporary files.",
		"Free some space, or point TMPDIR and the build folder at a larger disk."}
	noBuildTools = &Fault{"no-build-tools", 52,
		"A tool that the build runs is not installed.",
		"With --no-build-isolation, pip installs none: run `pip install ninja packaging psutil setuptools wheel` first."}
	compilerCrash = &Fault{"compiler-crash", 53,
		"The compiler crashed.",
		"Try another ROCm release (`rocmctl exec --sdk`), and the build without its -mllvm flags. Report it with the files that clang names."}
	runTimeCompile = &Fault{"run-time-compile", 54,
		"MIOpen or hiprtc compiles a kernel while the program runs, and that failed.",
		"Install the C++ headers (libstdc++-N-dev) and a ROCm that supports this GPU, and delete ~/.cache/miopen. MIOPEN_LOG_LEVEL=5 shows the compiler's error."}
	hostFlag = &Fault{"host-flag", 55,
		"A flag for the CPU, often one of a distribution's hardening flags, reaches the compile for the GPU.",
		"Put -Xarch_host before it, or take it out of CXXFLAGS."}
	otherPython = &Fault{"other-python", 56,
		"The extension was built for another version of Python.",
		"Rebuild it with this Python, or use rules_rocm's wheel, which fits any."}

	noGPU = &Fault{"no-gpu", 0,
		"The HIP runtime finds no GPU that it can use.",
		"Run `rocmctl doctor` there: it checks the driver, access to /dev/kfd and /dev/dri, HIP_VISIBLE_DEVICES and the runtime's age."}
	badAccess = &Fault{"bad-access", 0,
		"A kernel touched memory that is not its own, or ran code that was built for another GPU.",
		"Unset HSA_OVERRIDE_GFX_VERSION. AMD_SERIALIZE_KERNEL=3 with AMD_LOG_LEVEL=3 names the kernel, and `rocmctl emulate` the instruction."}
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
