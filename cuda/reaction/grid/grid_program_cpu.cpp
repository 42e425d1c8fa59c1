#include "reaction/grid/grid_program_cpu.h"

#include <algorithm>
#include <mutex>

#include "core/simd.h"
#include "core/thread_pool.h"
#include "equations/interpreter.h"

namespace kinema::host {
namespace {

using namespace equations;

/// Reads a Load, a Table or a Link for a block of samples within one row.
template <class Real>
struct RowReader {
  const Lattice& lattice;
  const Bindings<Real>& bindings;
  Sample first;

  const Real* operator()(const Node& node, Real* out, int count) const {
    if (node.op == Op::Link) {
      const Links* links = bindings.links + first.index;
      const int bit = node.index;
      for (int i = 0; i < count; ++i) out[i] = truth<Real>(hasLink(links[i], bit));
      return out;
    }
    if (node.op == Op::Table) {
      const Real* entry = bindings.tables[node.index] + first.at[node.place];
      if (node.place == 0) return entry;
      std::fill_n(out, count, Real(*entry));
      return out;
    }
    const Real* plane = bindings.planes[node.index];
    if (node.place == centre) return plane + first.index;
    const int axis = node.place / 2;
    const int step = 2 * (node.place % 2) - 1;
    if (axis != 0) return plane + lattice.neighbour<0>(first, axis, step);

    const int begin = first.at[0] + step;
    const Real* row = plane + (first.index - first.at[0]);
    if (begin >= 0 && begin + count <= lattice.size[0]) return row + begin;
    const int outer = step < 0 ? 0 : count - 1;
    std::copy_n(row + std::max(begin, 0), count - 1, out + (step < 0 ? 1 : 0));
    out[outer] = row[lattice.inside(0, begin + outer)];
    return out;
  }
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
      Evaluator<Real> evaluator(program_, blocks_, std::min(block, lattice_.size[0]), bindings);
      withBestSimd([&] {
        for (std::int64_t n = begin; n < end; ++n) {
          const std::int64_t row = n / blocksPerRow;
          const int i = int(n % blocksPerRow) * block;
          const Sample first = lattice_.sample(i, int(row % lattice_.size[1]), int(row / lattice_.size[1]));
          evaluator.evaluate(first.index, std::min(block, lattice_.size[0] - i),
                             RowReader<Real>{lattice_, bindings, first});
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
