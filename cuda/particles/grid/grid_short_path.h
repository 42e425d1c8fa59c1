// On a uniform grid and away from walls a step takes a fast path (the "short path"), which keeps the cell's
// corners in registers; any other step goes to ParticleStepper. That choice is made step by step, so the
// result is bit for bit the same however steps are grouped.
#pragma once

#include "grid/interpolation.h"
#include "particles/grid/grid_stepper.h"

namespace kinema {

/// The velocity near one particle, on a uniform grid.
template <class Real, bool Flat, bool Unsteady, bool Hardware>
class CachedCell {
public:
  /// Whether a cell with a solid corner has been sampled.
  bool touchedSolid = false;

  KINEMA_HOST_DEVICE Vec3<Real> velocity(const ParticleGrid<Real>& grid, const Texture* textures,
                                         const Vec3<int>& at, const Vec3<Real>& offset, Real weight) {
    Vec3<Real> result = atEquator(grid, textures, at, offset, weight);
    if (grid.latitudeAxis >= 0) result.x *= grid.stretchAt(at, offset);
    return result;
  }

private:
  KINEMA_HOST_DEVICE Vec3<Real> atEquator(const ParticleGrid<Real>& grid,
                                          [[maybe_unused]] const Texture* textures, const Vec3<int>& at,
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
        const auto texel = filtered<float4>(textures[end], {{inWindow.x, inWindow.y, inWindow.z}, 0},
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
    if (((cell.x ^ cell_.x) | (cell.y ^ cell_.y) | (cell.z ^ cell_.z)) != 0) load(grid, cell);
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
class GridShortPath {
public:
  using P = Particle<Real>;
  using Vector = Vec3<Real>;

  /// It takes no particle nearer to a side than `clearance`.
  KINEMA_HOST_DEVICE GridShortPath(const ParticleGrid<Real>& grid, const Texture* textures,
                                   Real clearance = 0)
      : grid_(grid), textures_(textures), clearance_(clearance) {}

  /// Shifts a particle into the first period, where finding a sample needs no division. Returns the laps,
  /// for `rewind` to add back.
  KINEMA_HOST_DEVICE static Vec3<int> unwind(const ParticleGrid<Real>& grid, P& p) {
    const Vec3<int> laps = p.at - Vec3<int>{grid.axes[0].sampleFor(p.at.x), grid.axes[1].sampleFor(p.at.y),
                                            grid.axes[2].sampleFor(p.at.z)};
    p.at = p.at - laps;
    return laps;
  }
  KINEMA_HOST_DEVICE static void rewind(P& p, const Vec3<int>& laps) { p.at += laps; }

  /// Begins a part. Returns the velocity.
  KINEMA_HOST_DEVICE Vector start(const P& p, Real weight) {
    return cell_.velocity(grid_, textures_, p.at, p.offset, weight);
  }

  KINEMA_HOST_DEVICE static Real partsIn(const Vector& heading, Real time, const PartRule<Real>& rule, Real) {
    return rule.perWidth * time * largestMagnitude(heading);
  }

  /// Takes the part that `start` began, by stages such as RungeKuttaStages. Leaves the particle alone and
  /// returns false if it may have met a wall.
  template <class Stages>
  KINEMA_HOST_DEVICE bool tryPart(P& p, Stages& stages, Real weight, Real addedWeight) {
    Vector lastStage{};
    bool isSmooth = take(p, stages, 1, weight + addedWeight / 2, lastStage);
    Vector move{};
    if (stages.count == 4) {
      isSmooth = both(isSmooth, take(p, stages, 2, weight + addedWeight / 2, lastStage));
      isSmooth = both(isSmooth, take(p, stages, 3, weight + addedWeight, lastStage));
      move = stages.moveTo(4);
    } else {
      move = stages.moveTo(2);
    }
    // Within these bounds the first and last stages' cells share a corner, and the end is in the fluid.
    if (grid_.links != nullptr && (cell_.touchedSolid || largestMagnitude(lastStage) >= 1 ||
                                   largestMagnitude(move - lastStage) >= Real(0.5))) {
      return false;
    }
    P moved = p;
    isBlocked_ = !tryMove(moved, move);
    if (isSmooth && !isBlocked_) p = moved;
    return isSmooth && !isBlocked_;
  }

  /// Whether the latest part would have left the grid, however its stages went.
  KINEMA_HOST_DEVICE bool isBlocked() const { return isBlocked_; }

  /// A random move, if every wall is further from both of its ends than `margin`.
  KINEMA_HOST_DEVICE bool tryShift(P& p, const Vector& move, const Vector& margin) const {
    bool isClear = grid_.links == nullptr || (largestMagnitude(move) + largestMagnitude(margin) < 1 &&
                                              grid_.links[grid_.indexOf(p.at)] == allLinksOpen);
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a) || grid_.axes[a].periodic || margin[a] == 0) continue;
      const Real from = Real(p.at[a]) + p.offset[a];
      isClear = isClear && from + smaller<Real>(move[a], 0) > margin[a] &&
                from + larger<Real>(move[a], 0) + margin[a] < Real(grid_.axes[a].size - 1);
    }
    return isClear && tryMove(p, move);
  }

private:
  template <class Stages>
  KINEMA_HOST_DEVICE bool take(const P& p, Stages& stages, int stage, Real weight, Vector& move) {
    move = stages.moveTo(stage);
    return stages.take(stage, cell_.velocity(grid_, textures_, p.at, p.offset + move, weight));
  }

  KINEMA_HOST_DEVICE bool tryMove(P& p, const Vector& move) const {
    Particle<Real> moved = p;
    bool isInside = true;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a)) continue;
      const ParticleAxis<Real>& axis = grid_.axes[a];
      const Real whole = std::rint(p.offset[a] + move[a]);
      moved.at[a] += int(whole);
      moved.offset[a] = p.offset[a] + move[a] - whole;
      if (unsigned(moved.at[a] - 1) < unsigned(larger(axis.size - 2, 0))) continue;
      const Real clearance = axis.size > 1 ? clearance_ : 0;
      isInside = isInside && axis.contains(moved.at[a]) &&
                 (moved.at[a] > 0 || moved.offset[a] >= clearance - axis.overhang) &&
                 (moved.at[a] < axis.size - 1 || moved.offset[a] <= axis.overhang - clearance);
    }
    if (isInside) p = moved;
    return isInside;
  }

  const ParticleGrid<Real>& grid_;
  const Texture* textures_;
  const Real clearance_;
  bool isBlocked_ = false;
  CachedCell<Real, Flat, Unsteady, Hardware> cell_;
};

}  // namespace kinema
