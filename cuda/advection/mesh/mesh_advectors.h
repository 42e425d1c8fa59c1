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

  int reachOf(double) const final { return 0; }
  std::unique_ptr<Advector<Real>> forSlab(Context&, const Grid&) const final {
    throw Error("A mesh cannot stream in slabs. Raise MemoryLimit, or set Device to CPU.");
  }
  void freezeAt(double weight) final { weight_ = weight; }
  std::string interpolation() const final {
    return wantsHardware_ ? "Exact, because the input is a mesh" : "Exact";
  }

protected:
  /// Of the later time step.
  double weight() const { return weight_; }

private:
  const bool wantsHardware_;
  double weight_ = 0;
};

}  // namespace kinema
