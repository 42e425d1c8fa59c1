#include "gravity/forces/force_sum.h"

#include "core/algorithms/for_each.h"
#include "gravity/forces/all_pairs_cpu.h"
#include "gravity/forces/all_pairs_gpu.h"
#include "gravity/tree/gravity_tree.h"

namespace kinema {

template <class Field>
void DirectSum<Field>::sum(Context& context, const GravityProblem<Field>& problem) const {
  withCuda(
      context.device(), [&] { device::sumAllPairs(context, problem); },
      [&] { host::sumAllPairs(context, problem); });
}

template <class Field>
double DirectSum<Field>::scratchBytes(const Device& where, std::int64_t targetCount,
                                      std::int64_t sourceCount) const {
  return withCuda(
      where, [&] { return double(device::allPairsScratchBytes(targetCount, sourceCount, sizeof(Field))); });
}

template <class Real>
void TreeSum<Real>::sum(Context& context, const GravityProblem<Pull<Real>>& problem) const {
  if (problem.sourceCount == 0) {
    return forEachItem(context, problem.targets.count, FillItems<Pull<Real>>{problem.fields, {}});
  }
  GravityTree<Real>(context, problem.sources, problem.sourceCount, openingAngle_, problem.sourceSoftenings)
      .solve(problem);
}

template <class Real>
double TreeSum<Real>::scratchBytes(const Device&, std::int64_t targetCount, std::int64_t) const {
  return GravityTree<Real>::peakBytes(targetCount);
}

#define KINEMA_INSTANTIATE(Field) template class DirectSum<Field>;
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)
template class TreeSum<float>;
template class TreeSum<double>;

}  // namespace kinema
