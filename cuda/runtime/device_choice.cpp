#include "runtime/device_choice.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "runtime/error.h"

namespace kinema {
namespace {

constexpr double mebibyte = 1U << 20U;

struct Fit {
  double spare = 0;
  std::string shortfall;  ///< empty if the job fits
  bool limitedByUser = false;
};

std::string describeShortfall(double need, double available, const char* memory) {
  return concat(std::fixed, std::setprecision(0), "the job needs ", std::ceil(need / mebibyte), " MiB of ",
                memory, " memory and ", std::floor(available / mebibyte), " MiB is available");
}

Fit measureFit(Device& device, std::size_t limitBytes, const MemoryNeed& need) {
  Fit fit;
  const std::size_t unused = device.freeBytes();
  fit.limitedByUser = limitBytes != 0 && limitBytes < unused;
  const auto available = double(fit.limitedByUser ? limitBytes : unused);
  fit.spare = available - need.working;
  if (fit.spare < 0) {
    fit.shortfall = describeShortfall(need.working, available, device.isGpu() ? "GPU" : "host");
    if (fit.limitedByUser) fit.shortfall += " under MemoryLimit";
  } else if (const auto host = double(cpuDevice().freeBytes()); device.isGpu() && need.frame > host) {
    fit.shortfall = describeShortfall(need.frame, host, "host");
    fit.limitedByUser = false;
  }
  return fit;
}

}  // namespace

DeviceChoice chooseDevice(DeviceRequest request, std::size_t limitBytes,
                          const std::function<MemoryNeed(const Device&)>& needOn,
                          const std::function<void()>& dropCaches) {
  const auto fitOn = [&](Device& device) {
    const MemoryNeed need = needOn(device);
    Fit fit = measureFit(device, limitBytes, need);
    if (fit.shortfall.empty() || fit.limitedByUser || !dropCaches) return fit;
    dropCaches();
    return measureFit(device, limitBytes, need);
  };
  const auto refuse = [](const Fit& fit, const char* otherRemedy) {
    return Error("Not enough memory: ", fit.shortfall, ". ",
                 fit.limitedByUser ? "Raise MemoryLimit" : "Free some memory", otherRemedy,
                 " or use a smaller input.");
  };

  std::string whyNotGpu;
  if (request != DeviceRequest::Cpu) {
    Device* gpu = findGpu(whyNotGpu);
    if (gpu != nullptr) whyNotGpu = needOn(*gpu).obstacle;
    if (gpu != nullptr && whyNotGpu.empty()) {
      const Fit fit = fitOn(*gpu);
      if (fit.shortfall.empty()) return {gpu, gpu->name(), std::size_t(fit.spare)};
      if (request == DeviceRequest::Cuda) throw refuse(fit, fit.limitedByUser ? "" : ", set Device to CPU");
      whyNotGpu = fit.shortfall;
    } else if (request == DeviceRequest::Cuda) {
      throw Error("Device is CUDA, but ", whyNotGpu, ". Set Device to Auto or CPU.");
    }
  }
  const Fit fit = fitOn(cpuDevice());
  if (!fit.shortfall.empty()) throw refuse(fit, "");
  const std::string because = whyNotGpu.empty() ? "" : ", because " + whyNotGpu;
  return {&cpuDevice(), cpuDevice().name() + because, std::size_t(fit.spare)};
}

}  // namespace kinema
