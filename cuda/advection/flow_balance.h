// How far a velocity is from suiting finite volumes, judged from a stratified random subset of the samples.
#pragma once

#include "advection/face_flow.h"
#include "advection/flow_review.h"
#include "core/counter_random.h"

namespace kinema {

template <class Real>
struct SampleFlowBalance : GridFlow<Real> {
  using Result = FlowBalance;
  static constexpr std::int64_t mostSamples = 1 << 16;

  // By the whole grid's indices, so that any number of ranks looks at the same samples.
  int wholeSize[3];
  int windowBegin[3];
  int ownedBegin[3];
  int ownedEnd[3];

  KINEMA_HOST_DEVICE std::int64_t wholeCount() const {
    return std::int64_t(wholeSize[0]) * wholeSize[1] * wholeSize[2];
  }

  KINEMA_HOST_DEVICE FlowBalance operator()(std::int64_t item) const {
    // One sample from each equal stretch of the grid, at a random place so as not to alias with a pattern in
    // the data.
    const double stretch = double(wholeCount()) / mostSamples;
    std::int64_t index = item;
    if (stretch > 1) index = std::int64_t((double(item) + CounterRandom(0, item).uniform()) * stretch);
    int at[3];
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] = int(index % wholeSize[axis]);
      index /= wholeSize[axis];
      if (at[axis] < ownedBegin[axis] || at[axis] >= ownedEnd[axis]) return {};
    }
    const Sample s =
        this->lattice.sample(at[0] - windowBegin[0], at[1] - windowBegin[1], at[2] - windowBegin[2]);
    const Links open = this->linksAt(s);
    if (open == 0) return {};

    double volume = 1;
    double speed = 0;
    double crossings = 0;
    double blocked = 0;
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (this->velocity[axis] == nullptr) continue;
      const double along = std::fabs(this->velocity[axis][s.index]);
      volume *= this->volumeAt(s, axis);
      speed += along;
      crossings += along / wholeSize[axis];
      blocked += along * (int(!isOpen(open, axis, -1)) + int(!isOpen(open, axis, 1))) / 2;
    }
    const double weight = volume * speed;
    return {weight, weight * std::fabs(this->divergenceAt(s)), weight * crossings, volume * blocked};
  }
};

}  // namespace kinema
