// Small field problems for the engine alone, shared by its tests and its benchmarks.
#pragma once

#include <cmath>
#include <vector>

#include "grid/windows/halo.h"
#include "time/timeline.h"
#include "transport/field_solver.h"

namespace kinema {

/// A buffer of `value(i, j, k)` over the grid's stored samples.
template <class Real, class Value>
Buffer sampled(Device& device, const Grid& grid, const Value& value) {
  const int width = grid.axes[0].stored();
  const int height = grid.axes[1].stored();
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    std::array at{int(first % width), int(first / width % height), int(first / width / height)};
    for (std::int64_t n = 0; n < count; ++n) {
      static_cast<Real*>(planes[0])[n] = Real(value(at[0], at[1], at[2]));
      if (++at[0] < width) continue;
      at = at[1] + 1 < height ? std::array{0, at[1] + 1, at[2]} : std::array{0, 0, at[2] + 1};
    }
  };
  return device.upload(1, grid.count(), sizeof(Real), fill).front();
}

/// Collective. The same over a window, with indices in the whole grid.
template <class Real, class Value>
Buffer sampledWindow(Context& context, const Grid& grid, const Value& value) {
  const IndexBox whole = grid.wholeBox();
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    for (std::int64_t n = 0; n < count; ++n) {
      const std::array<int, 3> at = whole.sampleAt(first + n);
      static_cast<Real*>(planes[0])[n] = Real(value(at[0], at[1], at[2]));
    }
  };
  return uploadWindow(context, grid, 1, sizeof(Real), fill).front();
}

/// A pseudo-random value in [0, 1), unrelated to those at neighbouring indices.
inline double scatter(unsigned i, unsigned j, unsigned k) {
  unsigned bits = (i * 0x9E3779B1U) ^ (j * 0x85EBCA77U) ^ (k * 0xC2B2AE3DU);
  bits = (bits ^ bits >> 15U) * 0x2C1B3C6DU;
  return ((bits ^ bits >> 13U) & 0xFFFFFFU) / double(1U << 24U);
}

/// One field in a steady medium.
inline FieldProblem steadyProblem(const Grid& grid, const Field& field, const MediumStep& medium,
                                  const FieldMethod& method) {
  return {{{grid, {field}, {[medium](int) { return medium; }, "", ""}}}, method, {}};
}

template <class Real>
Buffer solved(Context& context, const FieldProblem& problem) {
  FieldSolver<Real> solver(context, problem);
  return solver.fieldsOf(Timeline(context, solver).stateAt(std::abs(problem.method.duration))).front();
}

}  // namespace kinema
