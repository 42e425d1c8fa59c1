#include "grid/windows/halo.h"

#include <algorithm>

#include "core/transfers.h"
#include "grid/kernels/box_copy.h"
#include "grid/kernels/launch.h"
#include "grid/mesh_samples.h"
#include "grid/windows/grid_window.h"

namespace kinema {
namespace {

/// Values that are stored over a box.
template <class Value>
struct Block {
  Value* values;
  const IndexBox& box;

  std::array<std::int64_t, 3> strides() const {
    return {1, box.size(0), std::int64_t(box.size(0)) * box.size(1)};
  }
};

template <class Value>
void copyBox(Context& context, const IndexBox& box, const Block<Value>& from, const Block<Value>& to) {
  CopyBox<Value> copy{};
  copy.out = to.values + to.box.indexOf(box.begin);
  copy.in = from.values + from.box.indexOf(box.begin);
  for (int a = 0; a < 3; ++a) {
    copy.lattice.size[a] = box.size(a);
    copy.lattice.stride[a] = to.strides()[a];
    copy.inStride[a] = from.strides()[a];
  }
  run(context, copy);
}

/// Calls `use` with an integer of this size, since a copy needs to know no more of a value.
template <class Use>
void withValueOf(std::size_t bytes, const Use& use) {
  if (bytes == 1) return use(std::uint8_t());
  if (bytes == 4) return use(std::uint32_t());
  use(std::uint64_t());
}

}  // namespace

Halo::Halo(Partition partition, const Ranks& ranks)
    : partition_(std::move(partition)), window_(partition_.window(ranks.rank())) {
  const auto add = [&](std::vector<Neighbour>& neighbours, int other, int from, int to,
                       IndexBox Partition::Overlap::*side) {
    if (from >= partition_.parts()) return;
    Neighbour neighbour{other};
    for (const Partition::Overlap& overlap : partition_.overlaps(from, to))
      neighbour.samples += neighbour.boxes.emplace_back(overlap.*side).count();
    if (neighbour.samples > 0) neighbours.push_back(neighbour);
  };
  for (int other = 0; other < ranks.size(); ++other) {
    add(sources_, other, other, ranks.rank(), &Partition::Overlap::target);
    add(targets_, other, ranks.rank(), other, &Partition::Overlap::source);
  }
}

void Halo::refresh(Context& context, std::vector<Buffer> buffers) const {
  buffers.erase(std::remove(buffers.begin(), buffers.end(), Buffer()), buffers.end());
  if (buffers.empty() || partition_.parts() == 1) return;
  withValueOf(buffers.front().bytes() / window_.count(),
              [&](auto value) { refreshAs<decltype(value)>(context, buffers); });
}

// All outgoing samples are packed on the device into one buffer, which crosses the bus once; likewise the
// incoming ones.
template <class Value>
void Halo::refreshAs(Context& context, const std::vector<Buffer>& buffers) const {
  Device& device = context.device();
  const auto countFor = [&](const std::vector<Neighbour>& neighbours) {
    std::int64_t count = 0;
    for (const Neighbour& neighbour : neighbours) count += neighbour.samples * std::int64_t(buffers.size());
    return count;
  };
  const auto forEachBox = [&](const std::vector<Neighbour>& neighbours, const Buffer& packed,
                              const auto& visit) {
    auto* next = packed.as<Value>();
    for (const Neighbour& neighbour : neighbours) {
      for (const Buffer& buffer : buffers) {
        for (const IndexBox& box : neighbour.boxes) {
          visit(Block<Value>{buffer.as<Value>(), window_}, Block<Value>{next, box});
          next += box.count();
        }
      }
    }
  };
  const auto messagesIn = [&](const std::vector<Neighbour>& neighbours, const Buffer& packed) {
    std::vector<Ranks::Message> messages;
    auto* next = packed.as<char>();
    for (const Neighbour& neighbour : neighbours) {
      messages.push_back({neighbour.rank, next, neighbour.samples * buffers.size() * sizeof(Value)});
      next += messages.back().bytes;
    }
    return messages;
  };

  Buffer outgoing = device.allocate<Value>(countFor(targets_));
  forEachBox(targets_, outgoing,
             [&](const auto& window, const auto& packed) { copyBox(context, packed.box, window, packed); });
  outgoing = readableOnHost(device, outgoing);
  Buffer incoming = cpuDevice().allocate<Value>(countFor(sources_));
  context.ranks().exchange(messagesIn(targets_, outgoing), messagesIn(sources_, incoming));
  incoming = readableOnDevice(device, incoming);
  forEachBox(sources_, incoming,
             [&](const auto& window, const auto& packed) { copyBox(context, packed.box, packed, window); });
}

Grid windowOfRank(const Grid& whole, const Ranks& ranks, int haloWidth) {
  if (ranks.isAlone()) return whole;
  const auto halo = std::make_shared<const Halo>(Partition(whole, ranks.size(), haloWidth), ranks);
  Grid grid = windowOn(whole, halo->partition().window(ranks.rank()), halo->partition().owned(ranks.rank()));
  grid.halo = halo;
  return grid;
}

void refreshHalos(Context& context, const Grid& grid, const std::vector<Buffer>& buffers) {
  for (const Buffer& values : buffers) {
    if (grid.mesh && values) grid.mesh->refreshGhosts(context, values);
  }
  if (grid.halo) grid.halo->refresh(context, buffers);
}

void repeatEnds(Context& context, const Grid& grid, const Buffer& values) {
  const IndexBox stored = grid.storedBox();
  for (int a = 0; a < 3; ++a) {
    if (!grid.axes[a].endRepeats) continue;
    IndexBox lastPlane = stored;
    lastPlane.begin[a] = stored.end[a] - 1;
    IndexBox aPeriodOn = stored;
    aPeriodOn.begin[a] += grid.axes[a].size;
    aPeriodOn.end[a] += grid.axes[a].size;
    withValueOf(values.bytes() / stored.count(), [&](auto value) {
      using Value = decltype(value);
      copyBox<Value>(context, lastPlane, {values.as<Value>(), aPeriodOn}, {values.as<Value>(), stored});
    });
  }
}

std::vector<Buffer> uploadWindow(Context& context, const Grid& grid, int planeCount, std::size_t elementBytes,
                                 const Device::Fill& fill) {
  const auto fillOwned = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    std::vector<void*> targets(planeCount);
    forEachRun(grid, Samples::Owned, first, count, [&](const SampleRun& run) {
      for (int p = 0; p < planeCount; ++p)
        targets[p] = static_cast<char*>(planes[p]) + (run.inWindow - first) * elementBytes;
      fill(run.inWhole, run.length, targets.data());
    });
  };
  std::vector<Buffer> planes = context.device().upload(planeCount, grid.count(), elementBytes, fillOwned);
  refreshHalos(context, grid, planes);
  for (const Buffer& plane : planes) repeatEnds(context, grid, plane);
  return planes;
}

}  // namespace kinema
