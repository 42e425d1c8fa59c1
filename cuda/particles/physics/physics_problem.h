// What makes particles more than plain tracers. Lengths are true ones, and times are the input's.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/vec3.h"
#include "time/input_clock.h"

namespace kinema {

class ParticleDomain;
struct SampledArray;

enum class WallBehavior : std::uint8_t { Stop, Reflect, Slide };

/// A number that all seeds share, or one for each seed of every rank.
struct SeedValues {
  double common = 0;
  std::vector<double> each{};

  double of(std::size_t seed) const { return each.empty() ? common : each[seed]; }
};

struct InertiaProblem {
  /// Sizes and densities are in the velocity's units.
  SeedValues diameter;
  SeedValues density;
  double fluidDensity = 0;
  double perMass =
      1;  ///< over a sphere's density times its diameter squared, is the inverse of its relaxation time
  double reynolds = 0;             ///< of a sphere of unit diameter, at a unit of slip
  double radiusPerDiameter = 0.5;  ///< also converts from the velocity's unit of length
  Vec3d gravity{};
  std::vector<Vec3d> velocities{};  ///< for each seed; if empty they start with the fluid

  std::size_t tableLength() const {
    return std::max({diameter.each.size(), density.each.size(), velocities.size(), std::size_t(1)});
  }
  double relaxationTime(std::size_t seed) const {
    return density.of(seed) * diameter.of(seed) * diameter.of(seed) / perMass;
  }
};

/// Arrays of the input. Loading a time step is collective.
struct ArraySeries {
  std::function<std::vector<SampledArray>(int step)> load;
  int components = 0;  ///< of all the arrays together
  InputClock clock{};
};

struct WindProblem {
  std::shared_ptr<ParticleDomain> domain;  ///< whole on every rank, and in the run's precision
  InputClock clock;
  double share = 0;
  /// If set, a longitude is moved by whole turns to lie nearest to this.
  std::optional<double> middleLongitude;
  /// Makes a message about a flow into one about the wind.
  std::function<std::string(const std::string&)> reword;
};

/// A triangle, in the input's coordinates. A strip is the line between the first two corners, drawn out for
/// ever along the vector that stands in place of the third.
struct SurfaceFacet {
  Vec3d corners[3];
  std::int32_t surface;
  bool isStrip;

  int cornerCount() const { return isStrip ? 2 : 3; }
  Vec3d firstEdge() const { return corners[1] - corners[0]; }
  Vec3d secondEdge() const { return isStrip ? corners[2] : corners[2] - corners[0]; }
  /// By the right-hand rule, and of any length.
  Vec3d normal() const { return cross(firstEdge(), secondEdge()); }
};

struct PhysicsProblem {
  WallBehavior walls = WallBehavior::Stop;
  double restitution = 1;
  std::optional<InertiaProblem> inertia;
  Vec3d drift{};
  std::vector<Vec3d> drifts;  ///< if there are any, each seed's in place of `drift`
  std::optional<WindProblem> wind;

  std::vector<double> releaseTimes;  ///< elapsed, for each seed; may be empty
  double maximumAge = infinity<double>;

  /// The factor on the diffusivity. On a grid it is the inverse, so that a layer of 0 still insulates once it
  /// has been averaged between points and cells. Its time steps are the flow's, whose solids the factors
  /// depend on.
  ArraySeries layers;
  std::string diffusivityName;
  ArraySeries integrands;

  std::vector<SurfaceFacet> facets;
  bool isInDegrees = false;
  double crossingBytes = 0;  ///< the most host memory that crossings may take

  /// Whether a particle can move relative to the fluid, other than at random.
  bool slips() const { return inertia || wind || !drifts.empty() || largestMagnitude(drift) > 0; }
  bool isWatched() const { return integrands.components > 0 || !facets.empty(); }
  bool hasLifetimes() const { return !releaseTimes.empty() || maximumAge < infinity<double>; }
  /// For each column of a ParticleSet's `carried`: a sphere's velocity, and then the integrals.
  std::vector<std::size_t> carriedBytes(std::size_t valueBytes) const {
    std::vector<std::size_t> bytes;
    if (inertia) bytes.push_back(3 * valueBytes);
    if (integrands.components > 0) bytes.push_back(integrands.components * sizeof(double));
    return bytes;
  }
  bool isOn() const { return walls != WallBehavior::Stop || slips() || isWatched() || hasLifetimes(); }
};

}  // namespace kinema
