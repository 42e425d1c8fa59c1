#pragma once

#include <array>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "equations/operations.h"

namespace kinema::equations {

/// The index of a node in its graph.
using Id = int;
inline constexpr Id none = -1;

struct Node {
  Op op = Op::Number;
  std::array<Id, 4> operands{none, none, none, none};
  int index = 0;
  int place = 0;
  double number = 0;
};

/// What `place` says of a model's node, if it is not 0.
namespace variant {
inline constexpr int oneSided = 1;     ///< a Derivative that ignores the boundary's conditions
inline constexpr int alongX = 1;       ///< plus a world axis: a Laplacian or a Diffuse along that axis alone
inline constexpr int atStepStart = 1;  ///< a Field
inline constexpr int rateInTime = 1;   ///< an Input
inline constexpr int evolving = 1;     ///< a Stored value that depends on a field
}  // namespace variant

/// Expressions that share their common parts. Operands come before their users, so that every walk is a
/// loop, however deep the expression.
///
/// Constants are folded at once, in double. The graph's shape never depends on a number's value, so editing a
/// number needs no recompilation.
class Graph {
public:
  Id number(double value);
  Id leaf(Op op, int index = 0, int place = 0) { return add({op, {none, none, none, none}, index, place}); }
  Id apply(Op op, Id a, Id b = none, Id c = none, Id d = none) { return add({op, {a, b, c, d}}); }
  Id add(const Node& node);

  int size() const { return int(nodes_.size()); }
  const Node& operator[](Id id) const { return nodes_[id]; }

  /// For each node, whether one of `roots` needs it. A root may be none.
  std::vector<bool> neededBy(const std::vector<Id>& roots) const;
  /// For each node, whether `accept` takes it or any node that it needs.
  std::vector<bool> reaching(const std::function<bool(const Node&)>& accept) const;

private:
  std::vector<Node> nodes_;
  std::map<std::tuple<Op, std::array<Id, 4>, int, int>, Id> known_;
};

/// Copies expressions into a graph, which may be their own, each node at most once.
class Translator {
public:
  /// Gives the copy of a node that is no formula and no number. Its operands have been copied already.
  using Leaf = std::function<Id(const Node&)>;

  /// With `Formulas`, `leaf` is given derivatives and means as they are, and nothing inside them is copied.
  enum class Reach { All, Formulas };

  Translator(const Graph& from, Graph& to, Leaf leaf, Reach reach = Reach::All)
      : from_(from), to_(to), leaf_(std::move(leaf)), reach_(reach), copies_(from.size(), none) {}

  /// None stays none.
  Id operator()(Id root);

private:
  const Graph& from_;
  Graph& to_;
  Leaf leaf_;
  Reach reach_;
  std::vector<Id> copies_;
};

}  // namespace kinema::equations
