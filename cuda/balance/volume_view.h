// A grid or a mesh as control volumes joined by faces, in the world's units and in Double.
#pragma once

#include "balance/mesh/mesh_neighbours.h"
#include "core/real_array.h"
#include "core/vec3.h"
#include "grid/links.h"

namespace kinema {

/// Where a grid lies in the world.
struct GridPlacement {
  Vec3d origin{};   ///< the point at position 0 on every axis
  Vec3d step[3]{};  ///< one mean spacing along each axis; 0 along one that the grid lacks
  int patch[3][2] = {{0, 1}, {2, 3}, {4, 5}};  ///< of each face, from XMin to ZMax
  double depth = 1;  ///< the product of the widths along the axes that are one cell thick
};

inline constexpr int gridPatchCount = 6;

/// A face through which a fluid sample meets the outside or a solid.
struct OuterFace {
  std::int64_t sample;
  double area;
  /// From the sample to the face, for a diffusivity of 1. Infinite if the sample lies on the face.
  double conductance;
  double inflow;     ///< the volume that enters in a unit of time; 0 at a wall
  std::int8_t axis;  ///< this and `side` are a grid's
  std::int8_t side;
  std::int16_t patch;  ///< Geometry::patchCount if it is in none, as on a solid
  bool isOwned;
};

/// The weight on (other − own) in what reaches a sample by diffusion and flow together. It is exact for
/// steady transport along a line, and never negative (Scharfetter and Gummel 1969).
KINEMA_HOST_DEVICE double exponentialFit(double conductance, double inflow) {
  if (std::fabs(inflow) <= 1e-8 * conductance) return conductance + inflow / 2;
  if (std::fabs(inflow) > 40 * conductance) return larger(inflow, 0.0);
  return -inflow / std::expm1(-inflow / conductance);
}

/// A mesh's samples lie along axis 0, whose widths are their volumes. None of its axes `exists`, so it has
/// only the neighbours in `mesh`.
struct VolumeView {
  /// Tables along an axis. Lengths are in mean spacings, and face i lies between samples i and i + 1.
  struct AxisGeometry {
    const double* centre;
    const double* width;
    const double* gap;
    const double* fraction;
    const double* area;
    const double* distance[2];  ///< from a sample to each of its faces
    /// The width, times the factor by which meridians converge on the conductances of axis 0.
    const double* widthAcross;
    const double* conductance;  ///< of a face whose other two widths are 1
    /// The weight of the difference to each neighbour in the gradient at a sample, times the anisotropy.
    const double* slope[2];
    const double* stretch;  ///< 1 over the factor by which meridians converge
    double unitLength;
    int ownedBegin;
    int ownedEnd;
    bool exists;
    bool endsHere[2];  ///< whether the domain does, and not just a window
    bool isAllWall[2];
    bool isAllOpening[2];
  };

  Lattice lattice;
  AxisGeometry axes[3];
  GridPlacement placement;
  double unitVolume;
  const Links* links;
  RealArray velocity[3];
  double leastSpeed;  ///< slower flow through a face does not make it an opening
  /// The largest diffusivity over each sample's, or each face's; uniformly 1 without an array.
  RealArray resistivity[3];
  bool resistivityIsOnFaces;
  double largestDiffusivity;
  RealArray capacityFactor;
  double capacityScale;
  bool hasFlow;
  bool isOnCells;
  MeshNeighbours mesh;

  /// Whether it is a grid of one material, with no flow.
  KINEMA_HOST_DEVICE bool isPlain() const {
    return resistivity[0].values == nullptr && !hasFlow && !mesh.exists();
  }

  /// Calls `use(other, conductance, inflow)` for each fluid neighbour of a mesh's sample. On a grid it does
  /// nothing.
  template <class Use>
  KINEMA_HOST_DEVICE void visitMeshLinks(std::int64_t index, const Use& use) const {
    if (!mesh.exists()) return;
    mesh.visit(index, hasFlow, links, [&](std::int64_t other, double conductance, double inflow) {
      use(other, conductance, unitVolume * inflow);
    });
  }

  /// The same with `use(other, weight, isTied)`. Two samples are tied if either gives the other a weight.
  template <class Use>
  KINEMA_HOST_DEVICE void visitMeshWeights(std::int64_t index, double diffusivity, const Use& use) const {
    visitMeshLinks(index, [&](std::int64_t other, double conductance, double inflow) {
      const double diffusive = diffusivity * conductance;
      use(other, exponentialFit(larger(diffusive, 0.0), capacity(index) * inflow) + smaller(diffusive, 0.0),
          diffusive != 0 || inflow != 0);
    });
  }

  /// A repeated end is past the lattice's size.
  KINEMA_HOST_DEVICE Sample sampleAt(std::int64_t index) const {
    if (index >> 32 == 0 && lattice.stride[2] >> 32 == 0) {
      const std::uint32_t k = std::uint32_t(index) / std::uint32_t(lattice.stride[2]);
      const std::uint32_t rest = std::uint32_t(index) - k * std::uint32_t(lattice.stride[2]);
      const std::uint32_t j = rest / std::uint32_t(lattice.stride[1]);
      return {{int(rest - j * std::uint32_t(lattice.stride[1])), int(j), int(k)}, index};
    }
    const std::int64_t rest = index % lattice.stride[2];
    return {{int(rest % lattice.stride[1]), int(rest / lattice.stride[1]), int(index / lattice.stride[2])},
            index};
  }

  KINEMA_HOST_DEVICE bool isFluid(const Sample& s) const {
    return s.at[0] < lattice.size[0] && s.at[1] < lattice.size[1] && s.at[2] < lattice.size[2] &&
           (links == nullptr || links[s.index] != 0);
  }

  KINEMA_HOST_DEVICE bool isOwned(const Sample& s) const {
    bool owned = true;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) owned = owned && s.at[a] >= axes[a].ownedBegin && s.at[a] < axes[a].ownedEnd;
    return owned;
  }

  KINEMA_HOST_DEVICE double volume(const Sample& s) const {
    return unitVolume * axes[0].width[s.at[0]] * axes[1].width[s.at[1]] * axes[2].width[s.at[2]];
  }

  KINEMA_HOST_DEVICE double capacity(std::int64_t index) const {
    return capacityScale * capacityFactor[index];
  }

  KINEMA_HOST_DEVICE bool isOutermost(const Sample& s, int axis, int side) const {
    return !lattice.periodic[axis] && s.at[axis] == side * (lattice.size[axis] - 1);
  }

  /// Whether a fluid sample has a fluid neighbour on this side.
  KINEMA_HOST_DEVICE bool hasNeighbour(const Sample& s, int axis, int side) const {
    return axes[axis].exists && !isOutermost(s, axis, side) &&
           (links == nullptr || isOpen(links[s.index], axis, 2 * side - 1));
  }

  KINEMA_HOST_DEVICE std::int64_t neighbour(const Sample& s, int axis, int side) const {
    const int last = lattice.size[axis] - 1;
    const int step = s.at[axis] != side * last ? 1 : lattice.periodic[axis] ? -last : 0;
    return s.index + (2 * side - 1) * step * (axis == 0 ? 1 : lattice.stride[axis]);
  }

  /// Calls `use(axis, side, neighbour)` for each fluid neighbour of a fluid sample. `Splits` asks for a
  /// second copy of the loop, which spares the inner samples all tests for the grid's faces.
  template <bool Splits, class Use>
  KINEMA_HOST_DEVICE void visitNeighbours(const Sample& s, const Use& use) const {
    bool isInner = Splits;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) isInner = both(isInner, both(s.at[a] > 0, s.at[a] < lattice.size[a] - 1));
    if (isInner) {
      const Links open = links != nullptr ? links[s.index] : allLinksOpen;
      KINEMA_UNROLL
      for (int face = 0; face < 6; ++face) {
        const int step = 2 * (face % 2) - 1;
        if (isOpen(open, face / 2, step)) use(face / 2, face % 2, lattice.neighbour<7>(s, face / 2, step));
      }
      return;
    }
    KINEMA_UNROLL
    for (int face = 0; face < 6; ++face) {
      if (hasNeighbour(s, face / 2, face % 2)) use(face / 2, face % 2, neighbour(s, face / 2, face % 2));
    }
  }

  KINEMA_HOST_DEVICE Sample neighbourSample(Sample s, int axis, int side) const {
    s.index = neighbour(s, axis, side);
    s.at[axis] = lattice.inside(axis, s.at[axis] + 2 * side - 1);
    return s;
  }

  /// The product of the widths along the two other axes.
  KINEMA_HOST_DEVICE double section(const Sample& s, int axis) const {
    const int b = axis == 0 ? 1 : 0;
    const int c = axis == 2 ? 1 : 2;
    return axes[b].width[s.at[b]] * axes[c].width[s.at[c]];
  }

  /// How many times shorter than at the equator a spacing along the axis is.
  KINEMA_HOST_DEVICE double stretch(const Sample& s, int axis) const {
    return axis == 0 ? axes[1].stretch[s.at[1]] * axes[2].stretch[s.at[2]] : 1;
  }

  KINEMA_HOST_DEVICE double conductingSection(const Sample& s, int axis) const {
    return axis == 0 ? axes[1].widthAcross[s.at[1]] * axes[2].widthAcross[s.at[2]] : section(s, axis);
  }

  KINEMA_HOST_DEVICE double faceArea(const Sample& s, int axis, int side) const {
    const double across = section(s, axis) * stretch(s, axis);
    return unitVolume / axes[axis].unitLength * axes[axis].area[s.at[axis] + side - 1] * across;
  }

  KINEMA_HOST_DEVICE double distanceToFace(const Sample& s, int axis, int side) const {
    return axes[axis].distance[side][s.at[axis]];
  }

  KINEMA_HOST_DEVICE double evenConductance(const Sample& s, int axis, int side) const {
    return axes[axis].conductance[s.at[axis] + side - 1] * conductingSection(s, axis);
  }

  /// The factor on the diffusivity between a sample and its neighbour. Their half cells are resistors in
  /// series.
  KINEMA_HOST_DEVICE double materialBetween(const Sample& s, int axis, int side) const {
    if (resistivity[0].values == nullptr) return 1;
    const std::int64_t other = neighbour(s, axis, side);
    const double low = resistivity[axis][side == 0 ? other : s.index];
    const double high = resistivityIsOnFaces ? low : resistivity[axis][side == 0 ? s.index : other];
    const double fraction = axes[axis].fraction[s.at[axis] + side - 1];
    return largestDiffusivity / (fraction * low + (1 - fraction) * high);
  }

  /// To a neighbour, for a diffusivity of 1.
  KINEMA_HOST_DEVICE double conductance(const Sample& s, int axis, int side) const {
    return evenConductance(s, axis, side) * materialBetween(s, axis, side);
  }

  /// The volume that enters through a face in a unit of time, as the Conservative scheme finds it.
  KINEMA_HOST_DEVICE double inflow(const Sample& s, int axis, int side) const {
    if (!hasFlow) return 0;
    const int face = s.at[axis] + side - 1;
    const double own = velocity[axis][s.index];
    const double other = velocity[axis][neighbour(s, axis, side)];
    const double speed = mix(side == 0 ? other : own, side == 0 ? own : other, axes[axis].fraction[face]);
    return (1 - 2 * side) * speed * axes[axis].area[face] * unitVolume * section(s, axis);
  }

  /// The weight on the difference to a neighbour. `IsPlain` promises isPlain().
  template <bool IsPlain = false>
  KINEMA_HOST_DEVICE double weight(const Sample& s, int axis, int side, double diffusivity) const {
    if constexpr (IsPlain) return diffusivity * evenConductance(s, axis, side);
    const double diffusive = diffusivity * conductance(s, axis, side);
    return hasFlow ? exponentialFit(diffusive, capacity(s.index) * inflow(s, axis, side)) : diffusive;
  }

  /// Whether flow crosses the grid's face beside an outermost sample.
  KINEMA_HOST_DEVICE bool isOpening(const Sample& s, int axis, int side) const {
    if (!hasFlow || axes[axis].isAllWall[side]) return false;
    if (axes[axis].isAllOpening[side]) return true;
    const double own = velocity[axis][s.index];
    if (!(std::fabs(own) * axes[axis].unitLength > leastSpeed)) return false;
    if (!hasNeighbour(s, axis, 1 - side)) return true;
    // Beside a wall, a cell's velocity is small but not 0. It falls toward 0 at the face.
    const double reach = distanceToFace(s, axis, side) / axes[axis].gap[s.at[axis] - side];
    const double atFace = own + reach * (own - velocity[axis][neighbour(s, axis, 1 - side)]);
    return atFace / own > 0.5;
  }

  /// The patch beside a fluid sample, or -1 if that side is no boundary.
  KINEMA_HOST_DEVICE int patchBeside(const Sample& s, int axis, int side) const {
    if (!axes[axis].exists) return -1;
    if (isOutermost(s, axis, side)) return axes[axis].endsHere[side] ? placement.patch[axis][side] : -1;
    return hasNeighbour(s, axis, side) ? -1 : gridPatchCount;
  }

  KINEMA_HOST_DEVICE OuterFace boundaryFace(const Sample& s, int axis, int side) const {
    const int patch = patchBeside(s, axis, side);
    const int face = s.at[axis] + side - 1;
    const double distance = distanceToFace(s, axis, side) / axes[axis].gap[face];
    const double toFace = distance == 0 ? infinity<double>
                                        : axes[axis].conductance[face] * conductingSection(s, axis) *
                                              largestDiffusivity / (distance * ownResistivity(s, axis));
    return {s.index,
            faceArea(s, axis, side),
            toFace,
            patch < gridPatchCount && isOpening(s, axis, side) ? inflow(s, axis, side) : 0,
            std::int8_t(axis),
            std::int8_t(side),
            std::int16_t(patch),
            isOwned(s)};
  }

  /// Of the nth face in the list of the boundary's, in the world.
  KINEMA_HOST_DEVICE Vec3d outwardOf(const OuterFace& face, std::int64_t n) const {
    return mesh.exists() ? mesh.faceNormals[n]
                         : (2.0 * face.side - 1) * unitVector(placement.step[face.axis]);
  }

  /// A world coordinate of a sample that is moved by `shift` along an axis.
  KINEMA_HOST_DEVICE double coordinate(const Sample& s, int worldAxis, int axis = 0, double shift = 0) const {
    if (mesh.exists()) return mesh.points[s.index][worldAxis];
    double sum = placement.origin[worldAxis];
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a)
      sum += (axes[a].centre[s.at[a]] + (a == axis ? shift : 0)) * placement.step[a][worldAxis];
    return sum;
  }

private:
  /// A resistivity on faces is infinite at a solid's, so the sample's other faces stand in for it.
  KINEMA_HOST_DEVICE double ownResistivity(const Sample& s, int axis) const {
    if (!resistivityIsOnFaces) return resistivity[0][s.index];
    for (int n = 0; n < 6; ++n) {
      const int a = (axis + n / 2) % 3;
      if (hasNeighbour(s, a, n % 2)) return resistivity[a][n % 2 == 0 ? neighbour(s, a, 0) : s.index];
    }
    return 1;
  }
};

}  // namespace kinema
