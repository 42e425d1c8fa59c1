#pragma once

#include "bench.h"

namespace kinema::bench {

struct Trial {
  std::string job;
  std::string unit;
  double rate = 0;
};

/// Adds the job growth-NAME, which runs `trial` at a tenth of, at, and at ten times its usual size.
bool addGrowth(const char* name, Trial (*trial)(Context&, double scale)) noexcept;

/// The host's peak is that of the whole process, so the driver gives each job a process of its own.
std::string peakMemory(std::size_t deviceBytes);

}  // namespace kinema::bench
