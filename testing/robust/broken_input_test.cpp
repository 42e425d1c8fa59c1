// Inputs that only a rare seed would make.
#include "update.h"
#include "vtkDoubleArray.h"
#include "vtkImageData.h"
#include "vtkKinemaParticleAdvection.h"
#include "vtkKinemaSteadyState.h"
#include "vtkPointData.h"
#include "vtkPointSet.h"
#include "vtkRectilinearGrid.h"

namespace kinema {
namespace {

bool says(const Outcome& outcome, const char* words) {
  return outcome.error.find(words) != std::string::npos;
}

/// It has `coordinates` zeros along Y.
Input plane(int coordinates, int thickness = 1) {
  Input input = goodInput(Shape::Rectilinear, {4, thickness, 4});
  const vtkNew<vtkDoubleArray> axis;
  for (int n = 0; n < coordinates; ++n) axis->InsertNextValue(0);
  vtkRectilinearGrid::SafeDownCast(input.steps[0])->SetYCoordinates(axis);
  return input;
}

TEST_P(Robust, AThinAxisWithoutACoordinateLiesAtZero) {
  for (const int index : {Subject::diffusion, Subject::advection, Subject::reaction, Subject::particles,
                          Subject::ftle, Subject::bodies, Subject::posedDiffusion, Subject::steadyState,
                          Subject::tortuosity, Subject::projection}) {
    Subject subject = makeSubject(index);
    subject.connect(0, plane(1));
    const Outcome complete = update(subject);
    ASSERT_EQ(complete.error, "");
    subject.connect(0, plane(0));
    EXPECT_EQ(update(subject).digest, complete.digest) << subject.algorithm->GetClassName();
  }
}

TEST_P(Robust, BodiesAndSeedsNeedEveryCoordinate) {
  Subject bodies = makeSubject(Subject::bodies);
  bodies.connect(0, plane(0, 2));
  EXPECT_PRED2(says, update(bodies), "along Y but 0 coordinates");
  Subject particles = makeSubject(Subject::particles);
  particles.connect(1, plane(0, 2));
  EXPECT_PRED2(says, update(particles), "along Y but 0 coordinates");
}

TEST_P(Robust, ASeedArrayThatIsTooShortIsAnError) {
  Subject subject = makeSubject(Subject::particles);
  vtkKinemaParticleAdvection::SafeDownCast(subject.algorithm)->SetInjectionInterval(0.1);
  const Input seeds = goodInput(Shape::Polygons, {2, 2, 2});
  const vtkNew<vtkDoubleArray> array;
  array->SetName("Short");
  array->InsertNextValue(1);
  vtkDataSet::SafeDownCast(seeds.steps[0])->GetPointData()->AddArray(array);
  subject.connect(1, seeds);
  EXPECT_PRED2(says, update(subject), "'Short' has 1 values for 8 points");
}

TEST_P(Robust, AMeshThatIsAVerticalLineOnTheGlobeIsRefused) {
  Subject subject = makeSubject(Subject::meshProjection);
  auto* filter = vtkKinemaGridFilter::SafeDownCast(subject.algorithm);
  filter->SetCoordinates(vtkKinemaGridFilter::COORDINATES_LONGITUDE_LATITUDE);
  filter->SetVelocityFrame(vtkKinemaGridFilter::VELOCITY_FRAME_GRID);  // which takes an image as a mesh
  subject.connect(0, goodInput(Shape::Image, {1, 1, 9}));
  EXPECT_PRED2(says, update(subject), "No cell of the mesh has a length");
}

TEST_P(Robust, ParticlesRefuseWhatWouldOverflow) {
  Subject subject = makeSubject(Subject::particles);
  auto* filter = vtkKinemaParticleAdvection::SafeDownCast(subject.algorithm);
  const auto imageAt = [](double origin) {
    Input input = goodInput(Shape::Image, {3, 3, 3});
    vtkImageData::SafeDownCast(input.steps[0])->SetOrigin(0, origin, 0);
    return input;
  };
  for (const double origin : {1e300, notANumber<double>}) {
    subject.connect(0, imageAt(origin));
    EXPECT_PRED2(says, update(subject), "The grid reaches");
  }
  subject.makeGood();
  subject.connect(1, imageAt(1e300));
  filter->SetPrecision(vtkKinemaParticleAdvection::PRECISION_SINGLE);
  EXPECT_PRED2(says, update(subject), "too far for Single");
  subject.makeGood();
  filter->SetDuration(1e300);
  EXPECT_PRED2(says, update(subject), "is the longest");
  subject.makeGood();
  filter->SetInjectionInterval(5e-324);
  EXPECT_PRED2(says, update(subject), "InjectionInterval is");
}

TEST_P(Robust, ThePhysicalSubjectsCrossTheirSurfacesAndFeelTheirWind) {
  for (const int index : {Subject::physicalParticles, Subject::physicalMeshParticles}) {
    Subject subject = makeSubject(index);
    const std::size_t blown = update(subject).digest;
    EXPECT_GT(vtkDataSet::SafeDownCast(subject.algorithm->GetOutputDataObject(2))->GetNumberOfPoints(), 0);
    subject.connect(windPort, {});
    const Outcome calm = update(subject);
    EXPECT_EQ(calm.error, "");
    EXPECT_NE(calm.digest, blown);
  }
}

TEST_P(Robust, ABrokenWindOrSurfaceIsNamed) {
  Subject subject = makeSubject(Subject::physicalParticles);
  const std::size_t sound = update(subject).digest;
  Input narrowing = goodInput(Shape::Image, {5, 5, 5}, 2);
  narrowing.steps[1] = goodInput(Shape::Image, {2, 5, 5}).steps[0];
  const Input table = goodInput(Shape::Table, {3, 1, 1});
  const Input torn = goodInput(Shape::Polygons, {3, 3, 3});
  vtkPointSet::SafeDownCast(torn.steps[0])->GetPoints()->SetPoint(4, 0, notANumber<double>, 0);
  for (const auto& [port, input, words] : {std::tuple{windPort, narrowing, "wind"},
                                           {windPort, plane(0, 2), "wind"},
                                           {windPort, table, "wind"},
                                           {surfacesPort, table, "Surfaces"},
                                           {surfacesPort, torn, "Surfaces"},
                                           {surfacesPort, plane(0, 2), "Surfaces"}}) {
    subject.connect(port, input);
    const Outcome refused = update(subject);
    EXPECT_TRUE(says(refused, words)) << "port " << port << ": " << refused.error;
    subject.makeGood();
    EXPECT_EQ(update(subject).digest, sound);
  }
}

TEST_P(Robust, TimeStepsTooCloseToDivideByAreOne) {
  Subject subject = makeSubject(Subject::particles);
  Input input = goodInput(Shape::Image, {4, 4, 4}, 3);
  input.times = {0, 5e-324, 1};
  subject.connect(0, input);
  Request request;
  request.time = 0;
  EXPECT_EQ(update(subject, request).error, "");
}

TEST_P(Robust, AStreamedRunSurvivesAnAbortAndAFailure) {
  for (const int index : {Subject::diffusion, Subject::advection}) {
    Subject subject = makeSubject(index);
    subject.connect(0, goodInput(Shape::Image, largeGrid));
    const std::size_t whole = update(subject).digestOfArrays;
    vtkKinemaFilter::SafeDownCast(subject.algorithm)->SetMemoryLimit(1);
    Request request;
    request.abortAt = 2;
    EXPECT_EQ(update(subject, request).kind, Outcome::Aborted);
    request.abortAt = 0;
    request.faultyIndex = 5;
    EXPECT_EQ(update(subject, request).kind, Outcome::Failed);
    subject.algorithm->Modified();
    const Outcome streamed = update(subject);
    EXPECT_NE(streamed.device.find("streaming"), std::string::npos) << streamed.device << streamed.error;
    EXPECT_EQ(streamed.digestOfArrays, whole);
  }
}

TEST_P(Robust, AnIllPosedSteadyStateIsRefused) {
  Subject subject = makeSubject(Subject::steadyState);
  const std::size_t sound = update(subject).digest;
  for (const auto& [text, words] : {std::pair{"source(c) = 1", "no steady state"},
                                    {"flux(c) = 0 on boundary", "many steady states"},
                                    {"source(c) = 1 + 50*c\nc = 0 on XMin", "no stable steady state"}}) {
    vtkKinemaSteadyState::SafeDownCast(subject.algorithm)->SetConditions(text);
    EXPECT_PRED2(says, update(subject), words);
    subject.makeGood();
    EXPECT_EQ(update(subject).digest, sound);
  }
}

TEST_P(Robust, ASolveSurvivesAnAbort) {
  for (const int index : {Subject::steadyState, Subject::tortuosity, Subject::projection,
                          Subject::meshSteadyState, Subject::meshProjection}) {
    Subject subject = makeSubject(index);
    SCOPED_TRACE(subject.algorithm->GetClassName());
    subject.connect(0, goodInput(subject.wantedShape.value_or(Shape::Image), multigridSize));
    const Outcome whole = update(subject);
    ASSERT_EQ(whole.error, "");
    subject.algorithm->Modified();
    Request request;
    request.abortAt = 2;
    EXPECT_EQ(update(subject, request).kind, Outcome::Aborted);
    EXPECT_EQ(update(subject).digest, whole.digest);
  }
}

}  // namespace
}  // namespace kinema
