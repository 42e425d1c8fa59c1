#include "parallel/controller_ranks.h"

#include <algorithm>
#include <numeric>

#include "runtime/node_share.h"
#include "vtkInformation.h"
#include "vtkMultiProcessController.h"
#include "vtkStreamingDemandDrivenPipeline.h"

namespace kinema {
namespace {

constexpr int messageTag = 7746;

vtkMultiProcessController* controller() {
  return vtkMultiProcessController::GetGlobalController();
}

class ControllerRanks final : public Ranks {
  int rank() const override { return controller()->GetLocalProcessId(); }
  int size() const override { return controller()->GetNumberOfProcesses(); }

  void reduceToLargest(std::int64_t* values, int count) override {
    const std::vector<long long> own(values, values + count);
    std::vector<long long> largest(count);
    controller()->AllReduce(own.data(), largest.data(), count, vtkCommunicator::MAX_OP);
    std::copy(largest.begin(), largest.end(), values);
  }

  std::vector<std::string> allGather(const std::string& own) override {
    const auto length = vtkIdType(own.size());
    std::vector<vtkIdType> lengths(size());
    controller()->AllGather(&length, lengths.data(), 1);
    std::vector<vtkIdType> offsets(size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
    std::string joined(offsets.back(), '\0');
    controller()->AllGatherV(own.data(), joined.data(), length, lengths.data(), offsets.data());
    std::vector<std::string> all(size());
    for (int n = 0; n < size(); ++n) all[n] = joined.substr(offsets[n], lengths[n]);
    return all;
  }

  void send(const Message& message) override {
    controller()->Send(static_cast<const char*>(message.data), vtkIdType(message.bytes), message.peer,
                       messageTag);
  }

  void receive(const Message& message) override {
    controller()->Receive(static_cast<char*>(message.data), vtkIdType(message.bytes), message.peer,
                          messageTag);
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
    findNodeShare(*started);
    return *started;
  }();
  return ranks;
}

Ranks& ranksOf(vtkInformation* request) {
  const bool isShared = hasSeveralRanks() && piecesOf(request) == controller()->GetNumberOfProcesses();
  return isShared ? serverRanks() : oneRank();
}

int piecesOf(vtkInformation* request) {
  return std::max(1, request->Get(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_PIECES()));
}

}  // namespace kinema
