#include "linear/linear_solver.h"

#include <algorithm>
#include <cfloat>
#include <iomanip>

#include "core/error.h"
#include "linear/krylov.h"
#include "linear/multigrid.h"
#include "linear/vectors.h"

namespace kinema {
namespace {

constexpr int mostIterations = 5000;
/// A solve has stalled if this many iterations do not halve its residual.
constexpr int patience = 150;

/// Judges a solve from the sizes of its iterations.
class Convergence {
public:
  Convergence(const LinearSolver::Goal& goal, SolveReport& report) : goal_(goal), report_(report) {}

  /// Takes the true residual. Returns whether the solve is over.
  bool review(const Residual& residual, const VectorSize& size) {
    throughput_ = residual.throughput;
    roundOff_ = 4 * DBL_EPSILON * residual.magnitude;
    strictness_ = residual.strictness;
    changes_.clear();
    report_.hasOverflowed = !std::isfinite(size.absoluteSum);
    if (size.absoluteSum == 0) error_ = 0;
    judge(size.sum, size.absoluteSum);
    report_.hasConverged = report_.residual <= goal_.tolerance;
    return report_.hasConverged || hasStalled() || report_.hasOverflowed || size.absoluteSum == 0;
  }

  /// Takes an iteration whose corrections have this relative precision. Returns whether it is time for the
  /// true residual.
  bool take(const IterationSize& size, double residualScale, double precision) {
    ++report_.iterations;
    changes_.push_back(size.largestChange);
    if (!(size.largestChange > 0 && std::isfinite(size.absoluteResidualSum))) {
      // Either the last iteration left nothing to do, or the method has broken down.
      if (changes_.size() == 1) lastGain_ = -patience;
      return true;
    }
    // If changes shrink by a steady rate, those still to come add up to the error.
    const auto last = int(changes_.size()) - 1;
    const int span = std::min(last, std::max(2, last / 2));
    const double rate = span < 2 ? 0.9 : std::pow(changes_[last] / changes_[last - span], 1.0 / span);
    // Changes come unevenly, so a few small ones prove nothing.
    double recent = 0;
    for (int back = 0; back <= span; ++back)
      recent = std::max(recent, changes_[last - back] * std::pow(std::min(rate, 1.0), back));
    const double toCome = recent * std::max(0.5, rate / std::max(1 - rate, 0.005));
    const double drift = precision * *std::max_element(changes_.begin(), changes_.end());
    const double magnitude = std::max(-size.low, size.high);
    const double range = std::max({size.high - size.low, 1e-4 * magnitude, goal_.leastRange, DBL_MIN});
    error_ = std::max({toCome, drift, DBL_EPSILON * magnitude}) / range;
    judge(residualScale * size.residualSum, residualScale * size.absoluteResidualSum);
    if (goal_.onProgress)
      goal_.onProgress(std::clamp(std::log(std::min(best_, 1.0)) / std::log(goal_.tolerance), 0.0, 1.0));
    return report_.residual <= goal_.tolerance || toCome < drift || hasStalled();
  }

private:
  void judge(double net, double absolute) {
    const double imbalance = std::max(std::abs(net), strictness_ * absolute) - roundOff_;
    report_.residual = std::max(error_, imbalance > 0 ? imbalance / std::max(throughput_, imbalance) : 0);
    if (report_.residual < best_ / 2) {
      best_ = report_.residual;
      lastGain_ = report_.iterations;
    }
  }

  bool hasStalled() const {
    return report_.iterations - lastGain_ >= patience || report_.iterations >= mostIterations;
  }

  const LinearSolver::Goal& goal_;
  SolveReport& report_;
  std::vector<double> changes_;  ///< since the last true residual
  double error_ = std::isfinite(goal_.leastRange) ? 1 : 0;
  double throughput_ = 0;
  double roundOff_ = 0;
  double strictness_ = 0;
  double best_ = infinity<double>;
  int lastGain_ = report_.iterations;
};

}  // namespace

class LinearSolver::Method {
public:
  virtual ~Method() = default;
  virtual void solve(double* solution, const FindResidual& findResidual, Convergence& convergence) = 0;
  virtual void spreadMarks(float* marks) = 0;
  virtual std::int64_t size() const = 0;
  virtual bool isSymmetric() const = 0;
};

namespace {

template <class Real>
class MethodIn final : public LinearSolver::Method {
public:
  MethodIn(Context& context, std::unique_ptr<Level<Real>> level, double unit, StepRule rule)
      : context_(context),
        level_(std::move(level)),
        unit_(unit),
        rule_(rule),
        multigrid_(makeMultigrid(context, *level_, rule)) {}

  void solve(double* solution, const LinearSolver::FindResidual& findResidual,
             Convergence& convergence) override {
    const std::int64_t size = level_->size();
    const auto overRanks = [&](const auto& operation) {
      return mergedOverParts(context_.ranks(), level_->ghosts().parts(),
                             reduceItems(context_, size, operation));
    };
    // Round-off makes the residual that the iterations carry drift from the true one, so they restart from
    // that.
    while (true) {
      level_->ghosts().refresh(context_, solution);
      Residual exact = findResidual(solution);
      const VectorSize measured = overRanks(MeasureVector{exact.values.as<double>()});
      if (convergence.review(exact, measured)) return;
      const double scale = measured.largest;
      const Buffer residual = context_.device().template allocate<Real>(size);
      forEachItem(context_, size,
                  ScaleVector<double, Real>{1 / scale, exact.values.as<double>(), residual.as<Real>()});
      exact.values = {};

      KrylovSpace<Real> space(context_, *level_, *multigrid_, rule_);
      for (bool isDue = false; !isDue;) {
        context_.poll();
        const auto step = space.next(residual.as<Real>());
        const IterationSize taken =
            overRanks(TakeIteration<Real>{step.direction, step.product, step.length * scale / unit_,
                                          Real(step.length), solution, residual.as<Real>()});
        isDue = convergence.take(taken, scale, 16 * std::numeric_limits<Real>::epsilon());
      }
    }
  }

  std::int64_t size() const override { return level_->size(); }
  bool isSymmetric() const override { return level_->isSymmetric(); }

  void spreadMarks(float* marks) override {
    if constexpr (std::is_same_v<Real, float>) {
      multigrid_->sumOverComponents(marks);
    } else {
      const Buffer wide = context_.device().template allocate<double>(level_->size());
      forEachItem(context_, level_->size(), ScaleVector<float, double>{1, marks, wide.as<double>()});
      multigrid_->sumOverComponents(wide.as<double>());
      forEachItem(context_, level_->size(), ScaleVector<double, float>{1, wide.as<double>(), marks});
    }
  }

private:
  Context& context_;
  const std::unique_ptr<Level<Real>> level_;
  const double unit_;
  const StepRule rule_;
  const std::unique_ptr<Preconditioner<Real>> multigrid_;
};

}  // namespace

LinearSolver::LinearSolver(Context& context, LinearOperator matrix)
    : context_(context), matrix_(std::move(matrix)) {}

LinearSolver::~LinearSolver() = default;

LinearSolver::Method& LinearSolver::method() {
  if (method_) return *method_;
  if (matrix_.needsDouble) {
    method_ = std::make_unique<MethodIn<double>>(context_, matrix_.inDouble(), matrix_.unit, rule_);
  } else {
    method_ = std::make_unique<MethodIn<float>>(context_, matrix_.inSingle(), matrix_.unit, rule_);
  }
  return *method_;
}

SolveReport LinearSolver::solve(double* solution, const FindResidual& findResidual, const Goal& goal) {
  const std::int64_t size = method().size();
  const auto copy = [&](const double* from, double* to) {
    forEachItem(context_, size, ScaleVector<double, double>{1, from, to});
  };
  // Only Galerkin's steps on a matrix that is not symmetric can leave the solution worse than they found it.
  const bool mayDiverge = !method().isSymmetric() && rule_ == StepRule::Galerkin;
  const Buffer start = mayDiverge ? context_.device().allocate<double>(size) : Buffer();
  if (mayDiverge) copy(solution, start.as<double>());

  SolveReport report;
  while (true) {
    Convergence convergence(goal, report);
    method().solve(solution, findResidual, convergence);
    if (report.hasConverged) return report;
    if (std::exchange(matrix_.needsDouble, true) &&
        (!mayDiverge || std::exchange(rule_, StepRule::LeastResidual) == StepRule::LeastResidual))
      return report;
    if (mayDiverge) copy(start.as<double>(), solution);
    method_.reset();
  }
}

void LinearSolver::spreadMarks(float* marks) {
  method().spreadMarks(marks);
}

void requireConvergence(const SolveReport& report, const std::string& subject, double tolerance,
                        const std::string& advice) {
  if (report.hasConverged) return;
  if (report.hasOverflowed && report.iterations == 0)
    throw Error("The solve for ", subject, " meets numbers too large to represent. Check the units.");
  throw Error("The solve for ", subject, " did not converge: after ", report.iterations,
              " iterations its residual is ", concat(std::setprecision(2), report.residual), ", and ",
              tolerance, " was asked for. ", advice);
}

}  // namespace kinema
