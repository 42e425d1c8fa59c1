#include "reaction/conditioned_model.h"

#include "equations/analysis/sensitivity.h"

namespace kinema {
namespace {

using namespace equations;
using Kind = Statement::Kind;

/// A kernel's arguments hold two pointers for each input.
constexpr std::size_t mostInputsWithTerms = 160;

/// What multiplies the Laplacian of a field in its own rate.
Id diffusivityOf(Graph& graph, Id rate, int field) {
  const Id one = graph.number(1);
  const auto slopeOf = [&](Id id) {
    return sensitivities(graph, {id}, [&](const Node& leaf) {
      return leaf.op == Op::Field && leaf.index == field ? one : none;
    })[0];
  };
  return sensitivities(graph, {rate}, [&](const Node& leaf) {
    if (leaf.op == Op::Laplacian) return slopeOf(leaf.operands[0]);
    if (leaf.op != Op::Diffuse) return none;
    return graph.apply(Op::Multiply, graph.apply(Op::Abs, leaf.operands[0]), slopeOf(leaf.operands[1]));
  })[0];
}

class Conditioner {
public:
  Conditioner(Model& model, const BalanceSetup& setup, const std::vector<int>& conditioned, const Grid& grid)
      : model_(model), graph_(model.graph), setup_(setup), conditioned_(conditioned) {
    for (int f = 0; f < int(conditioned.size()); ++f) {
      const auto has = [&](Kind kind, Extent extent) {
        return hasLine(f, [&](const Condition& line) { return line.kind == kind && line.extent == extent; });
      };
      hasFaceValues_.push_back(facesLieApart(setup, conditioned[f], grid) &&
                               has(Kind::HeldValue, Extent::On));
      isHeld_.push_back(has(Kind::HeldValue, Extent::In) ||
                        (!grid.axes[0].cellCentred && has(Kind::HeldValue, Extent::On)));
    }
  }

  /// With `heldValuesChange`, a held sample is read from its condition and not from its field.
  void rewriteRates(bool heldValuesChange) {
    Translator withFaces(graph_, graph_, [&](const Node& node) {
      const Id plain = graph_.add(node);
      if (node.op == Op::Field && heldValuesChange && isHeld_[node.index])
        return graph_.apply(Op::If, plane(node.index, term::isHeld), plane(node.index, term::heldValue),
                            plain);
      return node.operands[0] != none ? withFaceValues(node, plain) : plain;
    });
    for (int f = 0; f < int(conditioned_.size()); ++f) {
      Id rate = withSources(f, withFaces(model_.rates[f]));
      if (setup_.capacityMap >= 0) rate = graph_.apply(Op::Divide, rate, plane(0, term::capacity));
      if (setup_.capacity != 1) rate = graph_.apply(Op::Divide, rate, graph_.number(setup_.capacity));
      model_.freeRates[f] = rate;
      if (isHeld_[f]) model_.heldMarks[f] = plane(f, term::isHeld);
      model_.rates[f] = isHeld_[f] ? graph_.apply(Op::If, model_.heldMarks[f], graph_.number(0), rate) : rate;
    }
  }

private:
  template <class Accept>
  bool hasLine(int field, const Accept& accept) const {
    return setup_.hasLine(conditioned_[field], accept);
  }

  Id plane(int field, int which) {
    std::vector<Input>& inputs = model_.inputs;
    const int index = field * term::count + which;
    const auto isSame = [&](const Input& input) {
      return input.kind == Input::Kind::Term && input.index == index;
    };
    const auto place = std::find_if(inputs.begin(), inputs.end(), isSame) - inputs.begin();
    if (place == std::ptrdiff_t(inputs.size())) inputs.push_back({Input::Kind::Term, "", index, true});
    if (inputs.size() > mostInputsWithTerms) {
      throw Error("Equations and Conditions together need over ", mostInputsWithTerms,
                  " arrays. Move some sources ",
                  "into Equations, or set whole faces to Fixed Value and leave Conditions empty.");
    }
    return graph_.leaf(Op::Input, int(place));
  }

  /// A derivative sees a face that holds a value as a closed one, so the difference to that value is added.
  Id withFaceValues(const Node& derivative, Id result) {
    const Id operand = derivative.operands[derivative.op == Op::Diffuse ? 1 : 0];
    for (int f = 0; f < int(conditioned_.size()); ++f) {
      const Id field = graph_.leaf(Op::Field, f);
      if (!hasFaceValues_[f] || !graph_.neededBy({operand})[field]) continue;
      const Id onFace = graph_.apply(Op::If, plane(f, term::valueWeight), plane(f, term::value), field);
      const Id moved = Translator(graph_, graph_, [&](const Node& leaf) {
        return leaf.op == Op::Field && leaf.index == f ? onFace : graph_.add(leaf);
      })(operand);
      Id weight =
          plane(f, derivative.op == Op::Derivative ? term::slopeX + derivative.index : term::valueWeight);
      if (derivative.op == Op::Diffuse) weight = graph_.apply(Op::Multiply, weight, derivative.operands[0]);
      result = graph_.apply(Op::Add, result,
                            graph_.apply(Op::Multiply, weight, graph_.apply(Op::Subtract, moved, operand)));
    }
    return result;
  }

  Id withSources(int f, Id rate) {
    if (hasLine(f, [](const Condition& line) { return line.kind != Kind::HeldValue; }))
      rate = graph_.apply(Op::Add, rate, plane(f, term::gain));
    if (!hasLine(f, [](const Condition& line) { return line.slope != none; })) return rate;
    return graph_.apply(Op::Subtract, rate,
                        graph_.apply(Op::Multiply, plane(f, term::loss), graph_.leaf(Op::Field, f)));
  }

  Model& model_;
  Graph& graph_;
  const BalanceSetup& setup_;
  const std::vector<int>& conditioned_;
  std::vector<bool> hasFaceValues_;
  std::vector<bool> isHeld_;
};

}  // namespace

bool facesLieApart(const BalanceSetup& setup, int field, const Grid& grid) {
  return grid.axes[0].cellCentred || patchesOfLines(setup.conditions, field) >> gridPatchCount != 0;
}

void addConditions(Model& model, const BalanceSetup& setup, const std::vector<int>& conditioned,
                   const Grid& grid, bool inputChanges) {
  model.freeRates = model.rates;
  model.heldMarks.assign(model.fields.size(), none);
  for (int f = 0; f < int(model.fields.size()); ++f)
    model.diffusivities.push_back(diffusivityOf(model.graph, model.rates[f], f));
  if (setup.conditions.lines.empty() && setup.capacityMap < 0 && setup.capacity == 1) return;
  const Conditions::Reads reads = setup.conditions.readByLines();
  model.ratesUseTime |= reads.time;
  Conditioner(model, setup, conditioned, grid).rewriteRates(reads.time || (inputChanges && reads.arrays));
}

}  // namespace kinema
