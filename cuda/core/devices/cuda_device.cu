#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "core/devices/cpu_device.h"
#include "core/devices/cuda_calls.cuh"
#include "core/devices/cuda_copy_queue.cuh"
#include "core/devices/node_ranks.h"
#include "core/error.h"
#include "core/heartbeat.h"
#include "core/thread_pool.h"

namespace kinema {
namespace {

constexpr std::size_t stagingBytes = 32U << 20U;
constexpr std::size_t fillBytes = 256U << 10U;
constexpr std::size_t pageBytes = 4096;
/// The driver sends this much along with its commands, so it waits for no copy that is under way.
constexpr std::size_t inlineBytes = 64U << 10U;
/// The driver needs some of the card for kernels' code and stacks.
constexpr std::size_t driverReserveBytes = 64U << 20U;

/// Set by a failure that CUDA cannot recover from in this process.
std::atomic<cudaError_t> fatalStatus{cudaSuccess};

__global__ void probeKernel() {}

void* acquireOnCard(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  checkCuda(status, "allocating memory");
  return memory;
}

void releaseOnCard(void* memory, std::size_t) {
  if (cudaFree(memory) != cudaSuccess) cudaGetLastError();  // as the process exits, CUDA may be gone
}

/// Faulting huge pages in on all threads and then registering them is much quicker than cudaMallocHost.
/// Memory that the system refuses to pin still works, only slower.
void* acquirePinned(std::size_t bytes) {
  auto* memory = static_cast<char*>(mapHostMemory(bytes));
  if (memory == nullptr) return nullptr;
  const Heartbeat noAbort([] {});  // an abort here would leak the mapping
  parallelForRanges(std::int64_t(bytes), 8 << 20, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t offset = begin; offset < end; offset += pageBytes) memory[offset] = 0;
  });
  if (cudaHostRegister(memory, bytes, cudaHostRegisterDefault) != cudaSuccess) cudaGetLastError();
  return memory;
}

void releasePinned(void* memory, std::size_t bytes) {
  if (cudaHostUnregister(memory) != cudaSuccess) cudaGetLastError();
  unmapHostMemory(memory, bytes);
}

class CudaDevice final : public Device {
public:
  CudaDevice(const cudaDeviceProp& card, CardTraits traits, int number, cudaStream_t queue)
      : properties(card), stream(queue), traits_(std::move(traits)), number_(number) {}

  bool isGpu() const override { return true; }
  std::string name() const override { return properties.name; }
  CardTraits traits() const override { return traits_; }
  MemoryPool& pool() override { return card_; }

  std::size_t freeBytes() override {
    std::size_t unused = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&unused, &total), "asking for the free memory");
    unused += card_.idleBytes();
    return unused - std::min(unused, driverReserveBytes);
  }

  std::vector<Buffer> upload(int planeCount, std::int64_t count, std::size_t elementBytes,
                             const Fill& fill) override {
    std::vector<Buffer> planes(planeCount);
    for (Buffer& plane : planes) plane = card_.allocate(count * elementBytes);
    const auto chunk = std::min<std::int64_t>(count, stagingBytes / (planeCount * elementBytes) + 1);
    const std::size_t planeBytes = chunk * elementBytes;
    const auto grain = std::int64_t(fillBytes / (planeCount * elementBytes) + 1);
    const auto stage = [&](char* staging, std::int64_t first, std::int64_t length) {
      parallelForRanges(length, grain, [&](std::int64_t begin, std::int64_t end) {
        std::vector<void*> targets(planeCount);
        for (int p = 0; p < planeCount; ++p) targets[p] = staging + p * planeBytes + begin * elementBytes;
        fill(first + begin, end - begin, targets.data());
      });
    };
    if (count == 0) return planes;
    if (count == chunk) {
      const bool isInline = planeBytes <= inlineBytes;
      const Buffer staging = (isInline ? cpuDevice().pool() : pinned_).allocate(planeCount * planeBytes);
      stage(staging.as<char>(), 0, count);
      for (int p = 0; p < planeCount; ++p)
        copy(planes[p].as<char>(), staging.as<char>() + p * planeBytes, planeBytes, cudaMemcpyHostToDevice);
      if (!isInline) synchronize();  // a copy from memory that is not pinned has read it by now
      return planes;
    }
    // The threads fill one pinned buffer while the card reads another, and goes on computing.
    std::array<CudaCopyQueue, 2> queues;
    for (CudaCopyQueue& queue : queues) queue.followWork();
    for (std::int64_t first = 0; first < count; first += chunk) {
      CudaCopyQueue& queue = queues[first / chunk % 2];
      queue.wait();
      const Buffer staging = pinned_.allocate(planeCount * planeBytes);
      const std::int64_t length = std::min(chunk, count - first);
      stage(staging.as<char>(), first, length);
      for (int p = 0; p < planeCount; ++p) {
        queue.copy(planes[p].part(first * elementBytes, length * elementBytes),
                   staging.part(p * planeBytes, length * elementBytes));
      }
    }
    for (CudaCopyQueue& queue : queues) queue.wait();
    return planes;
  }

  Buffer download(const Buffer& buffer) override {
    Buffer result = pinned_.allocate(buffer.bytes());
    copy(result.as<char>(), buffer.as<char>(), buffer.bytes(), cudaMemcpyDeviceToHost);
    synchronize();
    return result;
  }

  Buffer duplicate(const Buffer& buffer) override {
    Buffer result = card_.allocate(buffer.bytes());
    copy(result.as<char>(), buffer.as<char>(), buffer.bytes(), cudaMemcpyDeviceToDevice);
    return result;
  }

  void synchronize() override { checkCuda(cudaStreamSynchronize(stream), "computing"); }
  std::unique_ptr<CopyQueue> openCopyQueue() override { return std::make_unique<CudaCopyQueue>(); }
  Device& host() override { return *host_; }
  void bindThread() override { checkCuda(cudaSetDevice(number_), "starting a thread"); }

  const cudaDeviceProp properties;
  const cudaStream_t stream;

private:
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    checkCuda(cudaMemcpyAsync(to, from, bytes, kind, stream), "copying");
  }

  const CardTraits traits_;
  const int number_;
  MemoryPool& card_ = MemoryPool::create({"GPU memory", acquireOnCard, releaseOnCard});
  MemoryPool& pinned_ = MemoryPool::create({"host memory", acquirePinned, releasePinned});
  const std::unique_ptr<Device> host_ = makeCpuDevice(pinned_);
};

std::string explainUnusable(cudaError_t status, const cudaDeviceProp& card) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0 || status == cudaErrorNoDevice) return "no NVIDIA GPU or driver was found";
  if (status == cudaErrorInsufficientDriver) {
    return concat("the NVIDIA driver supports CUDA ", driver / 1000, ", and this build needs CUDA ",
                  CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    return concat("this build has no code for the ", card.name, " (compute capability ", card.major, ".",
                  card.minor, ")");
  }
  if (status == cudaErrorUnsupportedPtxVersion || status == cudaErrorJitCompilerNotFound) {
    return concat("this build has only PTX for the ", card.name, ", which this NVIDIA driver cannot compile");
  }
  if (status == cudaErrorMemoryAllocation) return "the GPU's memory is too full for CUDA to start";
  return concat("CUDA could not start (", cudaGetErrorString(status), ")");
}

cudaError_t findTraits(int number, const cudaDeviceProp& card, CardTraits& traits) {
  traits.uuid.assign(card.uuid.bytes, sizeof card.uuid.bytes);
  traits.multiprocessors = card.multiProcessorCount;
  int hasWatchdog = 0;
  const cudaError_t status = cudaDeviceGetAttribute(&hasWatchdog, cudaDevAttrKernelExecTimeout, number);
  if (status != cudaSuccess) return status;
  traits.hasWatchdog = hasWatchdog != 0;
  return cudaDeviceGetAttribute(&traits.doubleSlowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, number);
}

CudaDevice* startCuda(std::string& reason) {
  cudaDeviceProp card{};
  CardTraits traits;
  cudaFuncAttributes attributes{};
  cudaStream_t stream = nullptr;
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  const int chosen = nodeRanks().localRank % std::max(count, 1);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&card, chosen);
  if (status == cudaSuccess) status = findTraits(chosen, card, traits);
  if (status == cudaSuccess) status = cudaSetDevice(chosen);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, probeKernel);
  if (status == cudaSuccess) status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (status == cudaSuccess) return new CudaDevice(card, traits, chosen, stream);
  reason = explainUnusable(status, card);
  cudaGetLastError();
  return nullptr;
}

CudaDevice* startedDevice = nullptr;

}  // namespace

Device* findGpu(std::string& reason) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (fatalStatus != cudaSuccess) {
    reason = concat("CUDA failed earlier (", cudaGetErrorString(fatalStatus),
                    ") and stays unusable until the program is restarted");
    return nullptr;
  }
  if (startedDevice == nullptr) startedDevice = startCuda(reason);
  return startedDevice;
}

cudaStream_t cudaStream() {
  return startedDevice->stream;
}

const cudaDeviceProp& cudaCardProperties() {
  return startedDevice->properties;
}

void checkCuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  // An error that persists after cudaGetLastError is sticky: it has destroyed the CUDA context.
  fatalStatus = cudaStreamSynchronize(cudaStream());
  throw Error("CUDA failed while ", action, ": ", cudaGetErrorString(status), ". ",
              fatalStatus == cudaSuccess ? "Apply again, or set Device to CPU."
                                         : "Set Device to CPU, or restart the program to use the GPU again.");
}

}  // namespace kinema
