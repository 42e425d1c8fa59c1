// Measures the ways in which a grid makes conditions do something other than what they say.
#pragma once

#include "balance/flux_kernels.h"

namespace kinema {

/// A part of a whole.
struct Share {
  double part;
  double whole;

  KINEMA_HOST_DEVICE void merge(const Share& other) {
    part += other.part;
    whole += other.whole;
  }
  double fraction() const { return whole > 0 ? part / whole : 0; }
};

/// Of the solids' faces that carry a flux, the steps to a face.
struct MeasureSteps {
  using Result = Share;
  VolumeView volumes;
  RuledFaces rules;

  /// Whether the wall on this side of `s` ends one sample from a corner, as a step's riser does. A box's
  /// walls go on.
  KINEMA_HOST_DEVICE bool isRiser(const Sample& s, int wall, int floor) const {
    const int above = 1 - floor % 2;
    return volumes.patchBeside(s, floor / 2, floor % 2) == gridPatchCount &&
           volumes.hasNeighbour(s, floor / 2, above) &&
           volumes.hasNeighbour(volumes.neighbourSample(s, floor / 2, above), wall / 2, wall % 2);
  }

  KINEMA_HOST_DEVICE Share operator()(std::int64_t n) const {
    const OuterFace& face = rules.faces.entries[n];
    if (!face.isOwned || face.patch != gridPatchCount || !(rules.line[n] < 0)) return {};
    if (rules.gain[n] == 0 && rules.loss[n] == 0) return {};
    const Sample s = volumes.sampleAt(face.sample);
    const int wall = 2 * face.axis + face.side;
    double steps = 0;
    for (int floor = 0; floor < 6; ++floor) {
      if (floor / 2 != face.axis && isRiser(s, wall, floor)) steps += isRiser(s, floor, wall) ? 0.5 : 1;
    }
    return {steps * face.area, face.area};
  }
};

/// Of the openings' area, where the flow only just crosses.
struct MeasureSeeping {
  using Result = Share;
  const OuterFace* faces;
  double speed;

  KINEMA_HOST_DEVICE Share operator()(std::int64_t n) const {
    const OuterFace& face = faces[n];
    if (!face.isOwned || face.inflow == 0) return {};
    return {std::fabs(face.inflow) < speed * face.area ? face.area : 0, face.area};
  }
};

/// Of the capacity that the flow passes from sample to sample, the amount by which it changes.
struct MeasureCapacityChange {
  using Result = Share;
  VolumeView volumes;

  KINEMA_HOST_DEVICE Share operator()(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    Share share{};
    for (int axis = 0; axis < 3 && volumes.isFluid(s) && volumes.isOwned(s); ++axis) {
      if (!volumes.hasNeighbour(s, axis, 1)) continue;
      const double flow = std::fabs(volumes.inflow(s, axis, 1));
      const double own = volumes.capacity(index);
      share.merge({flow * std::fabs(volumes.capacity(volumes.neighbour(s, axis, 1)) - own), flow * own});
    }
    if (!volumes.isFluid(s) || !volumes.isOwned(s)) return share;
    volumes.visitMeshLinks(index, [&](std::int64_t other, double, double inflow) {
      const double own = volumes.capacity(index);
      if (inflow > 0) share.merge({inflow * std::fabs(volumes.capacity(other) - own), inflow * own});
    });
    return share;
  }
};

/// Of the point sources, what falls on held samples.
struct MeasureHeldSources {
  using Result = Share;
  FieldBalance field;

  KINEMA_HOST_DEVICE Share operator()(std::int64_t n) const {
    const Feed& feed = field.pointFeeds.entries[n];
    if (!field.volumes.isOwned(field.volumes.sampleAt(feed.sample))) return {};
    const Hold* onFace = field.faceHolds.find(feed.sample);
    const bool isHeld =
        field.innerHolds.find(feed.sample) != nullptr || (onFace != nullptr && !isNan(onFace->value));
    return {isHeld ? std::fabs(feed.gain) : 0, std::fabs(feed.gain)};
  }
};

/// What a mesh's negative weights would drive past the field's extremes, in a unit of time.
struct MeasureClipping {
  using Result = Share;
  FieldBalance field;
  double low;
  double high;

  KINEMA_HOST_DEVICE Share operator()(std::int64_t i) const {
    const VolumeView& volumes = field.volumes;
    const double value = field.values[i];
    if (!(value == low || value == high) || !volumes.isOwned(volumes.sampleAt(i))) return {};
    const Hold* onFace = field.faceHolds.find(i);
    if (field.innerHolds.find(i) != nullptr || (onFace != nullptr && !isNan(onFace->value))) return {};
    const double supply = field.supplyTo({i, value}, {i, value});
    return {larger(value == high ? -supply : supply, 0.0), 0};
  }
};

}  // namespace kinema
