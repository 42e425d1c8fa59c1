#include "grid/windows/rims.h"

#include "grid/windows/grid_window.h"
#include "grid/windows/halo.h"

namespace kinema {

Rims::Rims(Context& context, const Grid& window)
    : context_(context), alone_(context.device()), window_(window), rims_(rimsOf(window)) {}

std::vector<Rims::Rim> Rims::rimsOf(const Grid& window) {
  const Partition& partition = window.halo->partition();
  const int width = partition.haloWidth();
  std::vector<Rim> rims;
  for (int face = 0; face < 6; ++face) {
    const int a = face / 2;
    if (window.axes[a].halo[face % 2] == 0) continue;
    IndexBox stored = window.storedBox();
    IndexBox owned = window.ownedBox();
    if (owned.size(a) < 4 * width) return {};
    if (face % 2 == 0) {
      owned.end[a] = owned.begin[a] + width;
      stored.end[a] = owned.end[a] + width;
    } else {
      owned.begin[a] = owned.end[a] - width;
      stored.begin[a] = owned.begin[a] - width;
    }
    rims.push_back({windowOn(partition.whole(), stored, owned)});
  }
  return rims;
}

double Rims::samplesOf(const Grid& window) {
  if (!window.halo) return 0;
  double samples = 0;
  for (const Rim& rim : rimsOf(window)) samples += double(rim.grid.count());
  return samples <= largestShare * double(window.count()) ? samples : 0;
}

PassExecutor::Buffers Rims::apply(PassExecutor::Buffers inputs, const PassExecutor::Work& work,
                                  std::size_t lasting) {
  const auto cut = [&](const Buffer& values, const Grid& rim) {
    if (!values) return values;
    const BoxedValues from{values, window_.storedBox()};
    const BoxedValues to{alone_.device().pool().allocate(rim.count() * from.valueBytes()), rim.storedBox()};
    copyBox(alone_, to.box, from, to);
    return to.values;
  };
  const PassExecutor::Buffers kept(inputs.begin(), inputs.begin() + std::ptrdiff_t(lasting));
  if (lasting > 0 && kept != lasting_) {
    lasting_.clear();
    for (Rim& rim : rims_) {
      rim.lasting.clear();
      for (std::size_t n = 0; n < lasting; ++n) {
        const std::size_t first = firstLike(kept, n);
        rim.lasting.push_back(first < n ? rim.lasting[first] : cut(kept[n], rim.grid));
      }
    }
    lasting_ = kept;
  }

  alone_.restartPacing();
  std::vector<std::vector<BoxedValues>> results;
  std::vector<IndexBox> validBoxes;
  for (const Rim& rim : rims_) {
    PassExecutor::Buffers parts;
    for (std::size_t n = 0; n < inputs.size(); ++n)
      parts.push_back(n < lasting ? rim.lasting[n] : cut(inputs[n], rim.grid));
    parts = work({alone_, rim.grid, true, int(results.size())}, std::move(parts));
    results.emplace_back();
    for (const Buffer& part : parts) {
      if (part) results.back().push_back({part, rim.grid.storedBox()});
    }
    validBoxes.push_back(rim.grid.ownedBox());
  }
  return window_.halo->refreshWhile(context_, results, validBoxes, [&] {
    return work({context_, window_, false}, std::move(inputs));
  });
}

}  // namespace kinema
