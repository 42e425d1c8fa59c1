#include "grid/windows/halo.h"

#include <algorithm>

#include "core/devices/copy_queue.h"
#include "grid/mesh_samples.h"
#include "grid/windows/grid_window.h"

namespace kinema {

struct Halo::Packet {
  Packet(Device& device, const Neighbour& with, std::size_t arrayCount, std::size_t bytesPerValue,
         bool isStaged)
      : neighbour(with),
        arrays(arrayCount),
        valueBytes(bytesPerValue),
        onDevice(device.pool().allocate(with.samples * arrays * valueBytes)),
        sent(isStaged ? device.host().pool().allocate(onDevice.bytes()) : onDevice) {}

  /// Calls `visit(array, values)` for each box of each array.
  template <class Visit>
  void forEachBox(const Visit& visit) const {
    std::size_t at = 0;
    for (std::size_t array = 0; array < arrays; ++array) {
      for (const IndexBox& box : neighbour.boxes) {
        visit(array, BoxedValues{onDevice.part(at, box.count() * valueBytes), box});
        at += box.count() * valueBytes;
      }
    }
  }

  const Neighbour& neighbour;
  std::size_t arrays;
  std::size_t valueBytes;
  Buffer onDevice;
  Buffer sent;  ///< what the ranks' message holds
};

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
  std::vector<BoxedValues> own;
  for (const Buffer& values : buffers) {
    if (values) own.push_back({values, window_});
  }
  if (own.empty() || partition_.parts() == 1) return;
  refreshWhile(context, {own}, {window_}, [&] { return buffers; });
}

// Where a message must pass through the host, it crosses the bus while the one before it is being sent.
std::vector<Buffer> Halo::refreshWhile(Context& context, const std::vector<std::vector<BoxedValues>>& rims,
                                       const std::vector<IndexBox>& validBoxes,
                                       const std::function<std::vector<Buffer>()>& compute) const {
  Device& device = context.device();
  Ranks& ranks = context.ranks();
  const auto packetFor = [&](const Neighbour& neighbour) {
    const bool isStaged = device.isGpu() && (!ranks.takesDeviceMemory() || neighbour.rank == ranks.rank());
    return Packet(device, neighbour, rims[0].size(), rims[0][0].valueBytes(), isStaged);
  };
  std::vector<Packet> arriving;
  std::transform(sources_.begin(), sources_.end(), std::back_inserter(arriving), packetFor);
  std::vector<Packet> leaving;
  std::vector<std::unique_ptr<CopyQueue>> downloads;
  std::vector<Ranks::Message> outgoing;
  for (const Neighbour& neighbour : targets_) {
    const Packet& packet = leaving.emplace_back(packetFor(neighbour));
    packet.forEachBox([&](std::size_t array, const BoxedValues& packed) {
      const auto rim = std::find_if(validBoxes.begin(), validBoxes.end(),
                                    [&](const IndexBox& valid) { return valid.contains(packed.box); });
      copyBox(context, packed.box, rims.at(rim - validBoxes.begin())[array], packed);
    });
    CopyQueue& queue = *downloads.emplace_back(device.openCopyQueue());
    queue.followWork();
    if (packet.sent != packet.onDevice) queue.copy(packet.sent, packet.onDevice);
    outgoing.push_back(
        {neighbour.rank, packet.sent.as<void>(), packet.sent.bytes(), [&queue] { queue.wait(); }});
  }

  const std::unique_ptr<CopyQueue> uploads = device.openCopyQueue();
  uploads->followWork();
  context.restartPacing();
  std::vector<Buffer> buffers = compute();
  uploads->wait();  // until earlier work has let go of the memory that messages arrive in
  std::vector<Ranks::Message> incoming;
  for (const Packet& packet : arriving) {
    const auto upload = [&] {
      if (packet.sent != packet.onDevice) uploads->copy(packet.onDevice, packet.sent);
    };
    incoming.push_back({packet.neighbour.rank, packet.sent.as<void>(), packet.sent.bytes(), upload});
  }
  ranks.exchange(outgoing, incoming);
  uploads->wait();

  std::vector<Buffer> filled = buffers;
  filled.erase(std::remove(filled.begin(), filled.end(), Buffer()), filled.end());
  for (const Packet& packet : arriving) {
    packet.forEachBox([&](std::size_t array, const BoxedValues& packed) {
      copyBox(context, packed.box, packed, {filled[array], window_});
    });
  }
  return buffers;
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
    copyBox(context, lastPlane, {values, aPeriodOn}, {values, stored});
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
