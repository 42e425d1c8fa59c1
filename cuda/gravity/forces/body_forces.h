// Chooses how the forces of a run are summed: over pairs or a tree, on one rank or on several.
#pragma once

#include <memory>

#include "gravity/body_system.h"
#include "gravity/forces/distributed_sum.h"
#include "gravity/forces/force_error.h"

namespace kinema {

inline bool choosesTree(const Device& device, std::int64_t sourceCount, const NBodySettings& settings) {
  if (settings.integrator == BodyIntegrator::Hermite) return false;
  return settings.method == ForceMethod::Auto ? sourceCount >= treeCrossover(device)
                                              : settings.method == ForceMethod::Tree;
}

template <class Field>
std::unique_ptr<ForceSum<Field>> makeForceSum(bool usesTree, const NBodySettings& settings) {
  if constexpr (!Field::hasJerk) {
    if (usesTree) return std::make_unique<TreeSum<typename Field::Real>>(settings.openingAngle);
  }
  return std::make_unique<DirectSum<Field>>();
}

/// `sum` and `sampleError` are collective. `bodies` holds the local bodies as PredictBodies writes them.
template <class Field>
class BodyForces {
public:
  using Real = typename Field::Real;

  BodyForces(Context& context, const BodySystem& system)
      : context_(context),
        system_(system),
        usesTree_(choosesTree(context.device(), system.owners.sourceTotal(), system.settings)),
        onOneRank_(makeForceSum<Field>(usesTree_, system.settings)) {}

  bool usesTree() const { return usesTree_; }

  void sum(const LocalBodies& local, const Buffer& bodies, const Buffer& fields) const {
    const double softening = system_.softening;
    if (context_.ranks().isAlone())
      return onOneRank_->sum(context_, local.problem<Field>(bodies, softening, fields));
    if (usesTree_)
      return sumOverTrees<Real>(context_, local, bodies, softening, system_.settings.openingAngle, fields);
    sumRoundRing<Field>(context_, local, bodies, softening, fields);
  }

  /// The error of `fields`, which a tree computed.
  ForceError sampleError(const LocalBodies& local, const Buffer& bodies, const Buffer& fields) const {
    const double softening = system_.softening;
    if (context_.ranks().isAlone())
      return sampleForceError(context_, local.problem<Pull<Real>>(bodies, softening, fields));
    return sampleForceError<Real>(context_, system_.owners, local, bodies, softening, fields);
  }

private:
  Context& context_;
  const BodySystem& system_;
  const bool usesTree_;
  const std::unique_ptr<ForceSum<Field>> onOneRank_;
};

}  // namespace kinema
