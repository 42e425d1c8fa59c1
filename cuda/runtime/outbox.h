#pragma once

#include <string>
#include <vector>

#include "runtime/ranks.h"

namespace kinema {

/// Collects bytes for each rank, this one included.
class Outbox {
public:
  explicit Outbox(Ranks& ranks) : ranks_(ranks), packets_(ranks.size()) {}

  void add(int rank, const void* data, std::size_t bytes) {
    packets_[rank].append(static_cast<const char*>(data), bytes);
  }

  /// Collective. Empties the outbox, and returns what the ranks had for this one, in their order.
  std::vector<Ranks::Parcel> post() {
    std::vector<std::string> packets = std::exchange(packets_, std::vector<std::string>(ranks_.size()));
    std::vector<Ranks::Message> messages;
    messages.reserve(packets.size());
    for (int rank = 0; rank < ranks_.size(); ++rank)
      messages.push_back({rank, packets[rank].data(), packets[rank].size()});
    return ranks_.post(messages);
  }

  /// The same, if all that was added is of one type.
  template <class Value>
  std::vector<Value> postValues() {
    std::vector<Value> values;
    for (const auto& [peer, contents] : post()) {
      const Value* first = contents.template as<Value>();
      values.insert(values.end(), first, first + contents.bytes() / sizeof(Value));
    }
    return values;
  }

private:
  Ranks& ranks_;
  std::vector<std::string> packets_;
};

}  // namespace kinema
