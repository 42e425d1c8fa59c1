#include "core/ranks.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <numeric>

#include "core/algorithms/ordered_bits.h"
#include "core/device.h"
#include "core/error.h"

namespace kinema {
namespace {

class OneRank final : public Ranks {
  int rank() const override { return 0; }
  int size() const override { return 1; }
  void reduceToLargest(std::int64_t*, int) override {}
  std::vector<std::string> allGather(const std::string& own) override { return {own}; }
  // Messages to oneself are copied, and never get here.
  void send(const Message&) override {}
  void receive(const Message&) override {}
};

}  // namespace

/// Not derived from std::exception, so that no handler on the way up to `together` takes it for a local
/// failure.
struct Ranks::SharedFailure {
  bool isAbort;
  std::string message;
};

// A rank that fails calls agreeOn once more, which pairs with the agreeOn that begins the other ranks' next
// collective call.
void Ranks::together(const std::function<void()>& work) {
  if (isAlone()) return work();
  try {
    try {
      work();
      checkIn();
    } catch (const Aborted&) {
      agreeOn(aborted, "");
    } catch (const std::exception& failure) {
      agreeOn(failed, messageOf(failure));
    }
  } catch (const SharedFailure& failure) {
    if (failure.isAbort) throw Aborted();
    throw Error("", failure.message);
  }
}

void Ranks::checkIn() {
  if (!isAlone()) agreeOn(going, "");
}

void Ranks::agreeOn(Outcome own, const std::string& message) {
  std::int64_t worst = own;
  reduceToLargest(&worst, 1);
  if (worst == going) return;
  const std::vector<std::string> messages = allGather(message);
  const auto first = std::find_if(messages.begin(), messages.end(), [](const auto& m) { return !m.empty(); });
  throw SharedFailure{worst == aborted, first != messages.end() ? *first : ""};
}

void Ranks::keepLargest(double* values, int count) {
  if (isAlone()) return;
  // Signed integers keep the order once the top bit is turned over.
  constexpr auto top = signBit<std::uint64_t>;
  std::vector<std::int64_t> keys(count);
  for (int n = 0; n < count; ++n)
    keys[n] = std::int64_t(orderedBits(std::isnan(values[n]) ? std::fabs(values[n]) : values[n]) ^ top);
  checkIn();
  reduceToLargest(keys.data(), count);
  for (int n = 0; n < count; ++n) values[n] = fromOrderedBits(std::uint64_t(keys[n]) ^ top);
}

double Ranks::largest(double value) {
  keepLargest(&value, 1);
  return value;
}

double Ranks::sum(double value) {
  const std::vector<double> all = gather(value);
  return std::accumulate(all.begin(), all.end(), 0.0);
}

std::vector<std::string> Ranks::gatherBytes(const std::string& own) {
  checkIn();
  return allGather(own);
}

// Two ranks exchange in the round numbered by the XOR of their ranks, and the lower one sends first. So there
// is no deadlock, and a chain of neighbours takes log(size) rounds.
void Ranks::exchange(const std::vector<Message>& outgoing, const std::vector<Message>& incoming) {
  struct Pair {
    const Message* out = nullptr;
    const Message* in = nullptr;
  };
  std::map<int, Pair> rounds;
  for (const Message& message : outgoing) {
    if (message.bytes > 0) rounds[message.peer ^ rank()].out = &message;
  }
  for (const Message& message : incoming) {
    if (message.bytes > 0) rounds[message.peer ^ rank()].in = &message;
  }
  checkIn();
  // The peers wait for the rest of the messages, so a failure must wait too.
  std::exception_ptr failure;
  const auto takeTurn = [&](const Message& message) {
    try {
      if (message.onTurn && !failure) message.onTurn();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  };
  for (const auto& [round, pair] : rounds) {
    const auto hear = [&, in = pair.in] {
      if (in == nullptr) return;
      receive(*in);
      takeTurn(*in);
    };
    if (round == 0) {
      if (pair.in == nullptr || pair.out == nullptr) continue;
      takeTurn(*pair.out);
      std::memcpy(pair.in->data, pair.out->data, pair.in->bytes);
      takeTurn(*pair.in);
      continue;
    }
    const bool speaksFirst = rank() < (rank() ^ round);
    if (!speaksFirst) hear();
    if (pair.out != nullptr) {
      takeTurn(*pair.out);
      send(*pair.out);
      bytesSent_ += pair.out->bytes;
    }
    if (speaksFirst) hear();
  }
  if (failure) std::rethrow_exception(failure);
}

std::vector<Ranks::Parcel> Ranks::post(const std::vector<Message>& outgoing) {
  struct Notice {
    std::int64_t to;
    std::size_t bytes;
  };
  std::string notices;
  for (const Message& message : outgoing) {
    const Notice notice{message.peer, message.bytes};
    if (notice.bytes > 0) notices.append(reinterpret_cast<const char*>(&notice), sizeof notice);
  }
  const std::vector<std::string> all = gatherBytes(notices);
  std::vector<Parcel> parcels;
  std::vector<Message> incoming;
  for (int from = 0; from < size(); ++from) {
    for (std::size_t at = 0; at < all[from].size(); at += sizeof(Notice)) {
      Notice notice{};
      std::memcpy(&notice, all[from].data() + at, sizeof notice);
      if (notice.to != rank()) continue;
      parcels.push_back({from, cpuDevice().pool().allocate(notice.bytes)});
      incoming.push_back({from, parcels.back().contents.as<void>(), notice.bytes});
    }
  }
  exchange(outgoing, incoming);
  return parcels;
}

Ranks& oneRank() {
  static auto* alone = new OneRank;
  return *alone;
}

}  // namespace kinema
