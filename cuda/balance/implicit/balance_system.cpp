#include "balance/implicit/balance_system.h"

#include "balance/implicit/grid_level.h"
#include "balance/mesh/mesh_level.h"
#include "linear/krylov.h"

namespace kinema {
namespace {

/// Past this ratio of conductances, Single rounds away what crosses the poorer ones.
constexpr double highestContrastInSingle = 1e4;
constexpr double highestContrastInDouble = 1e14;
/// The same for the ratio of a step to the longest explicit one.
constexpr double longestStepInSingle = 1e8;

}  // namespace

BalanceSystem::BalanceSystem(Balance& balance, const Balance::Field& field,
                             std::shared_ptr<const Terms> terms, double inertia)
    : balance_(balance),
      field_(field),
      context_(balance.geometry().context()),
      count_(balance.geometry().grid().count()),
      terms_(std::move(terms)),
      rows_{balance.geometry().volumes(), {}, field.diffusivity, terms_->loss.view(), inertia} {
  checkRowCount(count_);
  if (inertia > 0) rows_.volumes.hasFlow = false;
  const int* size = rows_.volumes.lattice.size;
  if (rows_.volumes.links != nullptr || terms_->summary.hasHolds ||
      count_ > std::int64_t(size[0]) * size[1] * size[2]) {
    roles_ = context_.device().allocate<SampleRole>(count_);
    rows_.roles = {roles_.as<SampleRole>()};
    forEachItem(context_, count_, FindRoles{rows_.volumes, roles_.as<SampleRole>()});
  }
  for (const Buffer& holds : terms_->holds())
    forEachItem(context_, listIn<Hold>(holds).count, MarkHeld{holds.as<Hold>(), roles_.as<SampleRole>()});
  solver_ = std::make_unique<LinearSolver>(context_, matrix(inertia));
}

LinearOperator BalanceSystem::matrix(double inertia) {
  const Geometry& geometry = balance_.geometry();
  const auto* grid = dynamic_cast<const GridGeometry*>(&geometry);
  const VolumeView& volumes = rows_.volumes;
  const bool isStored = volumes.hasFlow || geometry.medium().resistivity;
  ConductanceRange range{};
  if (grid == nullptr || isStored || geometry.grid().isUneven()) {
    range = geometry.overRanks(reduceItems(context_, count_, SurveyConductances{volumes, rows_.diffusivity}));
  } else {
    for (int a = 0; a < 3; ++a) {
      const double conductance = rows_.diffusivity * grid->evenConductance(a);
      if (volumes.axes[a].exists && conductance > 0) range.merge({conductance, 1 / conductance, 0});
    }
  }
  const double content = volumes.unitVolume * volumes.capacityScale;
  LinearOperator matrix;
  matrix.unit = range.largest > 0 ? range.largest : content * (terms_->stiffness + inertia);
  if (!std::isnormal(matrix.unit)) matrix.unit = 1;
  contrast_ = range.largest * range.inverseLeast;
  matrix.needsDouble = contrast_ > highestContrastInSingle ||
                       (inertia > 0 && range.largest > longestStepInSingle * inertia * content);
  const auto levelIn = [this, &geometry, grid, unit = matrix.unit,
                        isStored](auto real) -> std::unique_ptr<Level<decltype(real)>> {
    using Real = decltype(real);
    if (grid == nullptr) return makeMeshLevel<Real>(asMesh(geometry), rows_, *terms_, unit);
    return std::make_unique<GridLevel<Real>>(*grid, rows_, *terms_, unit, isStored);
  };
  matrix.inSingle = [levelIn] { return levelIn(0.F); };
  matrix.inDouble = [levelIn] { return levelIn(0.); };
  return matrix;
}

std::string BalanceSystem::doubt() const {
  if (!(contrast_ > highestContrastInDouble)) return "";
  return "The diffusivities differ by a factor of over 1e14, so rounding may make the result wrong. Bring "
         "them within "
         "1e12 of each other, which gives nearly the same answer, or set the smallest to 0.";
}

Buffer BalanceSystem::guess(const RealArray& unknowns, const Load& load) const {
  Buffer values = context_.device().allocate<double>(count_);
  forEachItem(context_, count_, FillUnknowns{rows_.roles, unknowns, values.as<double>()});
  if (load.hasGains) balance_.hold(*terms_, values.as<double>());
  return values;
}

Residual BalanceSystem::residual(const double* values, const Load& load, double* sources) const {
  const Buffer imbalances = context_.device().allocate<double>(count_);
  const Geometry& geometry = balance_.geometry();
  const Buffer atVertices = geometry.grid().mesh ? asMesh(geometry).atVertices(values) : Buffer();
  BalanceSums sums =
      reduceItems(context_, count_,
                  FindImbalances{rows_, load.hasGains ? terms_->gain.view() : RealArray(), load.extraGain,
                                 load.start, values, imbalances.as<double>(), atVertices.as<double>()});
  for (const Buffer& feeds : terms_->feeds()) {
    sums.merge(reduceItems(
        context_, listIn<Feed>(feeds).count,
        AddFeedImbalances{rows_, feeds.as<Feed>(), load.hasGains ? 1.0 : 0.0,
                          feeds == terms_->pointFeeds ? 1.0 : 0.0, values, imbalances.as<double>()}));
  }
  balance_.addFaceSlopes(field_, *terms_, values, 1, false, imbalances.as<double>());
  // The matrix lacks those, so only the residual shows how far they have been met.
  const bool hasSlopes =
      geometry.grid().mesh && asMesh(geometry).hasCorrections() && !terms_->faceRules.loss.isZero();
  if (hasSlopes && roles_)
    forEachItem(context_, count_,
                FillUnknowns{rows_.roles, realArrayOf<double>(imbalances), imbalances.as<double>()});
  sums = geometry.overRanks(sums);
  if (sources != nullptr) *sources = sums.sources;
  return {imbalances, sums.throughput, sums.magnitude, rows_.volumes.hasFlow || hasSlopes ? 0.1 : 0};
}

SolveReport BalanceSystem::solve(const Buffer& values, const Load& load, const LinearSolver::Goal& goal) {
  return solver_->solve(
      values.as<double>(), [&](const double* solution) { return residual(solution, load); }, goal);
}

double systemBytesPerSample(const Grid& grid, bool variesInSpace, bool hasFlow) {
  if (grid.mesh) {
    // The matrix is held three times over while it is coarsened, and its iterations may keep their
    // directions.
    const double perRow =
        couplingBound(volumesOf(grid)) / double(grid.count()) / (grid.axes[0].cellCentred ? 3 : 1);
    const bool keepsDirections = hasFlow || grid.axes[0].cellCentred;
    return 3 * perRow * sizeof(Coupling<double>) +
           (12 + (keepsDirections ? 2 * KrylovSpace<float>::mostDirections : 0)) * sizeof(double);
  }
  constexpr double solution = sizeof(double) + sizeof(SampleRole) + sizeof(StencilCode);
  // Where conductances vary, corrections may be in Double, and a block may split into several aggregates.
  const bool isPlain = !variesInSpace && !grid.isUneven();
  const double valueBytes = isPlain ? sizeof(float) : sizeof(double);
  const double vectors = 6 + (hasFlow ? 8 + 2 * KrylovSpace<float>::mostDirections : variesInSpace ? 3 : 0);
  // This allows for the padding of their slices on the CPU.
  const double coarseLevels = (isPlain && !hasFlow ? 18 : 64) * (grid.isFlat() ? 2 : 1);
  return solution + vectors * valueBytes + coarseLevels;
}

}  // namespace kinema
