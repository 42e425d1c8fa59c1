// Evaluates the expressions of Conditions at a domain's samples, or at its boundary faces.
#pragma once

#include <functional>

#include "core/context.h"
#include "core/real_array.h"
#include "equations/graph.h"

namespace kinema {

/// The places that expressions are evaluated at. Buffers are on the context's device.
struct Sites {
  std::int64_t count = 0;
  Buffer samples{};  ///< 64-bit: the sample whose arrays each site reads; empty if site n is sample n
  Buffer places{};   ///< for faces: 32 bits each, as placesWithBits says
  Buffer isFluid{};  ///< 32 bits for each sample, all 0 in a solid; empty if nothing is solid
  /// Doubles. 0 to 2 are x, y and z where a value is found, and 3 to 5 where a place is tested.
  std::function<Buffer(int coordinate)> coordinate{};
};

/// The leaves of `graph` are Load (of `arrays`, at the site's sample), Table (a coordinate) and Link (a
/// place). Throws Error if the expressions are too long.
std::vector<Coefficient> evaluateAt(Context& context, const Sites& sites, const equations::Graph& graph,
                                    const std::vector<equations::Id>& roots,
                                    const std::vector<RealArray>& arrays);

/// Collective. Whether the expression is not 0 at any fluid site.
bool holdsAnywhere(Context& context, const Sites& sites, const equations::Graph& graph, equations::Id root,
                   const std::vector<RealArray>& arrays);

}  // namespace kinema
