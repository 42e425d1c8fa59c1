#include "core/devices/device_choice.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <optional>

#include "core/devices/node_ranks.h"
#include "core/error.h"

namespace kinema {
namespace {

constexpr double mebibyte = 1U << 20U;

/// What this rank may take on one device.
struct Room {
  double bytes = 0;
  bool isUsersLimit = false;
};

struct Shortfall {
  std::string text;
  bool isUsersLimit = false;
};

Shortfall shortfallOf(double need, double toStream, const Room& room, const char* memory) {
  const auto up = [](double bytes) {
    return concat(std::fixed, std::setprecision(0), std::ceil(bytes / mebibyte));
  };
  return {concat("the job needs ", up(need), " MiB of ", memory, " memory",
                 toStream > 0 ? ", or " + up(toStream) + " MiB to stream in slabs," : "", " and ",
                 std::size_t(room.bytes / mebibyte), " MiB is available",
                 room.isUsersLimit ? " under MemoryLimit" : ""),
          room.isUsersLimit};
}

std::string describe(const Device& device, const MemoryNeed& need) {
  return device.name() + (need.usesDouble ? noteOnDouble(device) : "");
}

class Chooser {
public:
  Chooser(std::size_t limitBytes, const std::function<MemoryNeed(const Device&)>& needOn,
          const std::function<void()>& dropCaches, Ranks& ranks)
      : limitBytes_(limitBytes), needOn_(needOn), dropCaches_(dropCaches), ranks_(ranks) {}

  /// Why the last try failed.
  const Shortfall& shortfall() const { return shortfall_; }

  std::optional<DeviceChoice> whole(Device& device) {
    const MemoryNeed need = needOn_(device);
    const Room room = roomOn(device, need.working);
    shortfall_ = {};
    if (need.working > room.bytes) {
      shortfall_ = shortfallOf(need.working, 0, room, memoryOf(device));
    } else if (device.isGpu() && need.frame > hostRoom().bytes) {
      shortfall_ = shortfallOf(need.frame, 0, hostRoom(), "host");
    }
    if (!fitsOnAllRanks()) return std::nullopt;
    DeviceChoice choice{&device, describe(device, need),
                        std::size_t(ranks_.smallest(room.bytes - need.working))};
    if (room.isUsersLimit) choice.ceilingBytes = device.pool().usedBytes() + limitBytes_;
    return choice;
  }

  /// Call after `whole` has failed on this device.
  std::optional<DeviceChoice> streamed(Device& device) {
    const MemoryNeed need = needOn_(device);
    if (need.thinnestSlab == 0 || need.thinnestSlab >= need.working || !ranks_.isAlone()) return std::nullopt;
    Room room = roomOn(device, need.thinnestSlab);
    // A slab passes through the host on its way to a card.
    const double spareOnHost = hostRoom().bytes - need.besideSlabs;
    if (need.thinnestSlab > room.bytes) {
      shortfall_ = shortfallOf(need.working, need.thinnestSlab, room, memoryOf(device));
    } else if (need.thinnestSlab > spareOnHost) {
      shortfall_ = shortfallOf(need.besideSlabs + need.thinnestSlab, 0, hostRoom(), "host");
    } else {
      room.bytes = std::min(room.bytes, std::max(need.thinnestSlab, spareOnHost / 2));
      const double spare = device.isGpu() ? spareOnHost - room.bytes : 0;
      return DeviceChoice{&device.host(),
                          describe(device, need) + ", streaming in slabs",
                          std::size_t(spare),
                          {&device, std::size_t(room.bytes)}};
    }
    return std::nullopt;
  }

private:
  static const char* memoryOf(const Device& device) { return device.isGpu() ? "GPU" : "host"; }

  double freeOn(Device& device) const { return double(freeBytesPerRank(device, ranks_)); }
  Room hostRoom() const { return {freeOn(cpuDevice())}; }

  Room roomOn(Device& device, double wanted) const {
    const double limit = limitBytes_ != 0 ? double(limitBytes_) : HUGE_VAL;
    if (dropCaches_ && freeOn(device) < std::min(wanted, limit)) dropCaches_();
    const double unused = freeOn(device);
    return {std::min(limit, unused), limit < unused};
  }

  bool fitsOnAllRanks() {
    const bool isUsersLimit = ranks_.any(shortfall_.isUsersLimit);
    const std::vector<std::string> texts = ranks_.gatherBytes(shortfall_.text);
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      if (texts[rank].empty()) continue;
      shortfall_ = {texts[rank] + (ranks_.isAlone() ? "" : concat(" on rank ", rank)), isUsersLimit};
      return false;
    }
    return true;
  }

  const std::size_t limitBytes_;
  const std::function<MemoryNeed(const Device&)>& needOn_;
  const std::function<void()>& dropCaches_;
  Ranks& ranks_;
  Shortfall shortfall_;
};

/// Null unless every rank has a card that can run the job.
Device* gpuOfAllRanks(const std::function<MemoryNeed(const Device&)>& needOn, Ranks& ranks,
                      const FindCard& findCard, std::string& whyNot) {
  Device* gpu = findCard(whyNot);
  if (gpu != nullptr) whyNot = needOn(*gpu).obstacle;
  for (const std::string& reason : ranks.gatherBytes(whyNot)) {
    if (reason.empty()) continue;
    whyNot = reason;
    return nullptr;
  }
  if (gpu != nullptr) countCardSharers(*gpu, ranks);
  return gpu;
}

}  // namespace

std::string noteOnDouble(const Device& device) {
  constexpr int slowdownWorthANote = 8;
  const int slowdown = device.traits().doubleSlowdown;
  if (slowdown < slowdownWorthANote) return "";
  return concat(", in Double (whose arithmetic is ", slowdown,
                " times slower on this card than with Precision Single)");
}

DeviceChoice chooseDevice(DeviceRequest request, std::size_t limitBytes,
                          const std::function<MemoryNeed(const Device&)>& needOn,
                          const std::function<void()>& dropCaches, Ranks& ranks, const FindCard& findCard) {
  std::string whyNotGpu;
  Device* gpu = request != DeviceRequest::Cpu ? gpuOfAllRanks(needOn, ranks, findCard, whyNotGpu) : nullptr;
  if (gpu == nullptr && request == DeviceRequest::Cuda)
    throw Error("Device is CUDA, but ", whyNotGpu, ". Set Device to Auto or CPU.");

  Chooser chooser(limitBytes, needOn, dropCaches, ranks);
  const bool mayUseCpu = request != DeviceRequest::Cuda;
  std::optional<DeviceChoice> choice;
  if (gpu != nullptr) {
    choice = chooser.whole(*gpu);
    whyNotGpu = chooser.shortfall().text;
  }
  if (!choice && mayUseCpu) choice = chooser.whole(cpuDevice());
  if (!choice && gpu != nullptr) choice = chooser.streamed(*gpu);
  if (!choice && mayUseCpu) choice = chooser.streamed(cpuDevice());
  if (!choice) {
    const Shortfall& shortfall = chooser.shortfall();
    throw Error("Not enough memory: ", shortfall.text, ". ",
                shortfall.isUsersLimit ? "Raise MemoryLimit"
                : mayUseCpu            ? "Free some memory"
                                       : "Free some memory, set Device to CPU",
                " or use a smaller input.");
  }
  if (!whyNotGpu.empty()) choice->description += ", because " + whyNotGpu;
  return *choice;
}

}  // namespace kinema
