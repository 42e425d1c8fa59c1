// Bodies that touch become one. The state then has fewer bodies, and a record of which they are.
#pragma once

#include "gravity/body_system.h"
#include "gravity/mergers/contacts.h"
#include "gravity/nbody.h"

namespace kinema {

struct MergerRecord {
  std::vector<std::uint32_t> userIndices;  ///< of the bodies that are left
  Buffer userIndicesOnDevice;
  /// In the order of the mergers: the index in the input of a body that went, and of the one that it went
  /// into.
  std::vector<std::array<std::uint32_t, 2>> mergers{};
};

/// The active bodies' first contacts in this step, the earliest first.
template <class Field>
std::vector<Contact> findContacts(Context& context, const BodySystem& system, const BodyState& state,
                                  const BodyStep<Field>& step, const ActiveBodies& active);

/// Merges the pairs at their centres of mass. All the bodies must be at one time. The state is left with no
/// fields.
void mergeBodies(Context& context, const std::vector<Contact>& contacts, BodyState& state);

/// Completes an output of which only the bodies that are left have been written. It ends up on the host.
template <class Real>
void showMergers(const BodySystem& system, const BodyState& state, BodyOutput& output);

}  // namespace kinema
