#include "filters/parallel/controller_ranks.h"

#include <algorithm>
#include <numeric>

#include "core/devices/node_ranks.h"
#include "core/error.h"
#include "core/operating_system.h"
#include "vtkInformation.h"
#include "vtkMultiProcessController.h"
#include "vtkStreamingDemandDrivenPipeline.h"

namespace kinema {
namespace {

constexpr int messageTag = 7746;

vtkMultiProcessController* controller() {
  return vtkMultiProcessController::GetGlobalController();
}

/// On failure VTK's calls return 0, and leave their results unwritten.
void check(int status) {
  if (status == 0)
    throw Error("A message between the ranks was lost. Look at what MPI printed, and restart the job.");
}

class ControllerRanks final : public Ranks {
  int rank() const override { return controller()->GetLocalProcessId(); }
  int size() const override { return controller()->GetNumberOfProcesses(); }

  // Open MPI, MPICH and those that derive from them answer this question.
  bool takesDeviceMemory() const override {
    static const auto ask = reinterpret_cast<int (*)()>(os::findSymbol(nullptr, "MPIX_Query_cuda_support"));
    return ask != nullptr && controller()->IsA("vtkMPIController") != 0 && ask() != 0;
  }

  void reduceToLargest(std::int64_t* values, int count) override {
    const std::vector<long long> own(values, values + count);
    std::vector<long long> largest(count);
    check(controller()->AllReduce(own.data(), largest.data(), count, vtkCommunicator::MAX_OP));
    std::copy(largest.begin(), largest.end(), values);
  }

  std::vector<std::string> allGather(const std::string& own) override {
    const auto length = vtkIdType(own.size());
    std::vector<vtkIdType> lengths(size());
    check(controller()->AllGather(&length, lengths.data(), 1));
    std::vector<vtkIdType> offsets(size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
    // MPI counts in ints. Every rank has the same total, so all throw or none.
    if (offsets.back() > VTK_INT_MAX) {
      throw Error("The ranks would each have to gather ", offsets.back() >> 20,
                  " MiB, and MPI takes under 2048 at once. Use fewer ranks or a smaller input.");
    }
    std::string joined(offsets.back(), '\0');
    check(controller()->AllGatherV(own.data(), joined.data(), length, lengths.data(), offsets.data()));
    std::vector<std::string> all(size());
    for (int n = 0; n < size(); ++n) all[n] = joined.substr(offsets[n], lengths[n]);
    return all;
  }

  void send(const Message& message) override {
    check(controller()->Send(static_cast<const char*>(message.data), vtkIdType(message.bytes), message.peer,
                             messageTag));
  }

  void receive(const Message& message) override {
    check(controller()->Receive(static_cast<char*>(message.data), vtkIdType(message.bytes), message.peer,
                                messageTag));
  }
};

bool hasSeveralRanks() {
  return controller() != nullptr && controller()->GetNumberOfProcesses() > 1;
}

}  // namespace

Ranks& serverRanks() {
  if (!hasSeveralRanks()) return oneRank();
  static Ranks& ranks = []() -> Ranks& {
    auto* started = new ControllerRanks;
    findNodeRanks(*started);
    return *started;
  }();
  return ranks;
}

Ranks& ranksOf(vtkInformation* request) {
  const bool isDistributed = hasSeveralRanks() && piecesOf(request) == controller()->GetNumberOfProcesses();
  return isDistributed ? serverRanks() : oneRank();
}

int piecesOf(vtkInformation* request) {
  return std::max(1, request->Get(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_PIECES()));
}

}  // namespace kinema
