// What passes through the faces of a grid or a mesh, for a given field.
#pragma once

#include <cfloat>

#include "balance/term_kernels.h"

namespace kinema {

/// A field with its terms.
struct FieldBalance {
  VolumeView volumes;
  RuledFaces rules;
  RealArray values;
  RealArray gain;
  RealArray loss;
  EntryList<Feed> pointFeeds;
  EntryList<Feed> faceFeeds;
  EntryList<Hold> faceHolds;
  EntryList<Hold> innerHolds;
  /// The same two a little earlier, and 1 over that time; 0 if they do not change.
  const Hold* earlierFaceHolds;
  const Hold* earlierInnerHolds;
  double inverseLapse;
  double offset;  ///< the values are differences from this
  /// For typed equations, which find these themselves: each sample's diffusivity, and its rate of change by
  /// all but the flow.
  RealArray ownDiffusivity;
  RealArray ownRate;

  KINEMA_HOST_DEVICE double diffusivityAt(std::int64_t sample) const {
    return ownDiffusivity.values != nullptr ? ownDiffusivity[sample] : rules.diffusivity;
  }

  /// What must enter a held sample in a unit of time, to keep it at its value.
  KINEMA_HOST_DEVICE double supplyTo(const Hold& hold, const Hold& earlier) const {
    const Sample s = volumes.sampleAt(hold.sample);
    const double value = values[s.index];
    const double content = volumes.volume(s) * volumes.capacity(s.index);
    const bool isTyped = ownRate.values != nullptr;
    const double diffusivity = diffusivityAt(s.index);
    double arriving =
        isTyped ? content * ownRate[s.index] : volumes.volume(s) * (gain[s.index] - loss[s.index] * value);
    KINEMA_UNROLL
    for (int face = 0; face < 6; ++face) {
      if (!volumes.hasNeighbour(s, face / 2, face % 2)) continue;
      const double difference = values[volumes.neighbour(s, face / 2, face % 2)] - value;
      arriving += difference * (volumes.weight(s, face / 2, face % 2, diffusivity) -
                                (isTyped ? diffusivity * volumes.conductance(s, face / 2, face % 2) : 0));
    }
    volumes.visitMeshWeights(s.index, diffusivity, [&](std::int64_t other, double weight, bool) {
      arriving += weight * (values[other] - value);
    });
    if (isTyped) {
      volumes.visitMeshLinks(s.index, [&](std::int64_t other, double conductance, double) {
        arriving -= diffusivity * conductance * (values[other] - value);
      });
    } else {
      arriving += diffusivity * volumes.mesh.correction(s.index, values);
    }
    for (const Feed* feed : {pointFeeds.find(s.index), faceFeeds.find(s.index)}) {
      if (feed != nullptr && !isTyped) arriving += feed->gain - feed->loss * value;
    }
    return content * (hold.value - earlier.value) * inverseLapse - arriving;
  }

  /// Calls `take(face, diffusive, total, sharers)` for each face of the sample that face `first` begins, with
  /// what enters through it. `sharers` is how many faces the flux into a held sample is shared among.
  template <class Take>
  KINEMA_HOST_DEVICE void visitFaces(std::int64_t first, const Take& take) const {
    const std::int64_t sample = rules.faces.entries[first].sample;
    const std::int64_t end = rules.endOfSample(first);
    const double value = values[sample];
    const double capacity = volumes.capacity(sample);
    double supplyPerArea = 0;
    int sharers = 0;
    if (faceHolds.count > 0 && !isNan(faceHolds.entries[first].value)) {
      double area = 0;
      for (std::int64_t n = first; n < end; ++n) {
        area += rules.holdsSample(n) ? rules.faces.entries[n].area : 0;
        sharers += int(rules.holdsSample(n));
      }
      supplyPerArea = supplyTo(faceHolds.entries[first], earlierFaceHolds[first]) / larger(area, DBL_MIN);
    }
    for (std::int64_t n = first; n < end; ++n) {
      const OuterFace& face = rules.faces.entries[n];
      const double flow = capacity * face.inflow;
      const RuledFaces::Exchange exchange = rules.exchangeAt(n, capacity, diffusivityAt(sample));
      const bool isHeld = rules.holdsSample(n);
      const bool slopes = rules.line[n] < 0 && exchange.loss != 0 && ownRate.values == nullptr;
      const double atFace = value + (slopes ? volumes.mesh.riseAlongFace(n, sample, values) : 0);
      const double exchanged = isHeld ? supplyPerArea * face.area : exchange.gain - exchange.loss * atFace;
      const double step = rules.line[n] > 0 && !isHeld ? rules.gain[n] - value : 0;
      const double carried = flow * (offset + value + (flow > 0 && !rules.includesFlow ? step : 0));
      take(face, exchanged - (rules.includesFlow ? flow * step : 0), exchanged + carried,
           isHeld ? sharers : 0);
    }
  }

  /// Along the axis, for each unit of area.
  KINEMA_HOST_DEVICE double fluxThrough(const Sample& s, int axis, int side) const {
    if (!volumes.hasNeighbour(s, axis, side)) return 0;
    const double drop = (2 * side - 1) * (values[s.index] - values[volumes.neighbour(s, axis, side)]);
    return rules.diffusivity * volumes.conductance(s, axis, side) * drop / volumes.faceArea(s, axis, side);
  }

  /// A face's weight in the flux at its sample.
  KINEMA_HOST_DEVICE double weightOfFace(const Sample& s, int axis, int side) const {
    const double other = volumes.distanceToFace(s, axis, 1 - side);
    return other / (other + volumes.distanceToFace(s, axis, side));
  }
};

/// What enters through each of a few patches.
struct PatchSums {
  static constexpr int most = gridPatchCount + 1;

  double entering[most];
  double magnitude;  ///< the sum of the magnitudes of all the parts, in any patch

  KINEMA_HOST_DEVICE void merge(const PatchSums& other) {
    KINEMA_UNROLL
    for (int n = 0; n < most; ++n) entering[n] += other.entering[n];
    magnitude += other.magnitude;
  }
};

/// Takes the faces, and then the inner holds, which count in the patch `rest`.
struct SumPatchFluxes {
  using Result = PatchSums;
  FieldBalance field;
  int firstPatch;
  int rest;

  KINEMA_HOST_DEVICE PatchSums operator()(std::int64_t item) const {
    PatchSums sums{};
    const auto add = [&](int patch, double entering) {
      KINEMA_UNROLL
      for (int n = 0; n < PatchSums::most; ++n) sums.entering[n] += firstPatch + n == patch ? entering : 0;
      sums.magnitude += std::fabs(entering);
    };
    if (const std::int64_t n = item - field.rules.faces.count; n >= 0) {
      const Hold& hold = field.innerHolds.entries[n];
      const Hold* onFace = field.faceHolds.find(hold.sample);
      if (field.volumes.isOwned(field.volumes.sampleAt(hold.sample)) &&
          (onFace == nullptr || isNan(onFace->value)))
        add(rest, field.supplyTo(hold, field.earlierInnerHolds[n]));
    } else if (field.rules.faces.entries[item].isOwned && field.rules.beginsSample(item)) {
      field.visitFaces(item,
                       [&](const OuterFace& face, double, double total, int) { add(face.patch, total); });
    }
    return sums;
  }
};

/// What diffuses in through each face.
struct FindFaceFluxes {
  FieldBalance field;
  double* entering;

  KINEMA_HOST_DEVICE void operator()(std::int64_t first) const {
    if (!field.rules.beginsSample(first)) return;
    field.visitFaces(first, [&](const OuterFace& face, double diffusive, double, int) {
      entering[&face - field.rules.faces.entries] = diffusive;
    });
  }
};

/// The diffusive flux as a vector in the world, leaving out what crosses the boundary.
template <class Real>
struct FindInnerFlux {
  FieldBalance field;
  Vec3d directions[3];
  Real* components[3];
  std::uint32_t* overflows;  ///< set if a component is too large for Real

  KINEMA_HOST_DEVICE void store(int w, std::int64_t index, double value) const {
    components[w][index] = Real(value);
    if (!isFinite(Real(value))) *overflows = 1;
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const VolumeView& grid = field.volumes;
    const auto* values = static_cast<const double*>(field.values.values);
    Vec3d flux{};
    if (grid.links == nullptr || grid.links[index] != 0) {
      const Sample s = grid.sampleAt(index);
      double slopes[3] = {};
      if (grid.isFluid(s)) {
        grid.visitNeighbours<true>(s, [&](int axis, int side, std::int64_t other) {
          slopes[axis] += grid.axes[axis].slope[side][s.at[axis]] * grid.materialBetween(s, axis, side) *
                          (values[other] - values[index]);
        });
        KINEMA_UNROLL
        for (int axis = 0; axis < 3; ++axis)
          flux += -field.rules.diffusivity * slopes[axis] * grid.stretch(s, axis) * directions[axis];
      }
    }
    KINEMA_UNROLL
    for (int w = 0; w < 3; ++w) store(w, index, flux[w]);
  }
};

template <class Real>
struct AddBoundaryFlux : FindInnerFlux<Real> {
  KINEMA_HOST_DEVICE void operator()(std::int64_t first) const {
    const FieldBalance& balance = this->field;
    if (!balance.rules.beginsSample(first)) return;
    const Sample s = balance.volumes.sampleAt(balance.rules.faces.entries[first].sample);
    balance.visitFaces(first, [&](const OuterFace& face, double diffusive, double, int sharers) {
      if (face.area == 0) return;
      // On an edge, how the flux is shared among the faces is not known.
      const double flux = sharers > 1 ? balance.fluxThrough(s, face.axis, 1 - face.side)
                                      : (1 - 2 * face.side) * diffusive / face.area;
      const Vec3d part = balance.weightOfFace(s, face.axis, face.side) * flux * this->directions[face.axis];
      for (int w = 0; w < 3; ++w) this->store(w, s.index, this->components[w][s.index] + part[w]);
    });
  }
};

}  // namespace kinema
