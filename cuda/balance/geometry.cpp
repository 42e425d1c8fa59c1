#include "balance/geometry.h"

#include "balance/geometry_kernels.h"
#include "core/algorithms/for_each.h"
#include "grid/windows/halo.h"

namespace kinema {

Geometry::Geometry(Context& context, const Grid& grid, double capacity)
    : context_(context), grid_(grid), tables_(context.device()) {
  volumes_.lattice = grid.lattice();
  volumes_.capacityScale = capacity;
  volumes_.isOnCells = grid.axes[0].cellCentred;
  for (int a = 0; a < 3; ++a) {
    volumes_.axes[a].ownedBegin = grid.axes[a].halo[0];
    volumes_.axes[a].ownedEnd = grid.axes[a].size - grid.axes[a].halo[1];
  }
}

void Geometry::setMedium(MediumView medium) {
  medium_ = std::move(medium);
  volumes_.links = medium_.links.as<Links>();
  volumes_.hasFlow = medium_.velocity[0] || medium_.velocity[2];
  volumes_.largestDiffusivity = medium_.largestDiffusivity;
  volumes_.capacityFactor = {medium_.capacity.as<void>(), medium_.isDouble, 1};
}

int Geometry::parts() const {
  if (grid_.mesh) return context_.ranks().size();
  return grid_.halo ? grid_.halo->partition().parts() : 1;
}

Sites Geometry::samples() const {
  return {grid_.count(), {}, {}, medium_.links, [this](int coordinate) {
            Buffer values = context_.device().allocate<double>(grid_.count());
            forEachItem(context_, grid_.count(),
                        FindCoordinates{volumes_, nullptr, coordinate % 3, false, values.as<double>()});
            return values;
          }};
}

template <class Real>
double Geometry::integrate(const VolumeView& volumes, const Real* values, const Buffer& links) const {
  IntegrateRows<Real> integrate{volumes, values, context_.device().isGpu() ? 32 : 1};
  integrate.volumes.links = links.as<Links>();
  const Total own = reduceItems(context_, integrate.items(), integrate,
                                {double(std::clamp(integrate.owned(0), 1, integrate.stretch))});
  return overRanks(own).value * volumes_.unitVolume;
}

template <class Real>
double Geometry::totalOf(const Real* values, const Buffer& links) const {
  return integrate(volumes_, values, links) * volumes_.capacityScale;
}

template <class Real>
double Geometry::integralOf(const Real* values, const Buffer& links) const {
  VolumeView volumes = volumes_;
  volumes.capacityFactor = {nullptr, false, 1};
  return integrate(volumes, values, links);
}

template double Geometry::integralOf(const float*, const Buffer&) const;
template double Geometry::integralOf(const double*, const Buffer&) const;
template double Geometry::totalOf(const float*, const Buffer&) const;
template double Geometry::totalOf(const double*, const Buffer&) const;

}  // namespace kinema
