#include "conditions/forcing_times.h"

#include <algorithm>
#include <cfloat>

#include "core/counter_random.h"
#include "core/heartbeat.h"

namespace kinema {
namespace {

using namespace equations;

/// How far from a straight line a signal may be, as a fraction of its range.
constexpr double tolerance = 3e-4;
constexpr int fewestStretches = 100;
/// A region that moves switches each sample at a time of its own, which no probe can find.
constexpr int stretchesForMovingPlaces = 1000;
constexpr std::size_t mostStretches = 200'000;
constexpr std::size_t mostPieces = 5 * mostStretches;
constexpr int probeCount = 16;

/// Everything in a text that changes with time, at a few places. The lines' values and places come first.
/// Then come the terms that they are made of, which show a pulse coming: t - floor(t) is never level, though
/// t - floor(t) < 0.001 nearly always is.
class Signals {
public:
  Signals(const Conditions& conditions, const ForcingTimes::Bounds& bounds, double startTime)
      : startTime_(startTime) {
    std::vector<Id> roots = conditions.rootsOfLines();
    const Graph& typed = conditions.graph;
    const std::vector<bool> needed = typed.neededBy(roots);
    std::vector<bool> changes(typed.size());
    std::vector<bool> varies(typed.size());
    std::vector<Id> terms;
    std::vector<Id> termSignals;
    for (Id id = 0; id < typed.size(); ++id) {
      changes[id] = typed[id].op == Op::Time;
      varies[id] = typed[id].op == Op::Input;
      for (const Id operand : typed[id].operands) {
        if (operand == none) continue;
        changes[id] = changes[id] || changes[operand];
        varies[id] = varies[id] || varies[operand];
      }
      if (needed[id] && changes[id] && !varies[id]) terms.push_back(id);
      // The probes may miss the place where such an operand matters, so it counts as a line does.
      for (const Id operand : typed[id].operands) {
        if (needed[id] && varies[id] && operand != none && !varies[operand]) roots.push_back(operand);
      }
    }
    for (int probe = 0; probe < probeCount; ++probe) {
      Translator atProbe(typed, graph_, [&](const Node& leaf) {
        if (leaf.op == Op::Time) return graph_.leaf(Op::Time);
        const Input& input = conditions.inputs[leaf.index];
        if (input.kind != Input::Kind::Coordinate) return graph_.number(1);
        const auto [low, high] = bounds[input.index];
        return graph_.number(mix(low, high, CounterRandom(probe, input.index).uniform()));
      });
      for (const Id root : roots) {
        if (changes[root] && (probe == 0 || varies[root])) signals_.push_back(atProbe(root));
      }
      for (std::size_t n = 0; n < terms.size() && probe == 0; ++n) termSignals.push_back(atProbe(terms[n]));
    }
    lineCount_ = signals_.size();
    signals_.insert(signals_.end(), termSignals.begin(), termSignals.end());
    values_.resize(graph_.size());
    low_.assign(signals_.size(), infinity<double>);
    high_.assign(signals_.size(), -infinity<double>);
  }

  /// A value that is not finite counts as 0; the run reports it.
  std::vector<double> at(double elapsed) {
    for (Id id = 0; id < graph_.size(); ++id) {
      const Node& node = graph_[id];
      std::array<double, 4> in{};
      for (int n = 0; n < 4 && node.operands[n] != none; ++n) in[n] = values_[node.operands[n]];
      values_[id] = node.op == Op::Time ? startTime_ + elapsed : node.number;
      withFormula<double>(node.op, [&](auto formula) { values_[id] = std::apply(formula, in); });
    }
    std::vector<double> found(signals_.size());
    for (std::size_t n = 0; n < found.size(); ++n) {
      found[n] = std::isfinite(values_[signals_[n]]) ? values_[signals_[n]] : 0;
      low_[n] = std::min(low_[n], found[n]);
      high_[n] = std::max(high_[n], found[n]);
    }
    return found;
  }

  std::vector<double> ofLinesAt(double elapsed) {
    std::vector<double> found = at(elapsed);
    found.resize(lineCount_);
    return found;
  }

  /// How far `values` are from a mix of two others, in multiples of the tolerance.
  double misfit(const std::vector<double>& values, const std::vector<double>& from,
                const std::vector<double>& to, double fraction) const {
    double worst = 0;
    for (std::size_t n = 0; n < values.size(); ++n) {
      const double allowed = tolerance * (high_[n] - low_[n]) + 1e-9 * std::abs(values[n]) + DBL_MIN;
      worst = std::max(worst, std::abs(values[n] - mix(from[n], to[n], fraction)) / allowed);
    }
    return worst;
  }

  double change(const std::vector<double>& from, const std::vector<double>& to) const {
    return misfit(to, from, from, 0);
  }

private:
  const double startTime_;
  Graph graph_;
  std::vector<Id> signals_;
  std::size_t lineCount_ = 0;
  std::vector<double> values_;
  std::vector<double> low_;
  std::vector<double> high_;
};

/// Irrational, so that no wave can stay in phase with the tests.
double testFraction(int n, int count) {
  return (n + M_SQRT1_2) / count;
}

bool isStraight(Signals& signals, double begin, double end, int tests) {
  const std::vector<double> from = signals.at(begin);
  const std::vector<double> to = signals.at(end);
  const auto fits = [&](double fraction) {
    return !(signals.misfit(signals.at(mix(begin, end, fraction)), from, to, fraction) > 1);
  };
  for (int n = 0; n < tests; ++n) {
    if (!fits(testFraction(n, tests))) return false;
  }
  // A smooth pulse, such as exp(-(t - 3)^2), is centred where one of its terms is 0.
  for (std::size_t n = 0; n < from.size(); ++n) {
    if (from[n] * to[n] < 0 && !fits(from[n] / (from[n] - to[n]))) return false;
  }
  return true;
}

/// The time of a jump between two times, or else their middle.
double placeToCut(Signals& signals, double begin, double end, double hair) {
  double low = begin;
  double high = end;
  std::vector<double> from = signals.at(low);
  std::vector<double> to = signals.at(high);
  while (high - low > hair / 4 && signals.change(from, to) > 1) {
    const double middle = low / 2 + high / 2;
    std::vector<double> between = signals.at(middle);
    const bool isEarlier = signals.change(from, between) > signals.change(between, to);
    (isEarlier ? high : low) = middle;
    (isEarlier ? to : from) = std::move(between);
  }
  return signals.change(from, to) > 1 ? low : begin / 2 + end / 2;
}

}  // namespace

ForcingTimes::ForcingTimes(const Conditions& conditions, const Bounds& bounds, double startTime,
                           double duration) {
  if (!(duration > 0) || !conditions.readByLines().time) return;
  hair_ = 1e-11 * duration + 64 * DBL_EPSILON * std::abs(startTime);
  Signals signals(conditions, bounds, startTime);
  constexpr int surveyTests = 4096;
  for (int n = 0; n < surveyTests; ++n) signals.at(duration * testFraction(n, surveyTests));

  const Conditions::Reads compared = conditions.comparedWithTime();
  const int count = compared.position || compared.arrays ? stretchesForMovingPlaces : fewestStretches;
  knots_ = {0};
  std::size_t pieces = 0;
  for (int n = 1; n <= count; ++n) {
    // A piece over which only the terms change goes on with the stretch before it.
    std::vector<double> level;
    for (std::vector ends{n == count ? duration : duration / count * n}; !ends.empty();) {
      Heartbeat::beatIfDue();
      const double begin = knots_.back() + hair_;
      const double end = ends.back() - hair_;
      if (end - begin > 8 * hair_ && !isStraight(signals, begin, end, ends.size() == 1 ? 64 : 16)) {
        ends.push_back(placeToCut(signals, begin, end, hair_));
        continue;
      }
      const std::vector<double> last = signals.ofLinesAt(end);
      const bool isLevel = signals.ofLinesAt(begin) == last;
      if (isLevel && !level.empty() && last == level) knots_.pop_back();
      level = isLevel ? last : std::vector<double>();
      if (signals.change(last, signals.ofLinesAt(end + 2 * hair_)) > 1) jumps_.push_back(ends.back());
      knots_.push_back(ends.back());
      ends.pop_back();
      if (knots_.size() > mostStretches || ++pieces > mostPieces) {
        throw Error(
            "Conditions changes so quickly with t that the run would take over 200,000 steps to reach time ",
            startTime + end, ". Shorten Duration, or check the units of t.");
      }
    }
  }
}

ForcingTimes::Stretch ForcingTimes::stretchAfter(double elapsed) const {
  if (isSteady()) return {0, infinity<double>, 0};
  const auto end = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, elapsed + hair_ / 2);
  const auto jump = std::upper_bound(jumps_.begin(), jumps_.end(), end[-1]);
  return {end[-1], *end, jump == jumps_.begin() ? 0 : jump[-1]};
}

double ForcingTimes::within(const Stretch& stretch, double elapsed) const {
  const double hair = std::min(hair_, (stretch.end - stretch.begin) / 2);
  return std::max(stretch.begin + hair, std::min(elapsed, stretch.end - hair));
}

}  // namespace kinema
