#include "reaction/mesh/mesh_domain.h"

#include <algorithm>

#include "equations/analysis/growth.h"

namespace kinema {

using namespace equations;

namespace {

constexpr int anyNeighbour = 0;

}  // namespace

MeshDomain::MeshDomain(const ReactionProblem& problem, bool hasSolids, Planes planes)
    : ReactionDomain(problem, hasSolids, planes), planeCount_(storedPlane(planes.storedCount)) {}

std::vector<int> MeshDomain::neighbours() const {
  return {anyNeighbour};
}

Id MeshDomain::diffusion(const Values& values, const Values* conductivity, bool conductivityEvolves,
                         int /*worldAxis*/) {
  if (conductivity != nullptr && graph_[conductivity->at(centre)].op != Op::Number)
    return differentiate({Op::Diffuse, 0, conductivityEvolves, 0, planeOf(conductivity->at(centre))}, values,
                         conductivity);
  const Id sum = differentiate({Op::Laplacian, 0, false, 0, -1}, values, nullptr);
  return conductivity == nullptr ? sum : graph_.apply(Op::Multiply, conductivity->at(centre), sum);
}

Id MeshDomain::derivative(const Values& values, int worldAxis, bool obeysFaces) {
  return differentiate({Op::Derivative, worldAxis, obeysFaces, 0, -1}, values, nullptr);
}

Id MeshDomain::differentiate(MeshDerivative derivative, const Values& values, const Values* conductivity) {
  const Id own = values.at(centre);
  const Node operand = graph_[own];
  if (!planes_.hasTransport || operand.op == Op::Number) return graph_.number(0);
  const int place = readsFields(own) || derivative.evolves ? transported : centre;
  // A stage's field is start + weight·increment. The start's derivative is known from the stage before, and
  // differences of the increments alone lose fewer digits.
  const auto [weight, increment, start, unused] = operand.operands;
  const bool isInParts = operand.op == Op::MultiplyAdd && conductivity == nullptr &&
                         weight == graph_.leaf(Op::Uniform, slot::incrementWeight);
  derivative = listed(derivative, isInParts ? start : own);
  Id result = loadAt(derivative.result, place);
  if (isInParts)
    result =
        graph_.apply(Op::MultiplyAdd, weight, loadAt(listed(derivative, increment).result, place), result);
  if (conductivity != nullptr && derivative.evolves) {
    result = addDifference(loadAt(derivative.steepness(), centre), conductivity->at(anyNeighbour),
                           conductivity->at(centre), result);
  }
  return addDifference(loadAt(derivative.bound(), centre), values.at(anyNeighbour), own, result);
}

bool MeshDomain::readsFields(Id value) const {
  const std::vector<bool> needed = graph_.neededBy({value});
  for (Id id = 0; id <= value; ++id) {
    if (needed[id] && graph_[id].op == Op::Load && graph_[id].index < int(problem_.model.fields.size()))
      return true;
  }
  return false;
}

int MeshDomain::planeOf(Id value) {
  if (graph_[value].op == Op::Load) return graph_[value].index;
  for (const Operand& known : operands_) {
    if (known.value == value) return known.plane;
  }
  return operands_.emplace_back(Operand{value, planeCount_++}).plane;
}

MeshDerivative MeshDomain::listed(MeshDerivative derivative, Id operand) {
  derivative.operand = planeOf(operand);
  derivative.isRepeated = derivative.op != Op::Diffuse && derivative.operand < otherPlane(0, 0);
  const auto key = [](const MeshDerivative& of) {
    return std::tuple(of.op, of.axis, of.evolves, of.operand, of.conductivity);
  };
  for (const MeshDerivative& known : derivatives_) {
    if (key(known) == key(derivative)) return known;
  }
  derivative.result = planeCount_;
  planeCount_ = derivative.steepness() + 1;
  return derivatives_.emplace_back(derivative);
}

MeshDomain::PointwiseProgram MeshDomain::programOf(std::vector<Id> stores, std::vector<Id> maxima) const {
  Graph pointwise;
  std::vector<Id> moved(graph_.size());
  for (Id id = 0; id < graph_.size(); ++id) {
    Node node = graph_[id];
    for (Id& operand : node.operands) operand = operand == none ? none : moved[operand];
    if (node.op == Op::Load) node.place = centre;
    const auto [weight, to, from, sum] = node.operands;
    moved[id] = node.op == Op::AddDifference && to == from ? sum : pointwise.add(node);
  }
  for (std::vector<Id>* results : {&stores, &maxima}) {
    for (Id& id : *results) id = moved[id];
  }
  // A kernel's arguments have room for only so many planes, so those that it does not read are left out.
  PointwiseProgram made{{pointwise, stores, maxima, slot::count}, {}};
  for (Node& node : made.program.nodes) {
    if (node.op != Op::Load) continue;
    made.planes.push_back(node.index);
    node.index = int(made.planes.size()) - 1;
  }
  made.program.planeCount = int(made.planes.size());
  return made;
}

}  // namespace kinema
