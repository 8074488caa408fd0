// The current HIP device, and whether this library can run on it.

#ifndef KERNELS_ABI_DEVICE_H_
#define KERNELS_ABI_DEVICE_H_

namespace rfa {

struct Device {
  int compute_units;
};

// Fails if there is no runtime, no device, or no code for the device. Asks the runtime for a
// device's properties only once, since that is slow.
Device CurrentDevice();

// The library's architectures, separated by commas.
const char* Architectures();

}  // namespace rfa

#endif  // KERNELS_ABI_DEVICE_H_
