// The passes that make a MeshField from one time step's arrays.
#pragma once

#include "core/atomics.h"
#include "mesh/cell_values.h"
#include "particles/mesh/mesh_field.h"

namespace kinema {

struct FastestSpeed {
  double speed;
  KINEMA_HOST_DEVICE void merge(const FastestSpeed& other) { speed = larger(speed, other.speed); }
};

template <class Real>
struct FindFastest {
  using Result = FastestSpeed;
  const Vec4<Real>* velocities;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t item) const {
    const double speed = lengthOf(velocities[item].xyz().template as<double>());
    return {isNan(speed) ? infinity<double> : speed};
  }
};

/// Beside a solid cell the fit gives way to a plain mean of the fluid ones.
template <class Real>
struct AverageCells {
  CellWeights<Real> cells;
  const Vec4<Real>* atCells;
  const std::uint8_t* solidCells;  ///< may be null
  Vec4<Real>* atVertices;

  KINEMA_HOST_DEVICE void operator()(std::int64_t vertex) const {
    Vec4<Real> base{};
    Vec4<Real> fitted{};
    Vec4<Real> sum{};
    int fluid = 0;
    bool meetsSolid = false;
    cells.forEachCell(vertex, [&](std::int32_t cell, Real weight) {
      const bool isSolid = solidCells != nullptr && solidCells[cell] != 0;
      meetsSolid = meetsSolid || isSolid;
      if (isSolid) return;
      if (fluid++ == 0) base = atCells[cell];
      fitted = fitted + weight * (atCells[cell] - base);
      sum = sum + (atCells[cell] - base);
    });
    atVertices[vertex] = base + (meetsSolid ? Real(1) / Real(larger(fluid, 1)) * sum : fitted);
  }
};

template <class Real>
struct StillSolidVertices {
  const Real* solidShares;
  Vec4<Real>* velocities;

  KINEMA_HOST_DEVICE void operator()(std::int64_t vertex) const {
    if (solidShares[vertex] > 0) velocities[vertex] = {};
  }
};

/// Gives no freedom to the nodes of a boundary face that are all still. On a face that the user calls a wall,
/// flow into it would carry a particle nowhere either.
template <class Real>
struct MarkNoSlip {
  SimplexMesh<Real> mesh;
  const FaceChoice* choices;
  const Vec4<Real>* velocities;
  Real stillSpeed;
  Real* freedoms;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const BoundaryFace& face = mesh.faces[index];
    const SimplexLinks links = mesh.simplices[face.simplex];
    const Vec4<std::int32_t>& nodes = links.nodes;
    const bool isSealed = choiceFor(face, choices) == FaceChoice::Wall;
    if (face.isSeam && !isSealed) return;
    const Vec3<Real> ignored = isSealed ? mesh.shapeOf(links).outward(face.corner) : Vec3<Real>{};
    for (int n = 0; n <= mesh.dimension; ++n) {
      const Vec3<Real> velocity = velocities[nodes[n]].xyz();
      if (n != face.corner && largestMagnitude(velocity - dot(velocity, ignored) * ignored) > stillSpeed)
        return;
    }
    for (int n = 0; n <= mesh.dimension; ++n) {
      if (n != face.corner) storeRelaxed(freedoms + nodes[n], Real(0));
    }
  }
};

/// Gives the nodes of solid cells a share of solid that is too small to stop anything.
template <class Real>
struct MarkSolidCells {
  SimplexMesh<Real> mesh;
  const std::uint8_t* solidCells;
  Real* freedoms;

  KINEMA_HOST_DEVICE void operator()(std::int64_t simplex) const {
    for (int n = 0; n <= mesh.dimension && solidCells[mesh.cellOf[simplex]] != 0; ++n)
      storeRelaxed(freedoms + mesh.simplices[simplex].nodes[n], Real(-shareBesideSolidCell * solidFactor));
  }
};

template <class Real>
struct StoreFreedoms {
  const Real* freedoms;
  const Real* solidShares;  ///< may be null
  Vec4<Real>* velocities;

  KINEMA_HOST_DEVICE void operator()(std::int64_t node) const {
    const bool isNearSolid = solidShares != nullptr && solidShares[node] > 0;
    velocities[node].w = isNearSolid ? -Real(solidFactor) * solidShares[node] : freedoms[node];
  }
};

/// A face is an opening if flow crosses it at either end of the interval, by more than a wall would show.
template <class Real>
struct ChooseRoles {
  MeshField<Real> field;
  bool isFromCells;
  Real stillSpeed;
  FaceRole* roles;

  // Flow along a curved wall crosses its flat faces, by up to their bend. Values that come from cells are not
  // the wall's own, and may be off by their change across a cell.
  KINEMA_HOST_DEVICE bool isCrossed(const BoundaryFace& face, const Vec4<Real>* velocities) const {
    constexpr Real grazing = Real(0.01);
    const SimplexLinks links = field.mesh.simplices[face.simplex];
    const Simplex<Real> shape = field.mesh.shapeOf(links);
    const Vec3<Real> outward = shape.outward(face.corner);
    Real fastest = 0;
    Real slope = 0;
    Vec3<Real> mean{};
    for (int n = 0; n <= field.mesh.dimension; ++n) {
      const Vec3<Real> velocity = velocities[links.nodes[n]].xyz();
      fastest = larger(fastest, largestMagnitude(velocity));
      slope += dot(shape.gradient(n), outward) * dot(velocity, outward);
      if (n != face.corner) mean += Real(1) / Real(field.mesh.dimension) * velocity;
    }
    const Real depth = (isWholeCell(face.simplex) ? 1 : 2) / lengthOf(shape.gradient(face.corner));
    return std::fabs(dot(mean, outward)) > face.bend * largestMagnitude(mean) + grazing * fastest +
                                               stillSpeed +
                                               (isFromCells ? Real(1.5) * depth * std::fabs(slope) : 0);
  }

  KINEMA_HOST_DEVICE bool isWholeCell(std::int32_t simplex) const {
    const std::int32_t* cellOf = field.mesh.cellOf;
    return (simplex == 0 || cellOf[simplex - 1] != cellOf[simplex]) &&
           (simplex + 1 == field.mesh.count || cellOf[simplex + 1] != cellOf[simplex]);
  }

  KINEMA_HOST_DEVICE FaceRole roleOf(const BoundaryFace& face) const {
    if (face.side >= 0 && field.periods[face.side / 2] > 0) return FaceRole::Periodic;
    const FaceChoice choice = choiceFor(face, field.choices);
    if (choice != FaceChoice::ByFlow)
      return choice == FaceChoice::Wall ? FaceRole::Sealed : FaceRole::Opening;
    const bool isOpen = isCrossed(face, field.velocities[0]) ||
                        (field.velocities[1] != nullptr && isCrossed(face, field.velocities[1]));
    return isOpen ? FaceRole::Opening : FaceRole::Wall;
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    roles[index] = roleOf(field.mesh.faces[index]);
  }
};

}  // namespace kinema
