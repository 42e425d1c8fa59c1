#pragma once

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "particles/lines/line_steps.h"
#include "particles/particle_set.h"

namespace kinema {

/// Traces lines a few steps at a time. Between rounds their heads are on the host, where those that have
/// ended are dropped, and those in another rank's cells are sent there.
template <class View>
class LineRounds {
public:
  using Real = typename View::Real;
  using P = typename View::P;
  using Head = LineHead<P>;

  /// `speed` is the most cells that the flow crosses in a unit of time.
  LineRounds(Context& context, const View& view, const LineSettings& settings, double speed,
             const ParticleSet& first)
      : context_(context), view_(view), settings_(settings), usualTime_(Real(speed > 0 ? 1 / speed : 1)) {
    const Buffer heads = context.device().allocate<Head>(first.count);
    forEachItem(context, first.count, StartLines<View>{view, first.particles.as<P>(), heads.as<Head>()});
    heads_ = listOnHost<Head>(context.device(), heads);
  }

  /// Collective. Returns whether any rank has a line left. `sendHome` is as for migrate.
  template <class SendHome>
  bool gatherHeads(bool isDistributed, const SendHome& sendHome) {
    if (!isDistributed) return !heads_.empty();
    Ranks& ranks = context_.ranks();
    std::vector<int> homes;
    homes.reserve(heads_.size());
    for (Head& head : heads_)
      homes.push_back(head.p.status() == ParticleStatus::SeededOutside ? ranks.rank() : sendHome(head.p));
    heads_ = AllToAll(ranks, homes).carry(heads_.data());
    return ranks.any(!heads_.empty());
  }

  /// The block's columns are still on the device. With `keepsParticles`, `visited` has one for each tuple.
  LineBlock advance(bool keepsParticles) {
    Device& device = context_.device();
    const auto count = std::int64_t(heads_.size());
    const int room = pointsPerRound(count, settings_.maximumSteps);
    LineBlock block;
    for (const std::size_t bytes : {sizeof(Vec3<Real>), sizeof(Vec3<Real>), sizeof(Real)})
      block.columns.push_back({device.pool().allocate(count * room * bytes), bytes});
    visited_ = {keepsParticles ? device.allocate<P>(count * room) : Buffer(), count * room};
    const Buffer heads = device.upload(heads_);
    constexpr double stepWork = 128;
    forEachItem(
        context_, count,
        TraceLines<View>{view_, settings_, usualTime_, room, heads.as<Head>(),
                         block.columns[0].tuples.as<Vec3<Real>>(), block.columns[1].tuples.as<Vec3<Real>>(),
                         block.columns[2].tuples.as<Real>(), visited_.particles.as<P>()},
        {stepWork * room});
    const Buffer onHost = readableOnHost(device, heads);
    heads_.clear();
    block.segments.reserve(count);
    for (std::int64_t n = 0; n < count; ++n) {
      const Head& head = onHost.as<Head>()[n];
      block.segments.push_back(
          {n * room, head.p.id(), head.written, head.exitPatch, head.p.status(), head.end});
      if (head.end == LineEnd::None) heads_.push_back(head);
    }
    return block;
  }

  const ParticleSet& visited() const { return visited_; }

private:
  Context& context_;
  const View view_;
  const LineSettings settings_;
  const Real usualTime_;
  std::vector<Head> heads_;
  ParticleSet visited_;
};

}  // namespace kinema
