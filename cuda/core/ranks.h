#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/buffer.h"

namespace kinema {

/// The processes that share a job. A subclass supplies the transport.
///
/// Every method that is not const is collective: all ranks call it, in the same order, from one
/// thread, inside `together`. Each begins by checking that no rank has failed, so that any rank may throw
/// anywhere without leaving the others waiting.
class Ranks {
public:
  /// Memory that goes to, or comes from, one rank. It is the host's unless takesDeviceMemory().
  struct Message {
    int peer;
    void* data;
    std::size_t bytes;
    /// If set, `exchange` calls it just before the message leaves, or just after it arrives.
    std::function<void()> onTurn{};
  };
  struct Parcel {
    int peer;
    Buffer contents;
  };

  virtual ~Ranks() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  bool isAlone() const { return size() == 1; }
  /// Whether `exchange` can send to another rank from a card's memory, and receive into it.
  virtual bool takesDeviceMemory() const { return false; }
  std::size_t bytesSent() const { return bytesSent_; }

  /// Runs `work`. If it throws on any rank, this throws the same Error, or Aborted, on all.
  void together(const std::function<void()>& work);

  /// Call before anything else that may talk to the other ranks, such as a filter upstream.
  void checkIn();

  /// Replaces each value with the largest that any rank has. NaN counts as the largest.
  void keepLargest(double* values, int count);
  double largest(double value);
  double smallest(double value) { return -largest(-value); }
  bool any(bool holds) { return largest(holds ? 1 : 0) > 0; }
  /// Added in the order of the ranks, so that all get the same bits.
  double sum(double value);

  /// Each rank's bytes, in order.
  std::vector<std::string> gatherBytes(const std::string& own);
  template <class T>
  std::vector<T> gather(const T& own) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size(), own);
    T* next = all.data();
    for (const std::string& bytes : gatherBytes({reinterpret_cast<const char*>(&own), sizeof(T)}))
      std::memcpy(next++, bytes.data(), sizeof(T));
    return all;
  }

  /// For when each rank knows the senders and sizes of its incoming messages. Each list has at most one
  /// message a peer, which may be this rank.
  void exchange(const std::vector<Message>& outgoing, const std::vector<Message>& incoming);
  /// For when the senders and sizes are not known in advance. Returns what the others sent here, in the order
  /// of the ranks.
  std::vector<Parcel> post(const std::vector<Message>& outgoing);

protected:
  virtual void reduceToLargest(std::int64_t* values, int count) = 0;
  virtual std::vector<std::string> allGather(const std::string& own) = 0;
  /// `send` and `receive` may block until the peer makes the matching call.
  virtual void send(const Message& message) = 0;
  virtual void receive(const Message& message) = 0;

private:
  enum Outcome { going, aborted, failed };
  struct SharedFailure;
  void agreeOn(Outcome own, const std::string& message);

  std::size_t bytesSent_ = 0;
};

/// The Ranks of a job that runs in a single process.
Ranks& oneRank();

}  // namespace kinema
