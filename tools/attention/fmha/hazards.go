package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/disassembly"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/hazard"
)

const hazardsShown = 10

func checkHazards(stampPath, objdump string, archsAndCodeObjects []string) error {
	for pair := range slices.Chunk(archsAndCodeObjects, 2) {
		functions, err := disassembly.Of(objdump, pair[1])
		if err != nil {
			return err
		}
		found := hazard.Find(functions, pair[0])
		if len(found) > 0 {
			return fmt.Errorf("%s would read stale registers on a %s, in %d places:\n  %s\n"+
				"The compiler puts no wait states around inline assembly. If a score modifier has any, write it in C++ "+
				"or start it with s_nop; otherwise report this, with the ROCm version",
				pair[1], pair[0], len(found), strings.Join(found[:min(len(found), hazardsShown)], "\n  "))
		}
	}
	return os.WriteFile(stampPath, nil, outputMode)
}
