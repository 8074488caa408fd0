package recipe

var recipes = []Recipe{{
	rocm:       "6.4",
	llvmPrefix: "usr/lib/llvm-21",
	hipPrefix:  "usr",
	components: []component{{
		name:  "compiler",
		suite: "forky",
		roots: []string{
			"clang-21", "lld-21", "clang-tools-21", "llvm-21", "rocm-device-libs-21",
			"libclang-rt-21-dev", // Host code converts _Float16 and __bf16 with its builtins.
		},
		// Headers and start files come from the sysroot; the rest serves tools that no build runs.
		skip: []string{
			"libstdc++-*-dev", "libgcc-*-dev", "libobjc-*-dev", "libc6-dev", "binutils", "python3",
			"libclang1-*", "llvm-*-runtime", "llvm-*-linker-tools", "libpfm4", "lib32*", "libc6-i386",
		},
	}, {
		// Compiling and linking need the headers and the library's symbols, but nothing below it.
		name:  "hip",
		suite: "forky",
		roots: []string{"libamdhip64-dev", "libamdhip64-6"},
		skip:  []string{"*"},
	}, {
		name:  "runtime",
		suite: "forky",
		roots: []string{"libamdhip64-6"},
	}, {
		name:  "python",
		suite: "forky",
		roots: []string{"python3.14-minimal", "libpython3.14-stdlib"},
		// The kernel generator uses no terminal, database or network.
		skip: []string{
			"media-types", "netbase", "tzdata", "libdb5*", "libncursesw6", "libreadline*",
			"libsqlite3-0", "libtinfo6",
		},
	}, {
		// An old release, so that what is linked against it loads on old hosts.
		name:  "sysroot",
		suite: "bullseye",
		roots: []string{"libc6-dev", "libstdc++-10-dev"},
		skip: []string{
			"libc-dev-bin", "libnsl-dev", "libcrypt*", "libasan*", "liblsan*", "libtsan*", "libubsan*",
			"libitm1", "libquadmath0", "libgomp1",
		},
	}},
}}

// alwaysSkipped are character-set converters and documentation.
var alwaysSkipped = []string{"libc-gconv-modules-extra", "gcc-*-base"}
