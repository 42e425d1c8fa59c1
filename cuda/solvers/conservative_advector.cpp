#include <algorithm>

#include "math/conservative_sweep.h"
#include "solvers/advector.h"
#include "solvers/back_end.h"
#include "solvers/grid_tables.h"

namespace kinema {
namespace {

template <class Real>
class ConservativeAdvector final : public Advector<Real> {
public:
  ConservativeAdvector(Context& context, const Grid& grid, const Medium<Real>& medium, bool wantsHardware)
      : context_(context),
        grid_(grid),
        lattice_(grid.lattice()),
        medium_(medium),
        wantsHardware_(wantsHardware),
        tables_(context.device()),
        order_(grid.isFlat() ? std::vector{0, 2} : std::vector{0, 1, 2}) {
    for (int axis = 0; axis < 3; ++axis) axes_[axis] = tables_.addGeometry(grid.axes[axis]);
    std::stable_sort(order_.begin(), order_.end(),
                     [&](int a, int b) { return grid.axes[a].worldAxis < grid.axes[b].worldAxis; });
  }

  StepBounds surveyFlow(double direction) override {
    double rate = 0;
    for (const Velocity& velocity : medium_.velocities()) {
      withFlag(medium_.hasSolids(), [&](auto masked) {
        SurveyOutflow<Real, masked> outflow{lattice_, {}, medium_.links().template as<Links>(), {}, {}};
        for (int axis = 0; axis < 3; ++axis) {
          outflow.axes[axis] = axes_[axis];
          outflow.velocity[axis] = velocity[velocity[axis] ? axis : 0].as<Real>();
          outflow.direction[axis] = velocity[axis] ? Real(direction) : 0;
        }
        rate = std::max(rate, survey(context_, outflow)[0]);
      });
    }
    return {0.9 / rate, 1 / rate};
  }

  int reachOf(double) const override { return sweepsReach; }

  std::unique_ptr<Advector<Real>> forSlab(Context& context, const Grid& slab) const override {
    return std::make_unique<ConservativeAdvector>(context, slab, medium_, false);
  }

  void beginStep(const Velocity& velocity, const Buffer& links, double step, bool,
                 std::int64_t stepNumber) override {
    links_ = links.as<Links>();
    velocity_ = velocity;
    step_ = step;
    reversed_ = stepNumber % 2 != 0;
  }

  Buffer carry(const Buffer& values, const FaceValues<Real>& faces) override {
    Swept swept{values, {}};
    const int last = int(order_.size()) - 1;
    for (int n = 0; n <= last; ++n) {
      // Alternating the order cancels the splitting's first-order error.
      const int axis = order_[reversed_ ? last - n : n];
      swept = sweep(swept, faces, axis,
                    n == 0     ? SweepPhase::First
                    : n < last ? SweepPhase::Middle
                               : SweepPhase::Last);
    }
    return swept.values;
  }

  void endStep() override { velocity_ = {}; }

  std::string interpolation() const override {
    return wantsHardware_ ? "Exact, because the Conservative scheme interpolates nothing" : "Exact";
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
          run(context_, Sweep<Real, along, when, masked>{
                            lattice_, axes_[axis], links_, velocity_[axis].template as<Real>(), Real(step_),
                            faces, from.values.template as<Real>(), from.density.template as<Real>(),
                            to.values.template as<Real>(), to.density.template as<Real>()});
        });
      });
    });
    return to;
  }

  Context& context_;
  const Grid& grid_;
  const Lattice lattice_;
  const Medium<Real>& medium_;
  const bool wantsHardware_;
  GridTables<Real> tables_;
  std::array<AxisTables<Real>, 3> axes_{};
  std::vector<int> order_;
  Velocity velocity_;
  const Links* links_ = nullptr;
  double step_ = 0;
  bool reversed_ = false;
};

}  // namespace

template <class Real>
std::unique_ptr<Advector<Real>> makeConservativeAdvector(Context& context, const Grid& grid,
                                                         const Medium<Real>& medium, bool wantsHardware) {
  return std::make_unique<ConservativeAdvector<Real>>(context, grid, medium, wantsHardware);
}

template std::unique_ptr<Advector<float>> makeConservativeAdvector(Context&, const Grid&,
                                                                   const Medium<float>&, bool);
template std::unique_ptr<Advector<double>> makeConservativeAdvector(Context&, const Grid&,
                                                                    const Medium<double>&, bool);

}  // namespace kinema
