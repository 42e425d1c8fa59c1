// The passes that turn the values of conditions into terms, and that apply terms to a field.
#pragma once

#include "balance/terms.h"
#include "balance/volume_view.h"

namespace kinema {

struct SurveySources {
  using Result = TermSummary;
  VolumeView volumes;
  RealArray gain;
  RealArray loss;
  bool isUniform;  ///< and so one item stands for all

  KINEMA_HOST_DEVICE TermSummary operator()(std::int64_t index) const {
    TermSummary found{};
    if (isUniform || volumes.isFluid(volumes.sampleAt(index)))
      found.addExchange(gain[index], loss[index], 1 / volumes.capacity(index));
    return found;
  }
};

/// Marks the samples that a line holds, or with `holds` lists them.
struct ListInnerHolds {
  VolumeView volumes;
  RealArray line;
  RealArray value;
  std::uint32_t* counts;
  Hold* holds;
  Hold* lines;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const bool isHeld = line[index] > 0 && volumes.isFluid(volumes.sampleAt(index));
    if (holds == nullptr) {
      counts[index] = std::uint32_t(isHeld);
    } else if (isHeld) {
      holds[counts[index]] = {index, value[index]};
      lines[counts[index]] = {index, line[index]};
    }
  }
};

struct SurveyHolds {
  using Result = TermSummary;
  const Hold* holds;

  KINEMA_HOST_DEVICE TermSummary operator()(std::int64_t n) const {
    TermSummary found{};
    found.addValue(holds[n].value);
    return found;
  }
};

struct ChooseGains {
  RealArray line;
  RealArray ofValues;
  RealArray ofFluxes;
  double* gains;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    gains[n] = line[n] < 0 ? ofFluxes[n] : ofValues[n];
  }
};

struct SurveyHeldValues {
  using Result = TermSummary;
  RealArray line;
  RealArray value;

  KINEMA_HOST_DEVICE TermSummary operator()(std::int64_t n) const {
    TermSummary found{};
    if (line[n] > 0 && isFinite(float(value[n]))) found.addValue(value[n]);
    return found;
  }
};

/// Fills in each feed's `perContent`.
struct SurveyFeeds {
  using Result = TermSummary;
  VolumeView volumes;
  Feed* feeds;

  KINEMA_HOST_DEVICE TermSummary operator()(std::int64_t n) const {
    Feed& feed = feeds[n];
    feed.perContent = 1 / (volumes.volume(volumes.sampleAt(feed.sample)) * volumes.capacity(feed.sample));
    TermSummary found{};
    found.addExchange(feed.gain, feed.loss, feed.perContent);
    return found;
  }
};

/// The boundary's faces, with one field's rule on each.
struct RuledFaces {
  /// A face brings its sample `gain` − `loss` times the sample's value.
  struct Exchange {
    double gain;
    double loss;
  };

  EntryList<OuterFace> faces;
  RealArray line;
  RealArray gain;
  RealArray loss;
  double diffusivity;
  /// Whether a face's exchange includes what flows in. Otherwise a scheme carries that, in a step of its own.
  bool includesFlow;

  KINEMA_HOST_DEVICE bool beginsSample(std::int64_t n) const {
    return n == 0 || faces.entries[n - 1].sample != faces.entries[n].sample;
  }

  KINEMA_HOST_DEVICE std::int64_t endOfSample(std::int64_t n) const {
    while (++n < faces.count && !beginsSample(n)) {
    }
    return n;
  }

  /// Whether the face holds a value, and its sample lies on it.
  KINEMA_HOST_DEVICE bool holdsSample(std::int64_t n) const {
    return line[n] > 0 && faces.entries[n].conductance == infinity<double>;
  }

  KINEMA_HOST_DEVICE Exchange exchangeAt(std::int64_t n, double capacity, double ownDiffusivity) const {
    const OuterFace& face = faces.entries[n];
    if (line[n] == 0 || holdsSample(n)) return {0, 0};
    const double conductance = ownDiffusivity > 0 ? ownDiffusivity * face.conductance : 0;
    if (line[n] > 0) {
      const double weight = includesFlow ? exponentialFit(conductance, capacity * face.inflow) : conductance;
      return {weight * gain[n], weight};
    }
    // A flux depends on the value at the face, and the half cell between is a resistor in series.
    const double resistance = conductance > 0 && face.inflow == 0 ? face.area / conductance : 0;
    const double area = face.area / (1 + larger(loss[n], 0.0) * resistance);
    return {area * gain[n], area * loss[n]};
  }
};

/// A flux that depends on the field is taken at a face's middle, which on a mesh need not be straight across
/// from its cell. This adds what the field's slope along the face changes, times `factor`.
template <class Real>
struct AddFaceSlopes {
  VolumeView volumes;
  RuledFaces rules;
  const Real* values;
  double factor;
  bool isPerContent;
  Real* out;

  KINEMA_HOST_DEVICE void operator()(std::int64_t first) const {
    if (!rules.beginsSample(first)) return;
    const std::int64_t sample = rules.faces.entries[first].sample;
    const double capacity = volumes.capacity(sample);
    double sum = 0;
    for (std::int64_t n = first, end = rules.endOfSample(first); n < end; ++n) {
      if (rules.line[n] < 0 && rules.loss[n] != 0)
        sum -= rules.exchangeAt(n, capacity, rules.diffusivity).loss *
               volumes.mesh.riseAlongFace(n, sample, values);
    }
    if (sum != 0)
      out[sample] +=
          Real(factor * sum / (isPerContent ? capacity * volumes.volume(volumes.sampleAt(sample)) : 1));
  }
};

struct CollectFaceTerms {
  using Result = TermSummary;
  VolumeView volumes;
  RuledFaces rules;
  EntryList<Hold> innerLines;
  Feed* feeds;
  Hold* holds;
  Inlet* inlets;

  KINEMA_HOST_DEVICE TermSummary operator()(std::int64_t first) const {
    const std::int64_t sample = rules.faces.entries[first].sample;
    Feed feed{sample, 0, 0, 0};
    Hold hold{sample, notANumber<double>};
    Inlet inlet{sample, 0, 0};
    TermSummary found{};
    if (rules.beginsSample(first)) {
      const double volume = volumes.volume(volumes.sampleAt(sample));
      const double capacity = volumes.capacity(sample);
      const Hold* inner = innerLines.find(sample);
      double latest = inner != nullptr ? inner->value : 0;
      feed.perContent = 1 / (volume * capacity);
      for (std::int64_t n = first, end = rules.endOfSample(first); n < end; ++n) {
        const RuledFaces::Exchange exchange = rules.exchangeAt(n, capacity, rules.diffusivity);
        feed.gain += exchange.gain;
        feed.loss += exchange.loss;
        if (rules.line[n] > 0) found.addValue(rules.gain[n]);
        if (rules.line[n] < 0) found.addExchange(rules.gain[n], rules.loss[n], 0);
        if (rules.holdsSample(n)) {
          if (rules.line[n] > latest) hold.value = rules.gain[n];
          latest = larger(latest, rules.line[n]);
        } else if (const double rate = rules.faces.entries[n].inflow / volume;
                   rules.line[n] > 0 && rate > 0) {
          inlet.rate += rate;
          inlet.value = mix(inlet.value, rules.gain[n], rate / inlet.rate);
        }
      }
      found.fastestLoss = larger(feed.loss, 0.0) * feed.perContent;
      found.fastestGrowth = larger(-feed.loss, 0.0) * feed.perContent;
    }
    found.hasFeeds = feed.gain != 0 || feed.loss != 0;
    found.hasHolds = !isNan(hold.value);
    found.hasInlets = inlet.rate > 0 && !rules.includesFlow;
    feeds[first] = feed;
    holds[first] = hold;
    inlets[first] = inlet;
    return found;
  }
};

/// Writes `weight` times each held value, less `earlierWeight` times that of a list of the same samples.
template <class Real>
struct WriteHolds {
  const Hold* holds;
  Real* values;
  double weight = 1;
  const Hold* earlier = holds;
  double earlierWeight = 0;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    if (!isNan(holds[n].value))
      values[holds[n].sample] = Real(weight * holds[n].value - earlierWeight * earlier[n].value);
  }
};

/// A scheme draws a cell's own value in through an open face. This swaps it for the inlet's.
template <class Real>
struct AdmitInflow {
  const Inlet* inlets;
  double step;
  const Real* before;
  Real* after;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const Inlet& inlet = inlets[n];
    if (inlet.rate == 0) return;
    const double carried = after[inlet.sample];
    const double old = before[inlet.sample];
    const double value = carried + smaller(inlet.rate * step, 1.0) * (inlet.value - old);
    after[inlet.sample] = Real(clampTo(value, smaller(smaller(carried, old), inlet.value),
                                       larger(larger(carried, old), inlet.value)));
  }
};

template <class Real>
struct StoreCoefficient {
  static constexpr int itemsPerThread = 4;

  RealArray from;
  Real* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const { to[index] = Real(from[index]); }
};

/// Over the fluid, of the conductances to a sample's neighbours and their sum over its content.
struct ConductanceRange {
  double largest;
  double inverseLeast;  ///< of those that are not 0
  double fastestExchange;

  KINEMA_HOST_DEVICE void merge(const ConductanceRange& other) {
    largest = larger(largest, other.largest);
    inverseLeast = larger(inverseLeast, other.inverseLeast);
    fastestExchange = larger(fastestExchange, other.fastestExchange);
  }
};

/// With a flow, the weights take the conductances' place.
struct SurveyConductances {
  using Result = ConductanceRange;
  VolumeView volumes;
  double diffusivity;

  KINEMA_HOST_DEVICE ConductanceRange operator()(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    if (!volumes.isFluid(s)) return {};
    double largest = 0;
    double least = infinity<double>;
    double sum = 0;
    KINEMA_UNROLL
    for (int face = 0; face < 6; ++face) {
      if (!volumes.hasNeighbour(s, face / 2, face % 2)) continue;
      const double weight = volumes.weight(s, face / 2, face % 2, diffusivity);
      sum += weight;
      largest = larger(largest, weight);
      if (weight > 0) least = smaller(least, weight);
    }
    volumes.visitMeshWeights(index, diffusivity, [&](std::int64_t, double weight, bool) {
      sum += larger(weight, 0.0);
      largest = larger(largest, weight);
    });
    if (volumes.mesh.exists()) {
      if (!volumes.isOwned(s)) return {};
      sum += diffusivity * volumes.mesh.correctionSize(index);
      // Any mesh has weights that are all but 0, so a sample is judged by its largest.
      if (largest > 0) least = largest;
    }
    // A weight against the flow is rightly tiny, and says nothing of the materials.
    return {largest, volumes.hasFlow ? 0 : 1 / least, sum / (volumes.volume(s) * volumes.capacity(index))};
  }
};

}  // namespace kinema
