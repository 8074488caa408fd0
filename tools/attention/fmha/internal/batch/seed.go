package batch

import (
	"fmt"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/instance"
)

// An inline function that nothing calls instantiates a kernel's templates, but unlike a launch it
// puts no kernel into the batches that use the header.
const seedSection = `
namespace seed_%[1]d {
%[2]s

inline __device__ void Instantiate(const %[3]s::Kargs& arguments) { %[3]s{}(arguments); }
}  // namespace seed_%[1]d
`

// Seed returns a header to precompile for the batches of general instances, from one of them.
func Seed(instances []instance.Instance) []byte {
	source := fmt.Appendf(nil, preamble, launchers[instances[0].Family].header)
	for i, in := range instances {
		if !in.Seeds() {
			continue
		}
		kernel := in.Kernel
		if in.Family == instance.SplitKV {
			kernel += "<true, false>::fmha_kernel" // The one that LaunchSplitKv always uses.
		}
		source = fmt.Appendf(source, seedSection, i, in.Declarations, kernel)
	}
	return source
}
