#include "gravity/forces/force_sum.h"

#include "core/algorithms/for_each.h"
#include "gravity/forces/all_pairs_cpu.h"
#include "gravity/forces/all_pairs_gpu.h"
#include "gravity/tree/gravity_tree.h"
#include "spatial/morton.h"

namespace kinema {

template <class Field>
void DirectSum<Field>::sum(Context& context, const GravityProblem<Field>& problem) const {
  if constexpr (hasKernels) {
    if (context.device().isGpu()) return device::sumAllPairs(context, problem);
  }
  host::sumAllPairs(context, problem);
}

template <class Field>
double DirectSum<Field>::scratchBytes([[maybe_unused]] const Device& where,
                                      [[maybe_unused]] std::int64_t targetCount,
                                      [[maybe_unused]] std::int64_t sourceCount) const {
  if constexpr (hasKernels) {
    if (where.isGpu()) return double(device::allPairsScratchBytes(targetCount, sourceCount, sizeof(Field)));
  }
  return 0;
}

template <class Real>
void TreeSum<Real>::sum(Context& context, const GravityProblem<Pull<Real>>& problem) const {
  if (problem.sourceCount == 0) {
    return forEachItem(context, problem.targetCount, FillItems<Pull<Real>>{problem.fields, {}});
  }
  GravityTree<Real>(context, problem.sources, problem.sourceCount, openingAngle_).solve(problem);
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
