// The passes that prepare physics for an interval, and write its output.
#pragma once

#include "particles/physics/physics_view.h"

namespace kinema {

struct LayerRange {
  double largest;
  bool isFaulty;

  KINEMA_HOST_DEVICE void merge(const LayerRange& other) {
    largest = larger(largest, other.largest);
    isFaulty = isFaulty || other.isFaulty;
  }
};

/// Writes each cell's factor on the diffusivity.
template <class View>
struct FindLayers {
  using Real = typename View::Real;
  using Result = LayerRange;
  View view;
  const Real* values;
  bool onCells;
  const std::uint32_t* isOnBoundary;  ///< for each node of a mesh, if the values are on them
  Real* factors;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t cell) const {
    const Real factor = view.layerFactor(cell, values, onCells, isOnBoundary);
    factors[cell] = factor;
    const bool isFaulty = !isFinite(factor);
    return {isFaulty ? 0 : factor, isFaulty};
  }
};

/// As ExportMotion. The statuses that follow from the time, or from ground that is dry, are found here.
template <class View>
struct ExportPhysics {
  using Real = typename View::Real;
  using P = typename View::P;

  PhysicsView<View> physics;
  const P* particles;
  const Vec3<Real>* carried;  ///< velocities; null without inertia
  double elapsed;
  double slack;  ///< a birth or a death this close to the time has happened
  bool areById;
  Vec3<Real>* velocities;
  Real* ages;
  ParticleStatus* statuses;
  std::int16_t* exitPatches;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Body<P, Real> body{particles[index], carried != nullptr ? carried[index] : Vec3<Real>{}};
    const P& p = body.p;
    ParticleStatus status = p.status();
    double age = p.ageAtStop;
    if (p.moves()) {
      age = elapsed - physics.birthOf(p);
      if (age < -slack) {
        status = ParticleStatus::Unreleased;
      } else if (body.hasBegun() && age >= physics.maximumAge - slack) {
        status = ParticleStatus::TooOld;
      } else if (physics.flow().isSolid(p)) {
        status = ParticleStatus::StoppedAtSolid;
        if (!body.hasBegun()) age = 0;
      }
      age = clampTo(age, 0.0, physics.maximumAge);
    }
    const std::int64_t place = areById ? p.id() : index;
    velocities[place] = status == ParticleStatus::Moving
                            ? physics.view.inInputUnits(p, physics.velocityOf(body, elapsed))
                            : Vec3<Real>{};
    ages[place] = Real(age);
    statuses[place] = status;
    exitPatches[place] =
        std::int16_t(status == ParticleStatus::LeftDomain ? physics.view.exitPatchOf(p) : -1);
  }
};

/// The components of one array, from `first` on.
template <class P, class Real>
struct ExportIntegrals {
  const P* particles;
  const double* integrals;
  int all;
  int first;
  int components;
  bool areById;
  Real* tuples;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t place = areById ? particles[index].id() : index;
    for (int c = 0; c < components; ++c)
      tuples[place * components + c] = Real(integrals[index * all + first + c]);
  }
};

/// For a .cu file: the kernels that a SteppedPhysics launches, ShortSteps apart.
#define KINEMA_PHYSICS_ON_DEVICE(View)            \
  KINEMA_FOR_EACH_ON_DEVICE(GeneralSteps<View>)   \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(FindLayers<View>) \
  KINEMA_FOR_EACH_ON_DEVICE(ExportPhysics<View>)  \
  KINEMA_FOR_EACH_ON_DEVICE(ExportIntegrals<View::P, View::Real>)

}  // namespace kinema
