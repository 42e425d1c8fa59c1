#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "core/context.h"

namespace kinema {

/// A fixture whose tests run on the CPU and on the GPU. Derive from it, then use KINEMA_ON_EACH_DEVICE.
class EachDevice : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    std::string reason;
    Device* device = GetParam() == "CPU" ? &cpuDevice() : findGpu(reason);
    if (device == nullptr) {
      const char* required = std::getenv("KINEMA_REQUIRE_GPU");
      if (required != nullptr && std::string(required) == "1") FAIL() << "A GPU is required, but " << reason;
      GTEST_SKIP() << reason;
    }
    context_.emplace(*device);
  }

  Context& context() { return context_.value(); }
  Device& device() { return context().device(); }

private:
  MemoryPool::User poolUser_;
  std::optional<Context> context_;
};

template <class T>
std::vector<T> valuesOf(Device& device, const Buffer& buffer) {
  const Buffer host = device.download(buffer);
  return {host.as<T>(), host.as<T>() + host.bytes() / sizeof(T)};
}

}  // namespace kinema

#define KINEMA_ON_EACH_DEVICE(Fixture)                                \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::Values("CPU", "CUDA"), \
                           [](const auto& info) { return info.param; })
