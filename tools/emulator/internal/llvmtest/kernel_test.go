package llvmtest

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/barrier"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/hazard"
	waitcheck "github.com/rules-rocm/rules_rocm/tools/emulator/internal/check/wait"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/gpu"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/launch"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/space"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/report"
)

var processors = []string{"gfx90a", "gfx942"}

const (
	codeAddress = 0x1000_0000
	dataAddress = 0x7f00_0000_0000
	entry       = 0x100
	ldsSize     = 512
	scratchSize = 32
	dataDwords  = 256
)

// kernel is a program in assembly. It starts with scratch memory's descriptor in s[0:3], the
// address of its data in s[4:5], the workgroup in s6 and the work-item in v0. Dword i of the data
// starts as 1000+i.
type kernel struct {
	processor, source string
	workgroups, items uint32
	budget            uint64
	sramecc           bool
	checks            []check.Check
}

func imageOf(code []byte) []byte {
	image := make([]byte, entry)
	for offset, value := range map[int]uint32{
		0: ldsSize, 4: scratchSize, 16: entry,
		44: 7, 48: 7, // 32 VGPRs and 32 accumulator registers
		52: 6<<1 | 1<<7, 56: 1 | 1<<3 | 1<<10, // 32 lanes on RDNA
	} {
		binary.LittleEndian.PutUint32(image[offset:], value)
	}
	return append(image, code...)
}

func (k kernel) runCode(t *testing.T, code []byte) ([]uint32, launch.Stats, error) {
	image, data := imageOf(code), make([]byte, 4*dataDwords)
	for i := range uint32(dataDwords) {
		binary.LittleEndian.PutUint32(data[4*i:], 1000+i)
	}
	space := space.NewSpace()
	require.NoError(t, space.Map(codeAddress, image, "the code"))
	require.NoError(t, space.Map(dataAddress, data, "the data"))
	object := new(report.Object)
	stats, err := launch.Run(launch.Launch{
		Memory: space, Code: launch.NewCode(k.processor, codeAddress, image, object, k.checks), Kernel: &report.Kernel{Name: "example", Object: object},
		Descriptor: codeAddress, Kernarg: dataAddress, Budget: k.budget, Device: &launch.Device{SRAMECC: k.sramecc, Interrupt: func() {}},
		Workgroups: [3]uint32{max(k.workgroups, 1), 1, 1}, WorkgroupSize: [3]uint32{cmp.Or(k.items, 64), 1, 1},
	})
	dwords := make([]uint32, dataDwords)
	_, decodeErr := binary.Decode(data, binary.LittleEndian, dwords)
	require.NoError(t, decodeErr)
	return dwords, stats, err
}

// run requires a kernel that has no checks of its own to wait for its loads.
func (k kernel) run(t *testing.T) ([]uint32, launch.Stats, error) {
	if k.checks == nil {
		var found findings
		k.checks = []check.Check{waitcheck.New(&found)}
		defer func() { assert.Empty(t, found.all) }()
	}
	if k.processor == "" {
		k.processor = processors[0]
	}
	var code []byte
	for _, line := range assemble(t, gpu.Find(k.processor), k.source+"\ns_endpgm\n") {
		code = append(code, line.bytes...)
	}
	return k.runCode(t, code)
}

// findings is a report.Sink.
type findings struct {
	mutex sync.Mutex
	all   []*report.Finding
}

func (f *findings) Report(finding *report.Finding) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.all = append(f.all, finding)
}

func instructionChecks(sink report.Sink) []check.Check {
	return []check.Check{barrier.New(sink), waitcheck.New(sink), hazard.New(sink)}
}

// findings runs the kernel to its end, and returns those of one kind.
func (k kernel) findings(t *testing.T, kind report.Kind) []*report.Finding {
	var found findings
	k.checks = instructionChecks(&found)
	_, _, err := k.run(t)
	require.NoError(t, err)
	return slices.DeleteFunc(found.all, func(f *report.Finding) bool { return f.Kind != kind })
}

func (k kernel) fault(t *testing.T) *launch.Fault {
	_, _, err := k.run(t)
	var fault *launch.Fault
	require.ErrorAs(t, err, &fault)
	return fault
}
