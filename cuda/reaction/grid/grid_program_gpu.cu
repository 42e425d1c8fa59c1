#include <algorithm>
#include <cstring>
#include <optional>

#include "core/devices/cuda_calls.cuh"
#include "equations/compiled_module.h"
#include "reaction/grid/grid_kernel_source.h"
#include "reaction/grid/grid_program_gpu.h"

namespace kinema::device {
namespace {

using namespace equations;

/// The most columns for which a thread can keep two rows of every step in registers; 0 if the `march` kernel
/// does not suit.
int marchingColumns(const Lattice& lattice, const Program& program, int valueBytes) {
  constexpr int rowBytes = 32;
  constexpr std::size_t mostUnrolledNodes = 600;
  const bool isFlat =
      lattice.size[1] == 1 && std::min(lattice.size[0], lattice.size[2]) >= 4 * mostStepsPerPass;
  if (!isFlat || program.planeCount < int(program.stores.size())) return 0;
  for (int columns = 16 / valueBytes; columns > 0; columns /= 2) {
    if (columns * int(program.stores.size()) * valueBytes <= rowBytes &&
        columns * program.nodes.size() <= mostUnrolledNodes) {
      return columns;
    }
  }
  return 0;
}

template <class Real>
class CompiledKernel final : public Kernel<Real> {
public:
  CompiledKernel(Context& context, const Lattice& lattice, Program program, bool feedsBack,
                 const InnerProgram* inner = nullptr)
      : context_(context), program_(std::move(program)), isNested_(inner != nullptr) {
    for (int a = 0; a < 3; ++a) {
      shape_.size[a] = lattice.size[a];
      shape_.stride[a] = lattice.stride[a];
      options_.periodic[a] = lattice.periodic[a];
    }
    options_.valueBytes = sizeof(Real);
    if (feedsBack) options_.columnsPerThread = marchingColumns(lattice, program_, sizeof(Real));
    if (const int columns = options_.columnsPerThread; columns > 0) {
      options_.isAligned = lattice.size[0] % columns == 0 && lattice.stride[2] % columns == 0;
    }
    KernelOptions withInner = options_;
    withInner.inner = inner;
    module_.emplace(kernelSource(program_, withInner));

    uniforms_.assign(program_.uniforms.begin(), program_.uniforms.end());
    uniforms_.resize(std::max(uniforms_.size(), argumentUniformBytes / sizeof(Real)));
    if (uniforms_.size() * sizeof(Real) > argumentUniformBytes)
      allUniforms_ = context.device().upload(uniforms_);
  }

  int stepsPerPass() const override { return options_.columnsPerThread > 0 ? mostStepsPerPass : 1; }

  std::vector<double> run(const Bindings<Real>& bindings) override {
    if (sweep_ == nullptr) {
      if (options_.columnsPerThread > 0) march_ = module_->kernel("march");
      sweep_ = module_->kernel("sweep");
    }
    std::vector<const Real*> pointers(bindings.planes.begin(), bindings.planes.begin() + program_.planeCount);
    pointers.insert(pointers.end(), bindings.outputs.begin(), bindings.outputs.end());
    pointers.insert(pointers.end(), bindings.tables.begin(), bindings.tables.begin() + program_.tableCount);
    std::copy(bindings.uniforms.begin(), bindings.uniforms.end(), uniforms_.begin());
    const Buffer maxima = zeroedMaxima();

    const void* addresses[] = {allUniforms_.as<Real>(), bindings.links, maxima.as<void>()};
    void* arguments[] = {&shape_, pointers.data(), uniforms_.data(), addresses, addresses + 1, addresses + 2};
    const bool marches = bindings.steps > 1;
    const dim3 blocks = marches     ? planMarch(32 * options_.columnsPerThread - 2 * mostStepsPerPass)
                        : isNested_ ? planMarch(KernelOptions::nestedStripWidth)
                                    : planSweep();
    checkCuda(
        cudaLaunchKernel(marches ? march_ : sweep_, blocks, threadsPerBlock, arguments, 0, cudaStream()),
        "starting a kernel");
    constexpr double nodesPerVisit = 30;
    context_.paceGpu(double(shape_.size[0]) * shape_.size[1] * shape_.size[2] * bindings.steps *
                     (1 + double(program_.nodes.size()) / nodesPerVisit));
    return readMaxima(maxima);
  }

private:
  /// A few waves of blocks. They loop over the grid, so that few atomics meet on each maximum.
  dim3 planSweep() const {
    int left = cudaCardProperties().multiProcessorCount * (program_.maxima.empty() ? 64 : 8);
    const auto take = [&](int wanted) {
      const int taken = std::clamp(left, 1, wanted);
      left /= taken;
      return unsigned(taken);
    };
    return {take(divideRoundingUp(shape_.size[0], threadsPerBlock)), take(shape_.size[1]),
            take(shape_.size[2])};
  }

  /// Strips are as long as they can be while the warps still fill the card, since each strip begins with rows
  /// that its neighbour also computes.
  dim3 planMarch(int stripWidth) {
    const std::int64_t strips = divideRoundingUp(shape_.size[0], stripWidth);
    const std::int64_t enoughWarps = cudaCardProperties().multiProcessorCount * 64;
    shape_.rowsPerWarp = int(std::clamp<std::int64_t>(strips * shape_.size[2] / enoughWarps, 10, 127));
    const std::int64_t warps = strips * divideRoundingUp(shape_.size[2], shape_.rowsPerWarp);
    return {unsigned(divideRoundingUp<std::int64_t>(warps, threadsPerBlock / 32))};
  }

  Buffer zeroedMaxima() {
    if (program_.maxima.empty()) return {};
    Buffer maxima = context_.device().template allocate<std::uint64_t>(program_.maxima.size());
    checkCuda(cudaMemsetAsync(maxima.as<void>(), 0, maxima.bytes(), cudaStream()), "clearing memory");
    return maxima;
  }

  std::vector<double> readMaxima(const Buffer& maxima) {
    if (!maxima) return {};
    const Buffer bits = context_.device().download(maxima);
    std::vector<double> values;
    for (std::size_t n = 0; n < program_.maxima.size(); ++n) {
      Real value = 0;
      std::memcpy(&value, bits.as<std::uint64_t>() + n,
                  sizeof(Real));  // little-endian, as every CUDA host is
      values.push_back(value);
    }
    return values;
  }

  Context& context_;
  const Program program_;
  const bool isNested_;
  KernelShape shape_{};
  KernelOptions options_;
  std::optional<CompiledModule> module_;
  const void* sweep_ = nullptr;
  const void* march_ = nullptr;
  std::vector<Real> uniforms_;
  Buffer allUniforms_;
};

}  // namespace

template <class Real>
std::unique_ptr<Kernel<Real>> makeKernel(Context& context, const Lattice& lattice, Program program,
                                         bool feedsBack) {
  return std::make_unique<CompiledKernel<Real>>(context, lattice, std::move(program), feedsBack);
}

template <class Real>
std::unique_ptr<Kernel<Real>> makeNestedKernel(Context& context, const Lattice& lattice,
                                               const InnerProgram& inner, Program program) {
  return std::make_unique<CompiledKernel<Real>>(context, lattice, std::move(program), false, &inner);
}

template std::unique_ptr<Kernel<float>> makeNestedKernel(Context&, const Lattice&, const InnerProgram&,
                                                         Program);
template std::unique_ptr<Kernel<double>> makeNestedKernel(Context&, const Lattice&, const InnerProgram&,
                                                          Program);
template std::unique_ptr<Kernel<float>> makeKernel(Context&, const Lattice&, Program, bool);
template std::unique_ptr<Kernel<double>> makeKernel(Context&, const Lattice&, Program, bool);

}  // namespace kinema::device
