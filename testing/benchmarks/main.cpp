// kinema_bench [CPU|CUDA] [JOB...] prints one tab-separated row for each comparison with a peer.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <set>

#include "bench.h"
#include "math/portable.h"
#include "runtime/error.h"

namespace kinema::bench {
namespace {

std::map<std::string, Job>& jobs() {
  static std::map<std::string, Job> all;
  return all;
}

void runJobs(std::set<std::string> words) {
  const bool cpuOnly = words.erase("CPU") > 0;
  const bool gpuOnly = words.erase("CUDA") > 0;
  for (const std::string& word : words) {
    if (jobs().count(word) == 0) throw Error("There is no job named '", word, "'.");
  }
  std::string reason;
  Device* gpu = cpuOnly ? nullptr : findGpu(reason);
  if (gpu == nullptr && gpuOnly) throw Error("CUDA was asked for, but ", reason, ".");
  if (gpu == nullptr && !cpuOnly) std::fprintf(stderr, "No GPU rows, because %s.\n", reason.c_str());
  for (Device* device : {gpu, gpuOnly ? nullptr : &cpuDevice()}) {
    if (device == nullptr) continue;
    for (const auto& [name, job] : jobs()) {
      const MemoryPool::User poolUser;
      Context context(*device);
      if (words.empty() || words.count(name) > 0) job(context);
    }
  }
}

}  // namespace

bool addJob(const std::string& name, const Job& job) noexcept {
  return jobs().emplace(name, job).second;
}

double bestSeconds(Context& context, const std::function<void()>& work, int runs) {
  double best = infinity<double>;
  for (int run = 0; run <= runs; ++run) {
    context.device().synchronize();
    const auto began = std::chrono::steady_clock::now();
    work();
    context.device().synchronize();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    if (run > 0) best = std::min(best, took.count());
  }
  return best;
}

void report(Context& context, const Row& row) {
  std::printf("%s\t%s\t%s\t%.4g\t%s\t%.4g\t%.2f\t%s\n", context.device().name().c_str(), row.job.c_str(),
              row.unit.c_str(), row.ours, row.peer.c_str(), row.theirs, row.ours / row.theirs,
              row.target.c_str());
  std::fflush(stdout);
}

void checkAgreement(const std::string& what, double difference, double tolerance) {
  if (!(difference <= tolerance)) {
    throw Error("", what, " differs from its peer by ", difference, ", more than ", tolerance, ".");
  }
}

}  // namespace kinema::bench

int main(int count, char** words) {
  try {
    kinema::bench::runJobs({words + 1, words + count});
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
