#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "core/devices/copy_queue.h"
#include "core/devices/cuda_calls.cuh"

namespace kinema {

/// Making a stream takes longer than a small copy, so those of closed queues are kept.
class Lanes {
public:
  struct Lane {
    cudaStream_t stream = nullptr;
    cudaEvent_t mark = nullptr;
    Lane* nextIdle = nullptr;
  };

  static Lane& take() {
    const std::lock_guard lock(mutex_);
    if (idle_ != nullptr) return *std::exchange(idle_, idle_->nextIdle);
    auto lane = std::make_unique<Lane>();
    checkCuda(cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking), "copying");
    const cudaError_t status = cudaEventCreateWithFlags(&lane->mark, cudaEventDisableTiming);
    if (status != cudaSuccess) cudaStreamDestroy(lane->stream);
    checkCuda(status, "copying");
    return *lane.release();
  }

  static void giveBack(Lane& lane) {
    const std::lock_guard lock(mutex_);
    lane.nextIdle = std::exchange(idle_, &lane);
  }

private:
  static inline std::mutex mutex_;
  static inline Lane* idle_ = nullptr;
};

class CudaCopyQueue final : public CopyQueue {
public:
  CudaCopyQueue() = default;
  CudaCopyQueue(const CudaCopyQueue&) = delete;
  CudaCopyQueue& operator=(const CudaCopyQueue&) = delete;
  ~CudaCopyQueue() override {
    if (cudaStreamSynchronize(stream_) != cudaSuccess) cudaGetLastError();
    Lanes::giveBack(lane_);
  }

  void followWork() override {
    checkCuda(cudaEventRecord(lane_.mark, cudaStream()), "copying");
    checkCuda(cudaStreamWaitEvent(stream_, lane_.mark), "copying");
  }

private:
  void start(char* to, const char* from, const Rows& rows) override {
    if (rows.count > 1 && std::max(rows.toPitch, rows.fromPitch) <= cudaCardProperties().memPitch) {
      return checkCuda(cudaMemcpy2DAsync(to, rows.toPitch, from, rows.fromPitch, rows.bytes, rows.count,
                                         cudaMemcpyDefault, stream_),
                       "copying");
    }
    for (std::size_t row = 0; row < rows.count; ++row) {
      checkCuda(cudaMemcpyAsync(to + row * rows.toPitch, from + row * rows.fromPitch, rows.bytes,
                                cudaMemcpyDefault, stream_),
                "copying");
    }
  }

  void finish() override { checkCuda(cudaStreamSynchronize(stream_), "copying"); }

  Lanes::Lane& lane_ = Lanes::take();
  const cudaStream_t stream_ = lane_.stream;
};

}  // namespace kinema
