#pragma once

#include "core/rank_lists.h"
#include "volumes/control_volumes.h"

namespace kinema {

/// The samples nearest to some places, on whichever ranks they are. It gives values to the points and cells
/// of a dataset that are no samples of this rank's: those of patches, ghosts and loose points.
class NearestSamples {
public:
  /// Collective. `points` are in the input's coordinates, and `context` is on the CPU.
  NearestSamples(Context& context, const ControlVolumes& volumes, const std::vector<Vec3d>& points);

  /// Collective. From a value for each sample, one for each place. Both are in host memory.
  template <class Value>
  std::vector<Value> fetch(const Value* atSamples) const {
    std::vector<Value> answers(asked_.size());
    for (std::size_t n = 0; n < asked_.size(); ++n) answers[n] = atSamples[asked_[n]];
    return delivery_->carryBack(std::move(answers));
  }

private:
  std::unique_ptr<AllToAll> delivery_;
  std::vector<std::int32_t> asked_;
};

/// For each place, the nearest sample that this rank owns; -1 if it owns none.
std::vector<std::int32_t> nearestOwnSamples(Context& context, const ControlVolumes& volumes,
                                            const std::vector<Vec3d>& places);

}  // namespace kinema
