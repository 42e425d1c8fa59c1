#include "particles/grid/particle_flow.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/earth.h"
#include "grid/filtered_volume_gpu.h"
#include "grid/windows/halo.h"
#include "particles/grid/texel_passes.h"

namespace kinema {
namespace {

/// From the outermost sample at one end of an axis to the pole, in mean spacings. Negative unless the grid
/// goes all the way round, and ends within about a row of the pole.
double gapToPole(const Grid& grid, const Axis& axis, int side) {
  const Axis& longitude = grid.axes[0].whole();
  if (!axis.isLatitude || !grid.startsWithLongitude || !longitude.isPeriodic()) return -1;
  double turn = 0;
  for (int i = 0; i < longitude.size; ++i) turn += longitude.gap(i) * longitude.unitLength / earthRadius;
  const int outermost = side == 0 ? 0 : axis.size - 1;
  const double latitude = axis.firstLatitude + axis.latitudePerUnit * axis.centre(outermost);
  const double gap = std::max(M_PI / 2 - std::abs(latitude), 0.0) / std::abs(axis.latitudePerUnit);
  const bool leadsThere = (side == 0 ? -latitude : latitude) * axis.latitudePerUnit > 0;
  const bool isNear = gap < 1.1 * axis.gap(std::min(outermost, axis.size - 2));
  return std::abs(turn - 2 * M_PI) < 1e-3 && leadsThere && isNear ? gap : -1;
}

}  // namespace

double reachOfCell(const Axis& axis, int sample, bool high) {
  const bool isOutermost = !axis.isPeriodic() && sample == (high ? axis.size - 1 : 0);
  if (isOutermost && !axis.cellCentred) return 0;
  return high ? axis.fraction(sample) * axis.gap(sample)
              : (1 - axis.fraction(sample - 1)) * axis.gap(sample - 1);
}

template <class Real>
ParticleFlow<Real>::ParticleFlow(Context& context, const Grid& grid, MediumSource source, bool wantsHardware,
                                 const std::array<std::array<bool, 2>, 3>& mayBePole)
    : context_(context),
      grid_(grid),
      wantsHardware_(wantsHardware),
      medium_(context, grid, std::move(source), false),
      tables_(context.device()),
      centres_(context.device()) {
  view_.latitudeAxis = -1;
  for (int a = 0; a < 3; ++a) {
    view_.axes[a] = describe(grid.axes[a], mayBePole[a]);
    windowAxes_[a] = tables_.addGeometry(grid.axes[a]);
    view_.stride[a] = grid.lattice().stride[a];
    if (grid.axes[a].isLatitude && grid.startsWithLongitude) describeLatitude(a);
  }
}

template <class Real>
void ParticleFlow<Real>::describeLatitude(int a) {
  const Axis& window = grid_.axes[a];
  const Axis& axis = window.whole();
  view_.latitudeAxis = a;
  view_.fromPole = tables_.add(axis, [&](int i) {
    const double latitude = axis.firstLatitude + axis.latitudePerUnit * axis.centre(axis.inside(i));
    return latitude - std::copysign(M_PI / 2, latitude);
  });
  view_.radiansPerUnit = Real(axis.latitudePerUnit);
  view_.radiansPerColumn = Real(grid_.axes[0].unitLength / earthRadius);
  // The cosine at an eighth of a row from the pole. The step limit assumes the same speed for a row on the
  // pole.
  view_.leastCosine =
      Real(std::abs(axis.latitudePerUnit) * std::min(axis.gap(0), axis.gap(axis.size - 2)) / 8);
  shrinkage_ = tables_.add(window, [&](int i) { return window.shrinkage(i); });
}

template <class Real>
ParticleAxis<Real> ParticleFlow<Real>::describe(const Axis& window, const std::array<bool, 2>& mayBePole) {
  const Axis& axis = window.whole();
  const int last = axis.size - 1;
  // An axis that the grid lacks has its one sample at 0.
  const bool isUsed = axis.stored() > 1;
  const double end =
      axis.cellCentred ? axis.node(axis.size) : axis.node(last) + (axis.isPeriodic() ? axis.gap(last) : 0);
  const AxisTables<Real> geometry = tables_.addGeometry(axis);
  ParticleAxis<Real> view{};
  view.size = axis.size;
  view.periodic = axis.isPeriodic();
  view.overhang = axis.isPeriodic() ? infinity<Real> : Real(axis.cellCentred ? 0.5 : 0);
  view.length = isUsed ? end : 0;
  view.centre = centres_.add(axis, [&](int i) { return isUsed ? axis.centre(std::clamp(i, 0, last)) : 0; });
  view.gap = geometry.gap;
  view.hasCells = axis.cellCentred;
  for (const int side : {0, 1}) {
    const double toPole = mayBePole[side] ? gapToPole(grid_, axis, side) : -1;
    view.isPole[side] = toPole >= 0;
    if (toPole >= 0) view.overhang = 0;
    (side == 0 ? view.below : view.above) = tables_.add(axis, [&](int i) {
      return toPole >= 0 && i == side * last ? toPole : reachOfCell(axis, i, side == 1);
    });
  }
  view.inverseGap = geometry.inverseGap;
  view.firstHeld = window.first % axis.size;
  view.held = std::min(window.size, axis.size);
  return view;
}

template <class Real>
void ParticleFlow<Real>::enter(const InputInterval& interval) {
  const bool wasReady = std::exchange(isReady_, false);
  if (medium_.enter(interval) || !wasReady) {
    links_ = medium_.links();
    if (grid_.halo && links_) {
      // A window's outermost samples lack their links to outside neighbours, and a window that spans a
      // periodic axis wraps round to those samples. So their links are fetched from their owners.
      links_ = context_.device().duplicate(links_);
      refreshHalos(context_, grid_, {links_});
    }
    view_.links = links_.as<Links>();
    view_.texels[1] = nullptr;
    texels_ = {};
    textures_ = {};
    scales_ = findFlowScales(context_, grid_, windowAxes_, medium_);
    int end = 0;
    for (const Velocity& velocity : medium_.velocities()) pack(velocity, end++);
  }
  isReady_ = true;
}

template <class Real>
void ParticleFlow<Real>::pack(Velocity velocity, int end) {
  if (const int a = view_.latitudeAxis; a >= 0) {
    const Buffer atEquator = context_.device().template allocate<Real>(grid_.count());
    forEachItem(context_, grid_.count(),
                UnstretchParallels<Real>{velocity[0].as<Real>(), shrinkage_, view_.stride[a],
                                         grid_.axes[a].size, atEquator.as<Real>()});
    velocity[0] = atEquator;
  }
  texels_[end] = context_.device().template allocate<Texel<Real>>(grid_.count());
  auto* texels = texels_[end].template as<Texel<Real>>();
  view_.texels[end] = texels;
  forEachItem(context_, grid_.count(),
              PackVelocity<Real>{{velocity[0].as<Real>(), velocity[1].as<Real>(), velocity[2].as<Real>()},
                                 view_.links,
                                 {view_.stride[0], view_.stride[1], view_.stride[2]},
                                 {grid_.axes[0].size, grid_.axes[1].size, grid_.axes[2].size},
                                 texels});
  if (!wantsHardware_ || obstacleToHardware() != nullptr) return;
  withCuda(context_.device(), [&] {
    if (!volumes_[end]) volumes_[end] = std::make_shared<device::FilteredVolume>(grid_.lattice(), true);
    textures_[end] = volumes_[end]->load(
        context_, {velocity[0].as<float>(), velocity[1].as<float>(), velocity[2].as<float>()});
  });
}

template class ParticleFlow<float>;
template class ParticleFlow<double>;

}  // namespace kinema
