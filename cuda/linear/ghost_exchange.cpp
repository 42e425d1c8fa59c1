#include "linear/ghost_exchange.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/transfers.h"

namespace kinema {
namespace {

using Peers = std::vector<GhostExchange::Peer>;

Buffer joinedRows(Device& device, const Peers& peers) {
  std::vector<std::int32_t> rows;
  for (const GhostExchange::Peer& peer : peers) rows.insert(rows.end(), peer.rows.begin(), peer.rows.end());
  return rows.empty() ? Buffer() : device.upload(rows);
}

std::int64_t lengthOf(const Buffer& rows) {
  return std::int64_t(rows.bytes() / sizeof(std::int32_t));
}

template <class Value>
Buffer gatherOnHost(Context& context, const Value* values, const Buffer& rows) {
  if (!rows) return {};
  const Buffer packed = context.device().allocate<Value>(lengthOf(rows));
  forEachItem(context, lengthOf(rows),
              GatherItems<Value>{values, rows.as<std::int32_t>(), packed.as<Value>()});
  return readableOnHost(context.device(), packed);
}

template <class Value>
void scatterFromHost(Context& context, const Buffer& packed, const Buffer& rows, Value* values) {
  if (!rows) return;
  const Buffer onDevice = readableOnDevice(context.device(), packed);
  forEachItem(context, lengthOf(rows),
              ScatterItems<Value>{onDevice.as<Value>(), rows.as<std::int32_t>(), values});
}

template <class Value>
std::vector<Ranks::Message> messagesTo(const Peers& peers, Value* packed) {
  std::vector<Ranks::Message> messages;
  for (const GhostExchange::Peer& peer : peers) {
    if (!peer.rows.empty()) messages.push_back({peer.rank, packed, peer.rows.size() * sizeof(Value)});
    packed += peer.rows.size();
  }
  return messages;
}

/// In ascending order, and without -1.
std::vector<std::int32_t> distinctParents(const std::int32_t* parents, std::size_t count) {
  std::vector<std::int32_t> rows(parents, parents + count);
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  if (!rows.empty() && rows.front() < 0) rows.erase(rows.begin());
  return rows;
}

}  // namespace

GhostExchange::GhostExchange(Device& device, int parts, Peers sent, Peers received)
    : parts_(parts),
      sent_(std::move(sent)),
      received_(std::move(received)),
      sentRows_(joinedRows(device, sent_)),
      receivedRows_(joinedRows(device, received_)) {}

template <class Value>
void GhostExchange::refresh(Context& context, Value* values) const {
  if (parts_ == 1) return;
  const Buffer outgoing = gatherOnHost(context, values, sentRows_);
  const Buffer incoming = cpuDevice().allocate<Value>(ghostCount());
  context.ranks().exchange(messagesTo(sent_, outgoing.as<Value>()),
                           messagesTo(received_, incoming.as<Value>()));
  scatterFromHost(context, incoming, receivedRows_, values);
}

template void GhostExchange::refresh(Context&, float*) const;
template void GhostExchange::refresh(Context&, double*) const;
template void GhostExchange::refresh(Context&, std::int32_t*) const;

// Both ends of each list sort the same parents, so they agree on the coarse list without another message.
GhostExchange GhostExchange::coarsened(Context& context, std::int32_t* parents,
                                       std::int64_t coarseRows) const {
  refresh(context, parents);
  Peers sent;
  const Buffer own = gatherOnHost(context, parents, sentRows_);
  const auto* next = own.as<std::int32_t>();
  for (const Peer& peer : sent_) {
    sent.push_back({peer.rank, distinctParents(next, peer.rows.size())});
    next += peer.rows.size();
  }

  Peers received;
  const Buffer theirs = gatherOnHost(context, parents, receivedRows_);
  auto* parent = theirs.as<std::int32_t>();
  auto first = std::int32_t(coarseRows);
  for (const Peer& peer : received_) {
    std::vector<std::int32_t> rows = distinctParents(parent, peer.rows.size());
    for (const std::int32_t* end = parent + peer.rows.size(); parent != end; ++parent) {
      if (*parent >= 0)
        *parent = first + std::int32_t(std::lower_bound(rows.begin(), rows.end(), *parent) - rows.begin());
    }
    for (std::int32_t& row : rows) row = first++;
    received.push_back({peer.rank, std::move(rows)});
  }
  scatterFromHost(context, theirs, receivedRows_, parents);
  return {context.device(), parts_, std::move(sent), std::move(received)};
}

}  // namespace kinema
