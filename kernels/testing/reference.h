// Attention and its gradients in double precision, with the library's own score modifier.

#ifndef KERNELS_TESTING_REFERENCE_H_
#define KERNELS_TESTING_REFERENCE_H_

#include "kernels/testing/cases.h"

namespace rfa::testing {

// Takes dropout's random bytes from `found`, and `out` where the backward pass has it as an input.
// Throws if the modifier gives NaN, or if its derivative does not fit its values.
Results Reference(const Problem& problem, const score::Params& params, const Results& found);

}  // namespace rfa::testing

#endif  // KERNELS_TESTING_REFERENCE_H_
