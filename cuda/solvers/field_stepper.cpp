#include "solvers/field_stepper.h"

#include <algorithm>
#include <cmath>

#include "runtime/error.h"
#include "solvers/back_end.h"

namespace kinema {

template <class Real>
FieldStepper<Real>::FieldStepper(Context& context, FieldGroup group, const FieldMethod& method)
    : context_(context),
      group_(std::move(group)),
      method_(method),
      medium_(context, group_.grid, group_.medium, method.scheme && needsLinks(*method.scheme, group_.grid)) {
  const Grid& grid = group_.grid;
  if (method.scheme == Scheme::Conservative) {
    advector_ = makeConservativeAdvector(context, grid, medium_, method.wantsHardware);
  } else if (method.scheme) {
    advector_ = makeTracingAdvector(context, grid, medium_, method.scheme == Scheme::MacCormack,
                                    method.wantsHardware);
  }
  const double fillFrom = method.masksFillValues ? smallestFillValue : infinity<double>;
  for (const Field& field : group_.fields) {
    if (field.diffusivity > 0 && !diffuser_) diffuser_.emplace(context, grid);
    ValueSurvey found = medium_.survey(field.initial, fillFrom, false);
    if (found.hasMissing) medium_.addSolids(field.initial, fillFrom);
    for (int face = 0; face < 6; ++face) {
      if (grid.axes[face / 2].faces[face % 2] != Boundary::FixedValue) continue;
      found.low = std::min(found.low, field.faces.value[face / 2][face % 2]);
      found.high = std::max(found.high, field.faces.value[face / 2][face % 2]);
    }
    surveys_.push_back(found);
  }
}

template <class Real>
StepBounds FieldStepper<Real>::enter(const InputInterval& interval) {
  const std::optional<StepBounds> known = std::exchange(bounds_, std::nullopt);
  interval_ = interval;
  if (!medium_.enter(interval) && known) return *(bounds_ = known);
  for (std::size_t n = 0; n < surveys_.size(); ++n) {
    const Field& field = group_.fields[n];
    if (surveys_[n].hasInfinite && medium_.survey(field.initial, infinity<double>, true).hasInfinite) {
      medium_.refuse(field.initial, "The array " + field.name, false);
    }
  }
  bounds_ = advector_ ? advector_->surveyFlow(method_.duration < 0 ? -1 : 1) : StepBounds();
  return *bounds_;
}

template <class Real>
double FieldStepper<Real>::passesFor(double step) const {
  double passes = 1;
  for (const Field& field : group_.fields) {
    if (field.diffusivity == 0) continue;
    passes = std::max(passes, diffuser_->passesFor(field.diffusivity * medium_.largestDiffusivity(), step));
  }
  return passes;
}

template <class Real>
void FieldStepper<Real>::step(const Step& step, Buffer* values) {
  // The medium is frozen at the middle of the step, which is second order in time.
  const double weight = interval_.weightAt(step.from.elapsed + step.length / 2);
  if (advector_) {
    advector_->beginStep(medium_.velocityAt(weight), std::copysign(step.length, method_.duration),
                         step.isWhole, step.from.steps);
  }
  const Buffer resistivity = diffuser_ ? medium_.resistivityAt(weight) : Buffer();
  // Faces take their values as the run begins, and again where a solid may just have melted.
  const bool pins = group_.grid.hasFixedValues() && !group_.grid.hasGhosts() &&
                    (step.from.steps == 0 || step.from.elapsed == interval_.begin);

  for (std::size_t n = 0; n < group_.fields.size(); ++n) {
    const Field& field = group_.fields[n];
    Buffer next = pins ? pinned(values[n], field) : values[n];
    if (advector_) next = advector_->carry(next, facesOf(field));
    if (field.diffusivity > 0) {
      auto job = diffusionOf(int(n), step);
      job.resistivity = resistivity;
      next = diffuser_->advance(std::move(next), job);
    }
    if (next != values[n]) repeatEnds(next);
    values[n] = next;
  }
  if (advector_) advector_->endStep();
}

template <class Real>
typename Diffuser<Real>::Job FieldStepper<Real>::diffusionOf(int field, const Step& step) const {
  typename Diffuser<Real>::Job job;
  job.diffusivity = group_.fields[field].diffusivity * medium_.largestDiffusivity();
  job.faces = facesOf(group_.fields[field]);
  job.low = surveys_[field].low;
  job.high = surveys_[field].high;
  if (method_.scheme == Scheme::Conservative) {  // compression keeps only the sign
    job.low = job.low >= 0 ? 0 : -infinity<double>;
    job.high = job.high <= 0 ? 0 : infinity<double>;
  }
  if (medium_.hasSolids()) job.links = medium_.links();
  // At any of the input's time steps a wall may melt, and bare an edge as sharp as at the start.
  job.elapsed = std::max(0.0, step.from.elapsed - interval_.begin);
  job.duration = step.length;
  job.userChoseStep = method_.timeStep > 0;
  return job;
}

template <class Real>
FaceValues<Real> FieldStepper<Real>::facesOf(const Field& field) const {
  FaceValues<Real> faces{};
  for (int face = 0; face < 6; ++face)
    faces.value[face / 2][face % 2] = Real(field.faces.value[face / 2][face % 2]);
  return faces;
}

template <class Real>
Buffer FieldStepper<Real>::pinned(const Buffer& values, const Field& field) {
  Buffer result = context_.device().template allocate<Real>(group_.grid.count());
  run(context_, PinFaces<Real>{{group_.grid.lattice(), result.as<Real>()},
                               values.as<Real>(),
                               medium_.links().template as<Links>(),
                               facesOf(field)});
  return result;
}

template <class Real>
void FieldStepper<Real>::repeatEnds(const Buffer& values) {
  Lattice written = group_.grid.lattice();
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = group_.grid.axes[a];
    if (!axis.endRepeats) continue;
    Lattice firstPlane = written;
    firstPlane.size[a] = 1;
    run(context_,
        Copy<Real>{{firstPlane, values.as<Real>() + axis.size * written.stride[a]}, values.as<Real>()});
    written.size[a] = axis.stored();
  }
}

template <class Real>
void FieldStepper<Real>::checkFinite(const Buffer* values) const {
  // A scheme that makes no new extremes can overflow only on values near the limit.
  const double safe = std::numeric_limits<Real>::max() / 1e7;
  for (std::size_t n = 0; n < group_.fields.size(); ++n) {
    const Field& field = group_.fields[n];
    if (method_.scheme != Scheme::Conservative && std::max(-surveys_[n].low, surveys_[n].high) < safe)
      continue;
    if (survey(context_, SurveyOverflow<Real>{group_.grid.lattice(), field.initial.as<Real>(),
                                              values[n].as<Real>()})[0] > 0) {
      throw Error("The array ", field.name, " grew too large to represent. ",
                  sizeof(Real) == 4 ? "Set Precision to Double, set" : "Set",
                  " MaskFillValues if it holds fill values, or scale it down.");
    }
  }
}

template class FieldStepper<float>;
template class FieldStepper<double>;

}  // namespace kinema
