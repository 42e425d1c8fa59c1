#include "advection/mesh/stiff_samples.h"

#include "linear/sparse_level.h"
#include "linear/vectors.h"

namespace kinema {

template <class Real>
StiffSamples<Real>::StiffSamples(Context& context, const GhostExchange& ghosts, const FluxStep<Real>& plan,
                                 std::int64_t ownCount, std::int64_t count, bool compresses)
    : context_(context),
      rowOf_(context.device().allocate<std::int32_t>(count)),
      solver_(context, {[this] { return level<float>(); }, [this] { return level<double>(); }}) {
  Counts firsts(context, ownCount);
  forEachItem(context, ownCount, MarkStiff<Real>{plan.shares, firsts.data()});
  const std::int64_t ownRows = firsts.scan();
  forEachItem(context, count, NumberStiff{firsts.data(), ownCount, rowOf_.as<std::int32_t>()});
  ghosts_ = ghosts.coarsened(context, rowOf_.as<std::int32_t>(), ownRows);
  size_ = ownRows + ghosts_.ghostCount();
  sampleOf_ = context.device().allocate<std::int32_t>(size_);
  forEachItem(context, count, ListStiff{rowOf_.as<std::int32_t>(), sampleOf_.as<std::int32_t>()});
  rows_ = {plan, rowOf_.as<std::int32_t>(), sampleOf_.as<std::int32_t>(), ownRows, compresses};
}

template <class Real>
template <class Entry>
std::unique_ptr<Level<Entry>> StiffSamples<Real>::level() const {
  Device& device = context_.device();
  SparseMatrix<Entry> matrix{
      size_, {}, {}, device.allocate<Entry>(size_), device.allocate<std::uint32_t>(size_), ghosts_, false};
  Counts lengths(context_, size_);
  AssembleStiff<Real, Entry> assemble{rows_, lengths.data(), nullptr, matrix.leaks.template as<Entry>(),
                                      matrix.keys.template as<std::uint32_t>()};
  forEachItem(context_, size_, assemble, {32});
  // The second pass is known by a list that is not null.
  matrix.couplings = device.allocate<Coupling<Entry>>(placeRows(context_, lengths, size_) + 1);
  matrix.starts = lengths.buffer();
  assemble.couplings = matrix.couplings.template as<Coupling<Entry>>();
  forEachItem(context_, size_, assemble, {32});
  return std::make_unique<SparseLevel<Entry>>(context_, std::move(matrix));
}

template <class Real>
Buffer StiffSamples<Real>::solve(const FluxStep<Real>& step, const std::uint32_t* twins, const Real* values) {
  // The amount is kept as closely as the solve converges, so that is near round-off.
  constexpr double tolerance = std::is_same_v<Real, float> ? 1e-7 : 1e-12;
  Device& device = context_.device();
  StiffRows<Real> rows = rows_;
  rows.carried = step.carried;
  rows.stays = step.stays;
  const Buffer mixtures = device.allocate<double>(size_);
  const Buffer solution = zeroedVector<double>(context_, size_);
  const MixtureSizes sizes = mergedOverParts(
      context_.ranks(), ghosts_.parts(),
      reduceItems(context_, rows.ownRows,
                  MixStiff<Real>{rows, values, mixtures.as<double>(), solution.as<double>()}, {32}));
  const double magnitude = std::max(-sizes.low, sizes.high);
  const auto findResidual = [&](const double* guess) {
    const Buffer residuals = device.allocate<double>(size_);
    forEachItem(context_, size_,
                FindStiffResiduals<Real>{rows, mixtures.as<double>(), guess, residuals.as<double>()}, {32});
    return Residual{residuals, magnitude * sizes.passing, magnitude * sizes.passing, 1};
  };
  requireConvergence(solver_.solve(solution.as<double>(), findResidual, {tolerance, magnitude}),
                     "the flow through the smallest cells", tolerance,
                     "Shorten TimeStep, or set Scheme to MacCormack.");

  ValueBounds<double> bounds{sizes.low, sizes.high};
  if (rows.compresses)  // which keeps only the sign
    bounds = {sizes.low >= 0 ? 0 : -infinity<double>, sizes.high <= 0 ? 0 : infinity<double>};
  Buffer solved = device.allocate<Real>(size_);
  forEachItem(context_, size_,
              SendNewValues<Real>{rows, twins, solution.as<double>(), bounds, solved.as<Real>()}, {32});
  return solved;
}

template <class Real>
void StiffSamples<Real>::write(const Buffer& solved, Real* results) const {
  forEachItem(context_, rows_.ownRows, ScatterItems<Real>{solved.as<Real>(), rows_.sampleOf, results});
}

template class StiffSamples<float>;
template class StiffSamples<double>;

}  // namespace kinema
