#pragma once

#include <map>
#include <memory>

#include "balance/balance_setup.h"
#include "balance/flux_kernels.h"
#include "core/algorithms/for_each.h"

namespace kinema {

struct PatchFluxes {
  std::vector<double> entering;  ///< through each patch, and then by every other way but the sources
  double magnitude = 0;          ///< the sum of all the parts' magnitudes
};

/// What an output says of a field, beside its values.
struct FieldReport {
  double total;  ///< the integral of the capacity times the field
  PatchFluxes fluxes;
  std::vector<std::string> warnings{};
};

/// The balance of the fields on a grid or a mesh: C (∂c/∂t + u·∇c) = ∇·(D∇c) + source, under their
/// conditions. It finds the terms that conditions add, and keeps those that have not changed. All methods
/// that compute are collective.
class Balance {
public:
  enum class Use {
    Steady,  ///< terms are in Double, and include what flows in
    InTime   ///< terms are in the medium's precision
  };

  /// What a field's terms depend on, beside its conditions.
  struct Field {
    int index;  ///< in the conditions
    double diffusivity;
    double offset = 0;
  };

  /// A field's values, with what its fluxes are found from.
  struct Solution {
    Field field;
    RealArray values;
    std::shared_ptr<const Terms> terms;
    /// The terms a little earlier, in the same places, if they change.
    std::shared_ptr<const Terms> earlier = terms;
    double lapse = 0;
    RealArray ownDiffusivity{};
    RealArray ownRate{};
  };

  /// `grid` must outlive this.
  Balance(Context& context, const Grid& grid, BalanceSetup setup, Use use);

  const BalanceSetup& setup() const { return setup_; }
  Use use() const { return use_; }
  const Geometry& geometry() const { return *geometry_; }
  void setMedium(MediumView medium);

  /// Throws Error if a line's place matches nothing. A place that may yet match, since it depends on the time
  /// or on an input that changes, is tried again at each call.
  void checkPlaces(const Moment& moment, bool mediumChanges);
  /// A warning about a place that has never matched; empty if all have.
  std::string unmatchedPlace() const;

  /// Throws Error if a line is not finite.
  std::shared_ptr<const Terms> termsAt(const Field& field, const Moment& moment);
  RuledFaces ruledFaces(const Field& field, const Terms& terms);

  /// `arrays` has the values of each of the conditions' inputs that an initial value reads.
  template <class Real>
  Buffer initialValues(int field, const std::vector<Buffer>& arrays);

  /// Writes the held values, in place.
  template <class Real>
  void hold(const Terms& terms, Real* values) const;

  /// After a scheme has carried `before` for a step, brings in the values of the cells' inlets, in place.
  template <class Real>
  void admitInflow(const Terms& terms, double step, const Real* before, Real* after) const {
    const EntryList<Inlet> inlets = listIn<Inlet>(terms.inlets);
    forEachItem(context_, inlets.count, AdmitInflow<Real>{inlets.entries, step, before, after});
  }

  /// See AddFaceSlopes. It may write to held samples.
  template <class Real>
  void addFaceSlopes(const Field& field, const Terms& terms, const Real* values, double factor,
                     bool isPerContent, Real* out) {
    const VolumeView& volumes = geometry_->volumes();
    if (volumes.mesh.faceSlopes.starts == nullptr || terms.faceRules.loss.isZero()) return;
    const RuledFaces rules = ruledFaces(field, terms);
    forEachItem(context_, rules.faces.count,
                AddFaceSlopes<Real>{volumes, rules, values, factor, isPerContent, out}, {64});
  }

  /// For a diffusivity of 1, and without the flow.
  const ConductanceRange& conductances();

  FieldBalance balanceOf(const Solution& solution);
  PatchFluxes patchFluxes(const Solution& solution);
  /// The three components, in the world, of the diffusive flux at each sample. The values must be in Double.
  /// Throws Error if one overflows.
  template <class Real>
  std::array<Buffer, 3> diffusiveFlux(const Solution& solution);

private:
  struct Cached {
    std::shared_ptr<const Terms> terms;
    Moment moment;
    Field field{};
  };

  const OuterFaces& faces();
  template <class Real>
  std::array<Buffer, 3> diffusiveFluxOnMesh(const Solution& solution, bool& overflows);
  ConditionValues valuesAt(const Moment& moment, double offset) const;
  bool serves(const Cached& cached, const equations::Conditions::Reads& reads, const Field& field,
              const Moment& moment) const;
  const std::optional<std::vector<PointShare>>& sharesOf(const equations::Condition& line);
  Sites sitesOf(const equations::Condition& line);
  void addSources(ConditionValues& values, int field, Terms& terms);
  void addPointSources(ConditionValues& values, int field, Terms& terms);
  void addInnerHolds(ConditionValues& values, int field, Terms& terms);
  void addFaces(ConditionValues& values, const Field& field, Terms& terms);
  [[noreturn]] void refuseFaultyLine(ConditionValues& values, int field);

  Context& context_;
  const BalanceSetup setup_;
  const Use use_;
  const std::unique_ptr<Geometry> geometry_;
  /// For each field, what its lines read: those off the boundary, and all of them.
  std::vector<equations::Conditions::Reads> innerReads_;
  std::vector<equations::Conditions::Reads> allReads_;
  std::vector<const equations::Condition*> unmatched_;
  const unsigned patchesOfLines_;

  std::optional<OuterFaces> faces_;
  std::optional<ConductanceRange> conductances_;
  std::map<const equations::Condition*, std::optional<std::vector<PointShare>>> shares_;
  std::vector<Cached> innerTerms_;
  std::vector<Cached> allTerms_;
};

}  // namespace kinema
