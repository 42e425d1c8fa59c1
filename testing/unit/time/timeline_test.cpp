#include "time/timeline.h"

#include <gtest/gtest.h>

#include "core/devices/side_thread.h"
#include "core/error.h"
#include "diffusion/diffuser.h"
#include "time/input_clock.h"

namespace kinema {
namespace {

constexpr std::size_t stateBytes = 1000;

/// Takes steps of 1, and counts them.
class Counter final : public Simulation {
public:
  State initialState() override { return {}; }
  double stepEnd(const State& state) override { return state.elapsed + 1; }
  State advance(const State& state, double) override {
    if (state.elapsed >= failsFrom) throw Error("The step failed.");
    ++stepsTaken;
    stepsOnTheSide += int(SideThread::isCurrent());
    return {state.elapsed + 1, state.steps + 1, 1, {cpuDevice().allocate<char>(stateBytes)}};
  }
  State partialStep(const State& state, double elapsed) override { return {elapsed, state.steps + 1, 1, {}}; }

  int stepsTaken = 0;
  int stepsOnTheSide = 0;
  double failsFrom = infinity<double>;
};

TEST(Timeline, TheNextFrameCostsTheSameHoweverLateItIs) {
  Context context(cpuDevice());
  Counter counter;
  Timeline timeline(context, counter);
  for (int frame = 1; frame <= 1000; ++frame) {
    counter.stepsTaken = 0;
    ASSERT_EQ(timeline.stateAt(3 * frame + 0.5).steps, 3 * frame + 1);
    ASSERT_EQ(counter.stepsTaken, 3);
  }
}

TEST(Timeline, CheckpointsFitTheBudgetAndStayEvenlySpread) {
  for (const int room : {3, 10, 32}) {
    Context context(cpuDevice());
    Counter counter;
    Timeline timeline(context, counter);
    timeline.setCheckpoints(room * stateBytes, 1);
    for (int frame = 1; frame <= 1000; ++frame) {
      timeline.stateAt(frame);
      ASSERT_EQ(timeline.checkpointBytes(), std::min(frame, room) * stateBytes);
    }
    for (int frame = 999; frame > 0; frame -= 7) {
      counter.stepsTaken = 0;
      ASSERT_EQ(timeline.stateAt(frame).steps, frame);
      ASSERT_LE(counter.stepsTaken, 2 * 1000 / room) << room << " checkpoints, frame " << frame;
    }
  }
}

TEST(Timeline, APreparedFrameCostsNoStepsAndNorDoesAWrongGuess) {
  Context context(cpuDevice());
  Counter counter;
  Timeline timeline(context, counter);
  timeline.stateAt(10);
  timeline.prepare(20.5);
  counter.stepsTaken = 0;
  EXPECT_EQ(timeline.stateAt(20.5).steps, 21);
  timeline.prepare(30);
  EXPECT_EQ(counter.stepsTaken, 10);
  EXPECT_EQ(timeline.stateAt(20.5).steps, 21);
  EXPECT_EQ(counter.stepsTaken, 10);
}

TEST(Timeline, AFeedLoadsOnlyWhatIsNeededWhileStepsGoOn) {
  Context context(cpuDevice());
  Counter counter;
  Timeline timeline(context, counter);
  std::vector<double> loaded;
  timeline.setFeed({[](double elapsed) { return 10 * (std::floor(elapsed / 10) + 1); },
                    [&](double elapsed) { loaded.push_back(elapsed); }});
  EXPECT_EQ(timeline.stateAt(30).steps, 30);
  EXPECT_EQ(loaded, (std::vector<double>{10, 20}));
  EXPECT_EQ(std::pair(counter.stepsTaken, counter.stepsOnTheSide), std::pair(30, 20));

  counter.failsFrom = 35;
  EXPECT_THROW(timeline.stateAt(60), Error);
  counter.failsFrom = infinity<double>;
  EXPECT_EQ(timeline.stateAt(60).steps, 60);
  EXPECT_EQ(counter.stepsTaken, 60);
}

TEST(InputClock, BackwardFromBetweenTwoSteps) {
  const InputClock clock({0, 1, 3}, 2.5, true, false);
  const InputInterval first = clock.intervalAfter(0);
  EXPECT_EQ(std::tuple(first.first, first.second, first.end), std::tuple(2, 1, 1.5));
  EXPECT_DOUBLE_EQ(first.weightAt(0), 0.25);
  EXPECT_DOUBLE_EQ(first.weightAt(1.5), 1);
  EXPECT_EQ(clock.stepShownAt(0), 1);
  EXPECT_EQ(clock.intervalAfter(2.5).end, infinity<double>);
}

TEST(Diffuser, AHundredTimesTheDurationCostsTenTimesThePasses) {
  EXPECT_DOUBLE_EQ(diffusionStiffness(Grid::uniform({8, 8, 8}, Boundary::ZeroGradient)), 6);
  EXPECT_NEAR(Diffuser<float>::passesFor(60'000, false) / Diffuser<float>::passesFor(600, false), 10, 0.3);
}

TEST(Diffuser, ImplicitStepsCostNoMoreForALongerDuration) {
  EXPECT_EQ(Diffuser<float>::passesFor(1e20, true), Diffuser<float>::passesFor(1e6, true));
  EXPECT_GT(Diffuser<float>::passesFor(1e20, false), 1e10);
}

}  // namespace
}  // namespace kinema
