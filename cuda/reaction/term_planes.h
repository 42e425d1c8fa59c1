// Spreads a field's terms into the arrays that a typed model reads.
#pragma once

#include "balance/term_kernels.h"
#include "reaction/conditioned_model.h"

namespace kinema {

template <class Real>
struct TermPlanes {
  Real* planes[term::count];  ///< null for one that the model does not read

  KINEMA_HOST_DEVICE void add(int plane, std::int64_t sample, double value) const {
    if (planes[plane] != nullptr) planes[plane][sample] += Real(value);
  }
};

template <class Real>
struct SpreadFeeds : TermPlanes<Real> {
  VolumeView volumes;
  const Feed* feeds;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const double volume = volumes.volume(volumes.sampleAt(feeds[n].sample));
    this->add(term::gain, feeds[n].sample, feeds[n].gain / volume);
    this->add(term::loss, feeds[n].sample, feeds[n].loss / volume);
  }
};

template <class Real>
struct SpreadHolds : TermPlanes<Real> {
  const Hold* holds;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    if (isNan(holds[n].value)) return;
    if (this->planes[term::isHeld] != nullptr) this->planes[term::isHeld][holds[n].sample] = 1;
    if (this->planes[term::heldValue] != nullptr)
      this->planes[term::heldValue][holds[n].sample] = Real(holds[n].value);
  }
};

template <class Real>
struct SpreadFaces : TermPlanes<Real> {
  VolumeView volumes;
  RuledFaces rules;
  RealArray diffusivities;

  KINEMA_HOST_DEVICE void operator()(std::int64_t first) const {
    if (!rules.beginsSample(first)) return;
    const std::int64_t sample = rules.faces.entries[first].sample;
    const double perVolume = 1 / volumes.volume(volumes.sampleAt(sample));
    double weight = 0;
    double value = 0;
    for (std::int64_t n = first, end = rules.endOfSample(first); n < end; ++n) {
      const OuterFace& face = rules.faces.entries[n];
      if (rules.line[n] < 0) {
        const RuledFaces::Exchange exchange = rules.exchangeAt(n, 1, diffusivities[sample]);
        this->add(term::gain, sample, perVolume * exchange.gain);
        this->add(term::loss, sample, perVolume * exchange.loss);
      } else if (rules.line[n] > 0 && !rules.holdsSample(n) && face.conductance > 0) {
        weight += face.conductance;
        value = mix(value, rules.gain[n], face.conductance / weight);
        const Vec3d outward = volumes.outwardOf(face, n);
        for (int w = 0; w < 3; ++w) this->add(term::slopeX + w, sample, outward[w] * face.area * perVolume);
      }
    }
    this->add(term::valueWeight, sample, weight * perVolume);
    this->add(term::value, sample, value);
  }
};

}  // namespace kinema
