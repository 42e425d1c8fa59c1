#include "diffusion/implicit_step.h"

#include "balance/implicit/balance_system.h"
#include "grid/windows/halo.h"

namespace kinema {

template <class Real>
Buffer stepImplicitly(const TermSource& source, const Buffer& values, const ImplicitStep& step,
                      KeptSystem& kept, double& change) {
  constexpr double firstStage = 1 - M_SQRT1_2;
  constexpr double tolerance = sizeof(Real) == 4 ? 1e-5 : 1e-8;
  const Geometry& geometry = source.balance.geometry();
  Context& context = geometry.context();
  const std::int64_t count = geometry.grid().count();
  const std::shared_ptr<BalanceSystem>& system = kept.system;
  const auto poseAt = [&](double fraction) {
    const std::shared_ptr<const Terms> terms = source.at(step.begin + fraction * step.length);
    if (kept.terms == terms && kept.length == step.length) return false;
    kept = {};
    kept = {
        std::make_shared<BalanceSystem>(source.balance, source.field, terms, 1 / (firstStage * step.length)),
        terms, step.length};
    return true;
  };
  poseAt(firstStage);
  const auto solve = [&](const Buffer& solution, const RealArray& start) {
    requireConvergence(
        system->solve(solution, {true, {}, start}, {tolerance, step.range}),
        "a long step of '" + source.balance.setup().conditions.fields[source.field.index] + "'", tolerance,
        "Set a shorter TimeStep.");
  };

  const RealArray start = realArrayOf<Real>(values);
  const Buffer solution = system->guess(start, {});
  solve(solution, start);
  const Buffer extrapolated = context.device().allocate<double>(count);
  reduceItems(
      context, count,
      MixSolutions<double>{system->rows().roles, start, (1 - firstStage) / firstStage, solution.as<double>(),
                           -infinity<double>, infinity<double>, extrapolated.as<double>()});

  if (poseAt(1)) source.balance.hold(*kept.terms, solution.as<double>());
  solve(solution, realArrayOf<double>(extrapolated));
  Buffer result = context.device().allocate<Real>(count);
  const MixSolutions<Real> finish{system->rows().roles, start, 1, solution.as<double>(), step.low, step.high,
                                  result.as<Real>()};
  const IterationSize moved = geometry.overRanks(reduceItems(context, count, finish));
  change = moved.largestChange / std::max({step.range, moved.high - moved.low, DBL_MIN});
  refreshHalos(context, geometry.grid(), {result});
  return result;
}

template Buffer stepImplicitly<float>(const TermSource&, const Buffer&, const ImplicitStep&, KeptSystem&,
                                      double&);
template Buffer stepImplicitly<double>(const TermSource&, const Buffer&, const ImplicitStep&, KeptSystem&,
                                       double&);

}  // namespace kinema
