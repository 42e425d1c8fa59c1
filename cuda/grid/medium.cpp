#include "grid/medium.h"

#include <algorithm>

#include "core/error.h"
#include "grid/kernels/launch.h"
#include "grid/kernels/pointwise.h"
#include "grid/windows/grid_window.h"

namespace kinema {
namespace {

template <class Real>
Buffer blend(Context& context, const Grid& grid, const Buffer& from, const Buffer& to, double weight) {
  if (from == to) return from;
  const auto count = std::int64_t(from.bytes() / sizeof(Real));
  Buffer mixed = context.device().allocate<Real>(count);
  Lattice lattice = grid.lattice();
  if (grid.mesh) lattice.size[0] = int(count);
  run(context, Blend<Real>{{lattice, mixed.as<Real>()}, from.as<Real>(), to.as<Real>(), Real(weight)});
  return mixed;
}

}  // namespace

template <class Real>
Velocity blended(Context& context, const Grid& grid, const FrozenFlow& flow) {
  Velocity velocity;
  for (int axis = 0; axis < 3; ++axis)
    velocity[axis] = blend<Real>(context, grid, flow.from[axis], flow.to[axis], flow.weight);
  return velocity;
}

template Velocity blended<float>(Context&, const Grid&, const FrozenFlow&);
template Velocity blended<double>(Context&, const Grid&, const FrozenFlow&);

template <class Real>
Medium<Real>::Medium(Context& context, const Grid& grid, MediumSource source, bool alwaysLinked)
    : context_(context),
      grid_(grid),
      lattice_(grid.lattice()),
      source_(std::move(source)),
      alwaysLinked_(alwaysLinked) {}

template <class Real>
Buffer Medium<Real>::noSolids() const {
  Buffer solids = context_.device().template allocate<std::uint8_t>(grid_.count());
  run(context_, Fill<std::uint8_t>{{grid_.storedLattice(), solids.as<std::uint8_t>()}, 0});
  return solids;
}

template <class Real>
Buffer Medium<Real>::withNanFor(double fillValue, const Buffer& values) const {
  Buffer marked = context_.device().template allocate<Real>(grid_.count());
  run(context_, FillValueToNan<Real>{{lattice_, marked.as<Real>()}, values.as<Real>(), Real(fillValue)});
  return marked;
}

template <class Real>
ValueRange Medium<Real>::addSolids(Buffer values, const FillValues& fills) {
  for (const double typed : fills.typed) values = withNanFor(typed, values);
  const double fillFrom = fills.areLarge ? smallestFillValue : infinity<double>;
  const ValueRange found = rangeOf(values, fillFrom, false);
  if (!found.hasMissing) return found;
  if (!fixedSolids_) fixedSolids_ = noSolids();
  run(context_,
      MarkMissing<Real>{{lattice_, fixedSolids_.as<std::uint8_t>()}, values.as<Real>(), Real(fillFrom)});
  return found;
}

template <class Real>
bool Medium<Real>::enter(const InputInterval& interval) {
  interval_ = interval;
  if (isReady_ && ends_[0].step == interval.first && ends_[1].step == interval.second) return false;
  isReady_ = false;
  steadyResistivity_ = {};
  // What is no longer needed goes before anything new is loaded.
  if (ends_[1].step == interval.first || ends_[0].step == interval.second) std::swap(ends_[0], ends_[1]);
  if (ends_[0].step != interval.first) ends_[0] = {};
  if (ends_[1].step != interval.second) ends_[1] = {};
  if (ends_[0].step < 0) ends_[0] = load(interval.first, ends_[1]);
  if (ends_[1].step < 0) ends_[1] = load(interval.second, ends_[0]);

  findLinks();
  largestDiffusivity_ = ends_[0].data.diffusivity ? 0 : 1;
  check(ends_[0]);
  if (interval.second != interval.first) check(ends_[1]);
  isReady_ = true;
  return true;
}

template <class Real>
typename Medium<Real>::Loaded Medium<Real>::load(int step, const Loaded& other) const {
  if (other.step == step) return other;
  Loaded loaded{step, source_.load(step)};
  for (int axis = 0; axis < 3; ++axis) {
    const Buffer& component = loaded.data.velocity[axis];
    if (!component) continue;
    const ValueRange found = rangeOf(component, infinity<double>, false);
    loaded.fastest[axis] = std::max({0.0, -found.low, found.high});
    loaded.velocityHasMissing |= found.hasMissing;
    loaded.velocityHasInfinite |= found.hasInfinite;
    if (source_.noteMotion && (found.low < 0 || found.high > 0)) source_.noteMotion();
  }
  return loaded;
}

template <class Real>
void Medium<Real>::findLinks() {
  hasSolids_ = bool(fixedSolids_);
  for (const Loaded& end : ends_) hasSolids_ |= end.velocityHasMissing || end.data.solids;
  links_ = {};
  if (!hasSolids_ && !alwaysLinked_) return;

  const Buffer solids = fixedSolids_ ? context_.device().duplicate(fixedSolids_) : noSolids();
  const Pointwise<std::uint8_t> marking{lattice_, solids.as<std::uint8_t>()};
  for (int side = ends_[0].step == ends_[1].step ? 1 : 0; side < 2; ++side) {
    const MediumStep& data = ends_[side].data;
    if (data.solids) run(context_, MarkSolids{marking, data.solids.as<std::uint8_t>()});
    for (const Buffer& component : data.velocity) {
      if (component && ends_[side].velocityHasMissing) {
        run(context_, MarkMissing<Real>{marking, component.as<Real>(), infinity<Real>});
      }
    }
  }
  links_ = context_.device().template allocate<Links>(grid_.count());
  run(context_, FindLinks{lattice_, solids.as<std::uint8_t>(), links_.as<Links>()});
  if (hasSolids_ && reduceMax(context_, FindAnyFluid{lattice_, links_.as<Links>()}).isFluid == 0) {
    if (!source_.whenAllIsSolid.empty()) throw Error("", source_.whenAllIsSolid);
    throw Error(
        "Every sample is solid, so nothing can move. Check Mask (0 means solid) and FillValues, and look for "
        "NaN in the arrays. The input's vtkValidPointMask counts too, unless Pass Arrays removes it.",
        fixedSolids_ ? " If values of 1e20 or more are real, set MaskFillValues to 0." : "");
  }
}

template <class Real>
void Medium<Real>::check(const Loaded& loaded) {
  for (const Buffer& component : loaded.data.velocity) {
    if (component && loaded.velocityHasInfinite && rangeOf(component, infinity<double>, true).hasInfinite) {
      refuse(component, "The velocity " + source_.velocityName, false);
    }
  }
  for (std::size_t n = 0; n < loaded.data.maps.size(); ++n) {
    const ValueRange found = rangeOf(loaded.data.maps[n], infinity<double>, true);
    if (found.hasMissing || found.hasInfinite)
      refuse(loaded.data.maps[n], "The array " + source_.mapNames[n], false);
  }
  if (!loaded.data.diffusivity) return;
  for (const Buffer& plane : loaded.data.diffusivity.planes) {
    if (!plane) continue;
    const ValueRange found = rangeOf(plane, infinity<double>, true);
    if (found.hasMissing || found.hasInfinite || found.low < 0)
      refuse(plane, "DiffusivityArray " + source_.diffusivityName, true);
    largestDiffusivity_ = std::max(largestDiffusivity_, found.high);
  }
}

template <class Real>
ValueRange Medium<Real>::rangeOf(const Buffer& values, double fillFrom, bool fluidOnly) const {
  ValueRange range;
  withFlag(fluidOnly && hasSolids_, [&](auto masked) {
    const auto found = reduceMax(context_, FindValueRange<Real, masked>{lattice_, values.as<Real>(),
                                                                        links_.as<Links>(), Real(fillFrom)});
    range = {-found.negatedValue, found.value, found.isMissing > 0, found.isInfinite > 0};
  });
  return range;
}

template <class Real>
void Medium<Real>::refuse(const Buffer& values, const std::string& subject, bool negativeToo) const {
  const Buffer hostValues = context_.device().download(values);
  const Buffer hostLinks = hasSolids_ ? context_.device().download(links_) : Buffer();
  const auto isAtFault = [&](std::int64_t index) {
    const Real value = hostValues.as<Real>()[index];
    if (isFinite(value) && (value >= 0 || !negativeToo)) return false;
    for (int axis = 0; axis < 3; ++axis) {
      const bool isRepeatedEnd =
          index / lattice_.stride[axis] % grid_.axes[axis].stored() == lattice_.size[axis];
      if (isRepeatedEnd) return false;
    }
    return !hostLinks || hostLinks.as<Links>()[index] != 0;
  };
  struct Fault {
    std::int64_t index;
    Real value;
  };
  Fault own{std::numeric_limits<std::int64_t>::max(), 0};
  forEachRun(grid_, Samples::Owned, 0, grid_.count(), [&](const SampleRun& run) {
    for (std::int64_t n = 0; n < run.length && run.inWhole + n < own.index; ++n) {
      if (isAtFault(run.inWindow + n)) own = {run.inWhole + n, hostValues.as<Real>()[run.inWindow + n]};
    }
  });
  const std::vector<Fault> faults = context_.ranks().gather(own);
  const auto first = std::min_element(faults.begin(), faults.end(), [](const Fault& one, const Fault& other) {
    return one.index < other.index;
  });
  const auto [index, value] = *first;
  std::string where = concat(grid_.axes[0].cellCentred ? " at cell " : " at point ", index);
  if (grid_.mesh) {
    const std::string place = own.index < grid_.count() ? grid_.mesh->placeOf(own.index) : "";
    where = " at " + context_.ranks().gatherBytes(place)[first - faults.begin()];
  }
  if (isFinite(value)) throw Error("", subject, " is negative (", value, ")", where, ". Make it 0 or more.");
  throw Error("", subject, negativeToo ? " is negative or not finite" : " is not finite", where,
              ". Correct it or mask that sample",
              sizeof(Real) == 4 && !isNan(value)
                  ? "; if it is only too large for Single, set Precision to Double."
                  : ".");
}

template <class Real>
void Medium<Real>::refuseFillValues(const Buffer& values, const std::string& name,
                                    const FillValues& fills) const {
  for (const double typed : fills.typed) {
    // A fill value of 0 is meant for the velocity, not for this array.
    if (typed == 0 || !rangeOf(withNanFor(typed, values), infinity<double>, true).hasMissing) continue;
    throw Error("The array '", name, "' holds the fill value ", typed, " where there is no solid. ",
                "Choose a Mask that is 0 there, such as Calculator's abs(\"", name, "\"/(", typed,
                ") - 1) > 1e-4. If the value is real, take it out of FillValues.");
  }
  const ValueRange found = rangeOf(values, infinity<double>, true);
  if (std::max(found.high, -found.low) < smallestFillValue) return;
  throw Error("The array '", name,
              "' holds a fill value (1e20 or more in magnitude) where there is no solid. ",
              "Choose a Mask that is 0 there, such as Calculator's abs(\"", name,
              "\") < 1e19. If the value is real, change the array's units.");
}

template <class Real>
std::vector<Velocity> Medium<Real>::velocities() const {
  if (ends_[0].data.velocity == ends_[1].data.velocity) return {ends_[0].data.velocity};
  return {ends_[0].data.velocity, ends_[1].data.velocity};
}

template <class Real>
Buffer Medium<Real>::flowsAt(double weight) const {
  return blend<Real>(context_, grid_, ends_[0].data.flows, ends_[1].data.flows, weight);
}

template <class Real>
Buffer Medium<Real>::mapAt(int n, double weight) const {
  return blend<Real>(context_, grid_, ends_[0].data.maps[n], ends_[1].data.maps[n], weight);
}

template <class Real>
Conduction Medium<Real>::resistivityAt(double weight) {
  const Conduction& from = ends_[0].data.diffusivity;
  const Conduction& to = ends_[1].data.diffusivity;
  if (!from || steadyResistivity_) return steadyResistivity_;
  if (from.isOnFaces() != to.isOnFaces()) {
    throw Error("DiffusivityArray ", source_.diffusivityName,
                " moves between points and cells. Keep it on one of them.");
  }
  Conduction resistivity;
  for (int axis = 0; axis < (from.isOnFaces() ? 3 : 1); ++axis) {
    const Buffer& plane = resistivity.planes[axis] = context_.device().template allocate<Real>(grid_.count());
    run(context_, FindResistivity<Real>{{lattice_, plane.as<Real>()},
                                        from.planes[axis].as<Real>(),
                                        to.planes[axis].as<Real>(),
                                        Real(weight),
                                        Real(largestDiffusivity_),
                                        links_.as<Links>(),
                                        ownLink + (from.isOnFaces() ? linkStride(axis) : 0)});
  }
  if (from.planes == to.planes) steadyResistivity_ = resistivity;
  return resistivity;
}

template class Medium<float>;
template class Medium<double>;

}  // namespace kinema
