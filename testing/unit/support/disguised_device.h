#pragma once

#include "core/devices/copy_queue.h"

namespace kinema {

/// A real device that describes itself as a card which the machine may not have.
class DisguisedDevice final : public Device {
public:
  static constexpr std::size_t bytes = 120U << 20U;

  DisguisedDevice(Device& real, CardTraits traits, bool isGpu)
      : real_(real), traits_(std::move(traits)), isGpu_(isGpu) {}

  bool isGpu() const override { return isGpu_; }
  std::string name() const override { return "Some Card"; }
  CardTraits traits() const override { return traits_; }
  std::size_t freeBytes() override { return bytes; }

  MemoryPool& pool() override { return real_.pool(); }
  std::vector<Buffer> upload(int planeCount, std::int64_t count, std::size_t elementBytes,
                             const Fill& fill) override {
    return real_.upload(planeCount, count, elementBytes, fill);
  }
  Buffer download(const Buffer& buffer) override { return real_.download(buffer); }
  Buffer duplicate(const Buffer& buffer) override { return real_.duplicate(buffer); }
  void synchronize() override { real_.synchronize(); }
  std::unique_ptr<CopyQueue> openCopyQueue() override { return real_.openCopyQueue(); }
  Device& host() override { return real_.host(); }

private:
  Device& real_;
  const CardTraits traits_;
  const bool isGpu_;
};

}  // namespace kinema
