// Play and its work ahead, with what they cost in steps and in blocks of memory, which no output shows.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <set>

#include "filters/pipeline/active_run.h"
#include "filters/pipeline/work_ahead.h"
#include "update.h"
#include "vtkFloatArray.h"
#include "vtkKinemaFlowSource.h"
#include "vtkKinemaGalaxySource.h"
#include "vtkKinemaNBody.h"
#include "vtkKinemaParticleAdvection.h"
#include "vtkNew.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

/// Takes steps of 1, and counts them.
class CountingRun final : public Run, Simulation {
public:
  explicit CountingRun(int& stepsTaken) : stepsTaken_(stepsTaken) {}

  Simulation& simulation() override { return *this; }
  bool writesFramesAhead() const override { return true; }
  bool stepsDependOnDuration() const override { return false; }
  State writeFrame(Frame& frame) override { return frame.timeline.stateAt(frame.elapsed()); }

private:
  State initialState() override { return {}; }
  double stepEnd(const State& state) override { return state.elapsed + 1; }
  State advance(const State& state, double) override {
    ++stepsTaken_;
    return {state.elapsed + 1, state.steps + 1, 1, {}};
  }
  State partialStep(const State& state, double elapsed) override { return {elapsed, state.steps + 1, 1, {}}; }

  int& stepsTaken_;
};

TEST(Play, AWrongGuessGoesOnFromTheFrameLastShown) {
  const Schedule schedule{0, 100, 11};
  const vtkNew<vtkObject> filter;
  const vtkNew<vtkPolyData> output;
  Context context(cpuDevice());
  int stepsTaken = 0;
  ActiveRun run(filter, context, std::make_unique<CountingRun>(stepsTaken), schedule.duration, 1U << 30U,
                SIZE_MAX);
  const auto show = [&](double time) {
    WorkAhead::await(filter, [] {});
    const WorkAhead::Pause pause;
    const int before = stepsTaken;
    Frame frame{schedule, run.timeline(), time, {output}};
    EXPECT_EQ(run.writeFrame(frame).elapsed, time);
    run.lookAhead(frame);
    return stepsTaken - before;
  };
  show(0);
  EXPECT_EQ(show(10), 10);
  for (int time = 20; time <= 70; time += 10) EXPECT_EQ(show(time), 0);
  EXPECT_EQ(show(73), 3);
}

/// test_play.py has more cases, but the sanitizers run this one without Python.
TEST_P(Robust, PlayedFramesAreThoseOfJumps) {
  constexpr int last = 4;
  for (int index = 0; index < Subject::count; ++index) {
    const auto digestsOf = [&](const std::vector<int>& frames) {
      std::map<int, std::size_t> digests;
      Subject subject = makeSubject(index);
      auto* filter = vtkKinemaTemporalFilter::SafeDownCast(subject.algorithm);
      if (filter == nullptr) return digests;
      filter->SetNumberOfFrames(last + 1);
      for (const int frame : frames) {
        Request request;
        request.time = filter->GetDuration() * frame / last;
        const Outcome outcome = update(subject, request);
        EXPECT_EQ(outcome.error, "");
        digests[frame] = outcome.digest;
      }
      EXPECT_NE(digests[0], digests[last]) << "subject " << index << " does not move";
      return digests;
    };
    EXPECT_EQ(digestsOf({0, 1, 2, 3, 4}), digestsOf({0, 2, 4, 1, 3})) << "subject " << index;
  }
}

/// A profiler or a debugger's library may start a program from whichever thread calls the driver.
TEST(Play, WorkAheadThatForksDoesNotWaitForItself) {
  const vtkNew<vtkObject> filter;
  int status = -1;
  {
    const WorkAhead::Pause pause;
    WorkAhead::plan(filter, cpuDevice(), [&] {
      const pid_t child = fork();
      if (child == 0) _exit(0);
      waitpid(child, &status, 0);
    });
  }
  WorkAhead::await(filter, [] {});
  WorkAhead::drop(filter);
  EXPECT_EQ(status, 0);
}

/// The pool keeps an idle block, so a new size has a new address.
template <class Filter>
void expectGrowingTrailsToKeepTheirBlock(Filter* filter) {
  constexpr int length = 8;
  filter->SetDevice(Filter::DEVICE_CPU);
  filter->SetDuration(0.01);
  filter->SetNumberOfFrames(length + 1);
  filter->SetTrailLength(length);
  std::set<void*> blocks;
  std::set<vtkIdType> sizes;
  // Every other frame, so that none is written ahead.
  for (int frame = 2; frame <= length; frame += 2) {
    filter->UpdateTimeStep(filter->GetDuration() * frame / length);
    vtkPoints* points = vtkPolyData::SafeDownCast(filter->GetOutputDataObject(1))->GetPoints();
    ASSERT_NE(points, nullptr);
    blocks.insert(vtkFloatArray::SafeDownCast(points->GetData())->GetPointer(0));
    sizes.insert(points->GetNumberOfPoints());
  }
  EXPECT_EQ(sizes.size(), 4U);
  EXPECT_EQ(blocks.size(), 1U);
}

TEST(Play, GrowingTrailsOfParticlesKeepTheirBlock) {
  const vtkNew<vtkKinemaFlowSource> flow;
  flow->SetDimensions(8, 8, 8);
  const vtkNew<vtkKinemaParticleAdvection> particles;
  particles->SetInputConnection(flow->GetOutputPort());
  particles->SetNumberOfSeeds(1000);
  expectGrowingTrailsToKeepTheirBlock(particles.Get());
}

TEST(Play, GrowingTrailsOfBodiesKeepTheirBlock) {
  const vtkNew<vtkKinemaGalaxySource> galaxy;
  galaxy->SetNumberOfBodies(1000);
  const vtkNew<vtkKinemaNBody> bodies;
  bodies->SetInputConnection(galaxy->GetOutputPort());
  expectGrowingTrailsToKeepTheirBlock(bodies.Get());
}

TEST(Play, StreaklinesLeaveNoIdleBlocksPastMemoryLimit) {
  constexpr int limit = 40;
  constexpr int frames = 30;
  const vtkNew<vtkKinemaFlowSource> flow;
  flow->SetDimensions(8, 8, 8);
  const vtkNew<vtkKinemaParticleAdvection> particles;
  particles->SetInputConnection(flow->GetOutputPort());
  particles->SetDevice(vtkKinemaFilter::DEVICE_CPU);
  particles->SetMemoryLimit(limit);
  particles->SetNumberOfSeeds(5000);
  particles->SetInjectionInterval(0.01);
  particles->SetDuration(0.01 * frames);
  particles->SetNumberOfFrames(frames + 1);
  const MemoryPool& pool = cpuDevice().pool();
  const std::size_t before = pool.usedBytes();
  for (int frame = 0; frame <= frames; ++frame) {
    particles->UpdateTimeStep(particles->GetDuration() * frame / frames);
    ASSERT_GE(vtkPolyData::SafeDownCast(particles->GetOutputDataObject(0))->GetNumberOfPoints(),
              5000 * frame);
    const WorkAhead::Pause pause;
    // A mebibyte is for the flow, which the source holds.
    EXPECT_LE(toMebibytes(pool.usedBytes() + pool.idleBytes() - before), limit + 1U) << "frame " << frame;
  }
}

}  // namespace
}  // namespace kinema
