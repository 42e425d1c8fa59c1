#include "reaction/reaction_domain.h"

namespace kinema {

using namespace equations;

int ReactionDomain::otherPlane(int n, int field) const {
  return (1 + n) * int(problem_.model.fields.size()) + 2 * int(problem_.model.inputs.size()) + field;
}

int ReactionDomain::storedPlane(const Model& model, int n) {
  return 4 * int(model.fields.size()) + 2 * int(model.inputs.size()) + 2 * n;
}

Id ReactionDomain::leafAt(const Node& leaf, int place) {
  const Model& model = problem_.model;
  if (leaf.op == Op::Time) return graph_.leaf(Op::Uniform, slot::time);
  if (leaf.op == Op::Stored) return loadAt(storedPlane(leaf.index), place);
  if (leaf.op == Op::Field) {
    if (leaf.place == variant::atStepStart) return loadAt(otherPlane(0, leaf.index), place);
    const Id value = loadAt(leaf.index, place);
    if (!planes_.isIncremented) return value;
    return graph_.apply(Op::MultiplyAdd, graph_.leaf(Op::Uniform, slot::incrementWeight),
                        loadAt(otherPlane(0, leaf.index), place), value);
  }
  const Input& input = model.inputs[leaf.index];
  if (!planes_.hasTransport && input.kind == Input::Kind::Term && input.index % term::count >= term::loss &&
      input.index % term::count <= term::slopeZ) {
    return graph_.number(0);
  }
  const int plane = int(model.fields.size()) + leaf.index;
  const Id from = loadAt(plane, place);
  if (!planes_.blendsInputs || input.kind != Input::Kind::Array) return from;
  const Id to = loadAt(plane + int(model.inputs.size()), place);
  if (leaf.place == variant::rateInTime)
    return addDifference(graph_.leaf(Op::Uniform, slot::mapRate), to, from, graph_.number(0));
  return addDifference(graph_.leaf(Op::Uniform, slot::mapWeight), to, from, from);
}

Id ReactionDomain::addDifference(Id weight, Id to, Id from, Id sum) {
  return graph_.apply(Op::AddDifference, weight, to, from, sum);
}

Id ReactionDomain::ifFluid(Id yes, Id no) {
  return hasSolids_ ? graph_.apply(Op::If, graph_.leaf(Op::Link, ownLink), yes, no) : yes;
}

}  // namespace kinema
