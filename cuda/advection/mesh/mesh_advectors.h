#pragma once

#include "advection/advector.h"
#include "core/error.h"

namespace kinema {

/// Conservative if it `compresses`, and else Advective.
template <class Real>
std::unique_ptr<Advector<Real>> makeFluxAdvector(Context& context, const Grid& grid,
                                                 const Medium<Real>& medium, bool compresses,
                                                 bool wantsHardware);

/// MacCormack if it is `corrected`, and else Semi-Lagrangian.
template <class Real>
std::unique_ptr<Advector<Real>> makePathAdvector(Context& context, const Grid& grid,
                                                 const Medium<Real>& medium, bool corrected,
                                                 bool wantsHardware);

/// What the two have in common. A mesh has no slabs, and each keeps within its own halo.
template <class Real>
class MeshAdvector : public Advector<Real> {
public:
  explicit MeshAdvector(bool wantsHardware) : wantsHardware_(wantsHardware) {}

  int reachOf(const AdvectionStep&) const final { return 0; }
  std::unique_ptr<Advector<Real>> forSlab(Context&, const Grid&) const final {
    throw Error("A mesh cannot stream in slabs. Raise MemoryLimit, or set Device to CPU.");
  }
  void beginStep(const FrozenFlow& flow, const Buffer&, const AdvectionStep& step) final {
    weight_ = flow.weight;
    prepare(flow, step.length, step.isWhole());
  }
  std::string interpolation() const final {
    return wantsHardware_ ? "Exact, because the input is a mesh" : "Exact";
  }

protected:
  virtual void prepare(const FrozenFlow& flow, double step, bool isWhole) = 0;
  /// Of the later time step.
  double weight() const { return weight_; }

private:
  const bool wantsHardware_;
  double weight_ = 0;
};

}  // namespace kinema
