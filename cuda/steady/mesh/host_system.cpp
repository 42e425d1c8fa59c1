#include "steady/mesh/host_system.h"

#include "core/transfers.h"
#include "linear/sparse_level.h"
#include "linear/vectors.h"
#include "steady/projection.h"
#include "volumes/mesh_medium.h"

namespace kinema {
namespace {

/// In thin layers some pressures cost less than round-off, and the iterations would blow up on them. So the
/// diagonal grows by this share. The true residual does not know of it.
constexpr double shift = 1e-13;

template <class Real>
std::unique_ptr<Level<Real>> levelOf(Context& context, const ControlVolumes& volumes,
                                     const HostSystem& system, double unit) {
  Context onHost = hostContextOf(context);
  Device& device = context.device();
  const std::int64_t count = volumes.count();
  const Buffer leaks = cpuDevice().allocate<Real>(count);
  const Rows<Coupling<Real>> rows = collectRows<Coupling<Real>, std::vector<Coupling<double>>>(
      onHost, count, [&](std::int64_t sample, auto& row, std::vector<Coupling<double>>& sums) {
        sums.clear();
        double leak = sample < volumes.ownCount() ? system.addRow(sample, sums) : 0;
        for (const Coupling<double>& sum : sums) {
          row.push_back({sum.column, Real(sum.weight / unit)});
          leak += shift * std::abs(sum.weight);
        }
        leaks.as<Real>()[sample] = Real(leak / unit);
      });
  return std::make_unique<SparseLevel<Real>>(
      context,
      SparseMatrix<Real>{
          count, readableOnDevice(device, rows.starts), readableOnDevice(device, rows.entries),
          readableOnDevice(device, leaks),
          uploadEach<std::uint32_t>(device, count, [](std::int64_t sample) { return std::uint32_t(sample); }),
          volumes.ghostsOn(device)});
}

}  // namespace

HostSolution solveFromHost(Context& context, const ControlVolumes& volumes, const HostSystem& system,
                           double tolerance) {
  Device& device = context.device();
  const Buffer pressure = zeroedVector<double>(context, volumes.count());
  const auto findResidual = [&](const double*) {
    const Buffer residual = system.residualOf(readableOnHost(device, pressure).as<double>());
    return Residual{readableOnDevice(device, residual), system.throughput, 0, 1};
  };
  const double unit = volumes.unitVolume() / std::pow(volumes.cells().spacing(), 2);
  const SolveReport report = solveForPressure(
      context,
      {[&] { return levelOf<float>(context, volumes, system, unit); },
       [&] { return levelOf<double>(context, volumes, system, unit); }, unit, system.needsDouble},
      pressure.as<double>(), findResidual, tolerance);
  return {readableOnHost(device, pressure), report};
}

}  // namespace kinema
