#include "advection/mesh/flow_network.h"

#include "core/algorithms/for_each.h"
#include "core/transfers.h"

namespace kinema {

template <class Real>
FlowNetwork<Real>::FlowNetwork(Context& context, const ControlVolumes& volumes, const Medium<Real>& medium)
    : context_(context),
      volumes_(volumes),
      medium_(medium),
      linkStarts_(readableOnDevice(context.device(), volumes.links().starts)),
      faceStarts_(uploadEach<std::uint32_t>(context.device(), volumes.count() + 1, [&](std::int64_t sample) {
        return std::uint32_t(volumes.links().entryCount() + volumes.faces().startOf(sample));
      })) {
  checkRowCount(volumes.links().entryCount() + volumes.faces().entryCount());
}

template <class Real>
bool FlowNetwork<Real>::enter() {
  Device& device = context_.device();
  const std::int64_t count = volumes_.count();
  const Buffer fluid = medium_.hasSolids() ? readableOnHost(device, medium_.links()) : Buffer();
  bool changes = !sizes_ || bool(fluid) != bool(fluid_);
  for (std::int64_t sample = 0; fluid && !changes && sample < count; ++sample)
    changes = (fluid.as<Links>()[sample] != 0) != isFluid(sample);
  if (!context_.ranks().any(changes)) return false;

  sizes_ = {};
  fluid_ = fluid;
  const Rows<VolumeLink>& links = volumes_.links();
  others_ = uploadEach<std::int32_t>(device, links.entryCount(), [&](std::int64_t n) {
    const VolumeLink& link = links.entry(n);
    if (!fluid_) return link.other;
    const std::int32_t own = links.entry(link.twin).other;
    return isFluid(own) && isFluid(link.other) ? link.other : own;
  });
  sizes_ = uploadEach<Real>(device, count, [&](std::int64_t sample) {
    return Real(isFluid(sample) ? volumes_.volume(sample) / volumes_.unitVolume() : 0);
  });
  view_ = {linkStarts_.as<std::uint32_t>(), faceStarts_.as<std::uint32_t>(), others_.as<std::int32_t>(),
           sizes_.as<Real>()};
  return true;
}

template <class Real>
TurnoverRates FlowNetwork<Real>::ratesOf(double direction, double shareOverUsual, bool byWidths) const {
  const std::int64_t count = volumes_.ownCount();
  const Buffer turnovers = context_.device().template allocate<Turnover>(count);
  const MediumStep& first = medium_.stepAt(0);
  const MediumStep& second = medium_.stepAt(1);
  forEachItem(context_, count,
              FindTurnovers<Real>{view_,
                                  {first.flows.as<Real>(), second.flows.as<Real>()},
                                  {viewOf(first.velocity), viewOf(second.velocity)},
                                  Real(direction),
                                  byWidths && volumes_.onCells() ? volumes_.cells().dimension() : 1,
                                  turnovers.as<Turnover>()},
              {32});
  const auto over = [&](double limit) {
    return mergedOverParts(context_.ranks(), context_.ranks().size(),
                           reduceItems(context_, count, WeighTurnovers{turnovers.as<Turnover>(), limit}));
  };
  const WeighTurnovers::Result all = over(0);
  if (!(all.weight > 0)) return {all.rate, all.rate};
  // The limits step down by a ratio that is near no simple fraction, so that round-off never decides.
  const auto limitAt = [&](int rung) { return all.rate * std::pow(0.87, rung); };
  int rung = 0;
  for (int stride = 128; stride > 0; stride /= 2) {
    if (over(limitAt(rung + stride)).weight <= shareOverUsual * all.weight) rung += stride;
  }
  return {all.rate, limitAt(rung)};
}

template <class Real>
FlowBalance FlowNetwork<Real>::balanceOf(const Vec3<float>* slopes) const {
  Ranks& ranks = context_.ranks();
  Bounds bounds;
  for (std::int64_t sample = 0; sample < volumes_.ownCount(); ++sample) bounds.add(volumes_.place(sample));
  const double spacing = volumes_.cells().spacing();
  const Vec3d extent =
      mergedOverParts(ranks, ranks.size(), bounds).extent() + Vec3d{spacing, spacing, spacing};
  FlowBalance sums{};
  for (int end = 0; end < int(medium_.velocities().size()); ++end) {
    const MediumStep& step = medium_.stepAt(end);
    sums.merge(reduceItems(
        context_, volumes_.ownCount(),
        WeighFlow<Real>{view_, slopes, step.flows.as<Real>(), viewOf(step.velocity), extent}, {64}));
  }
  return mergedOverParts(ranks, ranks.size(), sums);
}

template class FlowNetwork<float>;
template class FlowNetwork<double>;

}  // namespace kinema
