// The ranks over a controller whose other rank is imagined, so that it can bring more than MPI carries.
#include <gtest/gtest.h>

#include "core/error.h"
#include "filters/parallel/controller_ranks.h"
#include "vtkDummyCommunicator.h"
#include "vtkDummyController.h"
#include "vtkNew.h"

namespace kinema {
namespace {

/// The other rank agrees with every reduction, and brings zeros to a gather.
class WithImaginedPeer final : public vtkDummyCommunicator {
public:
  static WithImaginedPeer* New() {
    auto* communicator = new WithImaginedPeer;
    communicator->InitializeObjectBase();
    communicator->MaximumNumberOfProcesses = communicator->NumberOfProcesses = 2;
    return communicator;
  }

  vtkIdType peersExtraBytes = 0;
  bool losesGathers = false;

  int SendVoidArray(const void*, vtkIdType, int, int, int) override { return 0; }
  int ReceiveVoidArray(void*, vtkIdType, int, int, int) override { return 0; }

private:
  using vtkDummyCommunicator::AllReduceVoidArray;
  int AllReduceVoidArray(const void* own, void* all, vtkIdType count, int, int) override {
    std::memcpy(all, own, count * sizeof(long long));
    return 1;
  }

  int AllGatherVoidArray(const void* own, void* all, vtkIdType, int) override {
    const vtkIdType length = *static_cast<const vtkIdType*>(own);
    static_cast<vtkIdType*>(all)[0] = length;
    static_cast<vtkIdType*>(all)[1] = length + peersExtraBytes;
    return 1;
  }

  int AllGatherVVoidArray(const void* own, void* all, vtkIdType length, vtkIdType*, vtkIdType*,
                          int) override {
    std::memcpy(all, own, length);
    return losesGathers ? 0 : 1;
  }
};

class Controller : public testing::Test {
protected:
  void SetUp() override {
    controller_->SetCommunicator(transport);
    vtkMultiProcessController::SetGlobalController(controller_);
    ASSERT_EQ(serverRanks().size(), 2);
  }
  void TearDown() override { vtkMultiProcessController::SetGlobalController(nullptr); }

  vtkNew<WithImaginedPeer> transport;

private:
  vtkNew<vtkDummyController> controller_;
};

TEST_F(Controller, AGatherPastWhatMpiCountsIsRefused) {
  transport->peersExtraBytes = (vtkIdType(1) << 31) - 4;
  try {
    serverRanks().gatherBytes("ab");
    FAIL() << "not refused";
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("gather 2048 MiB"), std::string::npos) << error.what();
  }
  transport->peersExtraBytes = 1;
  EXPECT_EQ(serverRanks().gatherBytes("ab"), (std::vector<std::string>{"ab", {0, 0, 0}}));
}

TEST_F(Controller, ALostMessageIsAnError) {
  transport->losesGathers = true;
  EXPECT_THROW(serverRanks().sum(1), Error);
  char byte = 0;
  EXPECT_THROW(serverRanks().exchange({{1, &byte, 1}}, {}), Error);
  EXPECT_THROW(serverRanks().exchange({}, {{1, &byte, 1}}), Error);
}

}  // namespace
}  // namespace kinema
