// Fmha does the computing steps of flash_attention_library. Only build actions run it.
package main

import (
	"fmt"
	"os"
)

const usage = `usage:
  fmha group INSTANCES INDEX SOURCE...
  fmha table INDEX TABLE_SOURCE LIST ARCHS POSSIBLE_ARCHS GPUS DTYPES HEAD_DIMS FEATURES SCORE_PARAMS BATCH_KEY...
  fmha scoremod HEADER [-ATTRIBUTE=VALUE]... -- COMPILER [ARGUMENT]...
  fmha patch PATCH ORIGINAL OUTPUT
  fmha embed ASSEMBLY HOST_OBJECT BUNDLE [HOST_OBJECT BUNDLE]...
  fmha audit STAMP LIBRARY
  fmha hazards STAMP OBJDUMP [ARCH CODE_OBJECT]...`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "fmha:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch n := len(args); {
	case n >= 4 && args[0] == "group":
		return group(args[1], args[2], args[3:])
	case n >= 12 && args[0] == "table":
		return writeTable(args[1], args[2], args[3], attributes(args[4:10]), args[10], args[11:])
	case n >= 4 && args[0] == "scoremod":
		return writeScoreMod(args[1], args[2:])
	case n == 4 && args[0] == "patch":
		return patchHeader(args[1], args[2], args[3])
	case n >= 4 && n%2 == 0 && args[0] == "embed":
		return embed(args[1], args[2:])
	case n == 3 && args[0] == "audit":
		return auditLibrary(args[1], args[2])
	case n >= 3 && n%2 == 1 && args[0] == "hazards":
		return checkHazards(args[1], args[2], args[3:])
	}
	return fmt.Errorf("bad arguments %q\n%s", args, usage)
}
