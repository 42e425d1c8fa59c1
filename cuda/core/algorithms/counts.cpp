#include "core/algorithms/counts.h"

#include "core/transfers.h"

namespace kinema {

std::uint32_t readCount(Context& context, const std::uint32_t* onDevice) {
  const Buffer one = context.device().allocate<std::uint32_t>(1);
  forEachItem(context, 1, CopyItems<std::uint32_t>{onDevice, one.as<std::uint32_t>()});
  return *readableOnHost(context.device(), one).as<std::uint32_t>();
}

Counts::Counts(Context& context, std::int64_t items)
    : context_(context), items_(items), buffer_(context.device().allocate<std::uint32_t>(items + 1)) {
  forEachItem(context, 1, FillItems<std::uint32_t>{data() + items, 0});
}

std::int64_t Counts::scan() {
  exclusiveScan(context_, data(), items_ + 1);
  return readCount(context_, data() + items_);
}

}  // namespace kinema
