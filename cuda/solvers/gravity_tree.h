#pragma once

#include <cstdint>

#include "math/gravity_tree.h"
#include "runtime/context.h"

namespace kinema {

/// A Barnes-Hut tree over at least one source, on the context's device.
template <class Real>
class GravityTree {
public:
  /// The most that a tree and its walks hold, where sources and other targets number `count` together.
  static double peakBytes(std::int64_t count);

  /// `sources` must outlive the tree. `openingAngle` is above 0 and at most 1.
  GravityTree(Context& context, const PointMass<Real>* sources, std::int64_t count, double openingAngle);

  /// The field at each source from all the others.
  void pullOnSources(Real softeningSquared, Pull<Real>* fields) const;
  /// The field at any other bodies, of which there is at least one.
  void pullOn(const PointMass<Real>* targets, std::int64_t count, Real softeningSquared,
              Pull<Real>* fields) const;

private:
  void walk(const PointMass<Real>* targets, std::int64_t count, const Buffer& order, const Buffer& splits,
            Real softeningSquared, Pull<Real>* fields) const;

  Context& context_;
  const PointMass<Real>* sources_;
  std::int64_t count_;
  double openingAngle_;
  std::int32_t leafCount_ = 0;
  Buffer order_;
  Buffer splits_;
  Buffer sorted_;
  Buffer nodes_;
  Buffer multipoles_;
};

}  // namespace kinema
