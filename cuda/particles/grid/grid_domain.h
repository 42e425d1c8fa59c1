#pragma once

#include "particles/grid/grid_problem.h"
#include "particles/grid/grid_view.h"
#include "particles/grid/particle_flow.h"
#include "particles/stepped_domain.h"

namespace kinema {

template <class Real>
class GridParticleDomain final : public SteppedDomain<GridView<Real>> {
public:
  GridParticleDomain(Context& context, GridProblem problem, const ParticleMethod& method);

  int haloWidth() const override;
  void enter(const InputInterval& interval) override;
  const FlowScales& scales() const override { return flow_.scales(); }
  Vec3d cellsPerLength() const override;
  WorldScales worldScales() const override;
  double cellsBetweenSorts() const override;
  std::string interpolation() const override;

  Buffer seedsFillingFluid(const SeedRange& own) override;
  std::vector<InletFacet> facetsOf(const BoundaryPart& part) override;
  void setSeeds(const Buffer& points, const SeedRange& own) override;
  std::int64_t seedsHeld() const override { return this->seeds_.count; }

  void sweep(const StepRange& steps, const Buffer& from, const ParticleSet& to) override;
  Buffer sort(const ParticleSet& from, const Buffer& to) override;

  GridView<Real> view() const override;
  Vec3d spreads() const override;
  std::int64_t layerCount() const override { return problem_.grid.count(); }
  PartRule<Real> partRule(bool slips) const override;
  Context& context() const { return this->context_; }
  std::uint64_t texture(int end) const override { return flow_.texture(end); }
  bool hasShortPath() const override;

private:
  void create(std::int64_t firstRelease, std::int64_t releases, Particle<Real>* to) override;
  int sendHome(Particle<Real>& p) const override;
  double partsOfStep(double length) const override;

  const GridProblem problem_;
  ParticleFlow<Real> flow_;
};

}  // namespace kinema
