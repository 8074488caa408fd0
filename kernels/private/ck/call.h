// Fills in CK's argument structs and queues the selected instances. CK's headers are slow to parse
// and its forward and backward ones clash, so just two files include them.

#ifndef KERNELS_PRIVATE_CK_CALL_H_
#define KERNELS_PRIVATE_CK_CALL_H_

#include "kernels/abi/calls.h"

namespace rfa {

void LaunchForward(const ForwardCall& call, void* stream);
void LaunchSplitKv(const Attention& attention, const SplitKv& split, void* stream);
void LaunchBackward(const BackwardCall& call, void* stream);

}  // namespace rfa

#endif  // KERNELS_PRIVATE_CK_CALL_H_
