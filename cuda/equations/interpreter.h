// Runs a program on the CPU: each operation in turn, as a SIMD loop over a block of samples.
#pragma once

#include <algorithm>

#include "core/simd.h"
#include "equations/program.h"
#include "equations/vector_math.h"

namespace kinema::equations {

/// Long enough to amortise the dispatch of an operation, and short enough that a model's blocks stay in
/// cache.
inline constexpr int blockBytes = 2048;

/// Which nodes have the same value at every sample: the uniforms, and formulas of nothing else.
std::vector<bool> uniformNodes(const Program& program);

/// Gives each node a block of scratch memory, which a later node takes over once the value is dead.
std::vector<int> assignBlocks(const Program& program);

/// One thread's evaluation of a program, a block of consecutive samples at a time.
template <class Real>
class Evaluator {
public:
  static constexpr int block = blockBytes / sizeof(Real);
  /// Magnitudes are compared as integers: their bits have the same order, with NaN largest.
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  /// One that is kept shares no memory with its thread's other evaluators.
  Evaluator(const Program& program, const std::vector<int>& blocks, int longestBlock,
            const Bindings<Real>& bindings, bool isKept = false)
      : largest(program.maxima.size()),
        program_(program),
        bindings_(bindings),
        values_(program.nodes.size()) {
    static thread_local std::vector<Block> ofThread;
    std::vector<Block>& scratch = isKept ? ownScratch_ : ofThread;
    scratch.resize(
        std::max<std::size_t>(scratch.size(), *std::max_element(blocks.begin(), blocks.end()) + 1));
    const Id count = Id(program.nodes.size());
    std::vector<Real*> outputs(count);
    for (std::size_t n = 0; n < program.stores.size(); ++n) outputs[program.stores[n]] = bindings.outputs[n];
    const std::vector<bool> isUniform = uniformNodes(program);
    const auto fillWholeBlock = [&](Id id) {
      if (isUniform[id]) std::fill_n(scratch[blocks[id]].values, longestBlock, Real(*values_[id]));
    };
    steps_.reserve(count);
    for (Id id = 0; id < count; ++id) {
      const Node& node = program.nodes[id];
      Step step{node.op, id, scratch[blocks[id]].values, outputs[id]};
      values_[id] = step.own;
      for (int n = 0; n < 4; ++n) {
        step.operands[n] = node.operands[n] != none ? node.operands[n] : std::max(node.operands[0], 0);
        step.strides[n] = isUniform[step.operands[n]] ? 0 : chunk;
      }
      if (isUniform[id]) {
        std::fill_n(step.own, chunk, uniformValue(step));
        continue;
      }
      if (isTranscendental(node.op)) std::for_each_n(step.operands, 2, fillWholeBlock);
      steps_.push_back(step);
    }
    std::for_each(program.stores.begin(), program.stores.end(), fillWholeBlock);
    std::for_each(program.maxima.begin(), program.maxima.end(), fillWholeBlock);
  }

  /// `read(node, scratch, count)` gives the values of a Load, a Table or a Link. It may point into the
  /// source, or fill `scratch`.
  template <class Read>
  void evaluate(std::int64_t first, int count, const Read& read) {
    for (const Step& step : steps_) {
      Real* out = step.output == nullptr ? step.own : step.output + first;
      values_[step.id] =
          isFormula(step.op) ? compute(step, out, count) : read(program_.nodes[step.id], out, count);
    }
    for (std::size_t n = 0; n < program_.stores.size(); ++n) {
      Real* out = bindings_.outputs[n] + first;
      if (values_[program_.stores[n]] != out) std::copy_n(values_[program_.stores[n]], count, out);
    }
    for (std::size_t n = 0; n < largest.size(); ++n) {
      const Real* values = values_[program_.maxima[n]];
      Bits most = largest[n];
      for (int i = 0; i < count; ++i) {
        Bits bits = 0;
        std::memcpy(&bits, values + i, sizeof(Bits));
        most = larger<Bits>(most, bits & std::numeric_limits<Bits>::max());
      }
      largest[n] = most;
    }
  }

  std::vector<Bits> largest;

private:
  /// A loop reads the first chunk of a uniform's block again and again, which leaves the cache to the others.
  static constexpr int chunk = 256 / sizeof(Real);

  /// The spare chunk keeps the blocks' first chunks from competing for one place in the cache.
  struct alignas(64) Block {
    Real values[block + chunk];
  };

  struct Step {
    Op op;
    Id id;
    Real* own;
    Real* output;  ///< null if it is not stored
    Id operands[4]{};
    int strides[4]{};  ///< from one chunk of each operand to the next
  };

  Real uniformValue(const Step& step) const {
    if (step.op == Op::Uniform) {
      const std::size_t index = program_.nodes[step.id].index;
      return Real((index < bindings_.uniforms.size() ? bindings_.uniforms : program_.uniforms)[index]);
    }
    Real value = 0;
    const auto operand = [&](int n) { return *values_[step.operands[n]]; };
    withFormula<Real>(step.op,
                      [&](auto formula) { value = formula(operand(0), operand(1), operand(2), operand(3)); });
    return value;
  }

  const Real* compute(const Step& step, Real* results, int count) const {
    const Real* a = values_[step.operands[0]];
    const Real* b = values_[step.operands[1]];
    const Real* c = values_[step.operands[2]];
    const Real* d = values_[step.operands[3]];
    if (isTranscendental(step.op)) {
      applyTranscendental(step.op, a, b, results, count);
      return results;
    }
    withFormula<Real>(step.op, [&](auto formula) {
      Real* out = results;
      const auto apply = [&](int length) {
        KINEMA_INDEPENDENT_ITERATIONS
        for (int i = 0; i < length; ++i) out[i] = formula(a[i], b[i], c[i], d[i]);
      };
      const auto [strideA, strideB, strideC, strideD] = step.strides;
      for (; count >= chunk; count -= chunk, out += chunk) {
        apply(chunk);
        a += strideA;
        b += strideB;
        c += strideC;
        d += strideD;
      }
      apply(count);
    });
    return results;
  }

  const Program& program_;
  const Bindings<Real>& bindings_;
  std::vector<Block> ownScratch_;
  std::vector<Step> steps_;
  std::vector<const Real*> values_;
};

}  // namespace kinema::equations
