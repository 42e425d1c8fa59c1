#include "balance/implicit/grid_level.h"

#include "grid/kernels/launch.h"
#include "linear/vectors.h"

namespace kinema {

template <class Real>
GridLevel<Real>::GridLevel(const GridGeometry& geometry, const SystemRows& system, const Terms& terms,
                           double unit, bool isStored)
    : context_(geometry.context()),
      size_(geometry.grid().count()),
      isSymmetric_(!system.volumes.hasFlow),
      ghosts_(geometry.ghostExchange(1)) {
  AssembleStencil<Real> assemble{system, 1 / unit, allocate<StencilCode>(size_), allocate<Real>(size_), {}};
  const Grid& grid = geometry.grid();
  const bool isEven =
      grid.axes[0].cellCentred && !grid.isUneven() &&
      std::none_of(grid.axes.begin(), grid.axes.end(), [](const Axis& a) { return a.isLatitude; });
  rows_.kind = isStored ? Weights::Stored : isEven ? Weights::Even : Weights::Tables;
  rows_.codes = assemble.codes;
  rows_.leaks = assemble.leaks;
  rows_.lowIsApart = isSymmetric_ ? 1 : 0;
  rows_.blocks.lattice = system.volumes.lattice;
  for (int a = 0; a < 3; ++a) {
    const VolumeView::AxisGeometry& axis = system.volumes.axes[a];
    rows_.blocks.begin[a] = axis.ownedBegin;
    rows_.blocks.counts[a] = divideRoundingUp(axis.ownedEnd - axis.ownedBegin, 2);
    if (isStored) {
      rows_.stored[a][1] = assemble.stored[a][1] = allocate<Real>(size_);
      rows_.stored[a][0] = isSymmetric_ ? rows_.stored[a][1] : assemble.stored[a][0] = allocate<Real>(size_);
      continue;
    }
    rows_.evenWeights[a] = Real(axis.exists ? geometry.evenConductance(a) * (system.diffusivity / unit) : 0);
    const auto table = [&](const double* exact, double factor) {
      const int length = system.volumes.lattice.size[a] + 1;
      Real* values = allocate<Real>(length);
      forEachItem(context_, length, ScaleVector<double, Real>{factor, exact - 1, values});
      return values + 1;
    };
    rows_.faceWeights[a] = table(axis.conductance, axis.exists ? system.diffusivity / unit : 0);
    rows_.widths[a] = table(axis.width, 1);
    rows_.widthsAcross[a] = table(axis.widthAcross, 1);
  }
  forEachItem(context_, size_, assemble, {32});
  for (const Buffer& feeds : terms.feeds()) {
    forEachItem(context_, listIn<Feed>(feeds).count,
                AddFeedLeaks<Real>{feeds.as<Feed>(), 1 / unit, assemble.codes, assemble.leaks});
  }
}

template <class Real>
void GridLevel<Real>::apply(MatrixPass pass, Real* x, const Real* b, Real weight, Real* out) const {
  if (pass != MatrixPass::Start) ghosts_.refresh(context_, x);
  withConstant<MatrixPass::Product, MatrixPass::Residual, MatrixPass::Start, MatrixPass::Relax>(
      pass, [&](auto kind) {
        withConstant<Weights::Even, Weights::Tables, Weights::Stored>(rows_.kind, [&](auto weights) {
          run(context_, PassOverGrid<Real, weights, kind>{{rows_.blocks.lattice, out}, rows_, x, b, weight});
        });
      });
}

template <class Real>
SparseMatrix<Real> GridLevel<Real>::coarsen() {
  Device& device = context_.device();
  GridBlocks& blocks = rows_.blocks;
  Counts firsts(context_, blocks.count());
  buffers_.push_back(firsts.buffer());
  blocks.firsts = firsts.data();
  blocks.labels = allocate<std::uint32_t>(blocks.count());
  forEachItem(context_, blocks.count(), LabelBlocks<Real>{rows_}, {128});
  const std::int64_t count = firsts.scan();

  const Buffer parents = device.allocate<std::int32_t>(size_);
  if (ghosts_.parts() > 1)
    forEachItem(context_, size_, FillItems<std::int32_t>{parents.as<std::int32_t>(), -1});
  forEachItem(context_, blocks.count(), WriteParents{blocks, parents.as<std::int32_t>()});
  SparseMatrix<Real> coarse;
  coarse.isSymmetric = isSymmetric_;
  coarse.ghosts = ghosts_.coarsened(context_, parents.as<std::int32_t>(), count);
  coarse.size = count + coarse.ghosts.ghostCount();
  coarse.leaks = zeroedVector<Real>(context_, coarse.size);
  coarse.keys = zeroedVector<std::uint32_t>(context_, coarse.size);

  Counts lengths(context_, coarse.size);
  forEachItem(context_, coarse.size - count, FillItems<std::uint32_t>{lengths.data() + count, 0});
  SumBlockRows<Real> sum{rows_,   parents.as<std::int32_t>(),       lengths.data(),
                         nullptr, coarse.leaks.template as<Real>(), coarse.keys.template as<std::uint32_t>()};
  forEachItem(context_, blocks.count(), sum, {128});
  coarse.couplings = device.allocate<Coupling<Real>>(placeRows(context_, lengths, coarse.size));
  coarse.starts = lengths.buffer();
  sum.couplings = coarse.couplings.template as<Coupling<Real>>();
  forEachItem(context_, blocks.count(), sum, {128});
  return coarse;
}

template <class Real>
void GridLevel<Real>::restrictTo(const Real* fine, Real* coarse) const {
  forEachItem(context_, rows_.blocks.count(), SumBlocks<Real>{rows_.blocks, fine, coarse});
}

template <class Real>
void GridLevel<Real>::prolong(const Real* coarse, Real weight, Real keep, Real* fine) const {
  forEachItem(context_, rows_.blocks.count(), TakeFromBlocks<Real>{rows_.blocks, coarse, weight, keep, fine});
}

template class GridLevel<float>;
template class GridLevel<double>;

}  // namespace kinema
