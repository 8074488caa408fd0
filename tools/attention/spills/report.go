package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rules-rocm/rules_rocm/tools/attention/spills/internal/loop"
	"github.com/rules-rocm/rules_rocm/tools/internal/binary/listing"
)

type row struct {
	listing.Kernel
	loop.Estimate
	architecture, batch, readableName string
}

// worstFirst puts VGPRs before SGPRs: they spill to memory, and SGPRs only to lanes of a VGPR.
func worstFirst(a, b row) int {
	return cmp.Or(
		cmp.Compare(b.VGPRSpills, a.VGPRSpills),
		cmp.Compare(b.SGPRSpills, a.SGPRSpills),
		cmp.Compare(b.ScratchBytes, a.ScratchBytes),
		cmp.Compare(b.VGPRs, a.VGPRs),
		cmp.Compare(a.architecture, b.architecture),
		cmp.Compare(a.batch, b.batch),
		cmp.Compare(a.Name, b.Name),
	)
}

func report(rows []row) []byte {
	const format = "%-8s%6v%6v%6v%12v%12v%9v%7v%8v%7v  %-*s  %s\n"
	batchWidth := len("BATCH")
	for _, r := range rows {
		batchWidth = max(batchWidth, len(r.batch))
	}
	text := fmt.Appendf(nil, "%s\n\n", summary(rows))
	text = fmt.Appendf(text, format, "ARCH", "VGPR", "AGPR", "SGPR", "VGPR-SPILL", "SGPR-SPILL", "SCRATCH",
		"WAVES", "CYCLES", "BOUND", batchWidth, "BATCH", "KERNEL")
	for _, r := range slices.SortedFunc(slices.Values(rows), worstFirst) {
		text = fmt.Appendf(text, format, r.architecture, r.VGPRs, r.AGPRs, r.SGPRs, r.VGPRSpills, r.SGPRSpills, r.ScratchBytes,
			wavesThatFit(r.architecture, r.Kernel), orDash(r.Cycles), orDash(r.Bound), batchWidth, r.batch, r.readableName)
	}
	return text
}

func orDash(figure int) any {
	if figure == 0 {
		return "-"
	}
	return figure
}

func summary(rows []row) string {
	var vgprs, sgprs tally
	var scratch uint32
	for _, r := range rows {
		vgprs.add(r.VGPRSpills)
		sgprs.add(r.SGPRSpills)
		scratch = max(scratch, r.ScratchBytes)
	}
	return fmt.Sprintf("Kernels: %d. Spilling VGPRs: %v. Spilling SGPRs: %v. Most scratch: %d bytes a lane.", len(rows), vgprs, sgprs, scratch)
}

type tally struct{ kernels, total, most uint32 }

func (t *tally) add(spills uint32) {
	t.kernels += min(spills, 1)
	t.total += spills
	t.most = max(t.most, spills)
}

func (t tally) String() string {
	return fmt.Sprintf("%d (%d in all, at most %d)", t.kernels, t.total, t.most)
}
