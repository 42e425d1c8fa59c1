// Chooses how the forces of a run are summed: over pairs or a tree, on one rank or on several.
#pragma once

#include <memory>

#include "core/algorithms/for_each.h"
#include "core/transfers.h"
#include "gravity/blocks/block_steps.h"
#include "gravity/body_system.h"
#include "gravity/forces/distributed_sum.h"
#include "gravity/forces/force_error.h"

namespace kinema {

inline bool choosesTree(const Device& device, std::int64_t sourceCount, const NBodySettings& settings) {
  if (settings.integrator == BodyIntegrator::Hermite) return false;
  return settings.method == ForceMethod::Auto ? sourceCount >= treeCrossover(device)
                                              : settings.method == ForceMethod::Tree;
}

template <class Field>
std::unique_ptr<ForceSum<Field>> makeForceSum(bool usesTree, const NBodySettings& settings) {
  if constexpr (!Field::hasJerk) {
    if (usesTree) return std::make_unique<TreeSum<typename Field::Real>>(settings.openingAngle);
  }
  return std::make_unique<DirectSum<Field>>();
}

/// `sum` and `sampleError` are collective. `bodies` holds the local bodies as PredictBodies writes them.
template <class Field>
class BodyForces {
public:
  using Real = typename Field::Real;

  /// `chosen` has the device that the run was given. If the steps are taken on the host, large sums still go
  /// there.
  BodyForces(Context& context, Context& chosen, const BodySystem& system)
      : context_(context),
        chosen_(chosen),
        system_(system),
        usesTree_(choosesTree(chosen.device(), system.owners.sourceTotal(), system.settings)),
        onOneRank_(makeForceSum<Field>(usesTree_, system.settings)) {}

  bool usesTree() const { return usesTree_; }

  /// Whether `sum` needs all the bodies in their own order, and not in that of the active ones. For a few,
  /// summing every pair is quicker than building a tree.
  bool needsAll(const ActiveBodies& active) const {
    constexpr std::int64_t mostWithoutTree = 512;
    return active.order == nullptr ||
           (usesTree_ && active.count() > std::min(mostWithoutTree, active.sourceCount / 8));
  }

  /// The field at each active body.
  Buffer sum(const LocalBodies& local, const PackedBodies& bodies, const ActiveBodies& active) const {
    constexpr std::int64_t leastPairsForCard = 1 << 20;
    if (&chosen_ == &context_ || active.count() * active.sourceCount < leastPairsForCard)
      return sumOn(context_, local, bodies, active);
    Device& card = chosen_.device();
    const auto onCard = [&](const Buffer& buffer) {
      return buffer ? readableOnDevice(card, buffer) : Buffer();
    };
    const Buffer order = active.order != nullptr
                             ? card.uploadBytes(active.order, local.count * sizeof(std::int32_t))
                             : Buffer();
    ActiveBodies there = active;
    there.order = order.as<std::int32_t>();
    const Buffer fields =
        card.download(sumOn(chosen_, local, {onCard(bodies.bodies), onCard(bodies.softenings)}, there));
    return cpuDevice().duplicate(fields);  // a state must not keep pinned memory
  }

  /// The error of `fields`, which a tree computed.
  ForceError sampleError(const LocalBodies& local, const PackedBodies& bodies, const Buffer& fields) const {
    if (context_.ranks().isAlone())
      return sampleForceError(context_, problemOf<Pull<Real>>(local, bodies, fields));
    return sampleForceError<Real>(context_, system_.owners, local, bodies.bodies, system_.softening, fields);
  }

private:
  template <class Of>
  GravityProblem<Of> problemOf(const LocalBodies& local, const PackedBodies& bodies,
                               const Buffer& fields) const {
    GravityProblem<Of> problem = local.problem<Of>(bodies.bodies, system_.softening, fields);
    problem.targetSoftenings = problem.sourceSoftenings = bodies.softenings.as<Real>();
    return problem;
  }

  Buffer sumOn(Context& context, const LocalBodies& local, const PackedBodies& bodies,
               const ActiveBodies& active) const {
    Device& device = context.device();
    Buffer fields = device.allocate<Field>(needsAll(active) ? local.count : active.count());
    GravityProblem<Field> problem = problemOf<Field>(local, bodies, fields);
    if (!context.ranks().isAlone()) {
      usesTree_ ? sumOverTrees<Real>(context, local, bodies.bodies, system_.softening,
                                     system_.settings.openingAngle, fields)
                : sumRoundRing<Field>(context, local, bodies.bodies, system_.softening, fields);
    } else if (active.order == nullptr) {
      onOneRank_->sum(context, problem);
    } else if (!needsAll(active)) {
      GravityProblem<Field> tracers = problem;
      tracers.targets = {problem.targets.bodies + active.sourceCount, active.tracers, false};
      if (bodies.softenings) tracers.targetSoftenings += active.sourceCount;
      problem.targets.count = active.sources;
      tracers.fields += active.sources;
      for (const GravityProblem<Field>* part : {&problem, &tracers}) {
        if (part->targets.count > 0) DirectSum<Field>().sum(context, *part);
      }
    } else if constexpr (!Field::hasJerk) {
      const Buffer marks = device.allocate<std::uint32_t>(local.count);
      forEachItem(context, local.count, FillItems<std::uint32_t>{marks.as<std::uint32_t>(), 0});
      forEachItem(context, active.count(), MarkActive{active, marks.as<std::uint32_t>()});
      problem.isWanted = marks.as<std::uint32_t>();
      if (active.tracers == 0) problem.targets.count = active.sourceCount;
      onOneRank_->sum(context, problem);
      const Buffer all = std::exchange(fields, device.allocate<Field>(active.count()));
      forEachItem(context, active.count(), GatherActive<Field>{active, all.as<Field>(), fields.as<Field>()});
    }
    return fields;
  }

  Context& context_;
  Context& chosen_;
  const BodySystem& system_;
  const bool usesTree_;
  const std::unique_ptr<ForceSum<Field>> onOneRank_;
};

}  // namespace kinema
