#include "gravity/ranks/first_rank.h"

#include "core/rank_lists.h"
#include "core/transfers.h"

namespace kinema {
namespace {

/// The other ranks' states have the first's times, and no bodies.
class OnFirstRank final : public NBody {
public:
  OnFirstRank(Context& context, const Bodies& own, const NBodySettings& settings)
      : ranks_(context.ranks()),
        alone_(aloneOn(context.device(), context)),
        delivery_(ranks_, std::vector<int>(own.count(), 0)),
        settings_(settings) {
    Bodies all{delivery_.carry(own.motions.data()), delivery_.carry(own.masses.data())};
    if (settings.hasSoftenings) all.softenings = delivery_.carry(own.softenings.data());
    if (settings.merges) all.radii = delivery_.carry(own.radii.data());
    if (ranks_.rank() == 0) run_ = NBody::create(alone_, all, settings);
  }

  State initialState() override { return shared(run_ ? run_->initialState() : State()); }
  double stepEnd(const State& state) override { return ofFirst(run_ ? run_->stepEnd(state) : 0); }
  State advance(const State& state, double limit) override {
    return shared(run_ ? run_->advance(state, limit) : State());
  }
  State partialStep(const State& state, double elapsed) override {
    return shared(run_ ? run_->partialStep(state, elapsed) : State());
  }

  void planFor(double elapsed) override {
    if (run_) run_->planFor(elapsed);
    ranks_.checkIn();
  }

  double virialRatio() override { return ofFirst(run_ ? run_->virialRatio() : 0); }
  bool usesTree() const override { return ofFirst(run_ && run_->usesTree()); }
  ForceError forceError(const State& state) override {
    return ofFirst(run_ ? run_->forceError(state) : ForceError());
  }

  BodyOutput output(const State& state) override {
    BodyOutput all = run_ ? run_->output(state) : BodyOutput();
    const auto share = [&](auto&... values) { ((values = ofFirst(values)), ...); };
    share(all.totals, all.relativeEnergyError, all.energyIsLost, all.innerEnergyIsLost, all.inaccurateBody,
          all.forcesAreBlurred, all.energyLostInMergers);
    all.warnings.resize(ofFirst(all.warnings.size()));
    for (std::string& warning : all.warnings) warning = ranks_.gatherBytes(warning).front();
    settings_.usesDouble ? sendBack<double>(all) : sendBack<float>(all);
    if (settings_.merges) {
      all.masses = delivery_.carryBack(std::move(all.masses));
      all.radii = delivery_.carryBack(std::move(all.radii));
      all.mergedInto = delivery_.carryBack(std::move(all.mergedInto));
    }
    return all;
  }

private:
  template <class Value>
  Value ofFirst(const Value& own) const {
    struct Parcel {
      Value value;
    };
    return ranks_.gather(Parcel{own}).front().value;
  }

  State shared(State state) const {
    const auto times = ofFirst(std::array{state.elapsed, double(state.steps), state.lastStep});
    return run_ ? std::move(state) : State{times[0], std::int64_t(times[1]), times[2], {}};
  }

  template <class Real>
  void sendBack(BodyOutput& all) const {
    const auto send = [&](Buffer& buffer, auto value) {
      using Value = decltype(value);
      buffer = cpuDevice().upload(
          delivery_.carryBack(run_ ? listOnHost<Value>(*all.device, buffer) : std::vector<Value>()));
    };
    for (Buffer* vectors : {&all.positions, &all.velocities, &all.accelerations})
      send(*vectors, Vec3<Real>{});
    send(all.potentials, Real{});
    all.device = &cpuDevice();
  }

  Ranks& ranks_;
  Context alone_;
  const AllToAll delivery_;
  const NBodySettings settings_;
  std::unique_ptr<NBody> run_;
};

}  // namespace

std::unique_ptr<NBody> runOnFirstRank(Context& context, const Bodies& own, const NBodySettings& settings) {
  return std::make_unique<OnFirstRank>(context, own, settings);
}

}  // namespace kinema
