// Ranks that are threads of one process, so that the exchange can be tested on a machine without MPI.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "core/ranks.h"

namespace kinema {

class ThreadRanks final : public Ranks {
public:
  /// Runs `work` on each of `count` ranks. Returns what each threw, or "".
  static std::vector<std::string> run(int count, const std::function<void(Ranks&)>& work) {
    Mail mail;
    std::vector<std::string> failures(count);
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      threads.emplace_back([&, rank] {
        ThreadRanks ranks(mail, rank, count);
        try {
          ranks.together([&] { work(ranks); });
        } catch (const std::exception& failure) {
          failures[rank] = failure.what();
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    return failures;
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

private:
  struct Mail {
    std::mutex mutex;
    std::condition_variable changed;
    std::map<std::pair<int, int>, std::deque<std::string>> boxes;
  };

  ThreadRanks(Mail& mail, int rank, int size) : mail_(mail), rank_(rank), size_(size) {}

  void put(int to, std::string bytes, bool waitsUntilTaken) {
    std::unique_lock lock(mail_.mutex);
    std::deque<std::string>& box = mail_.boxes[{rank_, to}];
    box.push_back(std::move(bytes));
    mail_.changed.notify_all();
    mail_.changed.wait(lock, [&] { return !waitsUntilTaken || box.empty(); });
  }

  std::string take(int from) {
    std::unique_lock lock(mail_.mutex);
    std::deque<std::string>& box = mail_.boxes[{from, rank_}];
    mail_.changed.wait(lock, [&] { return !box.empty(); });
    std::string bytes = std::move(box.front());
    box.pop_front();
    mail_.changed.notify_all();
    return bytes;
  }

  std::vector<std::string> allGather(const std::string& own) override {
    std::vector<std::string> all(size_);
    for (int to = 0; to < size_; ++to) put(to, own, false);
    for (int from = 0; from < size_; ++from) all[from] = take(from);
    return all;
  }

  void reduceToLargest(std::int64_t* values, int count) override {
    std::vector<std::int64_t> theirs(count);
    for (const std::string& bytes : allGather({reinterpret_cast<char*>(values), count * sizeof *values})) {
      std::memcpy(theirs.data(), bytes.data(), bytes.size());
      for (int n = 0; n < count; ++n) values[n] = std::max(values[n], theirs[n]);
    }
  }

  // A send waits for its receive, as MPI's may, so a wrong order hangs here too.
  void send(const Message& message) override {
    put(message.peer, {static_cast<char*>(message.data), message.bytes}, true);
  }
  void receive(const Message& message) override {
    take(message.peer).copy(static_cast<char*>(message.data), message.bytes);
  }

  Mail& mail_;
  const int rank_;
  const int size_;
};

}  // namespace kinema
