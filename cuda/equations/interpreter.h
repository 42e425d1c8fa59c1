// Runs a program on the CPU: each operation in turn, as a SIMD loop over a block of samples.
#pragma once

#include <algorithm>

#include "core/simd.h"
#include "equations/program.h"

namespace kinema::equations {

/// Long enough to amortise the dispatch of an operation, and short enough that a model's blocks stay in
/// cache.
inline constexpr int blockBytes = 2048;

/// Gives each node a block of scratch memory, which a later node takes over once the value is dead.
std::vector<int> assignBlocks(const Program& program);

/// One thread's evaluation of a program, a block of consecutive samples at a time.
template <class Real>
class Evaluator {
public:
  static constexpr int block = blockBytes / sizeof(Real);
  /// Magnitudes are compared as integers: their bits have the same order, with NaN largest.
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  Evaluator(const Program& program, const std::vector<int>& blocks, int longestBlock,
            const Bindings<Real>& bindings)
      : largest(program.maxima.size()),
        program_(program),
        bindings_(bindings),
        values_(program.nodes.size()),
        outputOf_(program.nodes.size(), none) {
    static thread_local std::vector<Block> scratch;
    scratch.resize(
        std::max<std::size_t>(scratch.size(), *std::max_element(blocks.begin(), blocks.end()) + 1));
    for (Id id = 0; id < Id(blocks.size()); ++id) {
      const Node& node = program.nodes[id];
      own_.push_back(scratch[blocks[id]].values);
      values_[id] = own_[id];
      if (node.op != Op::Uniform) {
        varying_.push_back(id);
        continue;
      }
      const auto& source = node.index < int(bindings.uniforms.size()) ? bindings.uniforms : program.uniforms;
      std::fill_n(own_[id], longestBlock, Real(source[node.index]));
    }
    for (int n = 0; n < int(program.stores.size()); ++n) outputOf_[program.stores[n]] = n;
  }

  /// `read(node, scratch, count)` gives the values of a Load, a Table or a Link. It may point into the
  /// source, or fill `scratch`.
  template <class Read>
  void evaluate(std::int64_t first, int count, const Read& read) {
    for (const Id id : varying_) {
      const Node& node = program_.nodes[id];
      Real* out = outputOf_[id] == none ? own_[id] : bindings_.outputs[outputOf_[id]] + first;
      values_[id] = isFormula(node.op) ? compute(node, out, count) : read(node, out, count);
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
  struct alignas(64) Block {
    Real values[block];
  };

  const Real* compute(const Node& node, Real* out, int count) const {
    const auto operand = [&](int n) { return values_[std::max(node.operands[n], 0)]; };
    const Real* a = operand(0);
    const Real* b = node.operands[1] != none ? operand(1) : a;
    const Real* c = node.operands[2] != none ? operand(2) : a;
    const Real* d = node.operands[3] != none ? operand(3) : a;
    withFormula<Real>(node.op, [=](auto formula) {
      KINEMA_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) out[i] = formula(a[i], b[i], c[i], d[i]);
    });
    return out;
  }

  const Program& program_;
  const Bindings<Real>& bindings_;
  std::vector<Id> varying_;
  std::vector<Real*> own_;
  std::vector<const Real*> values_;
  std::vector<int> outputOf_;
};

}  // namespace kinema::equations
