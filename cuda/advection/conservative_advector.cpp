#include <algorithm>

#include "advection/advector.h"
#include "advection/conservative_sweep.h"
#include "advection/flow_geometry.h"
#include "grid/kernels/launch.h"

namespace kinema {
namespace {

template <class Real>
class ConservativeAdvector final : public Advector<Real> {
public:
  ConservativeAdvector(Context& context, const Grid& grid, const Medium<Real>& medium, bool compresses,
                       bool wantsHardware)
      : context_(context),
        grid_(grid),
        lattice_(grid.lattice()),
        medium_(medium),
        compresses_(compresses),
        wantsHardware_(wantsHardware),
        geometry_(context, grid),
        order_(grid.isFlat() ? std::vector{0, 2} : std::vector{0, 1, 2}) {
    std::stable_sort(order_.begin(), order_.end(),
                     [&](int a, int b) { return grid.axes[a].worldAxis < grid.axes[b].worldAxis; });
  }

  StepBounds findStepBounds(double direction) override {
    double rate = 0;
    for (const Velocity& velocity : medium_.velocities()) {
      withFlag(medium_.hasSolids(), [&](auto masked) {
        MaxOutflow<Real, masked> outflow{lattice_, {}, medium_.links().template as<Links>(), {}, {}};
        for (int axis = 0; axis < 3; ++axis) {
          outflow.axes[axis] = geometry_.axis(axis);
          outflow.velocity[axis] = velocity[velocity[axis] ? axis : 0].as<Real>();
          outflow.direction[axis] = velocity[axis] ? Real(direction) : 0;
        }
        rate = std::max(rate, reduceMax(context_, outflow).rate);
      });
    }
    return {0.9 / rate, 1 / rate, 1 / rate};
  }

  void reviewFlow(double elapsed, double duration) const override {
    const MediumSource& source = medium_.source();
    if (!source.warn) return;
    FlowBalance sums{};
    for (const Velocity& velocity : medium_.velocities())
      sums.merge(geometry_.balanceOf(velocity, medium_.links().template as<Links>()));
    warnOfFlow(source, sums, compresses_, elapsed, duration);
  }

  int reachOf(const AdvectionStep&) const override { return sweepsReach; }

  std::unique_ptr<Advector<Real>> forSlab(Context& context, const Grid& slab) const override {
    return std::make_unique<ConservativeAdvector>(context, slab, medium_, compresses_, false);
  }

  void beginStep(const FrozenFlow& flow, const Buffer& links, const AdvectionStep& step) override {
    links_ = links.as<Links>();
    velocity_ = blended<Real>(context_, grid_, flow);
    step_ = step.length;
    reversed_ = step.number % 2 != 0;
  }

  Buffer carry(const Buffer& values, const FaceValues<Real>& faces,
               const ValueBounds<Real>& inflowRange) override {
    Swept swept{values, {}};
    const int last = int(order_.size()) - 1;
    for (int n = 0; n <= last; ++n) {
      // Alternating the order cancels the splitting's first-order error.
      const int axis = order_[reversed_ ? last - n : n];
      swept = sweep(swept, faces, axis,
                    n == 0                     ? SweepPhase::First
                    : n < last || !compresses_ ? SweepPhase::Middle
                                               : SweepPhase::Last);
    }
    geometry_.correctFaces(velocity_, links_, step_, compresses_ ? &inflowRange : nullptr, values,
                           swept.values);
    return swept.values;
  }

  void endStep() override { velocity_ = {}; }

  std::string interpolation() const override {
    if (!wantsHardware_) return "Exact";
    return compresses_ ? "Exact, because the Conservative scheme interpolates nothing"
                       : "Exact, because these Conditions need finite volumes";
  }

private:
  struct Swept {
    Buffer values;
    Buffer density;
  };

  Swept sweep(const Swept& from, const FaceValues<Real>& faces, int axis, SweepPhase phase) {
    const auto allocate = [&] { return context_.device().template allocate<Real>(grid_.count()); };
    Swept to{allocate(), phase == SweepPhase::Last ? Buffer() : allocate()};
    withConstant<0, 1, 2>(axis, [&](auto along) {
      withConstant<SweepPhase::First, SweepPhase::Middle, SweepPhase::Last>(phase, [&](auto when) {
        withFlag(medium_.hasSolids(), [&](auto masked) {
          Sweep<Real, along, when, masked> pass{};
          pass.lattice = lattice_;
          pass.tables = geometry_.axis(axis);
          pass.links = links_;
          pass.velocity = velocity_[axis].template as<Real>();
          pass.step = Real(step_);
          pass.faces = faces;
          pass.in = from.values.template as<Real>();
          pass.densityIn = from.density.template as<Real>();
          pass.out = to.values.template as<Real>();
          pass.densityOut = to.density.template as<Real>();
          run(context_, pass);
        });
      });
    });
    return to;
  }

  Context& context_;
  const Grid& grid_;
  const Lattice lattice_;
  const Medium<Real>& medium_;
  const bool compresses_;
  const bool wantsHardware_;
  const FlowGeometry<Real> geometry_;
  std::vector<int> order_;
  Velocity velocity_;
  const Links* links_ = nullptr;
  double step_ = 0;
  bool reversed_ = false;
};

}  // namespace

template <class Real>
std::unique_ptr<Advector<Real>> makeConservativeAdvector(Context& context, const Grid& grid,
                                                         const Medium<Real>& medium, bool compresses,
                                                         bool wantsHardware) {
  return std::make_unique<ConservativeAdvector<Real>>(context, grid, medium, compresses, wantsHardware);
}

template std::unique_ptr<Advector<float>> makeConservativeAdvector(Context&, const Grid&,
                                                                   const Medium<float>&, bool, bool);
template std::unique_ptr<Advector<double>> makeConservativeAdvector(Context&, const Grid&,
                                                                    const Medium<double>&, bool, bool);

}  // namespace kinema
