#include "linear/multigrid.h"

#include "linear/direct_solver.h"
#include "linear/gathered_matrix.h"
#include "linear/krylov.h"
#include "linear/sparse_level.h"
#include "linear/vectors.h"

namespace kinema {
namespace {

constexpr double mostRowsToEliminate = 160;
constexpr double mostRowsToGather = 1024;
constexpr int mostAcceleratedLevels = 3;

/// What is known of the levels above a coarse one.
struct Ancestry {
  double finerRows;
  /// The rows of the last level that was accelerated, or of the finest.
  double acceleratedRows;
  int accelerations;
  int depth;
  StepRule rule;
};

template <class Real>
using PreconditionerOf = std::unique_ptr<Preconditioner<Real>>;

template <class Real>
PreconditionerOf<Real> solverFor(Context& context, SparseMatrix<Real> matrix, const Ancestry& ancestry);

/// Smooths, corrects from the next coarser level, and smooths again.
template <class Real>
class Cycle final : public Preconditioner<Real> {
public:
  Cycle(Context& context, Level<Real>& level, const Ancestry& ancestry) : level_(level) {
    SparseMatrix<Real> matrix = level.coarsen();
    const std::int64_t coarseSize = matrix.size;
    coarse_ = solverFor(context, std::move(matrix), ancestry);
    coarseResidual_ = zeroedVector<Real>(context, coarseSize);
    correction_ = zeroedVector<Real>(context, coarseSize);
    scratch_ = zeroedVector<Real>(context, level.size());
  }

  void apply(Real* b, Real* x) override {
    // Two Jacobi steps. For a symmetric matrix they make a Chebyshev polynomial, which damps the eigenvalues
    // of A/D that the coarse level cannot see.
    const bool isSymmetric = level_.isSymmetric();
    constexpr double low = 0.4;  // and they end at 2
    constexpr double damping = 0.8;
    const Real first = isSymmetric ? 1 / ((2 + low) / 2 + (2 - low) / 2 * M_SQRT1_2) : damping;
    const Real second = isSymmetric ? 1 / ((2 + low) / 2 - (2 - low) / 2 * M_SQRT1_2) : damping;
    // A correction that is level within each aggregate falls short of a smooth error.
    const Real overcorrection = isSymmetric ? 1.65 : 1;
    auto* scratch = scratch_.as<Real>();
    level_.apply(MatrixPass::Start, nullptr, b, first, scratch);
    level_.apply(MatrixPass::Relax, scratch, b, second, x);
    level_.apply(MatrixPass::Residual, x, b, 0, scratch);
    level_.restrictTo(scratch, coarseResidual_.as<Real>());
    coarse_->apply(coarseResidual_.as<Real>(), correction_.as<Real>());
    level_.prolong(correction_.as<Real>(), overcorrection, 1, x);
    level_.apply(MatrixPass::Relax, x, b, second, scratch);
    level_.apply(MatrixPass::Relax, scratch, b, first, x);
  }

  void sumOverComponents(Real* values) override {
    level_.restrictTo(values, correction_.as<Real>());
    coarse_->sumOverComponents(correction_.as<Real>());
    level_.prolong(correction_.as<Real>(), 1, 0, values);
  }

private:
  Level<Real>& level_;
  PreconditionerOf<Real> coarse_;
  Buffer coarseResidual_;
  Buffer correction_;
  Buffer scratch_;
};

/// Solves a coarse level roughly: by one cycle, or by two Krylov steps with a cycle in each.
template <class Real>
class CoarseSolver final : public Preconditioner<Real> {
public:
  CoarseSolver(Context& context, SparseMatrix<Real> matrix, const Ancestry& ancestry, bool isAccelerated)
      : context_(context),
        level_(context, std::move(matrix)),
        cycle_(context, level_, ancestry),
        space_(context, level_, cycle_, ancestry.rule),
        isAccelerated_(isAccelerated) {}

  void apply(Real* b, Real* x) override {
    if (!isAccelerated_) return cycle_.apply(b, x);
    const auto combine = [&](double a, const Real* one, double c, const Real* other, Real* out) {
      forEachItem(context_, level_.size(), CombineVectors<Real>{Real(a), one, Real(c), other, out});
    };
    space_.restart();
    const auto first = space_.next(b);
    combine(1, b, -first.length, first.product, b);
    combine(first.length, first.direction, 0, first.direction, x);
    const auto second = space_.next(b);
    combine(1, x, second.length, second.direction, x);
  }

  void sumOverComponents(Real* values) override { cycle_.sumOverComponents(values); }

private:
  Context& context_;
  SparseLevel<Real> level_;
  Cycle<Real> cycle_;
  KrylovSpace<Real> space_;
  const bool isAccelerated_;
};

/// Every rank solves all of a small level on its host.
template <class Real>
class HostSolver final : public Preconditioner<Real> {
public:
  HostSolver(Context& context, const SparseMatrix<Real>& matrix, const Ancestry& ancestry)
      : host_(cpuDevice()), matrix_(context, matrix), solver_(solverFor(host_, matrix_.whole(), ancestry)) {}

  void apply(Real* b, Real* x) override {
    std::vector<Real> whole = matrix_.gather(b);
    std::vector<Real> solution(whole.size());
    solver_->apply(whole.data(), solution.data());
    matrix_.scatter(solution, x);
  }

  void sumOverComponents(Real* values) override {
    std::vector<Real> whole = matrix_.gather(values);
    solver_->sumOverComponents(whole.data());
    matrix_.scatter(whole, values);
  }

private:
  Context host_;
  const GatheredMatrix<Real> matrix_;
  const PreconditionerOf<Real> solver_;
};

template <class Real>
PreconditionerOf<Real> solverFor(Context& context, SparseMatrix<Real> matrix, const Ancestry& ancestry) {
  const double rows = context.ranks().sum(double(matrix.size - matrix.ghosts.ghostCount()));
  if (context.device().isGpu() || !context.ranks().isAlone()) {
    // Aggregates do not cross from rank to rank, so in the end they stop growing.
    const bool isStuck = !context.ranks().isAlone() && ancestry.depth > 0 && rows > 0.9 * ancestry.finerRows;
    if (rows <= mostRowsToGather || isStuck)
      return std::make_unique<HostSolver<Real>>(context, matrix, ancestry);
  } else if (rows <= mostRowsToEliminate) {
    return std::make_unique<DirectSolver<Real>>(matrix);
  }
  // Accelerating a level doubles the work below it, and the launches and messages too.
  const bool isAccelerated =
      ancestry.accelerations < mostAcceleratedLevels && 3 * rows < ancestry.acceleratedRows;
  const Ancestry own{rows, isAccelerated ? rows : ancestry.acceleratedRows,
                     ancestry.accelerations + int(isAccelerated), ancestry.depth + 1, ancestry.rule};
  return std::make_unique<CoarseSolver<Real>>(context, std::move(matrix), own, isAccelerated);
}

}  // namespace

template <class Real>
std::unique_ptr<Preconditioner<Real>> makeMultigrid(Context& context, Level<Real>& finest, StepRule rule) {
  const double rows = context.ranks().sum(double(finest.size()));
  return std::make_unique<Cycle<Real>>(context, finest, Ancestry{rows, rows, 0, 0, rule});
}

template std::unique_ptr<Preconditioner<float>> makeMultigrid(Context&, Level<float>&, StepRule);
template std::unique_ptr<Preconditioner<double>> makeMultigrid(Context&, Level<double>&, StepRule);

}  // namespace kinema
