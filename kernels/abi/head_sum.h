// One thread's share of summing groups of heads. It is plain C++, so tests run it on the host.

#ifndef KERNELS_ABI_HEAD_SUM_H_
#define KERNELS_ABI_HEAD_SUM_H_

#include <cstdint>

#include "kernels/abi/rows.h"
#include "kernels/abi/vectors.h"

namespace rfa {

struct HeadSum {
  Rows from, to;
  UsedRows used;
  int group;
};

// Computes the `index`th vector of one head of `sum.to`, if it has that many.
template <typename Element>
RFA_HOST_DEVICE void SumVector(const HeadSum& sum, uint32_t sequence, uint32_t head,
                               uint32_t index) {
  const Place to = Place::Of(sum.to, sum.used, sequence, head, index);
  if (!to.IsIn(sum.to)) return;
  Vector<float> total = {};
  Place from = to;
  from.head *= sum.group;
  const int members = to.column < sum.from.head_dim ? sum.group : 0;
  for (int member = 0; member < members; ++member, ++from.head)
    total.Add(from.In<Element>(sum.from));
  to.In<Element>(sum.to) = total.As<Element>();
}

}  // namespace rfa

#endif  // KERNELS_ABI_HEAD_SUM_H_
