#include "reaction/grid/grid_program_cpu.h"

#include <algorithm>
#include <mutex>

#include "core/simd.h"
#include "core/thread_pool.h"

namespace kinema::host {
namespace {

using namespace equations;

/// Long enough to pay for choosing the operation, and short enough that a model's blocks stay in cache.
constexpr int blockBytes = 2048;

/// Gives each node a block of scratch memory, which a later node takes over once the value is dead.
std::vector<int> assignBlocks(const Program& program) {
  const Id count = Id(program.nodes.size());
  std::vector<Id> lastUse(count, count);
  for (Id id = 0; id < count; ++id) {
    for (const Id operand : program.nodes[id].operands) {
      if (operand != none) lastUse[operand] = id;
    }
  }
  for (const auto* results : {&program.stores, &program.maxima}) {
    for (const Id id : *results) lastUse[id] = count;
  }
  std::vector<int> blocks(count);
  std::vector<int> spare;
  int used = 0;
  for (Id id = 0; id < count; ++id) {
    // Uniforms are filled in once, so they share with nothing.
    if (spare.empty() || program.nodes[id].op == Op::Uniform) spare.push_back(used++);
    blocks[id] = spare.back();
    spare.pop_back();
    for (const Id operand : program.nodes[id].operands) {
      if (operand == none || lastUse[operand] != id || program.nodes[operand].op == Op::Uniform) continue;
      spare.push_back(blocks[operand]);
      lastUse[operand] = count;
    }
  }
  return blocks;
}

/// One thread's evaluation of a program.
template <class Real>
class Evaluator {
public:
  static constexpr int block = blockBytes / sizeof(Real);
  /// Magnitudes order as their bits do, with NaN on top.
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  Evaluator(const Program& program, const std::vector<int>& blocks, const Lattice& lattice,
            const Bindings<Real>& bindings)
      : largest(program.maxima.size()),
        program_(program),
        lattice_(lattice),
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
      std::fill_n(own_[id], std::min(block, lattice.size[0]), Real(source[node.index]));
    }
    for (int n = 0; n < int(program.stores.size()); ++n) outputOf_[program.stores[n]] = n;
  }

  /// `count` samples along the row from `first`.
  void evaluate(const Sample& first, int count) {
    for (const Id id : varying_) {
      const Node& node = program_.nodes[id];
      Real* out = outputOf_[id] == none ? own_[id] : bindings_.outputs[outputOf_[id]] + first.index;
      values_[id] = isFormula(node.op) ? compute(node, out, count) : read(node, first, out, count);
    }
    for (std::size_t n = 0; n < program_.stores.size(); ++n) {
      Real* out = bindings_.outputs[n] + first.index;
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

  /// Points into the source where it can, and else fills `out`.
  const Real* read(const Node& node, const Sample& first, Real* out, int count) const {
    if (node.op == Op::Link) {
      const Links* links = bindings_.links + first.index;
      const int bit = node.index;
      for (int i = 0; i < count; ++i) out[i] = truth<Real>(hasLink(links[i], bit));
      return out;
    }
    if (node.op == Op::Table) {
      const Real* entry = bindings_.tables[node.index] + first.at[node.place];
      if (node.place == 0) return entry;
      std::fill_n(out, count, Real(*entry));
      return out;
    }
    const Real* plane = bindings_.planes[node.index];
    if (node.place == centre) return plane + first.index;
    const int axis = node.place / 2;
    const int step = 2 * (node.place % 2) - 1;
    if (axis != 0) return plane + lattice_.neighbour<0>(first, axis, step);

    const int begin = first.at[0] + step;
    const Real* row = plane + (first.index - first.at[0]);
    if (begin >= 0 && begin + count <= lattice_.size[0]) return row + begin;
    const int outer = step < 0 ? 0 : count - 1;
    std::copy_n(row + std::max(begin, 0), count - 1, out + (step < 0 ? 1 : 0));
    out[outer] = row[lattice_.inside(0, begin + outer)];
    return out;
  }

  const Program& program_;
  const Lattice& lattice_;
  const Bindings<Real>& bindings_;
  std::vector<Id> varying_;
  std::vector<Real*> own_;
  std::vector<const Real*> values_;
  std::vector<int> outputOf_;
};

template <class Real>
class InterpretedKernel final : public Kernel<Real> {
public:
  InterpretedKernel(Context& context, const Lattice& lattice, Program program)
      : context_(context), lattice_(lattice), program_(std::move(program)), blocks_(assignBlocks(program_)) {}

  std::vector<double> run(const Bindings<Real>& bindings) override {
    constexpr int block = Evaluator<Real>::block;
    const std::int64_t blocksPerRow = divideRoundingUp(lattice_.size[0], block);
    const std::int64_t blockCount = blocksPerRow * lattice_.size[1] * lattice_.size[2];
    const auto grain = std::clamp<std::int64_t>(blockCount / (4 * threadCount()), 16, 128);
    std::vector<typename Evaluator<Real>::Bits> largest(program_.maxima.size());
    std::mutex mutex;
    parallelForRanges(blockCount, grain, [&](std::int64_t begin, std::int64_t end) {
      context_.poll();
      Evaluator<Real> evaluator(program_, blocks_, lattice_, bindings);
      withBestSimd([&] {
        for (std::int64_t n = begin; n < end; ++n) {
          const std::int64_t row = n / blocksPerRow;
          const int i = int(n % blocksPerRow) * block;
          evaluator.evaluate(lattice_.sample(i, int(row % lattice_.size[1]), int(row / lattice_.size[1])),
                             std::min(block, lattice_.size[0] - i));
        }
      });
      const std::lock_guard lock(mutex);
      for (std::size_t n = 0; n < largest.size(); ++n)
        largest[n] = std::max(largest[n], evaluator.largest[n]);
    });
    std::vector<double> maxima;
    for (const auto& bits : largest) {
      Real value = 0;
      std::memcpy(&value, &bits, sizeof(Real));
      maxima.push_back(value);
    }
    return maxima;
  }

private:
  Context& context_;
  const Lattice lattice_;
  const Program program_;
  const std::vector<int> blocks_;
};

}  // namespace

template <class Real>
std::unique_ptr<Kernel<Real>> makeKernel(Context& context, const Lattice& lattice, Program program) {
  return std::make_unique<InterpretedKernel<Real>>(context, lattice, std::move(program));
}

template std::unique_ptr<Kernel<float>> makeKernel(Context&, const Lattice&, Program);
template std::unique_ptr<Kernel<double>> makeKernel(Context&, const Lattice&, Program);

}  // namespace kinema::host
