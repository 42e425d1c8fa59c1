#pragma once

#include "core/algorithms/sums.h"
#include "core/real_array.h"
#include "equations/operations.h"

namespace kinema {

/// A face's word of places has a bit for each of this many. The rest of it is 0, or the number from 1 of the
/// face's patch among the places that follow.
inline constexpr int placesWithBits = 10;

/// What the leaves of an expression read.
struct SiteInputs {
  const std::int64_t* samples;
  const std::uint32_t* places;
  const double* coordinates[6];
  const RealArray* arrays;

  KINEMA_HOST_DEVICE double read(equations::Op op, int index, std::int64_t site) const {
    if (op == equations::Op::Load) return arrays[index][samples != nullptr ? samples[site] : site];
    if (op == equations::Op::Table) return coordinates[index][site];
    if (index < placesWithBits) return places[site] >> index & 1U;
    return int(places[site] >> placesWithBits) == index - placesWithBits + 1 ? 1 : 0;
  }
};

struct SiteInstruction {
  equations::Op op;
  int index;
  int slot;
  int operands[4];  ///< a slot, or the complement of a place among the constants
  int output;       ///< -1 if it is none
};

/// A card interprets conditions, and does not compile them: they are evaluated once a step at most, and so
/// the filters that take them need no run-time compiler.
struct InterpretAtSite {
  static constexpr int mostSlots = 96;

  SiteInputs inputs;
  const SiteInstruction* instructions;
  int length;
  const double* constants;
  double* const* outputs;

  KINEMA_HOST_DEVICE void operator()(std::int64_t site) const {
    double slots[mostSlots];
    for (const SiteInstruction* next = instructions; next != instructions + length; ++next) {
      const auto operand = [&](int n) {
        return next->operands[n] >= 0 ? slots[next->operands[n]] : constants[~next->operands[n]];
      };
      double value = 0;
      if (next->op < equations::Op::Number) {
        equations::withFormula<double>(
            next->op, [&](auto formula) { value = formula(operand(0), operand(1), operand(2), operand(3)); });
      } else {
        value = inputs.read(next->op, next->index, site);
      }
      slots[next->slot] = value;
      if (next->output >= 0) outputs[next->output][site] = value;
    }
  }
};

struct CountTrueSites {
  using Result = Total;
  RealArray values;
  const std::int64_t* samples;
  const std::uint32_t* isFluid;

  KINEMA_HOST_DEVICE Total operator()(std::int64_t site) const {
    const bool counts = isFluid == nullptr || isFluid[samples != nullptr ? samples[site] : site] != 0;
    return {counts && values[site] != 0 ? 1.0 : 0.0};
  }
};

}  // namespace kinema
