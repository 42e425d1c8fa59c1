#pragma once

#include <numeric>

#include "core/devices/side_thread.h"
#include "filters/particles/flow_input.h"
#include "particles/physics/physics_problem.h"

namespace kinema {

/// Arrays that are read along the paths, and so are linear in time, as the velocity is.
class PathArrays {
public:
  /// `origin` may be null if there are no arrays.
  PathArrays(FlowInput& flow, std::vector<NamedArray> arrays, InputSeries* origin)
      : flow_(flow), arrays_(std::move(arrays)), origin_(origin) {
    for (const NamedArray& array : arrays_) components_.push_back(flow.componentsOf(array));
    if (!arrays_.empty()) clock_ = flow.series().clockOf(*origin_);
  }

  /// Of each array, at the start.
  const std::vector<int>& components() const { return components_; }
  int allComponents() const { return std::accumulate(components_.begin(), components_.end(), 0); }
  /// How many components the device holds at once, in all the time steps.
  double componentsHeld() const { return allComponents() * (clock_.isSteady() ? 1 : 2); }

  ArraySeries series(Context& context, bool usesDouble) const {
    return {[*this, &context, usesDouble](int step) { return load(context, usesDouble, step); },
            allComponents(), clock_};
  }

private:
  std::vector<SampledArray> load(Context& context, bool usesDouble, int step) const {
    SideThread::leaveToMainThread();  // a filter upstream may be deleted while a frame is written ahead
    std::vector<SampledArray> loaded;
    for (std::size_t n = 0; n < arrays_.size(); ++n) {
      loaded.push_back(flow_.upload(context, usesDouble, arrays_[n], *origin_, step));
      if (int(loaded.back().planes.size()) == components_[n]) continue;
      throw Error(arrays_[n].property, " names '", arrays_[n].selection.name,
                  "', whose number of components changes with time. Choose another.");
    }
    return loaded;
  }

  FlowInput& flow_;
  std::vector<NamedArray> arrays_;
  InputSeries* origin_;
  std::vector<int> components_;
  InputClock clock_;
};

}  // namespace kinema
