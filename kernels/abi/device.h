// The current HIP device, and whether this library can run on it.

#ifndef KERNELS_ABI_DEVICE_H_
#define KERNELS_ABI_DEVICE_H_

#include "kernels/private/ck/dispatch.h"

namespace rfa {

struct alignas(8) Device {
  int compute_units;
  dispatch::Gpus gpus;
};

// Fails if there is no runtime, no device, or no code for the device or for one that HIP lists
// before it. Asks the runtime about a usable device only once, since that is slow.
Device CurrentDevice();

// The family of GPUs whose instances a call gets. Only a library with both asks the runtime.
dispatch::Gpus CurrentGpus();

// The library's architectures, separated by commas.
const char* Architectures();

}  // namespace rfa

#endif  // KERNELS_ABI_DEVICE_H_
