#include "equations/analysis/growth.h"

#include <algorithm>
#include <set>

#include "equations/program.h"

namespace kinema::equations {
namespace {

/// Only this many feedback loops of two fields are examined, or the program of a densely coupled model would
/// exceed the limit on operations.
constexpr int mostLoops = 32;

/// Slopes of the reactions, as secants from 0. Secants are exact for a field near 0, which is where the
/// slopes matter.
class Secants {
public:
  Secants(Graph& graph, double tiny) : graph_(graph), zero_(graph.number(0)), tiny_(graph.number(tiny)) {}

  Id zero() const { return zero_; }

  /// `root` with each field's neighbours replaced by its value at the sample, which removes diffusion and
  /// derivatives of the fields.
  Id withoutTransport(Id root, int fieldCount) {
    return rewritten(root, [&](Id id, const Node& load) {
      if (load.place == transported) return zero_;
      return load.index < fieldCount ? graph_.leaf(Op::Load, load.index, centre) : id;
    });
  }

  /// `root` with this field set to 0. Returns `root` itself if it does not read the field.
  Id without(Id root, int field) {
    return rewritten(root, [&](Id id, const Node& load) { return load.index == field ? zero_ : id; });
  }

  /// (whole - rest) / the field's value: a per-capita rate.
  Id perCapita(Id whole, Id rest, int field) {
    const Id value = graph_.leaf(Op::Load, field, centre);
    // Kept away from 0, near which underflow would make the ratio noise.
    const Id divisor =
        graph_.apply(Op::If, graph_.apply(Op::Less, value, zero_), graph_.apply(Op::Subtract, value, tiny_),
                     graph_.apply(Op::Add, value, tiny_));
    return graph_.apply(Op::Divide, rest == zero_ ? whole : graph_.apply(Op::Subtract, whole, rest), divisor);
  }

private:
  template <class Replace>
  Id rewritten(Id root, const Replace& replace) {
    const std::vector<bool> needed = graph_.neededBy({root});
    std::vector<Id> moved(root + 1, none);
    for (Id id = 0; id <= root; ++id) {
      if (!needed[id]) continue;
      Node node = graph_[id];
      for (Id& operand : node.operands) operand = operand == none ? none : moved[operand];
      const bool isSame = node.operands == graph_[id].operands;
      moved[id] = node.op == Op::Load ? replace(id, node) : isSame ? id : simplified(node);
    }
    return moved[root];
  }

  Id simplified(const Node& node) {
    const auto [a, b, c, d] = node.operands;
    if (node.op == Op::AddDifference && b == c)
      return graph_[d].op == Op::Number ? zero_ : d;  // starts a sum
    if (node.op == Op::If && b == c) return b;
    if (node.op == Op::Multiply && (a == zero_ || b == zero_)) return zero_;
    if ((node.op == Op::Divide || node.op == Op::Negate) && a == zero_) return zero_;
    if ((node.op == Op::Add || node.op == Op::Subtract) && b == zero_) return a;
    if (node.op == Op::Add && a == zero_) return b;
    return graph_.add(node);
  }

  Graph& graph_;
  const Id zero_;
  const Id tiny_;
};

/// Of the 2×2 matrix with `a` and `b` on its diagonal, whose off-diagonal entries multiply to `product`.
Id largerEigenvalue(Graph& graph, Id a, Id b, Id product) {
  const Id half = graph.number(0.5);
  const Id gap = graph.apply(Op::Multiply, half, graph.apply(Op::Subtract, a, b));
  const Id root = graph.apply(Op::Sqrt, graph.apply(Op::MultiplyAdd, gap, gap, product));
  return graph.apply(Op::MultiplyAdd, half, graph.apply(Op::Add, a, b), root);
}

/// For each field, the shortest feedback loop of three or more fields through it, using one-way dependencies
/// only. `reads[f][g]` says that the reaction of f reads g.
std::set<std::vector<int>> longLoops(const std::vector<std::vector<bool>>& reads) {
  std::set<std::vector<int>> loops;
  for (int start = 0; start < int(reads.size()); ++start) {
    std::vector<int> reachedFrom(reads.size(), -1);
    std::vector<int> queue{start};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const int f = queue[next];
      for (int g = 0; g < int(reads.size()); ++g) {
        if (!reads[f][g] || reads[g][f] || reachedFrom[g] >= 0) continue;
        reachedFrom[g] = f;
        queue.push_back(g);
      }
    }
    if (reachedFrom[start] < 0) continue;
    std::vector<int> loop{start};
    while (reachedFrom[loop.back()] != start) loop.push_back(reachedFrom[loop.back()]);
    std::sort(loop.begin(), loop.end());
    loops.insert(loop);
  }
  return loops;
}

}  // namespace

// A field's rate divided by its value is not enough. That ratio is also large at a change of sign, in the
// tail of a front, and wherever another field feeds this one, and errors grow in none of those cases.
Id growthRate(Graph& graph, const std::vector<Id>& rates, const std::vector<Id>& bounds, double tiny) {
  const int count = int(rates.size());
  Secants secants(graph, tiny);
  Id fastest = secants.zero();
  const auto consider = [&](Id rate, int f) {
    // Cap by the net rate, since growth that transport carries away is a steady state; and by the bound on
    // the slope, since a root or a jump has no finite secant at 0.
    const Id seen = graph.apply(Op::Min, secants.perCapita(rates[f], secants.zero(), f), bounds[f]);
    const Id least = graph.apply(Op::Min, rate, seen);
    fastest = graph.apply(Op::If, graph.apply(Op::Less, fastest, least), least, fastest);  // drops NaN
  };

  std::vector<Id> reactions;
  std::vector<std::vector<bool>> reads(count, std::vector<bool>(count));
  std::vector<Id> supplies;
  std::vector<Id> ownSlopes;
  for (int f = 0; f < count; ++f) {
    const Id reaction = secants.withoutTransport(rates[f], count);
    reactions.push_back(reaction);
    const std::vector<bool> needed = graph.neededBy({reaction});
    for (Id id = 0; id <= reaction; ++id) {
      if (needed[id] && graph[id].op == Op::Load && graph[id].index < count) reads[f][graph[id].index] = true;
    }
    supplies.push_back(secants.without(reaction, f));
    const bool readsItself = supplies[f] != reaction;
    ownSlopes.push_back(readsItself ? secants.perCapita(reaction, supplies[f], f) : secants.zero());
    if (readsItself) consider(ownSlopes[f], f);
  }

  int loops = 0;
  for (int f = 0; f < count; ++f) {
    for (int g = 0; g < f && loops < mostLoops; ++g) {
      const Id restOfF = secants.without(supplies[f], g);
      const Id restOfG = restOfF == supplies[f] ? supplies[g] : secants.without(supplies[g], f);
      if (restOfG == supplies[g]) continue;
      const Id product = graph.apply(Op::Multiply, secants.perCapita(supplies[f], restOfF, g),
                                     secants.perCapita(supplies[g], restOfG, f));
      const Id eigenvalue = largerEigenvalue(graph, ownSlopes[f], ownSlopes[g], product);
      consider(eigenvalue, f);
      consider(eigenvalue, g);
      ++loops;
    }
  }

  // In a longer loop, every field comes to grow at the loop's rate.
  for (const std::vector<int>& loop : longLoops(reads)) {
    Id slowest = none;
    for (const int f : loop) {
      const Id own = secants.perCapita(reactions[f], secants.zero(), f);
      slowest = slowest == none ? own : graph.apply(Op::Min, slowest, own);
    }
    for (const int f : loop)
      slowest = graph.apply(Op::Min, slowest, secants.perCapita(rates[f], secants.zero(), f));
    consider(slowest, loop.front());
  }
  return fastest;
}

}  // namespace kinema::equations
