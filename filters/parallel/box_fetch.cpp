#include "filters/parallel/box_fetch.h"

#include <cstring>

#include "core/device.h"
#include "core/error.h"
#include "core/thread_pool.h"

namespace kinema {
namespace {

using Boxes = std::vector<IndexBox>;

/// Removes from `left` the parts that lie in `offer`, and returns them.
Boxes takeFrom(Boxes& left, const IndexBox& offer) {
  Boxes taken;
  for (IndexBox box : std::exchange(left, {})) {
    const IndexBox common = box.overlap(offer);
    if (common.isEmpty()) {
      left.push_back(box);
      continue;
    }
    taken.push_back(common);
    for (int a = 0; a < 3; ++a) {
      IndexBox below = box;
      IndexBox above = box;
      below.end[a] = box.begin[a] = common.begin[a];
      above.begin[a] = box.end[a] = common.end[a];
      if (!below.isEmpty()) left.push_back(below);
      if (!above.isEmpty()) left.push_back(above);
    }
  }
  return taken;
}

void copyRows(const IndexBox& box, std::size_t tupleBytes, const void* from, const IndexBox& fromBox,
              void* to, const IndexBox& toBox) {
  const std::size_t rowBytes = box.size(0) * tupleBytes;
  const auto grain = std::int64_t((1U << 20U) / rowBytes + 1);
  parallelForRanges(box.count() / box.size(0), grain, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const std::array<int, 3> at = box.sampleAt(row * box.size(0));
      std::memcpy(static_cast<char*>(to) + toBox.indexOf(at) * tupleBytes,
                  static_cast<const char*>(from) + fromBox.indexOf(at) * tupleBytes, rowBytes);
    }
  });
}

/// Boxes that one rank sends to another, packed end to end.
struct Shipment {
  Shipment(int other, Boxes contents, std::size_t bytesPerTuple)
      : peer(other), boxes(std::move(contents)), tupleBytes(bytesPerTuple) {
    std::size_t bytes = 0;
    for (const IndexBox& box : boxes) bytes += box.count() * tupleBytes;
    packed = cpuDevice().pool().allocate(bytes);
  }

  template <class Visit>
  void forEachBox(const Visit& visit) const {
    auto* next = packed.as<char>();
    for (const IndexBox& box : boxes) visit(box, std::exchange(next, next + box.count() * tupleBytes));
  }

  int peer;
  Boxes boxes;
  std::size_t tupleBytes;
  Buffer packed;
};

std::vector<Ranks::Message> messagesOf(const std::vector<Shipment>& shipments) {
  std::vector<Ranks::Message> messages;
  messages.reserve(shipments.size());
  for (const Shipment& s : shipments) messages.push_back({s.peer, s.packed.as<void>(), s.packed.bytes()});
  return messages;
}

}  // namespace

Buffer fetchBox(Ranks& ranks, const DistributedValues& values, const IndexBox& wanted) {
  const std::size_t bytes = values.tupleBytes;
  Buffer result = cpuDevice().pool().allocate(wanted.count() * bytes);
  Boxes left = wanted.isEmpty() ? Boxes() : Boxes{wanted};
  for (const IndexBox& box : takeFrom(left, values.offered[ranks.rank()]))
    copyRows(box, bytes, values.tuples, values.stored, result.as<void>(), wanted);

  std::vector<Shipment> incoming;
  for (int rank = 0; rank < ranks.size() && !left.empty(); ++rank) {
    if (Boxes boxes = takeFrom(left, values.offered[rank]); !boxes.empty())
      incoming.emplace_back(rank, std::move(boxes), bytes);
  }
  if (!left.empty()) {
    throw Error("The ranks' pieces of the grid leave a gap, at the indices (", left[0].begin[0], ", ",
                left[0].begin[1], ", ", left[0].begin[2],
                ") from its corner. Apply Resample To Image first.");
  }
  std::vector<Ranks::Message> orders;
  orders.reserve(incoming.size());
  for (Shipment& s : incoming) orders.push_back({s.peer, s.boxes.data(), s.boxes.size() * sizeof(IndexBox)});

  std::vector<Shipment> outgoing;
  for (const auto& [peer, order] : ranks.post(orders)) {
    const auto* first = order.as<IndexBox>();
    outgoing.emplace_back(peer, Boxes(first, first + order.bytes() / sizeof(IndexBox)), bytes)
        .forEachBox([&](const IndexBox& box, char* to) {
          copyRows(box, bytes, values.tuples, values.stored, to, box);
        });
  }
  ranks.exchange(messagesOf(outgoing), messagesOf(incoming));
  for (const Shipment& shipment : incoming) {
    shipment.forEachBox([&](const IndexBox& box, const char* from) {
      copyRows(box, bytes, from, box, result.as<void>(), wanted);
    });
  }
  return result;
}

}  // namespace kinema
