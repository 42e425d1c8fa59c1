// Moves bodies between the ranks that own them and the ranks that compute them. All of it is collective.
#pragma once

#include "gravity/body_system.h"
#include "gravity/nbody.h"

namespace kinema {

/// The first state, with no fields yet. On several ranks, each gets an even part of all the bodies.
BodyState distributeEvenly(Context& context, const BodySystem& system, const Bodies& own);

/// The same state, with each body on the rank whose part of space it is in now.
template <class Field>
BodyState distributeBySpace(Context& context, const BodySystem& system, BodyState state);

/// Replaces the output of the local bodies by that of this rank's own bodies, on the host.
template <class Real>
void sendToOwners(Context& context, const BodyOwners& owners, const LocalBodies& local, BodyOutput& output);

/// Merges the results of all ranks. Every rank gets the same value.
template <class Result>
Result mergeOverRanks(Ranks& ranks, const Result& own) {
  if (ranks.isAlone()) return own;
  Result all{};
  for (const Result& part : ranks.gather(own)) all.merge(part);
  return all;
}

}  // namespace kinema
