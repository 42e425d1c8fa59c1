#include "transport/field_stepper.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "grid/field_faces.h"
#include "grid/kernels/launch.h"
#include "grid/kernels/offset.h"
#include "grid/windows/halo.h"

namespace kinema {

template <class Real>
FieldStepper<Real>::FieldStepper(Context& context, FieldGroup group, const FieldMethod& method)
    : context_(context),
      group_(std::move(group)),
      method_(method),
      medium_(context, group_.grid, group_.medium, method.scheme && needsLinks(*method.scheme, group_.grid)),
      executor_(context, group_.grid,
                slabBytesPerSample(group_.grid, method, sizeof(Real), int(group_.fields.size()))) {
  const Grid& grid = group_.grid;
  if (method.scheme) advector_ = makeAdvector(*method.scheme, context, grid, medium_, method.wantsHardware);
  for (const Field& field : group_.fields) {
    if (field.diffusivity > 0 && !diffuser_) diffuser_.emplace(context, grid, executor_);
    ranges_.push_back(
        withFixedValues(medium_.addSolids(field.initial, method.fillValues), grid, field.faces));
  }
}

template <class Real>
StepBounds FieldStepper<Real>::enter(const InputInterval& interval) {
  const std::optional<StepBounds> known = std::exchange(bounds_, std::nullopt);
  interval_ = interval;
  if (!medium_.enter(interval) && known) return *(bounds_ = known);
  for (std::size_t n = 0; n < ranges_.size(); ++n) {
    const Field& field = group_.fields[n];
    if (ranges_[n].hasInfinite && medium_.rangeOf(field.initial, infinity<double>, true).hasInfinite) {
      medium_.refuse(field.initial, "The array " + field.name, false);
    }
  }
  if (!advector_) return *(bounds_ = StepBounds());
  StepBounds bounds = advector_->findStepBounds(method_.duration < 0 ? -1 : 1);
  advector_->reviewFlow(interval.begin, method_.duration);
  bounds.preferred = std::min(bounds.preferred, longestSplitStep(bounds.crossing));
  return *(bounds_ = bounds);
}

// Beside a fixed value, each advection step bends the profile, and diffusion then straightens it. This
// splitting error goes as u²Δt/D. So the step is short enough to keep it small, or else as short as a plain
// step of diffusion, which makes the error second order in the spacing.
template <class Real>
double FieldStepper<Real>::longestSplitStep(double crossing) const {
  double longest = infinity<double>;
  for (const Axis& window : group_.grid.axes) {
    const Axis& axis = window.whole();
    if (axis.faces[0] != Boundary::FixedValue && axis.faces[1] != Boundary::FixedValue) continue;
    for (const Field& field : group_.fields) {
      const double rate = field.diffusivity * medium_.largestDiffusivity() / std::pow(axis.unitLength, 2);
      if (rate > 0) longest = std::min(longest, std::max(1 / rate, 0.005 * rate * crossing * crossing));
    }
  }
  return longest;
}

template <class Real>
void FieldStepper<Real>::removeOffsets() {
  if constexpr (std::is_same_v<Real, float>) {
    for (std::size_t n = levels_.size(); n < group_.fields.size(); ++n) {
      Field& field = group_.fields[n];
      const ValueRange fluid = medium_.hasSolids()
                                   ? withFixedValues(medium_.rangeOf(field.initial, infinity<double>, true),
                                                     group_.grid, field.faces)
                                   : ranges_[n];
      Level level{{}, 0, std::max(-fluid.low, fluid.high), fluid.high - fluid.low};
      // Within a factor of two, subtraction is exact. Conservative takes no offset, since compression scales
      // the whole value.
      if (level.range < level.magnitude / 2 && level.magnitude < smallestFillValue &&
          method_.scheme != Scheme::Conservative) {
        level = {field.initial, float((fluid.low + fluid.high) / 2), level.range / 2, level.range};
        const Buffer centred = context_.device().template allocate<float>(group_.grid.count());
        run(context_, RemoveOffset<float>{{group_.grid.storedLattice(), centred.as<float>()},
                                          field.initial.as<float>(),
                                          float(level.offset)});
        field.initial = centred;
        for (int face = 0; face < 6; ++face) field.faces.value[face / 2][face % 2] -= level.offset;
        ranges_[n].low -= level.offset;
        ranges_[n].high -= level.offset;
      }
      levels_.push_back(level);
    }
  }
}

template <class Real>
Buffer FieldStepper<Real>::withOffsetRestored(int n, const Buffer& values) const {
  if (levels_.empty() || !levels_[n].original) return values;
  Buffer result = context_.device().template allocate<float>(group_.grid.count());
  run(context_,
      RestoreOffset<float>{
          {{group_.grid.storedLattice(), result.as<float>()}, values.as<float>(), float(levels_[n].offset)},
          levels_[n].original.template as<float>()});
  return result;
}

template <class Real>
std::string FieldStepper<Real>::fieldLosingPrecision(double steps) const {
  for (std::size_t n = 0; n < levels_.size(); ++n) {
    const double mostLost = steps * levels_[n].magnitude * std::numeric_limits<float>::epsilon() / 2;
    if (levels_[n].range > 0 && mostLost > 0.01 * levels_[n].range) return group_.fields[n].name;
  }
  return "";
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
int FieldStepper<Real>::stepsAtOnce(double step) const {
  const auto isPlain = [&](const Field& field) {
    return field.diffusivity == 0 ||
           diffuser_->isPlain(field.diffusivity * medium_.largestDiffusivity(), step);
  };
  const bool mayRepeat = !advector_ && diffuser_ && method_.timeStep > 0 &&
                         std::all_of(group_.fields.begin(), group_.fields.end(), isPlain);
  return mayRepeat ? diffuser_->plainStepsAtOnce(medium_.hasDiffusivity()) : 1;
}

template <class Real>
void FieldStepper<Real>::step(const Step& step, Buffer* values) {
  const std::vector<Buffer> before(values, values + group_.fields.size());
  const bool pins = pinsFacesAt(group_.grid, step.from, interval_);
  for (std::size_t n = 0; n < before.size() && pins; ++n)
    values[n] =
        withPinnedFaces<Real>(context_, group_.grid, values[n], medium_.links(), group_.fields[n].faces);

  // The medium is frozen at the middle of the step, which is second order in time.
  const double weight = interval_.weightAt(step.from.elapsed + step.length / 2);
  const Conduction resistivity = diffuser_ ? medium_.resistivityAt(weight) : Conduction();
  const auto diffuse = [&](double from, double length) {
    for (std::size_t n = 0; n < before.size(); ++n) {
      if (group_.fields[n].diffusivity == 0) continue;
      auto job = diffusionOf(int(n), from, length);
      job.conductor.resistivity = resistivity;
      job.repeats = step.repeats;
      values[n] = diffuser_->advance(std::move(values[n]), job);
    }
  };
  if (advector_) {  // Strang's splitting, which is of second order
    diffuse(step.from.elapsed, step.length / 2);
    advect(step, weight, values);
    // Beside a fixed value, advection has just made the field as sharp as it was at the start.
    diffuse(group_.grid.hasFixedValues() ? 0 : step.from.elapsed + step.length / 2, step.length / 2);
  } else {
    diffuse(step.from.elapsed, step.length);
  }
  for (std::size_t n = 0; n < before.size(); ++n) {
    if (values[n] != before[n]) repeatEnds(context_, group_.grid, values[n]);
  }
}

template <class Real>
void FieldStepper<Real>::advect(const Step& step, double weight, Buffer* values) {
  const Velocity velocity = medium_.velocityAt(weight);
  PassExecutor::Buffers arrays{velocity[0], velocity[1], velocity[2], medium_.links()};
  const std::size_t firstField = arrays.size();
  std::move(values, values + group_.fields.size(), std::back_inserter(arrays));
  const auto carry = [&](const PassRegion& region, PassExecutor::Buffers in) {
    const auto onSlab = region.isSlab ? advector_->forSlab(region.context, region.grid) : nullptr;
    Advector<Real>& advector = onSlab ? *onSlab : *advector_;
    advector.beginStep({in[0], in[1], in[2]}, in[3], std::copysign(step.length, method_.duration),
                       step.isWhole, step.from.steps);
    PassExecutor::Buffers carried;
    for (std::size_t n = 0; n < group_.fields.size(); ++n) {
      carried.push_back(advector.carry(std::exchange(in[firstField + n], {}),
                                       facesIn<Real>(group_.fields[n].faces),
                                       {Real(ranges_[n].low), Real(ranges_[n].high)}));
    }
    advector.endStep();
    return carried;
  };
  arrays = executor_.apply(advector_->reachOf(step.length), std::move(arrays), carry);
  std::move(arrays.begin(), arrays.end(), values);
}

template <class Real>
typename Diffuser<Real>::Job FieldStepper<Real>::diffusionOf(int field, double from, double length) const {
  typename Diffuser<Real>::Job job;
  job.diffusivity = group_.fields[field].diffusivity * medium_.largestDiffusivity();
  job.faces = facesIn<Real>(group_.fields[field].faces);
  job.low = ranges_[field].low;
  job.high = ranges_[field].high;
  if (method_.scheme == Scheme::Conservative) {  // compression keeps only the sign
    job.low = job.low >= 0 ? 0 : -infinity<double>;
    job.high = job.high <= 0 ? 0 : infinity<double>;
  }
  if (medium_.hasSolids()) job.conductor.links = medium_.links();
  // At any of the input's time steps a solid may become fluid, and expose an edge as sharp as at the start.
  job.elapsed = std::max(0.0, from - interval_.begin);
  job.duration = length;
  job.userChoseStep = method_.timeStep > 0;
  return job;
}

template <class Real>
void FieldStepper<Real>::checkFinite(const Buffer* values) const {
  // A scheme that makes no new extremes can overflow only on values near the limit.
  const double safe = std::numeric_limits<Real>::max() / 1e7;
  for (std::size_t n = 0; n < group_.fields.size(); ++n) {
    const Field& field = group_.fields[n];
    if (method_.scheme != Scheme::Conservative && std::max(-ranges_[n].low, ranges_[n].high) < safe) continue;
    if (reduceMax(context_,
                  FindOverflow<Real>{group_.grid.lattice(), field.initial.as<Real>(), values[n].as<Real>()})
            .hasOverflowed > 0) {
      throw Error("The array ", field.name, " grew too large to represent. ",
                  sizeof(Real) == 4 ? "Set Precision to Double, set" : "Set",
                  " MaskFillValues if it holds fill values, or scale it down.");
    }
  }
}

template class FieldStepper<float>;
template class FieldStepper<double>;

}  // namespace kinema
