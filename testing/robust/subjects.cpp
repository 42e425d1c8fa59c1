#include "subjects.h"

#include <cmath>

#include "core/error.h"
#include "vtkKinemaDiffusion.h"
#include "vtkKinemaEffectiveDiffusivity.h"
#include "vtkKinemaFTLE.h"
#include "vtkKinemaFieldAdvection.h"
#include "vtkKinemaFlowSource.h"
#include "vtkKinemaFrustumCull.h"
#include "vtkKinemaGalaxySource.h"
#include "vtkKinemaNBody.h"
#include "vtkKinemaParticleAdvection.h"
#include "vtkKinemaParticleConcentration.h"
#include "vtkKinemaReactionDiffusion.h"
#include "vtkKinemaRemoveDivergence.h"
#include "vtkKinemaSteadyState.h"
#include "vtkKinemaStreamlines.h"

namespace kinema {
namespace {

using Properties = std::vector<Property>;
using Names = std::vector<const char*>;

/// The first of `usual` is the good value.
template <class Value>
Property property(const char* name, const std::function<void(Value)>& set, const std::vector<Value>& usual,
                  const std::function<Value(Dice&)>& drawWild) {
  return {name, [=] { set(usual.front()); },
          [=](Dice& dice, bool wild) {
            const Value value = wild ? drawWild(dice) : usual[dice.below(usual.size())];
            set(value);
            return concat(value);
          },
          std::is_same_v<Value, double>};
}

Property number(const char* name, const std::function<void(double)>& set, const std::vector<double>& usual) {
  return property<double>(name, set, usual, &Dice::wildNumber);
}

Property integer(const char* name, const std::function<void(int)>& set, const std::vector<int>& usual) {
  return property<int>(name, set, usual, &Dice::wildInteger);
}

Property arrayName(const char* name, const std::function<void(const char*)>& set, const Names& usual) {
  return property<const char*>(name, set, usual, [](Dice& dice) {
    return dice.among(
        {"", "None", "Missing", "(automatic)", "Velocity", "Dye", "Mask", "CellVelocity", "CellDye"});
  });
}

Property selection(const char* name, vtkKinemaFilter* filter, int index, const Names& usual) {
  return arrayName(
      name, [=](const char* array) { filter->SetInputArrayToProcess(index, 0, 0, 0, array); }, usual);
}

#define NUMBER(Name, ...) all.push_back(number(#Name, [=](double v) { filter->Set##Name(v); }, {__VA_ARGS__}))
#define INTEGER(Name, ...) all.push_back(integer(#Name, [=](int v) { filter->Set##Name(v); }, {__VA_ARGS__}))

void addTemporal(Properties& all, vtkKinemaTemporalFilter* filter) {
  NUMBER(Duration, 0.5, 0.5, 2, 0.01, -0.5);
  NUMBER(StartTime, 0, 0.3, -2);
  NUMBER(TimeStep, 0, 0.05, 3);
  INTEGER(Animate, 1, 0);
  INTEGER(NumberOfFrames, 3, 1, 2, 11);
  INTEGER(Precision, 0, 1, 2);
  INTEGER(CheckpointMemory, 16, 0, 1);
}

void addSeparateVelocity(Properties& all, vtkKinemaFilter* filter) {
  const Names seldom{"None", "None", "None", "None", "Mass", "Dye"};
  all.push_back(selection("VelocityX", filter, vtkKinemaFilter::VELOCITY_X, seldom));
  all.push_back(selection("VelocityY", filter, vtkKinemaFilter::VELOCITY_Y, seldom));
  all.push_back(selection("VelocityZ", filter, vtkKinemaFilter::VELOCITY_Z, seldom));
}

void addGrid(Properties& all, vtkKinemaGridFilter* filter, const char* goodVelocity = "(automatic)") {
  addTemporal(all, filter);
  INTEGER(VelocityFrame, 0, 0, 0, 1);
  all.push_back(integer("XBoundaries",
                        [=](int kind) {
                          filter->SetXMinBoundary(kind);
                          filter->SetXMaxBoundary(kind);
                        },
                        {0, 1, 2}));
  all.push_back(integer("YBoundaries",
                        [=](int kind) {
                          filter->SetYMinBoundary(kind);
                          filter->SetYMaxBoundary(kind);
                        },
                        {0, 1, 2}));
  // Each digit is the kind of one face, so that they may differ. 22 is periodic, and 20 is an error.
  all.push_back(integer("ZBoundaries",
                        [=](int kinds) {
                          filter->SetZMinBoundary(kinds / 10);
                          filter->SetZMaxBoundary(kinds % 10);
                        },
                        {0, 1, 10, 11, 1, 10, 22, 22, 22, 20}));
  INTEGER(PeriodicEndsRepeat, 0, 1);
  INTEGER(Coordinates, 0, 0, 1);
  INTEGER(BeyondData, 0, 1, 2);
  NUMBER(TimeScale, 1, 1, 3);
  NUMBER(LengthScale, 1, 1, 1000);
  all.push_back(number("FillValues",
                       [=](double value) {
                         filter->ClearFillValues();
                         filter->AddFillValue(value);
                       },
                       {-9999, -9999, 0}));
  all.push_back(
      selection("Velocity", filter, vtkKinemaFilter::VELOCITY, {goodVelocity, "Velocity", "CellVelocity"}));
  addSeparateVelocity(all, filter);
  all.push_back(selection("Mask", filter, vtkKinemaFilter::MASK, {"None", "Mask"}));
}

void addEvolution(Properties& all, vtkKinemaEvolutionFilter* filter) {
  INTEGER(MaskFillValues, 0, 1);
  all.push_back(number("BoundaryValues",
                       [=](double value) {
                         filter->ClearBoundaryValues();
                         for (int face = 0; face < (value == -1 ? 5 : 6); ++face)
                           filter->AddBoundaryValue(value);
                       },
                       {0, 1}));
}

std::string replaced(const std::string& text, char mark, const std::string& by) {
  std::string result;
  for (const char each : text) result += each == mark ? by : std::string(1, each);
  return result;
}

/// A text that cannot work, or a sound one with a wild number in it. `$` stands for a field.
std::string wildConditions(Dice& dice) {
  const std::string text = dice.among(
      {"$ = (", "$ = 1 on x > 1e9", "source($) = $*$", "Velocity = 0 on XMin", "Missing = 0 on XMin",
       "$ = sqrt(0.1 - t) on boundary", "$(0) = @\n$ = 0 on boundary", "$ = @ on boundary",
       "$ = @*x in x < 2", "$ = 0 on XMin\nflux($) = @ on XMax", "flux($) = @*(1 - $) on boundary",
       "source($) = @*$\n$ = 1 on boundary", "source($) = @*\"Mass\" - $",
       "source($) = 1 at (@, 0, 0)\nsource($) = -$", "source($) = sin(@*t) - $"});
  const double value = dice.wildNumber();
  return replaced(text, '@',
                  std::isnan(value)   ? "(0/0)"
                  : std::isinf(value) ? concat("(", value > 0 ? 1 : -1, "/0)")
                                      : concat("(", value, ")"));
}

/// `good` is about `field`.
void addConditions(Properties& all, vtkKinemaEvolutionFilter* filter, const char* field, const char* good) {
  all.push_back(property<std::string>(
      "Conditions",
      [=](const std::string& text) { filter->SetConditions(replaced(text, '$', field).c_str()); },
      {good, "", "u(0) = \"Dye\"\nu = 1 + sin(t) on boundary", "$ = 1 on inflow\nsource($) = \"Mass\" - $",
       "$ = 2 in Mask == 0 or x < 1\nflux($) = 3*(1 - $) on walls",
       "source(CellDye) = 1 at (0.5, 0.5, 0.5)\nsource(CellDye) = -CellDye",
       "u(0) = 0\nu = t in x < 4*t\n$ = \"CellDye\" on XMin or ZMax"},
      wildConditions));
  all.back().isReal = true;
  NUMBER(Capacity, 2, 1, 1e-3, 4e6);
  all.push_back(selection("CapacityArray", filter, vtkKinemaEvolutionFilter::CAPACITY_ARRAY,
                          {"None", "Mass", "CellDye"}));
  all.push_back(
      number("Anisotropy", [=](double factor) { filter->SetAnisotropy(1, factor, 1); }, {3, 1, 0, 1e-4}));
}

void addField(Properties& all, vtkKinemaFieldFilter* filter) {
  addGrid(all, filter);
  addEvolution(all, filter);
  NUMBER(Diffusivity, 0.1, 0, 0, 5);
  all.push_back(
      selection("DiffusivityArray", filter, vtkKinemaFilter::DIFFUSIVITY_ARRAY, {"None", "Mass", "Dye"}));
  all.push_back(arrayName("Scalars",
                          [=](const char* name) {
                            filter->ClearScalars();
                            filter->AddScalars(name);
                            if (std::string(name) == "Mass") filter->AddScalars("CellDye");
                          },
                          {"Dye", "CellDye", "Velocity", "Mass"}));
}

/// For a list of names, of which one is given.
#define NAME(Name, ...)                               \
  all.push_back(arrayName(#Name "s",                  \
                          [=](const char* v) {        \
                            filter->Clear##Name##s(); \
                            filter->Add##Name(v);     \
                          },                          \
                          {__VA_ARGS__}))

void addTracing(Properties& all, vtkKinemaParticleFilter* filter) {
  addGrid(all, filter);
  INTEGER(Integrator, 0, 1, 2);
  NUMBER(Tolerance, 1e-5, 1e-2);
  NAME(Wall, "", "XMin", "ZMax");
}

void addSeeded(Properties& all, vtkKinemaSeededFilter* filter) {
  addTracing(all, filter);
  INTEGER(NumberOfSeeds, 20, 1, 300);
  INTEGER(Seed, 0, 5);
  INTEGER(SeedType, 0, 0, 1, 2, 3, 4);
  NUMBER(SeedRadius, 3, 0);
  all.push_back(number("SeedPoints",
                       [=](double value) {
                         filter->SetSeedPoint2(value, 2, 1);
                         filter->SetSeedCenter(2, value, 1);
                         filter->SetSeedOrigin(value, 0, 0);
                       },
                       {2, 0}));
  NAME(SampledArray, "None", "Dye", "CellDye");
}

void describe(Properties& all, vtkKinemaDiffusion* filter) {
  addField(all, filter);
}

void describe(Properties& all, vtkKinemaFieldAdvection* filter) {
  addField(all, filter);
  INTEGER(Scheme, 0, 1, 2, 2);
  INTEGER(Interpolation, 0, 1);
}

void describe(Properties& all, vtkKinemaReactionDiffusion* filter) {
  addGrid(all, filter, "None");
  addEvolution(all, filter);
  INTEGER(Preset, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
  INTEGER(Seed, 0, 5);
  INTEGER(Stepping, 0, 1, 2);
  NUMBER(Tolerance, 1e-3, 1e-5);
  NUMBER(AbsoluteTolerance, 0, 0, 1e-4);
  INTEGER(Scheme, 2, 0, 1);
  all.push_back(property<const char*>(
      "Equations", [=](const char* text) { filter->SetEquations(text); },
      {"u' = 0.1*laplacian(u) + u*(1 - u)\nu(0) = x*random()/4", "Dye' = laplacian(Dye) - Mass*Dye",
       "CellDye' = -CellDye*t",
       "k = 0.01\nu' = k*laplacian(mu)\noutput(mu) = u^3 - u - k*laplacian(u)\nu(0) = random() - mean(x)",
       ("k = 0.1\nu' = k*(ddx(ddx(u)) + ddx(ddy(u)) + laplacian(u)) - mean(u)\n"
        "u(0) = sign(x - 1)\noutput(Dye) = total(u)"),
       "k = 0.1\nu' = k*u*noise() + k*ddx(noise()) - erf(u)*(x > 1 or not mod(t, 1) < 0.5)\nu(0) = 1",
       "k = 1e8\nu' = 0.1*laplacian(u) - k*(u - v)\nv' = k*(u - v)\nu(0) = x\nv(0) = 0"},
      [](Dice& dice) {
        return dice.among({"", "u' = (", "u' = 1/u\nu(0) = 0", "u' = 100*u*u\nu(0) = 1",
                           "u' = 1\nu(0) = log(-1)", "u' = -1e9*laplacian(u)\nu(0) = random()",
                           "u' = 1e38\nu(0) = 3e38", "u' = Velocity", "u' = sqrt(0.1 - t)\nu(0) = 0",
                           "u' = laplacian(laplacian(u))\nu(0) = random()", "u' = 1e38*noise()\nu(0) = 0",
                           "u' = noise()/u\nu(0) = 0", "u' = 1/mean(u)\nu(0) = 0",
                           "u' = 0\nu(0) = 0\noutput(a) = 1/u", "u' = 0\nu(0) = 0\noutput(vtkGhostType) = 1",
                           "u' = -1e300*u\nu(0) = total(1)"});
      }));
  all.push_back(property<const char*>(
      "Parameters",
      [=](const char* value) {
        filter->ClearParameters();
        if (*value != 0) filter->AddParameter("k", value);
      },
      {"", "", "", "", "0.05"},
      [](Dice& dice) {
        return dice.among({"0", "-1", "1e300", "1e-300", "1e999", "nan", "k", "0,5", " "});
      }));
}

void describe(Properties& all, vtkKinemaSteadyState* filter) {
  addGrid(all, filter, "None");
  addEvolution(all, filter);
  addConditions(all, filter, "c", "c = 1 on XMin\nsource(c) = Dye - c");
  NUMBER(Diffusivity, 1, 0, 1e-3, 50);
  all.push_back(
      selection("DiffusivityArray", filter, vtkKinemaFilter::DIFFUSIVITY_ARRAY, {"None", "Mass", "CellDye"}));
  INTEGER(Association, 0, 1, 2);
  NUMBER(Tolerance, 1e-6, 1e-2, 1e-11);
}

void describe(Properties& all, vtkKinemaEffectiveDiffusivity* filter) {
  addGrid(all, filter, "None");
  all.push_back(selection("Labels", filter, vtkKinemaEffectiveDiffusivity::LABELS,
                          {"Mask", "Mask", "(automatic)", "CellDye"}));
  all.push_back(number("LabelValues",
                       [=](double label) {
                         filter->ClearLabelValues();
                         filter->AddLabelValue(1);
                         filter->AddLabelValue(label);
                       },
                       {2, 0}));
  all.push_back(number("LabelDiffusivities",
                       [=](double diffusivity) {
                         filter->ClearLabelDiffusivities();
                         filter->AddLabelDiffusivity(diffusivity);
                         filter->AddLabelDiffusivity(1);
                       },
                       {1, 0, 1e-6, 300}));
  all.push_back(
      selection("DiffusivityArray", filter, vtkKinemaFilter::DIFFUSIVITY_ARRAY, {"None", "Dye", "CellDye"}));
  INTEGER(Axis, 0, 1, 2, 3);
  NUMBER(Tolerance, 1e-4, 1e-2, 1e-11);
}

void describe(Properties& all, vtkKinemaRemoveDivergence* filter) {
  addGrid(all, filter);
  NAME(Wall, "", "XMin", "ZMax");
  NAME(Opening, "", "XMax", "ZMax");
  NUMBER(WallSpeed, 0, 0.5, 10);
  NUMBER(Tolerance, 1e-6, 1e-2, 1e-11);
}

void describe(Properties& all, vtkKinemaParticleAdvection* filter) {
  addSeeded(all, filter);
  INTEGER(Interpolation, 0, 1);
  INTEGER(TrailLength, 2, 0, 20);
  NUMBER(Diffusivity, 0, 0.1);
  NUMBER(InjectionInterval, 0, 0.1);
}

/// For a vector, of which one component is given.
#define VECTOR(Name, others, ...) \
  all.push_back(number(#Name, [=](double v) { filter->Set##Name(others, others, v); }, {__VA_ARGS__}))

void addPhysics(Properties& all, vtkKinemaParticleAdvection* filter) {
  using Filter = vtkKinemaParticleAdvection;
  INTEGER(WallBehavior, 1, 0, 2);
  NUMBER(Restitution, 0.5, 0, 1);
  NUMBER(Diameter, 3e-4, 0, 0, 1e-7, 0.01);
  NUMBER(ParticleDensity, 1000, 1, 0);
  NUMBER(FluidDensity, 1.2, 0, 1000);
  NUMBER(FluidViscosity, 1.8e-5, 1e-3);
  VECTOR(Gravity, 0, -9.81, 0, 300);
  VECTOR(DriftVelocity, 0, 0.1, 0, -20);
  VECTOR(Anisotropy, 1, 2, 1, 0);
  NUMBER(Diffusivity, 0.1, 0, 0, 5);
  NUMBER(Windage, 0.5, 0, 0.03);
  NUMBER(InjectionDuration, 0, 0.15);
  NUMBER(MaximumAge, 0.4, 0, 0.01);
  NUMBER(HalfLife, 1, 0, 1e-3);
  NAME(IntegratedArray, "Dye", "None", "CellDye", "Velocity");
  all.push_back(selection("DiffusivityArray", filter, Filter::DIFFUSIVITY_ARRAY, {"Dye", "None", "CellDye"}));
  const Names seldom{"None", "None", "Mass", "Dye"};
  all.push_back(selection("DiameterArray", filter, Filter::DIAMETER_ARRAY, seldom));
  all.push_back(selection("ParticleDensityArray", filter, Filter::PARTICLE_DENSITY_ARRAY, seldom));
  all.push_back(selection("ReleaseTimeArray", filter, Filter::RELEASE_TIME_ARRAY, seldom));
  all.push_back(selection("WeightArray", filter, Filter::WEIGHT_ARRAY, seldom));
  all.push_back(
      selection("InitialVelocityArray", filter, Filter::INITIAL_VELOCITY_ARRAY, {"None", "Velocity"}));
  all.push_back(
      selection("WindVelocity", filter, Filter::WIND_VELOCITY, {"Velocity", "None", "CellVelocity"}));
  all.push_back(arrayName(
      "WindVelocityXY",
      [=](const char* name) {
        filter->SetInputArrayToProcess(Filter::WIND_VELOCITY_X, 0, 0, 0, name);
        filter->SetInputArrayToProcess(Filter::WIND_VELOCITY_Y, 0, 0, 0, name);
      },
      seldom));
}

void describe(Properties& all, vtkKinemaStreamlines* filter) {
  addSeeded(all, filter);
  INTEGER(Direction, 0, 1, 2);
  INTEGER(MaximumSteps, 30, 1, 300);
  NUMBER(MaximumLength, 0, 0.5);
  NUMBER(StepLength, 0.5, 4);
}

void describe(Properties& all, vtkKinemaFTLE* filter) {
  addTracing(all, filter);
  INTEGER(Refinement, 1, 2);
}

void describe(Properties& all, vtkKinemaParticleConcentration* filter) {
  INTEGER(Coordinates, 0, 0, 1);
  all.push_back(integer("Statuses",
                        [=](int status) {
                          filter->ClearStatuses();
                          if (status != -1) filter->AddStatus(status);
                        },
                        {0, 2}));
}

void describe(Properties& all, vtkKinemaNBody* filter) {
  addTemporal(all, filter);
  NUMBER(GravitationalConstant, 1, 0, 30);
  NUMBER(Softening, 0.5, 0, 0.01);
  NUMBER(OpeningAngle, 0.5, 1, 0.1);
  NUMBER(Accuracy, 0.02, 0.5);
  INTEGER(Method, 0, 1, 2, 2);
  INTEGER(Integrator, 0, 1, 0, 1, 2);
  INTEGER(Stepping, 0, 1);
  INTEGER(Collisions, 0, 1);
  NUMBER(BodyRadius, 0, 0.05, 0.6);
  INTEGER(TrailLength, 2, 0, 20);
  all.push_back(property<const char*>(
      "ExternalPotential", [=](const char* text) { filter->SetExternalPotential(text); },
      {"", "", "phi = -1/sqrt(1 + x^2 + y^2 + z^2)", "k = 2 + sin(t)\nphi = k*(x^2 + y^2)"},
      [](Dice& dice) {
        return dice.among({"phi = (", "u' = 1", "phi = 1/x", "phi = sqrt(0.1 - t)", "phi = ln(-1)", "phi = 0",
                           "phi = 1e300*x", "phi = -exp(x^2)", "phi = Mass"});
      }));
  all.push_back(
      selection("SofteningArray", filter, vtkKinemaNBody::SOFTENING_ARRAY, {"None", "None", "Mass"}));
  all.push_back(selection("Radius", filter, vtkKinemaNBody::RADIUS, {"(automatic)", "None", "Mass"}));
  all.push_back(selection("Mass", filter, vtkKinemaFilter::MASS, {"Mass", "None", "Dye"}));
  all.push_back(selection("Velocity", filter, vtkKinemaFilter::VELOCITY, {"Velocity", "None"}));
  addSeparateVelocity(all, filter);
}

void describe(Properties& all, vtkKinemaFrustumCull* filter) {
  INTEGER(Keep, 0, 1, 2);
  all.push_back(number("Corners",
                       [=](double side) {
                         filter->ClearCorners();
                         for (int corner = 0; corner < (side == -1 ? 7 : 8); ++corner)
                           filter->AddCorner(corner >= 4 ? side : 0, corner % 4 >= 2 ? side : 0,
                                             corner % 2 == 0 ? side : 0);
                       },
                       {2, 0.01, 10}));
}

void describe(Properties& all, vtkKinemaFlowSource* filter) {
  INTEGER(Flow, 1, 0, 2, 3);
  INTEGER(NumberOfFrames, 3, 1);
  NUMBER(Duration, 1, -2);
  all.push_back(integer("Dimensions", [=](int size) { filter->SetDimensions(size, 4, size); }, {5, 1, 2}));
}

void describe(Properties& all, vtkKinemaGalaxySource* filter) {
  INTEGER(Model, 0, 1, 2);
  INTEGER(NumberOfBodies, 30, 1, 2, 3, 200);
  INTEGER(Seed, 0, 5);
}

template <class Algorithm>
void become(Subject& subject, std::optional<Shape> wantedShape) {
  const vtkNew<Algorithm> algorithm;
  describe(subject.properties, algorithm.Get());
  subject.algorithm = algorithm.Get();
  subject.wantedShape = wantedShape;
  subject.makesFields = std::is_base_of_v<vtkKinemaSteadyFilter, Algorithm>;
}

/// Apart from the plain subject, which would otherwise seldom take the paths that have no conditions.
template <class Algorithm>
void becomePosed(Subject& subject, const char* field, const char* goodConditions,
                 Shape wantedShape = Shape::Image) {
  become<Algorithm>(subject, wantedShape);
  addConditions(subject.properties, Algorithm::SafeDownCast(subject.algorithm), field, goodConditions);
  subject.makesFields = true;
}

/// Apart from the plain subject, for the same reason.
void becomePhysical(Subject& subject, Shape wantedShape) {
  become<vtkKinemaParticleAdvection>(subject, wantedShape);
  addPhysics(subject.properties, vtkKinemaParticleAdvection::SafeDownCast(subject.algorithm));
  subject.hasPhysics = true;
}

}  // namespace

Subject::Subject(int index, int device) {
  switch (index % count) {
    case diffusion:
      become<vtkKinemaDiffusion>(*this, Shape::Image);
      break;
    case advection:
      become<vtkKinemaFieldAdvection>(*this, Shape::Image);
      break;
    case reaction:
      become<vtkKinemaReactionDiffusion>(*this, Shape::Image);
      break;
    case particles:
      become<vtkKinemaParticleAdvection>(*this, Shape::Image);
      break;
    case ftle:
      become<vtkKinemaFTLE>(*this, Shape::Image);
      break;
    case streamlines:
      become<vtkKinemaStreamlines>(*this, Shape::Image);
      break;
    case meshParticles:
      become<vtkKinemaParticleAdvection>(*this, Shape::Structured);
      break;
    case meshFtle:
      become<vtkKinemaFTLE>(*this, Shape::Unstructured);
      break;
    case surfaceStreamlines:
      become<vtkKinemaStreamlines>(*this, Shape::Polygons);
      break;
    case physicalParticles:
      becomePhysical(*this, Shape::Image);
      break;
    case physicalMeshParticles:
      becomePhysical(*this, Shape::Structured);
      break;
    case posedDiffusion:
      becomePosed<vtkKinemaDiffusion>(*this, "Dye", "flux(Dye) = 2*(t - Dye) on boundary\nDye = 1 in x < 1");
      break;
    case posedAdvection:
      becomePosed<vtkKinemaFieldAdvection>(*this, "Dye", "c(0) = 0\nc = 1 on inflow\nsource(c) = Mass - c");
      break;
    case posedReaction:
      becomePosed<vtkKinemaReactionDiffusion>(*this, "u", "flux(u) = 1 - u on boundary\nu = 1 in x < 1");
      break;
    case steadyState:
      become<vtkKinemaSteadyState>(*this, Shape::Image);
      break;
    case tortuosity:
      become<vtkKinemaEffectiveDiffusivity>(*this, Shape::Image);
      break;
    case projection:
      become<vtkKinemaRemoveDivergence>(*this, Shape::Image);
      break;
    case concentration:
      become<vtkKinemaParticleConcentration>(*this, Shape::Image);
      break;
    case meshConcentration:
      become<vtkKinemaParticleConcentration>(*this, Shape::Unstructured);
      break;
    case deposition:
      become<vtkKinemaParticleConcentration>(*this, Shape::Polygons);
      break;
    case meshDiffusion:
      becomePosed<vtkKinemaDiffusion>(*this, "Dye", "flux(Dye) = 2*(t - Dye) on boundary", Shape::Tetrahedra);
      break;
    case meshAdvection:
      becomePosed<vtkKinemaFieldAdvection>(*this, "Dye", "Dye = 1 on inflow", Shape::Curvilinear);
      break;
    case surfaceReaction:
      becomePosed<vtkKinemaReactionDiffusion>(*this, "u", "u = 1 in x < 1", Shape::Surface);
      break;
    case meshSteadyState:
      become<vtkKinemaSteadyState>(*this, Shape::Curvilinear);
      break;
    case meshProjection:
      become<vtkKinemaRemoveDivergence>(*this, Shape::Tetrahedra);
      break;
    case bodies:
      become<vtkKinemaNBody>(*this, Shape::Polygons);
      break;
    case cull:
      become<vtkKinemaFrustumCull>(*this, Shape::Polygons);
      break;
    case flow:
      become<vtkKinemaFlowSource>(*this, std::nullopt);
      break;
    default:
      become<vtkKinemaGalaxySource>(*this, std::nullopt);
  }
  if (auto* filter = vtkKinemaFilter::SafeDownCast(algorithm)) {
    Properties& all = properties;
    INTEGER(Device, device);
    INTEGER(MemoryLimit, 0, 1, 1, 2);
  }
  inputs.resize(algorithm->GetNumberOfInputPorts());
  makeGood();
}

void Subject::makeGood() {
  for (const Property& each : properties) each.setGood();
  // A mesh of random points is tangled, and a random walk in it is slow.
  const int side = hasPhysics && wantedShape == Shape::Structured ? 2
                   : wantedShape && isTidy(*wantedShape)          ? 3
                                                                  : 4;
  if (wantedShape) connect(0, goodInput(*wantedShape, {side, side, 4}, 2));
  if (hasPhysics) {
    connect(windPort, goodInput(Shape::Image, {5, 5, 5}, 3));
    connect(surfacesPort, goodInput(Shape::Polygons, {3, 3, 3}));
  }
  if (inputs.size() > 1) connect(1, {});
  if (algorithm->IsA("vtkKinemaParticleConcentration") != 0)
    connect(1, goodInput(Shape::Polygons, {3, 3, 3}));
}

void Subject::connect(int port, const Input& input) {
  inputs[port] = input;
  if (input.steps.empty()) return algorithm->SetInputConnection(port, nullptr);
  algorithm->SetInputConnection(port, input.makeSource()->GetOutputPort());
}

}  // namespace kinema
