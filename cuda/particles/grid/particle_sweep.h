// Many steps of one particle. On a uniform grid and away from walls a step takes a fast path (the "short
// path"), which keeps the cell's corners in registers; any other step goes to ParticleStepper. That choice is
// made step by step, so the result is bit for bit the same however steps are grouped.
#pragma once

#include "core/algorithms/items.h"
#include "grid/interpolation.h"
#include "particles/grid/grid_stepper.h"

namespace kinema {

template <class Real>
struct ParticleSweep {
  GridStepper<Real> stepper;
  const Particle<Real>* from;
  Particle<Real>* to;  ///< may be `from`
  Texture textures[2];
  bool hasShortPath;
  int firstStep;  ///< counted from the beginning of the interval
  int stepCount;
  std::int64_t stepsBefore;  ///< in the whole run
  double wholeStep;
  Real length;  ///< of each step here: less than wholeStep for a partial one
  /// The second time step's weight at the interval's beginning, and what a whole step and `length` add.
  Real firstWeight;
  Real weightPerStep;
  Real weightPerLength;
};

class Context;

/// Takes `count` particles through the sweep, with the kernel that suits it.
template <class Real>
void sweepParticles(Context& context, const ParticleSweep<Real>& sweep, bool isFlat, std::int64_t count,
                    ItemCost cost);

/// The velocity near one particle, on a uniform grid.
template <class Real, bool Flat, bool Unsteady, bool Hardware>
class CachedCell {
public:
  /// Whether a cell with a solid corner has been sampled.
  bool touchedSolid = false;

  KINEMA_HOST_DEVICE Vec3<Real> velocity(const ParticleSweep<Real>& sweep, const Vec3<int>& at,
                                         const Vec3<Real>& offset, Real weight) {
    Vec3<Real> result = atEquator(sweep, at, offset, weight);
    const ParticleGrid<Real>& grid = sweep.stepper.flow;
    if (grid.latitudeAxis >= 0) result.x *= grid.stretchAt(at, offset);
    return result;
  }

private:
  KINEMA_HOST_DEVICE Vec3<Real> atEquator(const ParticleSweep<Real>& sweep, const Vec3<int>& at,
                                          const Vec3<Real>& offset, Real weight) {
    Vec3<int> cell{};
    Vec3<Real> fraction{};
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a)) continue;
      const Real whole = std::floor(offset[a]);
      cell[a] = at[a] + int(whole);
      fraction[a] = offset[a] - whole;
    }
#ifdef __CUDA_ARCH__
    if constexpr (Hardware) {
      const ParticleGrid<Real>& grid = sweep.stepper.flow;
      bool wraps = false;
      Vec3<int> inWindow = at;
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        const ParticleAxis<Real>& axis = grid.axes[a];
        wraps |= axis.periodic && unsigned(cell[a]) >= unsigned(axis.size - 1);
        if (grid.windowMiss == nullptr) continue;
        const int low = axis.sampleFor(cell[a]);
        const int slot = grid.slotOf(a, low);
        wraps |= grid.slotOf(a, axis.sampleFor(cell[a] + 1)) < slot;
        inWindow[a] += slot - low;
      }
      const auto fetch = [&](int end) {
        const auto texel = filtered<float4>(sweep.textures[end], {{inWindow.x, inWindow.y, inWindow.z}, 0},
                                            {{offset.x, offset.y, offset.z}});
        return Vec3<Real>{texel.x, texel.y, texel.z};
      };
      if (!wraps) {
        const Vec3<Real> first = fetch(0);
        return Unsteady ? first + weight * (fetch(1) - first) : first;
      }
      cell_.x = nowhere;  // do not cache: wrapping is too rare to be worth the registers
    }
#endif
    if (((cell.x ^ cell_.x) | (cell.y ^ cell_.y) | (cell.z ^ cell_.z)) != 0) load(sweep.stepper.flow, cell);
    Packed value{};
    interpolate(corners_[0], fraction, value);
    if constexpr (Unsteady) {
      Packed later{};
      interpolate(corners_[1], fraction, later);
      value = value + weight * (later - value);
    }
    if (isNan(value[0])) {
      touchedSolid = true;
      return {};
    }
    return {value[0], Flat ? 0 : value[1], value[2]};
  }

  static constexpr int nowhere = std::numeric_limits<int>::min();

#ifdef __CUDACC__
  using Packed = Vec3<Real>;
  KINEMA_HOST_DEVICE static void unpack(Texel<Real> texel, Packed& packed) {
    packed = {texel.along[0], texel.along[1], texel.along[2]};
  }
#else
  /// All components in one SIMD register.
  using Packed __attribute__((vector_size(4 * sizeof(Real)))) = Real;
  KINEMA_HOST_DEVICE static void unpack(const Texel<Real>& texel, Packed& packed) {
    std::memcpy(&packed, &texel, sizeof packed);
  }
#endif

  KINEMA_HOST_DEVICE void load(const ParticleGrid<Real>& grid, const Vec3<int>& cell) {
    cell_ = cell;
    std::int64_t part[3][2] = {};
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a)) continue;
      const ParticleAxis<Real>& axis = grid.axes[a];
      int low = cell[a] - axis.firstHeld;
      int high = low + 1;
      if (unsigned(low) >= unsigned(axis.held - 1)) {
        low = grid.slotOf(a, axis.sampleFor(cell[a]));
        high = grid.slotOf(a, axis.sampleFor(cell[a] + 1));
      }
      part[a][0] = a == 0 ? low : low * grid.stride[a];
      part[a][1] = a == 0 ? high : high * grid.stride[a];
    }
    KINEMA_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      if (Flat && (corner & 2) != 0) continue;
      const std::int64_t index = part[0][corner & 1] + part[1][corner >> 1 & 1] + part[2][corner >> 2];
      unpack(grid.texels[0][index], corners_[0][corner]);
      if constexpr (Unsteady) unpack(grid.texels[1][index], corners_[1][corner]);
    }
  }

  KINEMA_HOST_DEVICE static void interpolate(const Packed* v, const Vec3<Real>& fraction, Packed& value) {
    Packed near = v[0] + fraction.x * (v[1] - v[0]);
    Packed far = v[4] + fraction.x * (v[5] - v[4]);
    if constexpr (!Flat) {
      near = near + fraction.y * (v[2] + fraction.x * (v[3] - v[2]) - near);
      far = far + fraction.y * (v[6] + fraction.x * (v[7] - v[6]) - far);
    }
    value = near + fraction.z * (far - near);
  }

  Vec3<int> cell_{nowhere, 0, 0};
  Packed corners_[Unsteady ? 2 : 1][8] = {};
};

template <class Real, bool Flat, bool Unsteady, bool Hardware>
struct SweepParticles : ParticleSweep<Real> {
  using Cell = CachedCell<Real, Flat, Unsteady, Hardware>;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const GridStepper<Real>& stepper = this->stepper;
    Particle<Real> p = this->from[index];
    // Shift into the first period, where finding a sample needs no division. The laps are added back at the
    // end.
    const Vec3<int> laps =
        p.at - Vec3<int>{stepper.flow.axes[0].sampleFor(p.at.x), stepper.flow.axes[1].sampleFor(p.at.y),
                         stepper.flow.axes[2].sampleFor(p.at.z)};
    p.at = p.at - laps;
    const bool hasRandomWalk = stepper.motion.hasRandomWalk();
    for (int n = 0; n < this->stepCount && p.moves(); ++n) {
      bool drifted = false;
      if (this->hasShortPath) {
        Cell cell;
        while ((drifted = tryShortStep(p, cell, this->firstStep + n)) && !hasRandomWalk &&
               n + 1 < this->stepCount)
          ++n;
      }
      const double elapsed = stepper.clock.intervalBegin + (this->firstStep + n) * this->wholeStep;
      if (!drifted) p = stepper.drift(p, elapsed, this->length);
      if (hasRandomWalk && p.moves()) p = stepper.randomWalk(p, elapsed, this->length, this->stepsBefore + n);
    }
    p.at += laps;
    this->to[index] = p;
  }

  /// RK4 or the midpoint rule. Leaves the particle alone and returns false if it may have met a wall.
  KINEMA_HOST_DEVICE bool tryShortStep(Particle<Real>& p, Cell& cell, int step) const {
    const ParticleGrid<Real>& grid = this->stepper.flow;
    const Real time = this->stepper.motion.direction * this->length;
    const Real weight = this->firstWeight + Real(step) * this->weightPerStep;
    const Real midWeight = weight + this->weightPerLength / 2;

    const Vec3<Real> k1 = cell.velocity(*this, p.at, p.offset, weight);
    Vec3<Real> lastStage = time / 2 * k1;
    Vec3<Real> slope = cell.velocity(*this, p.at, p.offset + lastStage, midWeight);
    if (this->stepper.motion.tableau.stages == 4) {
      const Vec3<Real> k3 = cell.velocity(*this, p.at, p.offset + time / 2 * slope, midWeight);
      lastStage = time * k3;
      const Vec3<Real> k4 = cell.velocity(*this, p.at, p.offset + lastStage, weight + this->weightPerLength);
      slope = k1 + Real(1. / 6) * (Real(2) * ((slope - k1) + (k3 - k1)) + (k4 - k1));
    }
    const Vec3<Real> move = time * slope;
    // Within these bounds the first and last stages' cells share a corner, and the end is in the fluid.
    if (grid.links != nullptr && (cell.touchedSolid || largestMagnitude(lastStage) >= 1 ||
                                  largestMagnitude(move - lastStage) >= Real(0.5))) {
      return false;
    }

    Particle<Real> moved = p;
    bool isInside = true;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a)) continue;
      const ParticleAxis<Real>& axis = grid.axes[a];
      const Real whole = std::rint(p.offset[a] + move[a]);
      moved.at[a] += int(whole);
      moved.offset[a] = p.offset[a] + move[a] - whole;
      if (unsigned(moved.at[a] - 1) < unsigned(larger(axis.size - 2, 0))) continue;
      isInside = isInside && axis.contains(moved.at[a]) &&
                 (moved.at[a] > 0 || moved.offset[a] >= -axis.overhang) &&
                 (moved.at[a] < axis.size - 1 || moved.offset[a] <= axis.overhang);
    }
    if (isInside) p = moved;
    return isInside;
  }
};

template <class Real, bool Flat, bool Unsteady, bool Hardware>
inline constexpr bool usesBestSimd<SweepParticles<Real, Flat, Unsteady, Hardware>> = true;

}  // namespace kinema
