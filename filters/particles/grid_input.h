#pragma once

#include "filters/particles/flow_input.h"
#include "filters/pipeline/grid_series.h"
#include "particles/grid/grid_problem.h"

namespace kinema {

/// The largest duration and coordinate allowed. It leaves Single room for many laps of a periodic grid.
constexpr double largestTraced = 1e30;

Bounds boundsOf(const GridShape& shape);

class GridInput final : public FlowInput {
public:
  /// `layout` is that of the velocity's points or cells, on the whole grid. With no halo, every rank holds
  /// all of it.
  GridInput(std::unique_ptr<GridSeries> series, GridLayout layout, std::optional<int> haloWidth,
            bool isInDegrees, const BoundaryNames& names);

  GridSeries& series() const override { return *series_; }
  const Grid& grid() const { return layout_.grid; }
  const Placement& placement() const { return problem_.placement; }
  void seedOn(const SeedLattice& lattice) { problem_.seedLattice = lattice; }

  bool needsDouble(bool seedsAreImplicit) const override;
  std::optional<double> middleLongitude() const override;
  SeedStar star() const override;

  int parts() const override { return grid().halo ? grid().halo->partition().parts() : 1; }
  double bytesOn(const Device& device, bool usesDouble, const ParticleMethod& method) const override;
  std::unique_ptr<ParticleDomain> open(Context& context, bool usesDouble,
                                       const ParticleMethod& method) override;

  int componentsOf(const NamedArray& array) override;
  vtkSmartPointer<vtkDataSet> arrays() override { return series_->shownAt(0); }
  double samples() const override { return double(grid().count()); }
  SampledArray upload(Context& context, bool usesDouble, const NamedArray& array, InputSeries& origin,
                      int step) override;

private:
  const std::unique_ptr<GridSeries> series_;
  GridLayout layout_;
  GridProblem problem_;
};

}  // namespace kinema
