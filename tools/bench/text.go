package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rules-rocm/rules_rocm/tools/bench/internal/compare"
)

const costHeading = "CPU s\tWALL s\tPEAK MB\tSIZE MB"

func (c cost) cells() string {
	return fmt.Sprintf("%.1f\t%.1f\t%.0f\t%.2f", c.CPUSeconds, c.WallSeconds, megabytes(c.PeakBytes), megabytes(c.SizeBytes))
}

// table aligns rows whose cells are separated by tabs, and ends with an empty line.
func table(rows []string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(aligned, strings.Join(rows, "\n"))
	aligned.Flush()
	return text.String() + "\n"
}

func (b *batchResult) progress() string {
	var counts compare.Counts
	counts.Add(b.Kernels)
	return fmt.Sprintf("%s: upstream %.1f CPU s, ours %.1f, ratio %.2f. %s", b.Key, b.Upstream.CPUSeconds, b.Ours.CPUSeconds, b.CPURatio, verdict(counts))
}

func verdict(c compare.Counts) string {
	text := fmt.Sprintf("Of %d kernels compared, %d have the same machine code and %d spill more than upstream's.", c.Compared, c.SameCode, c.SpillsMore)
	if c.LeftOut > 0 {
		text += fmt.Sprintf(" Upstream's time includes %d more kernels, which we leave out as unreachable.", c.LeftOut)
	}
	if c.Unmatched > 0 {
		text += fmt.Sprintf(" %d of ours are not in upstream's files.", c.Unmatched)
	}
	return text
}

func (r *sampleResult) text() string {
	text := ""
	costs := []string{"BATCH\tINSTANCES\tBUILD\t" + costHeading + "\tCPU RATIO"}
	instances := 0
	for _, b := range r.Batches {
		text += table(b.kernelRows())
		instances += b.Instances
		costs = append(costs,
			fmt.Sprintf("%s\t%d\tupstream\t%s\t", b.Key, b.Instances, b.Upstream.cells()),
			fmt.Sprintf("\t\tours\t%s\t%.2f", b.Ours.cells(), b.CPURatio))
	}
	text += table(append(costs,
		fmt.Sprintf("all\t%d\tupstream\t%s\t", instances, r.Upstream.cells()),
		fmt.Sprintf("\t\tours\t%s\t%.2f", r.Ours.cells(), r.CPURatio),
		fmt.Sprintf("\t\tours, unshared\t%s\t%.2f", r.OursUnshared.cells(), r.UnsharedCPURatio)))
	text += verdict(r.Kernels) + "\n"
	text += fmt.Sprintf("On these batches of %s, upstream takes %.2f times our CPU time.\n", r.Library, r.CPURatio)
	if r.LibraryCPURatio != nil {
		text += fmt.Sprintf("With each family weighted by its instances in the library, it takes %.2f times.\n", *r.LibraryCPURatio)
	}
	return text + elapsed(r.ElapsedSeconds, r.Jobs)
}

func (b *batchResult) kernelRows() []string {
	rows := []string{b.Key + " (ours/upstream)\tARCH\tCODE\tBYTES\tVGPR\tAGPR\tSGPR\tVGPR-SPILL\tSGPR-SPILL\tSCRATCH"}
	for _, k := range b.Kernels {
		row := k.Name + "\t" + k.Architecture + "\t" + codeVerdict(k)
		ours, upstream := figures(k.Ours), figures(k.Upstream)
		for i := range ours {
			row += fmt.Sprintf("\t%v/%v", ours[i], upstream[i])
		}
		rows = append(rows, row)
	}
	return rows
}

func codeVerdict(k *compare.Kernel) string {
	switch {
	case k.Ours == nil:
		return "left out"
	case k.Upstream == nil:
		return "UNMATCHED"
	case k.SpillsMore:
		return "SPILLS MORE"
	case k.SameCode:
		return "same"
	}
	return "differs"
}

func figures(b *compare.Build) [7]any {
	if b == nil {
		return [7]any{"-", "-", "-", "-", "-", "-", "-"}
	}
	return [7]any{b.CodeBytes, b.VGPRs, b.AGPRs, b.SGPRs, b.VGPRSpills, b.SGPRSpills, b.ScratchBytes}
}

func (r *costResult) text() string {
	steps := []string{"LIBRARY\tSTEP\tCPU s\tUNITS"}
	totals := []string{"BUILD\tINSTANCES\t" + costHeading + "\tUNITS", "one fwd file, upstream's way\t1\t" + r.Unit.cells() + "\t1.00"}
	for _, l := range r.Libraries {
		for _, mnemonic := range slices.Sorted(maps.Keys(l.CPUSecondsByMnemonic)) {
			seconds := l.CPUSecondsByMnemonic[mnemonic]
			steps = append(steps, fmt.Sprintf("%s\t%s\t%.1f\t%.2f", l.Library, mnemonic, seconds, seconds/r.Unit.CPUSeconds))
		}
		totals = append(totals, fmt.Sprintf("%s\t%d\t%s\t%.2f", l.Library, l.Instances, l.cells(), l.Units))
	}
	return table(steps) + table(totals) + fmt.Sprintf("The unit is the mean of %.1f CPU s.\n", r.UnitRuns) + elapsed(r.ElapsedSeconds, r.Jobs)
}

func elapsed(seconds float64, jobs int) string {
	return fmt.Sprintf("The run took %.0f s with --jobs=%d.\n", seconds, jobs)
}
