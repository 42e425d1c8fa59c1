// What an operation on a list of items costs, and the simplest such operations.
#pragma once

#include "core/portable.h"

namespace kinema {

/// The cost of one item, which sets the size of the pieces that the list is cut into.
struct ItemCost {
  double work = 8;        ///< in grid samples visited
  double costFactor = 1;  ///< see launchCostFactor
};

/// Specialised for an operation that is worth compiling for each of the CPU's instruction sets.
template <class Operation>
inline constexpr bool usesBestSimd = false;

/// A card starts blocks more slowly than it moves a few bytes for each of their threads. So an operation that
/// light declares `static constexpr int itemsPerThread`.
template <class Operation, class = void>
inline constexpr int itemsPerThreadOf = 1;
template <class Operation>
inline constexpr int itemsPerThreadOf<Operation, std::void_t<decltype(Operation::itemsPerThread)>> =
    Operation::itemsPerThread;

template <class Value>
struct FillItems {
  static constexpr int itemsPerThread = 8;

  Value* values;
  Value value;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const { values[item] = value; }
};

template <class Value>
struct CopyItems {
  const Value* from;
  Value* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const { to[item] = from[item]; }
};

template <class Value>
struct GatherItems {
  const Value* from;
  const std::int32_t* indices;
  Value* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const { to[item] = from[indices[item]]; }
};

template <class Value>
struct ScatterItems {
  const Value* from;
  const std::int32_t* indices;
  Value* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const { to[indices[item]] = from[item]; }
};

}  // namespace kinema
