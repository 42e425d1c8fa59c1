#pragma once

#include <functional>
#include <string>

#include "runtime/context.h"

namespace kinema::bench {

/// Runs on each device that is present, and reports its rows.
using Job = std::function<void(Context&)>;

/// Call from a namespace-scope initialiser.
bool addJob(const std::string& name, const Job& job) noexcept;

/// The shortest of several runs after a warm-up, in seconds, with the device idle at both ends.
double bestSeconds(Context& context, const std::function<void()>& work, int runs = 3);

/// One line of the table. The ratio printed is ours / theirs.
struct Row {
  std::string job;
  std::string unit;
  double ours = 0;
  std::string peer;
  double theirs = 0;
  std::string target{};
};
void report(Context& context, const Row& row);

/// Throws Error unless `difference` is within `tolerance`: a fast wrong answer is no result.
void checkAgreement(const std::string& what, double difference, double tolerance);

}  // namespace kinema::bench
