// Barnes and Hut's tree, with quadrupoles: its nodes, how they are made, and what they do to a body.
#pragma once

#include <cmath>
#include <cstdint>

#include "gravity/forces/gravity.h"
#include "spatial/radix_tree.h"

namespace kinema {

template <class Real>
KINEMA_HOST_DEVICE Vec3d centreOf(const PointMass<Real>& body) {
  return body.position.template as<double>();
}

template <class Real>
struct BodyBox {
  Vec3<Real> low;
  Vec3<Real> high;

  KINEMA_HOST_DEVICE void merge(const BodyBox& other) {
    low = {smaller(low.x, other.low.x), smaller(low.y, other.low.y), smaller(low.z, other.low.z)};
    high = {larger(high.x, other.high.x), larger(high.y, other.high.y), larger(high.z, other.high.z)};
  }

  KINEMA_HOST_DEVICE Real squareToNearest(const Vec3<Real>& point) const {
    const Vec3<Real> nearest{clampTo(point.x, low.x, high.x), clampTo(point.y, low.y, high.y),
                             clampTo(point.z, low.z, high.z)};
    return dot(point - nearest, point - nearest);
  }

  KINEMA_HOST_DEVICE Real squareToFarthest(const Vec3<Real>& point) const {
    const Vec3<Real> below = point - low;
    const Vec3<Real> above = high - point;
    const Vec3<Real> reach{larger(below.x, above.x), larger(below.y, above.y), larger(below.z, above.z)};
    return dot(reach, reach);
  }
};

/// The multipole expansion of the bodies below a node. The moments are 3 Σ m x xᵀ / Σ m, about the centre of
/// mass. They keep their trace, since a softened potential is not harmonic.
template <class Real>
struct alignas(4 * sizeof(Real)) Multipole {
  Vec3<Real> centre;
  Real mass;
  Vec3<Real> squares;     ///< xx, yy, zz
  Real meanSquare;        ///< a third of their sum
  Vec3<Real> products;    ///< yz, zx, xy
  Real softeningSquared;  ///< the mean by mass, where each body has its own

  /// Adds the moments of a finished part. This multipole's mass and centre must already be set.
  KINEMA_HOST_DEVICE void addMoments(const Multipole& part) {
    const Real fraction = massFractionOf(part.mass);
    const Vec3<Real> d = part.centre - centre;
    squares += fraction * (part.squares + Real(3) * Vec3<Real>{d.x * d.x, d.y * d.y, d.z * d.z});
    products += fraction * (part.products + Real(3) * Vec3<Real>{d.y * d.z, d.z * d.x, d.x * d.y});
    meanSquare += fraction * (part.meanSquare + dot(d, d));
  }

  /// A part's fraction of the mass; 0 if the masses underflowed in a float.
  KINEMA_HOST_DEVICE Real massFractionOf(Real partMass) const { return mass > 0 ? partMass / mass : 0; }

  /// `offset` leads from the target to the centre. Working with its direction keeps the powers of the
  /// distance within a float's range.
  template <class T>
  KINEMA_HOST_DEVICE void addTo(Pull<T>& pull, const Vec3<T>& offset, const T& inverseDistance) const {
    const Vec3<T> u = inverseDistance * offset;
    const Vec3<T> w{squares.x * u.x + products.z * u.y + products.y * u.z,
                    products.z * u.x + squares.y * u.y + products.x * u.z,
                    products.y * u.x + products.x * u.y + squares.z * u.z};
    const T inverseSquare = inverseDistance * inverseDistance;
    const T along = dot(u, w);
    const T depth = mass * inverseDistance;
    const T radial = 1 + inverseSquare * (Real(2.5) * along - Real(1.5) * meanSquare);
    pull.potential -= depth * (1 + (Real(0.5) * inverseSquare) * (along - meanSquare));
    pull.acceleration += (depth * inverseDistance) * (radial * u - inverseSquare * w);
  }
};

/// What a walk reads: in Single, two aligned 16-byte loads. spatial/radix_tree.h says how nodes are numbered.
template <class Real>
struct alignas(16) GravityNode {
  Vec3<Real> centre;
  Real openingSquare;   ///< the squared distance within which the node must be opened
  std::int32_t first;   ///< the left child; in a leaf, the first of its sorted bodies
  std::int32_t second;  ///< the right child; in a leaf, the end of its bodies
  std::int32_t skip;
  float softeningSpread;  ///< the standard deviation, by mass, of the bodies' own squared softenings

  /// Never true if one of the node's own bodies is in the box.
  KINEMA_HOST_DEVICE bool isFarFrom(const BodyBox<Real>& targets) const {
    return targets.squareToNearest(centre) > openingSquare;
  }
};

/// Runs over count + 1 positions, and marks those that bound the largest nodes of at most `most` bodies.
struct MarkCuts {
  struct Result {
    std::int32_t cuts;
    KINEMA_HOST_DEVICE void merge(const Result& other) { cuts += other.cuts; }
  };

  const SplitDepth* splits;
  std::int32_t most;
  std::uint32_t* marks;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t position) const {
    const SplitDepth depth = splits[position];
    bool isCut = depth == 0;
    if (!isCut) {
      // The node that splits here reaches to the next shallower split on either side.
      std::int64_t first = position - 1;
      std::int64_t end = position + 1;
      while (end - first <= most && splits[first] > depth) --first;
      while (end - first <= most && splits[end] > depth) ++end;
      isCut = end - first > most;
    }
    marks[position] = isCut ? 1 : 0;
    return {isCut ? 1 : 0};
  }
};

/// Runs over the positions of MarkCuts, after an exclusive scan of the marks.
struct ListCuts {
  const SplitDepth* splits;
  const std::uint32_t* cutsBefore;
  std::int32_t* cuts;
  SplitDepth* cutDepths;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const std::uint32_t cut = cutsBefore[position];
    if (splits[position] != 0 && cutsBefore[position + 1] == cut) return;
    cuts[cut] = std::int32_t(position);
    cutDepths[cut] = splits[position];
  }
};

template <class Real>
struct GatherBodies {
  const PointMass<Real>* from;
  const std::int32_t* order;
  PointMass<Real>* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const { to[position] = from[order[position]]; }
};

/// The squared softenings of sorted bodies. `values` is null if all share one.
template <class Real>
struct BodySoftenings {
  const Real* values;
  const std::int32_t* order;

  KINEMA_HOST_DEVICE Real at(std::int32_t position) const { return values[order[position]]; }
};

/// The callbacks with which GrowTree builds a gravity tree.
template <class Real>
struct SumMultipoles {
  const PointMass<Real>* bodies;  ///< sorted
  const std::int32_t* leafStarts;
  Real openingAngle;
  GravityNode<Real>* nodes;
  Multipole<Real>* multipoles;
  BodyBox<Real>* boxes;
  BodySoftenings<Real> softenings;

  KINEMA_HOST_DEVICE void makeLeaf(std::int32_t node, std::int32_t skip) const {
    const std::int32_t first = leafStarts[leafPosition(node)];
    const std::int32_t end = leafStarts[leafPosition(node) + 1];
    const Vec3<Real> anchor = bodies[first].position;
    BodyBox<Real> box{anchor, anchor};
    Multipole<Real> whole{};
    for (std::int32_t body = first; body < end; ++body) {
      box.merge({bodies[body].position, bodies[body].position});
      whole.mass += bodies[body].mass;
    }
    Vec3<Real> shift{};
    for (std::int32_t body = first; body < end; ++body) {
      shift += whole.massFractionOf(bodies[body].mass) * (bodies[body].position - anchor);
    }
    whole.centre = anchor + shift;
    for (std::int32_t body = first; body < end; ++body) {
      whole.addMoments({bodies[body].position, bodies[body].mass, {}, 0, {}, 0});
    }
    double variance = 0;
    if (softenings.values != nullptr) {
      const Real ofFirst = softenings.at(first);
      Real excess = 0;
      for (std::int32_t body = first; body < end; ++body)
        excess += whole.massFractionOf(bodies[body].mass) * (softenings.at(body) - ofFirst);
      whole.softeningSquared = larger(ofFirst + excess, Real(0));
      for (std::int32_t body = first; body < end; ++body)
        variance += varianceFrom(whole, bodies[body].mass, softenings.at(body), 0);
    }
    store(node, whole, box, variance, first, end, skip);
  }

  KINEMA_HOST_DEVICE void join(std::int32_t node, std::int32_t left, std::int32_t right,
                               std::int32_t skip) const {
    BodyBox<Real> box = boxes[left];
    box.merge(boxes[right]);
    const bool leftIsHeavier = multipoles[left].mass >= multipoles[right].mass;
    const Multipole<Real> heavy = multipoles[leftIsHeavier ? left : right];
    const Multipole<Real> light = multipoles[leftIsHeavier ? right : left];
    Multipole<Real> whole{};
    whole.mass = heavy.mass + light.mass;
    // Start from the heavier child: starting from a light, distant one would give the centre a rounding error
    // in proportion to that distance.
    whole.centre = heavy.centre + whole.massFractionOf(light.mass) * (light.centre - heavy.centre);
    whole.addMoments(heavy);
    whole.addMoments(light);
    double variance = 0;
    if (softenings.values != nullptr) {
      whole.softeningSquared = heavy.softeningSquared + whole.massFractionOf(light.mass) *
                                                            (light.softeningSquared - heavy.softeningSquared);
      const auto varianceOf = [&](std::int32_t child) {
        return varianceFrom(whole, multipoles[child].mass, multipoles[child].softeningSquared,
                            nodes[child].softeningSpread);
      };
      variance = varianceOf(left) + varianceOf(right);
    }
    store(node, whole, box, variance, left, right, skip);
  }

private:
  /// One softening in place of a spread of them changes a pull by about the spread over the squared distance.
  /// This keeps that under the error of the multipoles, which goes as the angle cubed.
  static constexpr Real spreadsToOpen = 10;

  /// What a part adds to the variance of a node's squared softenings.
  KINEMA_HOST_DEVICE static double varianceFrom(const Multipole<Real>& whole, Real mass, double mean,
                                                double spread) {
    const double offset = mean - whole.softeningSquared;
    return whole.massFractionOf(mass) * (spread * spread + offset * offset);
  }

  KINEMA_HOST_DEVICE void store(std::int32_t node, const Multipole<Real>& whole, const BodyBox<Real>& box,
                                double variance, std::int32_t first, std::int32_t second,
                                std::int32_t skip) const {
    // At an angle of 1, rounding must not put a node's own body outside it.
    Real openingSquare = Real(1.0001) * box.squareToFarthest(whole.centre) / (openingAngle * openingAngle);
    float spread = 0;
    if (variance > 0) {
      spread = float(std::sqrt(variance));
      const Real cube = openingAngle * openingAngle * openingAngle;
      openingSquare = larger(openingSquare, spreadsToOpen * spread / cube - whole.softeningSquared);
    }
    nodes[node] = {whole.centre, openingSquare, first, second, skip, spread};
    multipoles[node] = whole;
    boxes[node] = box;
  }
};

/// Asks for the field of a tree at some targets. Each group of neighbours among them shares one walk.
template <class Real>
struct TreeWalk {
  const GravityNode<Real>* nodes;
  const Multipole<Real>* multipoles;
  const PointMass<Real>* sources;  ///< sorted
  std::int32_t leafCount;
  Real softeningSquared;
  /// If these are given, they take the place of the above.
  BodySoftenings<Real> sourceSoftenings;
  BodySoftenings<Real> targetSoftenings;

  const PointMass<Real>* targets;
  const std::int32_t* order;        ///< the target at each sorted position
  const std::int32_t* groupStarts;  ///< positions, and the end of the last group
  std::int32_t groupCount;
  bool targetsAreSources;         ///< position for position, so that none may pull itself
  Pull<Real>* fields;             ///< in the order of `targets`
  const std::uint32_t* isWanted;  ///< likewise; null if every target is

  double pairsPerTarget;  ///< an estimate, to size the batches between checks for Abort

  KINEMA_HOST_DEVICE bool wants(std::int32_t position) const {
    return isWanted == nullptr || isWanted[order[position]] != 0;
  }

  /// Reads the sorted sources where they are the targets, which saves an indirection.
  KINEMA_HOST_DEVICE Vec3<Real> targetAt(std::int32_t position) const {
    return (targetsAreSources ? sources + position : targets + order[position])->position;
  }
};

}  // namespace kinema
