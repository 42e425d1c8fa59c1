#include "grid/windows/box_moves.h"

#include "grid/kernels/box_copy.h"
#include "grid/kernels/launch.h"

namespace kinema {
namespace {

std::array<std::int64_t, 3> stridesOf(const IndexBox& box) {
  return {1, box.size(0), std::int64_t(box.size(0)) * box.size(1)};
}

template <class Value>
void copyAs(Context& context, const IndexBox& box, const BoxedValues& from, const BoxedValues& to) {
  CopyBox<Value> copy{};
  copy.out = to.values.as<Value>() + to.box.indexOf(box.begin);
  copy.in = from.values.as<Value>() + from.box.indexOf(box.begin);
  for (int a = 0; a < 3; ++a) {
    copy.lattice.size[a] = box.size(a);
    copy.lattice.stride[a] = stridesOf(to.box)[a];
    copy.inStride[a] = stridesOf(from.box)[a];
  }
  run(context, copy);
}

}  // namespace

// A copy needs to know no more of a value than its size.
void copyBox(Context& context, const IndexBox& box, const BoxedValues& from, const BoxedValues& to) {
  if (from.valueBytes() == 1) return copyAs<std::uint8_t>(context, box, from, to);
  if (from.valueBytes() == 4) return copyAs<std::uint32_t>(context, box, from, to);
  copyAs<std::uint64_t>(context, box, from, to);
}

}  // namespace kinema
