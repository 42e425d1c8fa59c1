#pragma once

#include <map>
#include <vector>

#include "equations/program.h"

namespace kinema::equations {

/// Where a model's fields live. A domain supplies the derivatives, as arithmetic on values at a sample and
/// its neighbours.
class Domain {
public:
  /// A node of graph() for each place in the stencil: the centre and its neighbours.
  using Values = std::map<int, Id>;

  virtual ~Domain() = default;

  Graph& graph() { return graph_; }

  /// Translates `roots` of a model's graph into nodes of graph(), with each derivative replaced by its
  /// stencil. Derivatives must not nest: see staging.h. A root that is none stays none.
  std::vector<Id> lower(const Graph& typed, const std::vector<Id>& roots);

protected:
  /// The places, beside the centre, at which derivatives need their operands.
  virtual std::vector<int> neighbours() const = 0;
  /// The node for the value of `leaf`, which is the time, a field or an input, at `place`.
  virtual Id leafAt(const Node& leaf, int place) = 0;
  /// `conductivity` is null for a Laplacian. A value evolves if it depends on a field. `worldAxis` is the
  /// only one to diffuse along, or -1 for all.
  virtual Id diffusion(const Values& values, const Values* conductivity, bool conductivityEvolves,
                       int worldAxis) = 0;
  virtual Id derivative(const Values& values, int worldAxis, bool obeysFaces) = 0;

  Graph graph_;
};

}  // namespace kinema::equations
