#pragma once

#include <memory>
#include <string>

#include "grid/flow_scales.h"
#include "grid/grid_tables.h"
#include "grid/interpolation.h"
#include "grid/medium.h"
#include "particles/grid/particle_grid.h"

namespace kinema {

namespace device {
class FilteredVolume;
}

/// From a sample to its cell's low or high face, in mean spacings.
double reachOfCell(const Axis& axis, int sample, bool high);

/// A medium in the form that particles read, one interval between time steps at a time.
template <class Real>
class ParticleFlow {
public:
  /// `grid`, which may be a rank's window, must outlive this object.
  /// Paths may cross a pole at those faces of each axis for which `mayBePole` is set.
  ParticleFlow(Context& context, const Grid& grid, MediumSource source, bool wantsHardware,
               const std::array<std::array<bool, 2>, 3>& mayBePole);

  /// Collective.
  void enter(const InputInterval& interval);

  /// Without what GridParticleDomain adds: the walls, and what this rank owns.
  const ParticleGrid<Real>& view() const { return view_; }
  const Buffer& links() const { return links_; }
  const FlowScales& scales() const { return scales_; }

  /// 0 if hardware interpolation is not in use.
  Texture texture(int end) const { return textures_[end]; }
  /// Why hardware interpolation cannot be used, worded to follow "because"; null if it can.
  const char* obstacleToHardware() const { return obstacleToFiltering(context_, grid_, medium_); }

private:
  ParticleAxis<Real> describe(const Axis& window, const std::array<bool, 2>& mayBePole);
  void describeLatitude(int axis);
  void pack(Velocity velocity, int end);

  Context& context_;
  const Grid& grid_;
  const bool wantsHardware_;
  Medium<Real> medium_;
  GridTables<Real> tables_;
  GridTables<double> centres_;
  ParticleGrid<Real> view_{};
  std::array<AxisTables<Real>, 3> windowAxes_{};
  const Real* shrinkage_ = nullptr;  ///< of the window's parallels
  Buffer links_;
  std::array<Buffer, 2> texels_;
  std::array<std::shared_ptr<device::FilteredVolume>, 2> volumes_;
  std::array<Texture, 2> textures_{};
  bool isReady_ = false;
  FlowScales scales_;
};

}  // namespace kinema
