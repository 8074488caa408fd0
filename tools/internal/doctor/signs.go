package doctor

import "regexp"

// sign is how a fault shows in a line of a log. All its parts are in lower case.
type sign struct {
	fault *Fault
	text  string         // The line holds it. That is checked first, since it is quick.
	shape *regexp.Regexp // If set, the line matches it too.
	with  *sign          // If set, some line of the log has this sign too.
}

var (
	shape = regexp.MustCompile

	notThere = `['"]?: (command not found|not found|no such file)`

	mentionsAMDTree  = &sign{text: "/opt/rocm"}
	mentionsWarpSize = &sign{text: "warpsize"}
	systemRuntime    = &sign{text: "libamdhip64", shape: shape(`(/opt/rocm[^/]*/lib|/lib/x86_64-linux-gnu|/usr/lib(64)?)/libamdhip64`)}

	contexts = []*sign{mentionsAMDTree, mentionsWarpSize, systemRuntime}
)

// A line shows only the first of these that it matches, besides any that need another line.
var signs = []sign{
	{fault: newerBitcode, text: "unknown attribute kind"},
	{fault: newerBitcode, text: "producer", shape: shape(`producer:? '?\w*llvm.*reader:? '?llvm`)},
	{fault: noBitcode, text: "cannot find rocm device library"},
	{fault: hardCodedClang, text: "clang", shape: shape(`clang(\+\+)?-\d+` + notThere)},
	{fault: mixedHeaders, text: "/usr/include/hip/", with: mentionsAMDTree},
	{fault: mixedHeaders, text: "hip_path", shape: shape(`\bhip_path *[=:] *"?/usr/?("|\s|$)`), with: mentionsAMDTree},
	{fault: versionFile, text: ".hipversion", shape: shape(`not found|no such file|cannot|can't|could not|fail|not exist|missing`)},
	{fault: versionFile, text: "cannot give hip version"},
	{fault: noHipcc, text: "hipcc", shape: shape(`hipcc` + notThere + `|no such file or directory: '[^']*hipcc'`)},
	{fault: wrongCompiler, text: "clang", shape: shape(`/clang(\+\+)?` + notThere + `|hip clang compiler not found`)},
	{fault: wrongCompiler, text: "option", shape: shape(`(unrecognized command.line|unknown) option.*(--offload-arch|--amdgpu-target|gpu-rdc)`)},
	{fault: wrongCompiler, text: "language hip not recognized"},
	{fault: wrongCompiler, text: "your compiler (", shape: shape(`hipcc\) is not compatible`)},
	{fault: nothingToLink, text: "undefined ", shape: shape(`undefined (symbol: main\b|reference to .main')`)},
	{fault: noPythonHeaders, text: "python.h", shape: shape(`file not found|no such file`)},
	{fault: badWheelTag, text: "is not a supported wheel on this platform"},
	{fault: missingKernels, text: "undefined symbol", shape: shape(`undefined symbol: .*fmha_`)},
	{fault: executableStack, text: "cannot enable executable stack"},
	{fault: otherRuntime, text: "libamdhip64.so", shape: shape(`libamdhip64\.so[.0-9]*(: cannot open shared object| => not found)`)},
	{fault: otherRuntime, text: "hip", shape: shape(`version .hip_[0-9.]+' not found|undefined symbol: hip\w+(r0600|, version hip_)`)},
	{fault: silentFallback, text: "torch was not compiled with flash attention"},
	{fault: silentFallback, text: "flash attention kernel not used"},
	{fault: silentFallback, text: "flash", shape: shape(`flash.?att(n|ention).*(falling back|not installed|not available)`)},
	{fault: unpinnedSources, text: "no module named", shape: shape(`no module named '?torch\b('|$)`)},
	{fault: unpinnedSources, text: "composable_kernel", shape: shape(`composable_kernel\S*( is missing|.? \[errno 2\])|(fatal|failed).*submodule`)},
	{fault: flagForOtherClang, text: "unknown argument", shape: shape(`unknown argument:? '-f\S*(offload|gpu|hip)`)},
	{fault: amdOnlyFlag, text: "unknown command line argument '-", shape: shape(`'--?(amdgpu|lsr|enable-post)`)},
	{fault: noCxxHeaders, text: "file not found", shape: shape(`'(cmath|cstdlib|cstddef|algorithm|new|type_traits)' file not found`)},
	{fault: noCxxHeaders, text: "could not find standard c++ header"},
	{fault: constantWarpSize, text: "constant expression", shape: shape(`never produces a|not (an integral|a) constant|initialized by a constant`), with: mentionsWarpSize},
	{fault: oldHeaders, text: "undeclared identifier '__amdgcn_wavefront_size"},
	{fault: unoptimisedCK, text: "operand has incorrect register class"},
	{fault: wrongFamily, text: "needs target feature mai-insts"},
	{fault: longLinkLine, text: "argument list too long"},
	{fault: noInstance, text: "invalid argument for fmha_"},
	{fault: undeclaredInclusion, text: "undeclared inclusion(s)"},
	{fault: compilerLibraries, text: "cannot open shared object", shape: shape(`lib(tinfo|xml2|ncurses|edit|z3)\w*\.so`)},
	{fault: laneCount, text: "size", shape: shape(`(assertion|mismatch).*(warp|wavefront).?size.{0,40}\b(32|64)\b`)},
	{fault: laneCount, text: "result", shape: shape(`(wrong|incorrect) results?.*(navi|rdna|gfx1[0-2]\d\d)`)},
	{fault: newCodeObject, text: "object", shape: shape(`(unsupported|invalid|unknown).code.object|code.object.version.*(not supported|unsupported)`)},
	{fault: newCodeObject, text: "hiperrornobinaryforgpu", shape: shape(`: |unable|fail`)},
	{fault: newCodeObject, text: "kernel image", shape: shape(`kernel image is invalid|no kernel image is available`)},
	{fault: twoRuntimes, text: "torch/lib/libamdhip64", with: systemRuntime},
}
