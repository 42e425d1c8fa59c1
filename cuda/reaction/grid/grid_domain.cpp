#include "reaction/grid/grid_domain.h"

#include <algorithm>

#include "core/error.h"
#include "diffusion/diffusion_passes.h"

namespace kinema {

using namespace equations;

namespace {

/// In a derivative at sample i, the weight of the difference to the neighbour on one side. It is exact for
/// parabolas. At a face of the grid, a value that depends on a field obeys the boundary condition; any other
/// value has a one-sided difference.
double slopeWeight(const Axis& axis, int i, int side, bool obeysFaces) {
  std::array gaps{axis.gap(i - 1), axis.gap(i)};
  for (int face = 0; face < 2; ++face) {
    if (axis.isPeriodic() || i != face * (axis.size - 1)) continue;
    if (!obeysFaces || axis.isPinned(face)) return side == face ? 0 : 1 / gaps[side];
    if (!axis.cellCentred) return 0;
    if (axis.hasGhost(face)) gaps[face] /= 2;
  }
  return gaps[1 - side] / (gaps[side] * (gaps[0] + gaps[1]));
}

}  // namespace

GridDomain::GridDomain(const ReactionProblem& problem, bool hasSolids, Planes planes)
    : ReactionDomain(problem, hasSolids, planes) {
  for (int a = 0; a < 3; ++a) {
    if (problem.grid.axes[a].size > 1) axes_.push_back(a);
  }
}

std::vector<int> GridDomain::neighbours() const {
  std::vector<int> places;
  for (const int axis : axes_) places.insert(places.end(), {placeOf(axis, 0), placeOf(axis, 1)});
  return places;
}

Id GridDomain::leafAt(const Node& leaf, int place) {
  const Id value = ReactionDomain::leafAt(leaf, place);
  if (leaf.op != Op::Field || place == centre) return value;
  const int axis = place / 2;
  const int side = place % 2;
  if (!problem_.grid.axes[axis].hasGhost(side)) return value;
  return onFace(axis, side, graph_.number(problem_.faces[leaf.index].value[axis][side]), value);
}

// A solid neighbour looks like the sample itself, so nothing flows to it.
Id GridDomain::loadAt(int plane, int place) {
  const Id value = graph_.leaf(Op::Load, plane, place);
  if (place == centre || !hasSolids_) return value;
  const Id isOpen = graph_.leaf(Op::Link, ownLink + (2 * (place % 2) - 1) * linkStride(place / 2));
  return graph_.apply(Op::If, isOpen, value, graph_.leaf(Op::Load, plane, centre));
}

Id GridDomain::diffusion(const Values& values, const Values* conductivity, bool conductivityEvolves,
                         int worldAxis) {
  if (!planes_.hasTransport) return graph_.number(0);
  const bool varies = conductivity != nullptr && graph_[conductivity->at(centre)].op != Op::Number;
  Id sum = graph_.number(0);
  for (const int axis : axes_) {
    if (worldAxis >= 0 && problem_.toGrid[axis][worldAxis] == 0) continue;
    for (int side = 0; side < 2; ++side) {
      Id weight = table(concat("exchange ", side), axis, [&](int i) {
        const Axis& along = problem_.grid.axes[axis];
        // Past a closed face the difference is 0 whatever its weight. Using the other side's weight there can
        // keep the table constant, and a constant table needs no memory.
        const double rate = exchangeRate(along, i, side);
        return rate > 0 || !along.cellCentred ? rate : exchangeRate(along, i, 1 - side);
      });
      if (varies) {
        weight = graph_.apply(Op::Multiply, weight,
                              faceConductivity(*conductivity, axis, side, conductivityEvolves));
      }
      sum = addDifference(weight, values.at(placeOf(axis, side)), values.at(centre), sum);
    }
    if (axis == 0) sum = scaleByLatitude(sum, 2);
  }
  return conductivity == nullptr || varies ? sum : graph_.apply(Op::Multiply, conductivity->at(centre), sum);
}

// Across a jump in a material, the two half cells are resistors in series (a harmonic mean). But a
// conductivity that depends on a field is interpolated linearly, or diffuse(u, u) could never spread to where
// u is 0.
Id GridDomain::faceConductivity(const Values& conductivity, int axis, int side, bool evolves) {
  const Id own = conductivity.at(centre);
  const Id other = conductivity.at(placeOf(axis, side));
  const Id ownFraction = table(concat("fraction ", side), axis, [&](int i) {
    const double low = problem_.grid.axes[axis].fraction(i + side - 1);
    return side == 1 ? low : 1 - low;
  });
  const Id between = addDifference(ownFraction, other, own, own);
  if (evolves) return between;
  const Id series = graph_.apply(Op::Multiply, own, graph_.apply(Op::Divide, other, between));
  return graph_.apply(Op::If, between, series, between);
}

Id GridDomain::derivative(const Values& values, int worldAxis, bool obeysFaces) {
  if (!planes_.hasTransport) return graph_.number(0);
  Id sum = graph_.number(0);
  for (const int axis : axes_) {
    const double scale = problem_.toGrid[axis][worldAxis];
    if (scale == 0) continue;
    for (int side = 0; side < 2; ++side) {
      const Id weight = table(concat("slope ", worldAxis, side, obeysFaces), axis, [&](int i) {
        return (2 * side - 1) * scale * slopeWeight(problem_.grid.axes[axis], i, side, obeysFaces);
      });
      sum = addDifference(weight, values.at(placeOf(axis, side)), values.at(centre), sum);
    }
    if (axis == 0) sum = scaleByLatitude(sum, 1);
  }
  return sum;
}

Id GridDomain::scaleByLatitude(Id value, double power) {
  for (const int a : axes_) {
    const Axis& axis = problem_.grid.axes[a];
    if (!problem_.grid.startsWithLongitude || !axis.isLatitude) continue;
    const auto stretch = [&](int i) { return std::pow(axis.shrinkage(i), -power); };
    value = graph_.apply(Op::Multiply, value, table(concat("stretch ", power), a, stretch));
  }
  return value;
}

Id GridDomain::table(const std::string& name, int axis, const std::function<double(int)>& entry) {
  const auto [known, isNew] = knownTables_.try_emplace({name, axis}, none);
  if (!isNew) return known->second;
  std::vector<double> entries(problem_.grid.axes[axis].size);
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = entry(int(i));
  if (std::equal(entries.begin() + 1, entries.end(), entries.begin())) {
    return known->second = graph_.number(entries.front());
  }
  tables_.push_back({axis, std::move(entries)});
  return known->second = graph_.leaf(Op::Table, int(tables_.size()) - 1, axis);
}

Id GridDomain::onFace(int axis, int side, Id then, Id otherwise) {
  const int outermost = side * (problem_.grid.axes[axis].size - 1);
  const Id isOutermost = table(concat("face ", side), axis, [&](int i) { return i == outermost ? 1 : 0; });
  return graph_.apply(Op::If, isOutermost, then, otherwise);
}

Id GridDomain::ifEvolving(Id yes, Id no) {
  for (const int axis : axes_) {
    for (int side = 0; side < 2; ++side) {
      if (problem_.grid.axes[axis].isPinned(side)) yes = onFace(axis, side, no, yes);
    }
  }
  return ifFluid(yes, no);
}

}  // namespace kinema
