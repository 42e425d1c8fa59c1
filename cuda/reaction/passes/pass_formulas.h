// What each pass of a reaction computes at a sample. ReactionPasses says what the weights mean.
#pragma once

#include "equations/analysis/staging.h"
#include "reaction/reaction_domain.h"

namespace kinema {

enum class PassKind {
  Initial,
  Stage,
  StiffStage,
  Relax,
  Euler,
  Kicks,
  Assess,
  AssessImplicit,
  AssessStiff,
  AssessReactions,
  FreeRates,
  Diffusivities,
  Rigidities,
  Ripples,
  StandInsAtFaces,
  Outputs
};

/// A step's error is estimated as this times its difference from the trapezoidal rule.
inline constexpr double errorWeight = 0.8;

class PassFormulas {
public:
  using Id = equations::Id;

  struct Results {
    std::vector<Id> stores;
    std::vector<Id> maxima{};
    /// For the values that later levels read: the plane of each store, and what is then done to it.
    std::vector<std::pair<int, equations::Op>> destinations{};
  };

  /// A value under `tiny` counts as 0.
  PassFormulas(const ReactionProblem& problem, PassKind kind, double tiny);

  ReactionDomain::Planes planes() const;
  /// How many passes must come before the last.
  int levelCount() const;
  bool hasSums() const;
  Results ofLevel(int level, ReactionDomain& domain) const;
  Results ofLast(ReactionDomain& domain) const;

private:
  bool assesses() const { return kind_ >= PassKind::Assess && kind_ <= PassKind::AssessReactions; }
  std::vector<Id> typedRoots();
  /// How far each value can move under the disturbance that the uniforms give.
  std::vector<Id> movesOf(const std::vector<Id>& values, ReactionDomain& domain, bool isDifferentiated) const;
  Results stage(std::vector<Id> rates, ReactionDomain& domain) const;
  Results assessment(const std::vector<Id>& lowered, ReactionDomain& domain) const;

  const ReactionProblem& problem_;
  const PassKind kind_;
  const int count_;
  const double tiny_;
  equations::Graph typed_;
  std::vector<Id> roots_;
  std::vector<equations::StoredValue> stored_;
};

}  // namespace kinema
