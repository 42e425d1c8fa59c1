#pragma once

#include <cstdint>

#include "core/context.h"
#include "gravity/tree/gravity_nodes.h"

namespace kinema {

/// What a walk reads of a tree: GravityNodes, their Multipoles, and the leaves' PointMasses.
struct TreeNodes {
  Buffer nodes;
  Buffer multipoles;
  Buffer bodies;
  std::int32_t leafCount = 0;
};

/// A Barnes-Hut tree over at least one source, on the context's device.
template <class Real>
class GravityTree {
public:
  /// The peak memory of a tree and its walks, where sources and other targets number `count` together.
  static double peakBytes(std::int64_t count);

  /// `openingAngle` is above 0 and at most 1. `softenings`, if not
  /// null, has each source's own squared softening.
  GravityTree(Context& context, const PointMass<Real>* sources, std::int64_t count, double openingAngle,
              const Real* softenings = nullptr);

  const TreeNodes& nodes() const { return nodes_; }

  /// The problem's sources and their softenings must be the tree's. If the targets start with the sources,
  /// they must include every source.
  void solve(const GravityProblem<Pull<Real>>& problem) const;

  /// The field of any tree at targets that are not its sources. `count` is at least 1.
  static void pullOf(Context& context, const TreeNodes& tree, double openingAngle,
                     const PointMass<Real>* targets, std::int64_t count, Real softeningSquared,
                     Pull<Real>* fields);

private:
  Context& context_;
  double openingAngle_;
  Buffer order_;
  Buffer splits_;
  TreeNodes nodes_;
};

}  // namespace kinema
