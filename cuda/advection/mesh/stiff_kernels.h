// A sample is stiff if more than its volume leaves it in a step. What its old value cannot supply leaves with
// its new value (Weller et al. 2023), so the stiff samples are solved for together.
#pragma once

#include "advection/mesh/flux_kernels.h"
#include "linear/sparse_matrix.h"

namespace kinema {

template <class Real>
struct MarkStiff {
  const Real* shares;
  std::uint32_t* marks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    marks[sample] = shares[sample] < 1 ? 1 : 0;
  }
};

struct NumberStiff {
  const std::uint32_t* firsts;
  std::int64_t ownCount;
  std::int32_t* rowOf;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    rowOf[sample] =
        sample < ownCount && firsts[sample + 1] > firsts[sample] ? std::int32_t(firsts[sample]) : -1;
  }
};

struct ListStiff {
  const std::int32_t* rowOf;
  std::int32_t* sampleOf;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    if (rowOf[sample] >= 0) sampleOf[rowOf[sample]] = std::int32_t(sample);
  }
};

template <class Real>
struct StiffRows : FluxStep<Real> {
  const std::int32_t* rowOf;  ///< -1 for a sample that is not stiff
  const std::int32_t* sampleOf;
  std::int64_t ownRows;
  bool compresses;

  /// What enters through a link with the new value of the sample beyond.
  KINEMA_HOST_DEVICE double weightOf(std::uint32_t link) const {
    return larger<double>(-this->passed[link], 0) * (1 - double(this->shares[this->network.others[link]]));
  }

  /// Calls `visit(column, weight)` for each stiff neighbour.
  template <class Visit>
  KINEMA_HOST_DEVICE void forEachCoupling(std::int32_t sample, const Visit& visit) const {
    for (std::uint32_t n = this->network.linkStarts[sample]; n < this->network.linkStarts[sample + 1]; ++n) {
      const std::int32_t other = this->network.others[n];
      if (other != sample && rowOf[other] >= 0) visit(rowOf[other], weightOf(n));
    }
  }

  /// The weight of the mixture, which a sample that nothing enters still has a trace of, and what compression
  /// takes from the new value.
  struct Leaks {
    double mixed;
    double net;
  };

  KINEMA_HOST_DEVICE Leaks leaksOf(std::int32_t sample) const {
    const NetworkView<Real>& network = this->network;
    const double volume = network.volumes[sample];
    double entering = 0;
    double net = 0;
    network.forEachFace(sample, [&](std::uint32_t n) {
      net += this->passed[n];
      const bool isLink = n < network.linkStarts[sample + 1];
      entering += larger<double>(-this->passed[n], 0) * (isLink ? this->shares[network.others[n]] : 1);
    });
    return compresses ? Leaks{entering, net} : Leaks{larger(entering, 1e-6 * volume), 0};
  }
};

/// Counts each row's couplings, or with `couplings` writes the rows.
template <class Real, class Entry>
struct AssembleStiff : StiffRows<Real> {
  std::uint32_t* starts;
  Coupling<Entry>* couplings;
  Entry* leaks;
  std::uint32_t* keys;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    const std::int32_t sample = this->sampleOf[row];
    const bool isOwn = row < this->ownRows;
    std::uint32_t count = 0;
    if (isOwn) {
      this->forEachCoupling(sample, [&](std::int32_t column, double weight) {
        if (couplings != nullptr) couplings[starts[row] + count] = {column, Entry(weight)};
        ++count;
      });
    }
    if (couplings == nullptr) {
      starts[row] = count;
      return;
    }
    const auto found = this->leaksOf(sample);
    leaks[row] = Entry(isOwn ? found.mixed + found.net : 0);
    keys[row] = std::uint32_t(sample);
  }
};

struct MixtureSizes {
  double passing;
  double low;  ///< these two are valid if anything passes
  double high;

  KINEMA_HOST_DEVICE void merge(const MixtureSizes& other) {
    if (!(other.passing > 0)) return;
    low = passing > 0 ? smaller(low, other.low) : other.low;
    high = passing > 0 ? larger(high, other.high) : other.high;
    passing += other.passing;
  }
};

/// Mixes what enters each stiff sample with old values, and starts its solution from its own.
template <class Real>
struct MixStiff : StiffRows<Real> {
  using Result = MixtureSizes;
  const Real* values;
  double* mixtures;
  double* solution;

  KINEMA_HOST_DEVICE MixtureSizes operator()(std::int64_t row) const {
    const std::int32_t sample = this->sampleOf[row];
    const auto shareBeyond = [&](std::uint32_t link) { return this->shares[this->network.others[link]]; };
    const double mixture = mixtureIn<Real>(*this, sample, this->shares[sample], shareBeyond).value;
    const double own = values[sample];
    mixtures[row] = mixture;
    solution[row] = own;
    return {double(this->network.volumes[sample]) / this->shares[sample], smaller(mixture, own),
            larger(mixture, own)};
  }
};

template <class Real>
struct FindStiffResiduals : StiffRows<Real> {
  const double* mixtures;
  const double* solution;
  double* residuals;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    double sum = 0;
    if (row < this->ownRows) {
      const double own = solution[row];
      const auto leaks = this->leaksOf(this->sampleOf[row]);
      sum = leaks.mixed * (mixtures[row] - own) - leaks.net * own;
      this->forEachCoupling(this->sampleOf[row], [&](std::int32_t column, double weight) {
        sum += weight * (solution[column] - own);
      });
    }
    residuals[row] = sum;
  }
};

/// Adds the new values to what the stiff samples send.
template <class Real>
struct SendNewValues : StiffRows<Real> {
  const std::uint32_t* twins;
  const double* solution;
  ValueBounds<double> bounds;  ///< which the solver's error must not pass
  Real* newValues;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    const std::int32_t sample = this->sampleOf[row];
    const Real value = newValues[row] = Real(clampTo(solution[row], bounds.low, bounds.high));
    for (std::uint32_t n = this->network.linkStarts[sample]; n < this->network.linkStarts[sample + 1]; ++n) {
      if (this->passed[n] > 0)
        this->carried[twins[n]] = mix(value, this->carried[twins[n]], this->shares[sample]);
    }
  }
};

}  // namespace kinema
