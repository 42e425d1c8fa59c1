#pragma once

#include <optional>

#include "gravity/blocks/due_bodies.h"
#include "gravity/body_watch.h"
#include "gravity/external/external_field.h"
#include "gravity/forces/body_forces.h"
#include "gravity/nbody.h"

namespace kinema {

/// The integrator: it predicts, sums the forces, and corrects. Its users choose the length of a step. All is
/// collective.
template <class Field>
class BodyStepper {
public:
  using Real = typename Field::Real;

  BodyStepper(Context& context, const BodySystem& system, const BodyForces<Field>& forces, const Bodies& own);

  const BodyWatch& watch() const { return watch_; }

  /// The step that takes the bodies on by this length, in the user's units, from the state's own time.
  BodyStep<Field> stepOf(const BodyState& state, double length) const;

  /// Moves the active bodies, and returns the one that limits the next step. The state's time and clock must
  /// be at the step's end already. With individual steps, the result's rate is 1 over the shortest next one,
  /// on the clock. `mayOverwrite` says that no other state has this one's buffers, and is true afterward.
  QuickestBody take(BodyState& state, const BodyStep<Field>& step, const DueBodies& active,
                    bool& mayOverwrite) const;

  /// The state's bodies, as the force sums read them.
  PackedBodies bodiesOf(const BodyState& state) const;
  /// The fields less the potential's pull.
  Buffer mutualFieldsOf(const BodyState& state) const;
  /// For bodies that are all at one time. Only those that have not merged away are written, and on several
  /// ranks they are in the order of the local bodies.
  BodyOutput exported(const BodyState& state) const;

private:
  /// What a step finds, for each active body.
  struct Ends {
    Buffer motions;
    Buffer fields;
    Buffer energies{};
    Buffer drifts{};
    Buffer rates{};
  };

  PackedBodies predict(const BodyStep<Field>& step, const BodyState& end, const DueBodies& active) const;
  Buffer externalPullsAt(const BodyState& state, const Buffer& motions) const;
  QuickestBody correct(BodyState& state, const BodyStep<Field>& step, const DueBodies& active,
                       Ends& ends) const;
  void followInnerEnergy(BodyState& state, const Ends& ends, const Buffer& pulls, bool mayJump) const;
  void keep(BodyState& state, const DueBodies& active, const Ends& ends, bool mayOverwrite) const;

  Context& context_;
  const BodySystem& system_;
  const BodyForces<Field>& forces_;
  const BodyWatch watch_;
  std::optional<ExternalField<Real>> external_;
  Buffer userIndices_;  ///< only when there is one rank
};

}  // namespace kinema
