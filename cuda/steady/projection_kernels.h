// The divergence that the Conservative scheme sees is a matrix D times the velocity. The nearest velocity
// without any is u − M⁻¹Dᵀp, where D M⁻¹Dᵀp = D u and M holds the samples' volumes.
#pragma once

#include "balance/implicit/block_kernels.h"
#include "balance/volume_view.h"
#include "steady/flow_sums.h"

namespace kinema {

/// One component of one sample's velocity.
struct VelocityColumn {
  /// Its weight in the net outflow of the sample before, the sample itself and the sample after.
  double weights[3];
  std::int64_t rows[3];
  double throughOpenings;  ///< the sum of those weights
  double inverseMass;      ///< 0 if a wall holds it at 0
};

struct Divergence {
  VolumeView volumes;

  KINEMA_HOST_DEVICE VelocityColumn columnOf(const Sample& s, int axis) const {
    VelocityColumn column{{}, {s.index, s.index, s.index}, 0, 0};
    const VolumeView::AxisGeometry& geometry = volumes.axes[axis];
    if (!geometry.exists) return column;
    const double section = volumes.unitVolume * volumes.section(s, axis);
    bool isFree = false;
    for (int side = 0; side < 2; ++side) {
      const int face = s.at[axis] + side - 1;
      const double outward = (2 * side - 1) * section * geometry.area[face];
      if (volumes.hasNeighbour(s, axis, side)) {
        const double share = side == 0 ? geometry.fraction[face] : 1 - geometry.fraction[face];
        column.weights[1] += share * outward;
        column.weights[2 * side] = -share * outward;
        column.rows[2 * side] = volumes.neighbour(s, axis, side);
        isFree = true;
      } else if (volumes.isOutermost(s, axis, side)) {
        if (!volumes.isOpening(s, axis, side)) return {{}, {s.index, s.index, s.index}, 0, 0};
        column.weights[1] += outward;
        column.throughOpenings += outward;
        isFree = true;
      }
    }
    const double length = geometry.unitLength / volumes.stretch(s, axis);
    column.inverseMass = isFree ? 1 / (volumes.volume(s) * length * length) : 0;
    return column;
  }

  /// Calls `use(sample, axis, column, place)` for each column that has a weight in the row of `s`, at
  /// `place`.
  template <class Use>
  KINEMA_HOST_DEVICE void visitRow(const Sample& s, const Use& use) const {
    for (int n = 0; n < 9; ++n) {
      const int axis = n / 3;
      const int place = n % 3;
      if (place != 1 && !volumes.hasNeighbour(s, axis, place == 0 ? 1 : 0)) continue;
      const Sample from = place == 1 ? s : volumes.neighbourSample(s, axis, place == 0 ? 1 : 0);
      const VelocityColumn column = columnOf(from, axis);
      if (column.weights[place] != 0) use(from, axis, column, place);
    }
  }

  KINEMA_HOST_DEVICE double projected(const Sample& s, int axis, const VelocityColumn& column,
                                      const double* pressure) const {
    if (column.inverseMass == 0) return 0;
    const double own = pressure[s.index];
    const double push = column.throughOpenings * own + column.weights[0] * (pressure[column.rows[0]] - own) +
                        column.weights[2] * (pressure[column.rows[2]] - own);
    return volumes.velocity[axis][s.index] - column.inverseMass * push;
  }

  KINEMA_HOST_DEVICE bool hasRow(const Sample& s) const { return volumes.isFluid(s) && volumes.isOwned(s); }
};

/// Counts each row's couplings, or with `couplings` writes the rows.
template <class Real>
struct AssembleProjection : Divergence {
  double inverseUnit;
  std::uint32_t* starts;
  Coupling<Real>* couplings;
  Real* leaks;
  std::uint32_t* keys;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    Coupling<Real> row[12];
    int count = 0;
    double leak = 0;
    if (hasRow(s)) {
      visitRow(s, [&](const Sample&, int, const VelocityColumn& column, int place) {
        const double factor = inverseUnit * column.inverseMass * column.weights[place];
        leak += factor * column.throughOpenings;
        for (int n = 0; n < 3; ++n) {
          if (column.rows[n] != index && column.weights[n] != 0)
            addCoupling(row, count, std::int32_t(column.rows[n]), Real(-factor * column.weights[n]));
        }
      });
    }
    if (couplings == nullptr) {
      starts[index] = count;
      return;
    }
    for (int n = 0; n < count; ++n) couplings[starts[index] + n] = row[n];
    leaks[index] = Real(leak);
    keys[index] = blockKey(s.at[0] / 2, s.at[1] / 2, s.at[2] / 2);
  }
};

/// Of the velocity as it is, through every face of the grid.
struct MeasureDivergence : Divergence {
  using Result = FlowSums;
  VolumeView given;  ///< with the input's velocity, which says where the openings are
  double seepingSpeed;

  KINEMA_HOST_DEVICE FlowSums operator()(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    if (!hasRow(s)) return {};
    double net = 0;
    FlowSums sums{volumes.volume(s), 0, 0, 0, 0, 0, 0};
    for (int axis = 0; axis < 3; ++axis) {
      const double speed =
          volumes.velocity[axis][index] * volumes.axes[axis].unitLength / volumes.stretch(s, axis);
      sums.energy += sums.volume * speed * speed;
    }
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      const int side = face % 2;
      const int patch = volumes.patchBeside(s, axis, side);
      if (!volumes.axes[axis].exists || patch == gridPatchCount) continue;
      const double inflow = volumes.inflow(s, axis, side);
      net += inflow;
      sums.passing += std::fabs(inflow) / 2;
      if (patch < 0 || !given.isOpening(s, axis, side)) continue;
      sums.entering += larger(inflow, 0.0);
      sums.crossing += std::fabs(inflow);
      if (!volumes.axes[axis].isAllOpening[side] &&
          std::fabs(given.inflow(s, axis, side)) < seepingSpeed * volumes.faceArea(s, axis, side))
        sums.seeping += std::fabs(inflow);
    }
    sums.squares = net * net / sums.volume;
    return sums;
  }
};

struct FindOutflows : Divergence {
  const double* pressure;
  double* outflows;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    double net = 0;
    if (hasRow(s)) {
      visitRow(s, [&](const Sample& from, int axis, const VelocityColumn& column, int place) {
        net += column.weights[place] * projected(from, axis, column, pressure);
      });
    }
    outflows[index] = net;
  }
};

/// Writes the velocity in the engine's units, and replaces the parts along the grid of that in the world's.
template <class Real>
struct ProjectVelocity : Divergence {
  const double* pressure;
  Vec3d directions[3];
  double velocityScale;
  Real* engine[3];
  Real* world[3];

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    if (!hasRow(s)) return;
    Vec3d velocity{world[0][index], world[1][index], world[2][index]};
    for (int axis = 0; axis < 3; ++axis) {
      if (!volumes.axes[axis].exists) continue;
      const double speed = projected(s, axis, columnOf(s, axis), pressure);
      const double length = volumes.axes[axis].unitLength / volumes.stretch(s, axis);
      engine[axis][index] = Real(speed);
      velocity += -dot(velocity, directions[axis]) * directions[axis];
      velocity += speed * length / velocityScale * directions[axis];
    }
    for (int w = 0; w < 3; ++w) world[w][index] = Real(velocity[w]);
  }
};

}  // namespace kinema
