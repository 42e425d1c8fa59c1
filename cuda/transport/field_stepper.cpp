#include "transport/field_stepper.h"

#include <algorithm>
#include <cmath>

#include "balance/mesh/mesh_geometry.h"
#include "core/error.h"
#include "grid/field_faces.h"
#include "grid/kernels/launch.h"
#include "grid/kernels/offset.h"
#include "grid/windows/halo.h"

namespace kinema {

template <class Real>
FieldStepper<Real>::FieldStepper(Context& context, FieldGroup group, const FieldMethod& method,
                                 const ForcingTimes& forcing, bool isUnsteady)
    : context_(context),
      group_(std::move(group)),
      method_(method),
      isSteady_(!isUnsteady),
      medium_(context, group_.grid, group_.medium, method.scheme && needsLinks(*method.scheme, group_.grid)),
      conditions_(context, group_, medium_, forcing),
      executor_(context, group_.grid,
                slabBytesPerSample(group_.grid, method, sizeof(Real), int(group_.fields.size()), isUnsteady),
                context.device().isGpu() && !hasTerms() && !method.wantsHardware) {
  const Grid& grid = group_.grid;
  if (method.scheme) advector_ = makeAdvector(*method.scheme, context, grid, medium_, method.wantsHardware);
  for (Field& field : group_.fields) {
    if ((field.diffusivity > 0 || conditions_.feeds(field)) && !diffuser_)
      diffuser_.emplace(context, grid, executor_);
    ValueRange range = field.initial ? medium_.addSolids(field.initial, method.fillValues) : ValueRange();
    if (field.startsFromConditions) {
      field.initial =
          conditions_.balance().template initialValues<Real>(field.conditioned, group_.startingArrays);
      repeatEnds(context, grid, field.initial);
    }
    ranges_.push_back(withFixedValues(range, grid, field.faces));
  }
}

template <class Real>
StepBounds FieldStepper<Real>::enter(const InputInterval& interval, const ForcingTimes::Stretch& stretch) {
  StepBounds bounds = enterMedium(interval);
  stretch_ = stretch;
  conditions_.enter(interval, stretch);
  limitForTerms(bounds);
  return bounds;
}

template <class Real>
StepBounds FieldStepper<Real>::enterMedium(const InputInterval& interval) {
  const std::optional<StepBounds> known = std::exchange(bounds_, std::nullopt);
  interval_ = interval;
  if (!medium_.enter(interval) && known) return *(bounds_ = known);
  rimAdvectors_.clear();
  checkMaps(medium_, conditions_.balance().setup(), method_.fillValues);
  if (!group_.startingArrays.empty()) {
    checkStartingArrays(medium_, group_.balance.conditions, group_.startingArrays, method_.fillValues);
    group_.startingArrays.clear();
  }
  for (std::size_t n = 0; n < ranges_.size(); ++n) {
    const Field& field = group_.fields[n];
    if (field.startsFromConditions) {
      const ValueRange found = medium_.rangeOf(field.initial, infinity<double>, true);
      if (found.hasMissing || found.hasInfinite)
        medium_.refuse(field.initial, "The initial value of " + field.name, false);
      ranges_[n] = withFixedValues(found, group_.grid, field.faces);
    } else if (ranges_[n].hasInfinite && medium_.rangeOf(field.initial, infinity<double>, true).hasInfinite) {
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
    const bool isFixed = axis.faces[0] == Boundary::FixedValue || axis.faces[1] == Boundary::FixedValue;
    for (const Field& field : group_.fields) {
      if (!isFixed && !((axis.size > 1 || group_.grid.mesh) && conditions_.sharpens(field))) continue;
      const double spacing = group_.grid.mesh ? volumesOf(group_.grid).cells().spacing() : axis.unitLength;
      const double rate = axis.anisotropy * largestDiffusivityOf(field) / std::pow(spacing, 2);
      if (rate > 0) longest = std::min(longest, std::max(1 / rate, 0.005 * rate * crossing * crossing));
    }
  }
  return longest;
}

template <class Real>
double FieldStepper<Real>::largestDiffusivityOf(const Field& field) const {
  return field.diffusivity * medium_.largestDiffusivity() / group_.balance.capacity;
}

template <class Real>
double FieldStepper<Real>::stiffnessOf(int n, const Terms& terms) {
  const Field& field = group_.fields[n];
  if (field.diffusivity == 0) return terms.stiffness;
  if (group_.balance.capacityMap < 0 && !group_.grid.mesh)
    return terms.stiffness + diffuser_->stiffnessOf(largestDiffusivityOf(field));
  return terms.stiffness + field.diffusivity * conditions_.balance().conductances().fastestExchange;
}

template <class Real>
void FieldStepper<Real>::limitForTerms(StepBounds& bounds) {
  // Steps follow growth, and follow decay until the run is so long that it is soon over.
  constexpr double mostChangeInAStep = 0.05;
  constexpr double mostStepsForDecay = 400;
  stiffnesses_.clear();
  for (const Field& field : group_.fields) {
    if (!conditions_.hasTerms(field)) {
      stiffnesses_.push_back(field.diffusivity > 0 ? diffuser_->stiffnessOf(largestDiffusivityOf(field)) : 0);
      continue;
    }
    const int n = int(stiffnesses_.size());
    const std::shared_ptr<const Terms> terms = conditions_.typicalTerms(n);
    stiffnesses_.push_back(stiffnessOf(n, *terms));
    bounds.longest = std::min(bounds.longest, mostChangeInAStep / terms->sources.fastestGrowth);
    bounds.preferred = std::min(bounds.preferred, std::max(mostChangeInAStep / terms->sources.fastestLoss,
                                                           method_.duration / mostStepsForDecay));
    // Fluid must not jump past a sample that feeds it.
    if (conditions_.feeds(field) || terms->innerHolds)
      bounds.preferred = std::min(bounds.preferred, bounds.crossing);
    if (conditions_.sharpens(field) && group_.grid.axes[0].cellCentred && !group_.grid.mesh) {
      bounds.longest = std::min(bounds.longest, bounds.crossing);
      bounds.preferred = std::min(bounds.preferred, bounds.crossing);
    }
  }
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
          method_.scheme != Scheme::Conservative && !conditions_.decays(field)) {
        level = {field.initial, float((fluid.low + fluid.high) / 2), level.range / 2, level.range};
        const Buffer centred = context_.device().template allocate<float>(group_.grid.count());
        run(context_, RemoveOffset<float>{{group_.grid.storedLattice(), centred.as<float>()},
                                          field.initial.as<float>(),
                                          float(level.offset)});
        field.initial = centred;
        for (int face = 0; face < 6; ++face) field.faces.value[face / 2][face % 2] -= level.offset;
        ranges_[n].low -= level.offset;
        ranges_[n].high -= level.offset;
        conditions_.setOffset(int(n), level.offset);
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
std::string FieldStepper<Real>::fieldLosingPrecision(double steps, const Buffer* values) const {
  for (std::size_t n = 0; n < levels_.size(); ++n) {
    const double mostLost = steps * levels_[n].magnitude * std::numeric_limits<float>::epsilon() / 2;
    const double range = levels_[n].range;
    if (mostLost <= 0.01 * range) continue;
    // A field that is fed may start level, and stay so if all that it is given is rounded away.
    if (conditions_.feeds(group_.fields[n])) {
      const ValueRange now = medium_.rangeOf(values[n], infinity<double>, true);
      const ValueRange start = medium_.rangeOf(group_.fields[n].initial, infinity<double>, true);
      if (mostLost > 0.01 * (std::max(now.high, start.high) - std::min(now.low, start.low)))
        return group_.fields[n].name;
    } else if (range > 0) {
      return group_.fields[n].name;
    }
  }
  return "";
}

template <class Real>
double FieldStepper<Real>::passesFor(double step) const {
  double passes = 1;
  for (const double stiffness : stiffnesses_)
    passes = std::max(passes, Diffuser<Real>::passesFor(step * stiffness, method_.mayStepImplicitly));
  return passes;
}

template <class Real>
bool FieldStepper<Real>::hasTerms() const {
  return std::any_of(group_.fields.begin(), group_.fields.end(),
                     [&](const Field& field) { return conditions_.hasTerms(field); });
}

template <class Real>
int FieldStepper<Real>::stepsAtOnce(double step) const {
  if (advector_ && !diffuser_ && !hasTerms() && executor_.streams())
    return std::max(1, executor_.bestReach() / advector_->reachOf({step, step, 0}));
  const auto isPlain = [&](const Field& field) {
    return !conditions_.hasTerms(field) &&
           (field.diffusivity == 0 || diffuser_->isPlain(largestDiffusivityOf(field), step));
  };
  const bool mayRepeat = !advector_ && diffuser_ && method_.timeStep > 0 && isSteady_ &&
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
  const double begin = step.from.elapsed;
  // Blending two time steps is a pass of its own, which tracing can do without.
  const bool termsNeedFlow = isSteady_ || hasTerms() || (diffuser_ && method_.mayStepImplicitly);
  const Velocity velocity = conditions_.freezeAt(begin + step.length / 2, termsNeedFlow).velocity;
  std::vector<ValueRange> ranges = ranges_;
  const bool isFresh = step.from.steps == 0 || begin == interval_.begin;
  for (int n = 0; n < int(before.size()); ++n) {
    if (conditions_.hasTerms(group_.fields[n]))
      conditions_.beginStep(n, begin, step.length, isFresh, values[n], ranges[n]);
  }
  const auto diffuseAll = [&](double from, double length) {
    for (int n = 0; n < int(before.size()); ++n) diffuse(n, step, from, length, ranges[n], values[n]);
  };
  if (advector_) {  // Strang's splitting, which is of second order
    diffuseAll(begin, step.length / 2);
    advect(step, velocity, ranges, values);
    diffuseAll(begin + step.length / 2, step.length / 2);
  } else {
    diffuseAll(begin, step.length);
  }
  conditions_.release();
  for (std::size_t n = 0; n < before.size(); ++n) {
    if (values[n] != before[n]) repeatEnds(context_, group_.grid, values[n]);
  }
}

template <class Real>
Advector<Real>& FieldStepper<Real>::advectorFor(const PassRegion& region,
                                                std::unique_ptr<Advector<Real>>& forOneVisit) {
  if (!region.isSlab) return *advector_;
  std::unique_ptr<Advector<Real>>& advector = region.rim >= 0 ? rimAdvectors_[region.rim] : forOneVisit;
  if (!advector) advector = advector_->forSlab(region.context, region.grid);
  return *advector;
}

// `blend` is empty unless the terms have needed it.
template <class Real>
void FieldStepper<Real>::advect(const Step& step, const Velocity& blend,
                                const std::vector<ValueRange>& ranges, Buffer* values) {
  const FrozenFlow ends = blend[0] ? FrozenFlow{blend, blend} : medium_.flowAt(0);
  PassExecutor::Buffers arrays{ends.from[0], ends.from[1], ends.from[2],   ends.to[0],
                               ends.to[1],   ends.to[2],   medium_.links()};
  const std::size_t firstField = arrays.size();
  std::move(values, values + group_.fields.size(), std::back_inserter(arrays));
  const AdvectionStep first{std::copysign(step.length, method_.duration),
                            std::copysign(step.plan.step, method_.duration), step.from.steps};
  const auto work = [&](const PassRegion& region, PassExecutor::Buffers in) {
    std::unique_ptr<Advector<Real>> forOneVisit;
    Advector<Real>& advector = advectorFor(region, forOneVisit);
    for (int done = 0; done < step.repeats; ++done) {
      const double begin = done == 0 ? step.from.elapsed
                                     : step.plan.endOfSteps(step.plan.stepsBefore(step.from.elapsed) + done);
      advector.beginStep(
          {{in[0], in[1], in[2]}, {in[3], in[4], in[5]}, interval_.weightAt(begin + step.length / 2)}, in[6],
          {first.length, first.whole, first.number + done});
      for (int n = 0; n < int(group_.fields.size()); ++n)
        carry(advector, step, n, ranges[n], in[firstField + n]);
      advector.endStep();
    }
    return PassExecutor::Buffers(in.begin() + std::ptrdiff_t(firstField), in.end());
  };
  const bool isBlended = ends.from != medium_.flowAt(0).from;
  arrays = executor_.apply(step.repeats * advector_->reachOf(first), std::move(arrays), work,
                           isBlended ? 0 : firstField);
  std::move(arrays.begin(), arrays.end(), values);  // NOLINT(bugprone-use-after-move): it is a pointer
}

template <class Real>
void FieldStepper<Real>::carry(Advector<Real>& advector, const Step& step, int n, const ValueRange& range,
                               Buffer& values) {
  const Field& field = group_.fields[n];
  const Buffer old = std::exchange(values, {});
  const auto termsAt = [&](double fraction) {
    return conditions_.termsAt(n, step.from.elapsed + fraction * step.length);
  };
  const bool hasTerms = conditions_.hasTerms(field);
  const bool hasAdmitted = hasTerms && advector.takeInlets(termsAt(0.5)->inlets);
  values = advector.carry(old, facesIn<Real>(field.faces), {Real(range.low), Real(range.high)});
  if (!hasTerms) return;
  const bool isLastPass = field.diffusivity == 0 && !conditions_.feeds(field);
  if (!hasAdmitted)
    conditions_.balance().admitInflow(*termsAt(0.5), step.length, old.as<Real>(), values.as<Real>());
  conditions_.balance().hold(*termsAt(isLastPass ? 1 : 0.5), values.as<Real>());
}

template <class Real>
void FieldStepper<Real>::diffuse(int n, const Step& step, double from, double length, const ValueRange& range,
                                 Buffer& values) {
  const Field& field = group_.fields[n];
  const bool hasTerms = conditions_.hasTerms(field);
  if (field.diffusivity == 0 && !conditions_.feeds(field)) {
    if (!hasTerms || advector_) return;
    values = context_.device().duplicate(values);
    return conditions_.balance().hold(*conditions_.termsAt(n, from + length), values.as<Real>());
  }
  typename Diffuser<Real>::Job job;
  job.diffusivity = largestDiffusivityOf(field);
  job.faces = facesIn<Real>(field.faces);
  job.low = range.low;
  job.high = range.high;
  if (method_.scheme == Scheme::Conservative) {  // compression keeps only the sign
    job.low = job.low >= 0 ? 0 : -infinity<double>;
    job.high = job.high <= 0 ? 0 : infinity<double>;
  }
  if (medium_.hasSolids()) job.conductor.links = medium_.links();
  job.conductor.resistivity = conditions_.balance().geometry().medium().resistivity;
  // At any of the input's time steps a solid may become fluid, and expose an edge as sharp as at the start.
  // So may a switch in the conditions; and beside a fixed value, so does each step of advection.
  const bool followsAdvection = from > step.from.elapsed;
  const bool isSharp = followsAdvection && (group_.grid.hasFixedValues() || conditions_.sharpens(field));
  job.elapsed = isSharp ? 0 : std::max(0.0, from - std::max(interval_.begin, stretch_.lastJump));
  // Only a real beginning is followed down to a mesh's smallest cells, or they would set the cost of every
  // step.
  if (group_.grid.mesh) {
    const bool mayExpose = medium_.hasSolids() && interval_.begin > 0;
    job.elapsed = std::max(0.0, from - stretch_.lastJump);
    if (mayExpose) job.elapsed = std::min(job.elapsed, std::max(from - interval_.begin, length / 2));
  }
  job.duration = length;
  job.userChoseStep = method_.timeStep > 0;
  job.repeats = step.repeats;

  const TermSource source{conditions_.balance(), conditions_.fieldOf(n),
                          [&](double elapsed) { return conditions_.termsAt(n, from + elapsed); }};
  job.source = &source;
  if (hasTerms)
    job.stiffnessWithTerms = std::max(stiffnessOf(n, *source.at(0)), stiffnessOf(n, *source.at(length)));
  if (method_.mayStepImplicitly) job.rangeIfImplicit = conditions_.scaleOf(n, ranges_[n]);
  values = diffuser_->advance(std::move(values), job);
}

template <class Real>
FieldReport FieldStepper<Real>::report(int n, const Buffer& values, const Buffer& restored, double elapsed) {
  conditions_.freezeAt(elapsed);
  FieldReport report = conditions_.report(n, values, restored, elapsed);
  if (group_.grid.mesh && method_.scheme == Scheme::Conservative) reviewPiling(n, values, elapsed, report);
  conditions_.release();
  return report;
}

// On a mesh the divergence may lie in a few small cells, where it is no share of the whole flow.
template <class Real>
void FieldStepper<Real>::reviewPiling(int n, const Buffer& values, double elapsed, FieldReport& report) {
  constexpr double tolerableExcess = 0.25;
  const Field& field = group_.fields[n];
  if (conditions_.feeds(field) || conditions_.variesInTime(field)) return;
  const TermSummary held = conditions_.termsAt(n, elapsed)->summary;
  const double given = std::max({-ranges_[n].low, ranges_[n].high, -held.low, held.high});
  const ValueRange now = medium_.rangeOf(values, infinity<double>, true);
  if (!(std::max(-now.low, now.high) > (1 + tolerableExcess) * given)) return;
  report.warnings.push_back(
      concat("Conservative has piled ", field.name,
             " up past any value that it was given, because the velocity has divergence or runs into walls. ",
             "If the fluid is incompressible, apply Remove Divergence first, or set Scheme to MacCormack."));
}

template <class Real>
void FieldStepper<Real>::checkFinite(const Buffer* values) const {
  // A scheme that makes no new extremes can overflow only on values near the limit.
  const double safe = std::numeric_limits<Real>::max() / 1e7;
  for (std::size_t n = 0; n < group_.fields.size(); ++n) {
    const Field& field = group_.fields[n];
    const bool isBounded = method_.scheme != Scheme::Conservative && !conditions_.hasTerms(field);
    if (isBounded && std::max(-ranges_[n].low, ranges_[n].high) < safe) continue;
    if (reduceMax(context_,
                  FindOverflow<Real>{group_.grid.lattice(), field.initial.as<Real>(), values[n].as<Real>()})
            .hasOverflowed > 0) {
      if (conditions_.hasLines(field)) {
        throw Error("The array ", field.name,
                    " grew too large to represent. Check the signs and units in Conditions",
                    sizeof(Real) == 4 ? ", set Precision to Double," : ",", " or shorten Duration.");
      }
      throw Error("The array ", field.name, " grew too large to represent. ",
                  sizeof(Real) == 4 ? "Set Precision to Double, set" : "Set",
                  " MaskFillValues if it holds fill values, or scale it down.");
    }
  }
}

template class FieldStepper<float>;
template class FieldStepper<double>;

}  // namespace kinema
