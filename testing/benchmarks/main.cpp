// kinema_bench [CPU|CUDA] [JOB...] prints one tab-separated row for each comparison with a peer, for driver/
// to read. `kinema_bench --list` prints the devices and the jobs.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>

#include "bench.h"
#include "core/error.h"
#include "core/portable.h"

namespace kinema::bench {
namespace {

std::map<std::string, Job>& jobs() {
  static std::map<std::string, Job> all;
  return all;
}

void list() {
  std::printf("device\tCPU\t%s\n", cpuDevice().name().c_str());
  std::string reason;
  if (const Device* gpu = findGpu(reason)) {
    std::printf("device\tCUDA\t%s\n", gpu->name().c_str());
  } else {
    std::printf("absent\tCUDA\t%s\n", reason.c_str());
  }
  for (const auto& job : jobs()) std::printf("job\t%s\t\n", job.first.c_str());
}

void save(const std::string& path, const Buffer& values) {
  std::ofstream file(path, std::ios::binary);
  file.write(values.as<char>(), std::streamsize(values.bytes()));
  if (!file.flush()) throw Error("Could not write ", path, ". Set TMPDIR to a folder with more room.");
}

void runJobs(std::set<std::string> words) {
  if (words.count("--list") > 0) return list();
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

bool isQuick() {
  return std::getenv("KINEMA_BENCH_QUICK") != nullptr;
}

double bestSeconds(Context& context, const std::function<void()>& work, int runs) {
  double best = infinity<double>;
  for (int run = 0; run <= runs; ++run) {
    context.device().synchronize();
    const auto began = std::chrono::steady_clock::now();
    work();
    context.device().synchronize();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    if (run == 0 && (isQuick() || took.count() > 10)) return took.count();
    if (run > 0) best = std::min(best, took.count());
  }
  return best;
}

void report(Context& context, const Row& row) {
  std::printf("%s\t%s\t%s\t%.6g\t%s\t%.6g\t%.2f\t%s\t%s\n", context.device().name().c_str(), row.job.c_str(),
              row.unit.c_str(), row.ours, row.peer.c_str(), row.theirs, row.ours / row.theirs,
              row.target.c_str(), row.note.c_str());
  std::fflush(stdout);
}

void reportPoint(Context& context, const std::string& plot, const std::string& series,
                 const std::string& label, double seconds, double error) {
  std::printf("point\t%s\t%s\t%s\t%s\t%.6g\t%.6g\n", context.device().name().c_str(), plot.c_str(),
              series.c_str(), label.c_str(), seconds, error);
  std::fflush(stdout);
}

void askPeers(Context& context, const Row& row, const std::vector<std::string>& peers, const PeerJob& job) {
  const char* folder = std::getenv("KINEMA_BENCH_EXCHANGE");
  if (folder == nullptr) return;
  static int asked = 0;
  const std::string stem = concat(folder, "/", ++asked);
  for (std::size_t n = 0; n < job.inputs.size(); ++n)
    save(concat(stem, ".", n), context.device().download(job.inputs[n]));
  save(stem + ".answer", job.answer);
  for (const std::string& peer : peers) {
    std::printf("ask\t%s\t%s\t%s\t%.6g\t%s\t%.6g\t%g\t%s\t%s\t%d\t%d\n", context.device().name().c_str(),
                row.job.c_str(), row.unit.c_str(), row.ours, peer.c_str(), job.work, job.tolerance,
                job.kind.c_str(), stem.c_str(), job.size, job.steps);
  }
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
