#include "core/error.h"
#include "update.h"
#include "vtkKinemaDiffusion.h"
#include "vtkKinemaFieldAdvection.h"
#include "vtkKinemaNBody.h"
#include "vtkKinemaParticleAdvection.h"
#include "vtkKinemaSteadyState.h"

#ifdef __SANITIZE_ADDRESS__
extern "C" std::size_t allocatedBytes() asm("__sanitizer_get_current_allocated_bytes");
#endif

namespace kinema {
namespace {

/// Only the address sanitizer counts exactly. Its check for leaks would miss a cache that grows.
std::size_t heapBytes() {
#ifdef __SANITIZE_ADDRESS__
  return allocatedBytes();
#else
  return 0;
#endif
}

/// After the subjects as they come, some of them again with settings that take other paths.
constexpr int variants = Subject::count + 8;

Subject makeVariant(int variant, int device) {
  if (variant < Subject::count) return {variant, device};
  const int extra = variant - Subject::count;
  Subject subject(std::array{Subject::advection, Subject::advection, Subject::particles, Subject::bodies,
                             Subject::steadyState, Subject::steadyState, Subject::diffusion,
                             Subject::physicalParticles}[extra],
                  device);
  if (auto* advection = vtkKinemaFieldAdvection::SafeDownCast(subject.algorithm)) {
    if (extra == 0) advection->SetScheme(vtkKinemaFieldAdvection::SCHEME_CONSERVATIVE);
    if (extra == 1) advection->SetInterpolation(vtkKinemaFieldAdvection::INTERPOLATION_HARDWARE);
  } else if (auto* particles = vtkKinemaParticleAdvection::SafeDownCast(subject.algorithm)) {
    subject.connect(1, goodInput(Shape::Polygons, {2, 2, 2}));
    particles->SetInjectionInterval(0.2);
    particles->AddSampledArray("Dye");
    if (subject.hasPhysics) {
      subject.connect(windPort, goodInput(Shape::Structured, {2, 2, 2}, 2));
      using Filter = vtkKinemaParticleAdvection;
      for (const int index : {Filter::DIAMETER_ARRAY, Filter::RELEASE_TIME_ARRAY, Filter::WEIGHT_ARRAY})
        particles->SetInputArrayToProcess(index, 0, 0, 0, "Mass");
      particles->SetInputArrayToProcess(Filter::INITIAL_VELOCITY_ARRAY, 0, 0, 0, "Velocity");
    }
  } else if (auto* bodies = vtkKinemaNBody::SafeDownCast(subject.algorithm)) {
    bodies->SetMethod(vtkKinemaNBody::METHOD_TREE);
  } else if (auto* steady = vtkKinemaSteadyState::SafeDownCast(subject.algorithm)) {
    subject.connect(0, goodInput(Shape::Image, multigridSize, 2));
    steady->SetInputArrayToProcess(vtkKinemaFilter::DIFFUSIVITY_ARRAY, 0, 0, 0, extra == 4 ? "Dye" : "None");
    if (extra == 5) steady->SetInputArrayToProcess(vtkKinemaFilter::VELOCITY, 0, 0, 0, "Velocity");
  } else if (auto* diffusion = vtkKinemaDiffusion::SafeDownCast(subject.algorithm)) {
    diffusion->SetDiffusivity(1e6);  // so that its later steps are implicit
  }
  return subject;
}

/// Fails calls spread over a whole update, each in a new filter, and then applies again.
void expectRecoveryFrom(Call kind, int device) {
  const int mostFaults = settingOr("KINEMA_FAULTS", 40);
  for (int variant = 0; variant < variants; ++variant) {
    Request request;
    request.faultyCall = kind;
    request.allowsNaN = variant == Subject::count + 2 || variant == Subject::count + 7;
    Outcome sound;
    {
      Subject subject = makeVariant(variant, device);
      sound = update(subject, request);
      ASSERT_EQ(sound.error, "");
      if (kind == Call::Cuda && !subject.wantedShape) continue;  // sources run on the CPU
    }
    const std::int64_t calls = Fault::calls();
    int errors = 0;
    for (std::int64_t index = 0; index < calls; index += 1 + (calls - 1) / mostFaults) {
      Subject subject = makeVariant(variant, device);
      SCOPED_TRACE(concat(subject.algorithm->GetClassName(), ", call ", index, " of ", calls));
      request.faultyIndex = index;
      const Outcome struck = update(subject, request);
      errors += struck.kind == Outcome::Failed ? 1 : 0;
      // Some failures are got round, which must not change the answer. Only Hardware may give way to Exact.
      if (struck.kind == Outcome::Valid && variant != Subject::count + 1) {
        EXPECT_EQ(struck.digest, sound.digest);
      }
      request.faultyIndex = Fault::never;
      subject.algorithm->Modified();
      const Outcome next = update(subject, request);
      EXPECT_EQ(next.error, "");
      EXPECT_EQ(next.digest, sound.digest);
    }
    EXPECT_GT(errors, 0) << "variant " << variant;
    EXPECT_EQ(pooledBytes(), 0U) << "variant " << variant;
  }
}

/// Fails calls spread over a later frame, and goes back and on again with nothing modified.
void expectPlayingToSurvive(Call kind, int device) {
  const int mostFaults = std::max(1, settingOr("KINEMA_FAULTS", 40) / 5);
  for (int variant = 0; variant < variants; ++variant) {
    Subject subject = makeVariant(variant, device);
    if (subject.algorithm->IsA("vtkKinemaTemporalFilter") == 0) continue;
    const auto frame = [&](double time, std::int64_t faultyIndex = Fault::never) {
      Request request;
      request.time = time;
      request.isRepeat = request.allowsNaN = true;
      request.faultyCall = kind;
      request.faultyIndex = faultyIndex;
      return update(subject, request);
    };
    const std::size_t early = frame(0.25).digest;
    const std::size_t late = frame(0.5).digest;
    const std::int64_t calls = Fault::calls();
    int errors = 0;
    for (std::int64_t index = 0; index < calls; index += 1 + (calls - 1) / mostFaults) {
      SCOPED_TRACE(concat("variant ", variant, ", call ", index, " of ", calls));
      subject.algorithm->Modified();
      frame(0.25);
      errors += frame(0.5, index).kind == Outcome::Failed ? 1 : 0;
      EXPECT_EQ(frame(0.25).digest, early);
      EXPECT_EQ(frame(0.5).digest, late);
    }
    EXPECT_GT(errors, 0) << "variant " << variant;
  }
}

TEST_P(Robust, PlayingGoesOnAfterAFailure) {
  expectPlayingToSurvive(Call::PoolAllocation, deviceSetting());
  expectPlayingToSurvive(Call::OperatorNew, deviceSetting());
  if (device().isGpu()) expectPlayingToSurvive(Call::Cuda, deviceSetting());
}

TEST_P(Robust, TheNextApplyWorksAfterAPoolRanOut) {
  expectRecoveryFrom(Call::PoolAllocation, deviceSetting());
}

TEST_P(Robust, TheNextApplyWorksAfterOperatorNewFailed) {
  expectRecoveryFrom(Call::OperatorNew, deviceSetting());
}

TEST_P(Robust, TheNextApplyWorksAfterACudaCallFailed) {
  if (!device().isGpu()) GTEST_SKIP() << "the CPU makes no CUDA calls";
  expectRecoveryFrom(Call::Cuda, deviceSetting());
}

// Under the address sanitizer, LeakSanitizer also checks the heap as the process ends.
TEST_P(Robust, AThousandFiltersLeaveNoMemoryBehind) {
  const auto cycle = [&](int count) {
    Subject subject = makeVariant(count % variants, deviceSetting());
    Request request;
    request.allowsNaN = true;
    request.abortAt = count % 7 == 6 ? 2 : 0;
    ASSERT_EQ(update(subject, request).error, "");
    ASSERT_TRUE(request.abortAt > 0 || pooledBytes() > 0);
  };
  // The driver keeps what it loads for each kernel's first launch.
  for (int count = 0; count < 2 * variants; ++count) cycle(count);
  const std::size_t freeBefore = device().freeBytes();
  const std::size_t heapBefore = heapBytes();
  for (int count = 0; count < 1000; ++count) {
    cycle(count);
    ASSERT_EQ(pooledBytes(), 0U) << "cycle " << count;
  }
  EXPECT_LT(heapBytes(), heapBefore + 1000) << "a byte a cycle";
  if (device().isGpu()) {
    EXPECT_GE(device().freeBytes(), freeBefore);
  }
}

}  // namespace
}  // namespace kinema
