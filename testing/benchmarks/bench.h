#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/context.h"

namespace kinema::bench {

/// Runs on each device that is present, and reports its rows.
using Job = std::function<void(Context&)>;

/// Call from a namespace-scope initialiser.
bool addJob(const std::string& name, const Job& job) noexcept;

/// A rehearsal: sizes are small, answers are checked, and times mean nothing.
bool isQuick();

template <class T>
T sized(const Context& context, const T& onGpu, const T& onCpu, const T& whenQuick) {
  return isQuick() ? whenQuick : context.device().isGpu() ? onGpu : onCpu;
}

/// The shortest of several runs after a warm-up, in seconds, with the device idle at both ends.
/// A first run that takes over ten seconds is the only one.
double bestSeconds(Context& context, const std::function<void()>& work, int runs = 3);

/// One line of the table. The ratio is ours / theirs, and the headline targets are in driver/targets.py.
struct Row {
  std::string job;
  std::string unit;
  double ours = 0;
  std::string peer;
  double theirs = 0;
  std::string target{};  ///< "2" is at least 2, and "<= 2" at most
  std::string note{};
};
void report(Context& context, const Row& row);

/// One point of a plot of error against time.
void reportPoint(Context& context, const std::string& plot, const std::string& series,
                 const std::string& label, double seconds, double error);

/// A job for peers/array_peers.py, which the driver runs once this process has left the device.
struct PeerJob {
  std::string kind;
  int size = 0;
  int steps = 0;
  double work = 0;             ///< in the row's unit, times a second
  std::vector<Buffer> inputs;  ///< floats on the device
  Buffer answer;               ///< floats on the host
  double tolerance = 0;
};
/// Asks for a row like this one beside each of the peers. Does nothing without the driver.
void askPeers(Context& context, const Row& row, const std::vector<std::string>& peers, const PeerJob& job);

/// Throws Error unless `difference` is within `tolerance`: a fast wrong answer is no result.
void checkAgreement(const std::string& what, double difference, double tolerance);

}  // namespace kinema::bench
