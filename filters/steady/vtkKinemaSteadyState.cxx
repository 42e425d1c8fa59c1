#include "vtkKinemaSteadyState.h"

#include <numeric>

#include "core/transfers.h"
#include "filters/arrays/settings.h"
#include "filters/steady/steady_run.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaSteadyState);

namespace kinema {
namespace {

struct SteadyProblem {
  std::shared_ptr<FieldSamples> samples;
  BalanceSetup setup;
  std::vector<double> diffusivities;
  /// The input's arrays of the fields' names, whose missing values mark solids.
  std::vector<FoundArray> ownArrays;
  FillValues fillValues;
  double tolerance;
};

/// Each field may have pockets of its own. No links mean that all samples are valid.
Buffer validInBoth(Device& device, std::int64_t count, const Buffer& one, const Buffer& other) {
  if (!one || !other) return one ? one : other;
  const Buffer first = readableOnHost(device, one);
  const Buffer second = readableOnHost(device, other);
  return uploadEach<Links>(
      device, count, [&](std::int64_t n) { return Links(first.as<Links>()[n] & second.as<Links>()[n]); });
}

template <class Real>
SolveReport solveFields(Context& context, const SteadyProblem& problem, FieldInput& input, Frame& frame,
                        const ShownInput& output) {
  constexpr bool usesDouble = std::is_same_v<Real, double>;
  const FieldSamples& samples = *problem.samples;
  Medium<Real> medium(context, samples.grid(), samples.mediumSource(context, usesDouble), false);
  for (const FoundArray& own : problem.ownArrays)
    medium.addSolids(samples.upload(context, usesDouble, own).front(), problem.fillValues);
  Balance balance(context, samples.grid(), problem.setup, Balance::Use::Steady);
  balance.setMedium(enterStart(medium, input.series(), samples.grid(), problem.setup));
  checkMaps(medium, problem.setup, problem.fillValues);
  const Moment::Instant now{problem.setup.startTime, balance.geometry().medium().weight};
  balance.checkPlaces({now, now}, false);

  const std::vector<std::string>& names = problem.setup.conditions.fields;
  SolveReport all;
  Buffer valid;
  for (int n = 0; n < int(names.size()); ++n) {
    const auto onProgress = [&](double done) { context.setProgress((n + done) / double(names.size())); };
    const SteadyField field =
        solveSteadyState<Real>(balance, {n, problem.diffusivities[n]}, {problem.tolerance, 0, onProgress});
    writeField(context, usesDouble, samples, field, names[n], names[n] + "_Flux", output);
    writeBalance(frame, input, names[n], {{field.total, field.fluxes, field.warnings}});
    valid = validInBoth(context.device(), samples.grid().count(), valid, field.links);
    all = {all.iterations + field.report.iterations, std::max(all.residual, field.report.residual)};
  }
  samples.writeValidMask(context, valid, output);
  makeActiveScalars(output, names.front(), samples.onCells());
  return all;
}

}  // namespace
}  // namespace kinema

vtkKinemaSteadyState::vtkKinemaSteadyState() : vtkKinemaSteadyFilter(1e-6) {
  this->SetInputArrayToProcess(VELOCITY, 0, 0, 0, "None");
  this->DeclareArray(DIFFUSIVITY_ARRAY);
}

void vtkKinemaSteadyState::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Diffusivity:";
  for (const double value : this->Diffusivity) os << " " << value;
  os << "\n" << indent << "Association: " << this->Association << "\n";
}

void vtkKinemaSteadyState::SetDiffusivity(double value) {
  if (this->Diffusivity == std::vector{value}) return;
  this->ClearDiffusivity();
  this->AddDiffusivity(value);
}

void vtkKinemaSteadyState::AddDiffusivity(double value) {
  this->Diffusivity.push_back(value);
  this->Modified();
}

void vtkKinemaSteadyState::ClearDiffusivity() {
  this->Diffusivity.clear();
  this->Modified();
}

bool vtkKinemaSteadyState::UsesVelocity() const {
  const kinema::VectorSelection velocity = this->GetVelocitySelection();
  return velocity.whole.isSet() || velocity.isSeparate();
}

std::unique_ptr<kinema::Run> vtkKinemaSteadyState::StartRun(vtkDataObject* input,
                                                            const kinema::RunSettings& settings) {
  using namespace kinema;
  std::unique_ptr<FieldInput> source = this->Inspect(input, &settings);
  source->requireRightAngles("diffusion");
  const ConditionsRequest posed = this->PoseConditions(*source, {}, settings);
  const std::vector<std::string>& names = posed.conditions.fields;
  if (names.empty()) {
    throw Error(
        "Conditions names no field, so there is nothing to solve for. Type lines such as T = 100 on XMin ",
        "and T = 20 on XMax.");
  }
  MediumSelection medium = this->GetMediumSelection();
  medium.maps = posed.maps();
  const std::vector<FoundArray> read = source->arraysOf(medium);
  if (!posed.conditions.warning.empty()) this->Warn(posed.conditions.warning);

  std::vector<int> fields(names.size());
  std::iota(fields.begin(), fields.end(), 0);
  std::vector<FoundArray> own;
  this->EvolvedNames.clear();
  for (const int field : fields) {
    if (const FoundArray found = posed.arrayOfField(source->arrays(), field)) own.push_back(found);
    this->EvolvedNames.insert(this->EvolvedNames.end(), {names[field], names[field] + "_Flux"});
  }
  const auto association = checkedChoice<Associations>("Association", this->Association, ASSOCIATION_CELLS);
  const bool onCells = association != ASSOCIATION_AUTO ? association == ASSOCIATION_CELLS
                       : own.empty()                   ? belongsOnCells(source->arrays(), read)
                                                       : own.front().onCells;
  const bool usesDouble = settings.usesDouble(anyIsDouble(own) || anyIsDouble(read));

  GridOptions options = this->GetOptionsOfFields();
  posed.openPeriodicAxes(options, names.size());
  source->open(medium, options, settings);
  const std::shared_ptr<FieldSamples> samples = source->samples(onCells);
  const std::vector<double> diffusivities =
      diffusivityOfEach(this->Diffusivity, names.size(), "fields in Conditions");
  const kinema::FillValues fills{this->GetMaskFillValues() != 0, options.fillValues};
  SteadyProblem problem{
      samples, posed.setupFor(*samples, fields), diffusivities, own, fills, this->GetTolerance()};
  const auto faceValues = this->ShareBoundaryValues(names.size(), usesDouble);
  for (const int field : fields) samples->addField(problem.setup, field, names[field], faceValues[field]);
  samples->settle(true, steadyHalo);
  source->review(own, problem.fillValues.areLarge);

  const std::size_t valueBytes = usesDouble ? sizeof(double) : sizeof(float);
  const bool varies = this->GetSelection(DIFFUSIVITY_ARRAY).isSet();
  // The arrays of earlier fields stay on the device, for a filter downstream.
  const double planes = (varies ? 6 : 0) + (this->UsesVelocity() ? 3 : 0) + 4.0 * double(names.size() - 1);
  MemoryNeed need = steadyMemoryNeed(samples->grid(), valueBytes, planes, varies, this->UsesVelocity());
  need.working += termBytes(samples->grid(), problem.setup, sizeof(double), 1);
  need.frame *= double(names.size());
  Context& context = this->StartOnDevice([&](const kinema::Device&) { return need; });
  return std::make_unique<SteadyRun>(std::move(source), [&context, problem, usesDouble](auto&... arguments) {
    return (usesDouble ? solveFields<double> : solveFields<float>)(context, problem, arguments...);
  });
}
