#include "reaction/conditioned_model.h"

#include "equations/analysis/nested_derivatives.h"
#include "equations/analysis/posedness.h"
#include "equations/analysis/sensitivity.h"
#include "equations/analysis/structure.h"

namespace kinema {
namespace {

using namespace equations;
using Kind = Statement::Kind;

/// A kernel's arguments hold two pointers for each input.
constexpr std::size_t mostInputsWithTerms = 160;

/// What multiplies the second derivative of a field in its own rate, along this world axis.
Id diffusivityOf(Graph& graph, Id rate, int field, int axis) {
  const Id one = graph.number(1);
  const auto slopeOf = [&](Id id) {
    return sensitivities(graph, {id}, [&](const Node& leaf) {
      return leaf.op == Op::Field && leaf.index == field ? one : none;
    })[0];
  };
  return sensitivities(graph, {rate}, [&](const Node& leaf) {
    if (leaf.op == Op::Laplacian) return slopeOf(leaf.operands[0]);
    if (leaf.op != Op::Diffuse || (leaf.place != 0 && leaf.place != variant::alongX + axis)) return none;
    return graph.apply(Op::Multiply, graph.apply(Op::Abs, leaf.operands[0]), slopeOf(leaf.operands[1]));
  })[0];
}

bool diffusesAlongAnAxis(const Graph& graph, Id rate) {
  return graph.reaching([](const Node& node) { return node.op == Op::Diffuse && node.place != 0; })[rate];
}

Id largestDiffusivityOf(Graph& graph, Id rate, int field) {
  Id largest = diffusivityOf(graph, rate, field, 0);
  for (int axis = 1; axis < 3 && diffusesAlongAnAxis(graph, rate); ++axis)
    largest = graph.apply(Op::Max, largest, diffusivityOf(graph, rate, field, axis));
  return largest;
}

/// Whether the grid's axes are the world's, with nothing to tell diffusion along one from a second
/// derivative.
bool suitsCompactStencils(const Grid& grid, const ToGrid& toGrid) {
  bool suits = !grid.mesh;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[a].whole();
    suits &= axis.size == 1 || (std::count(toGrid[a].begin(), toGrid[a].end(), 0) == 2 &&
                                axis.anisotropy == 1 && !axis.isLatitude);
  }
  return suits;
}

void warnOfLeakingNoise(Model& model, const Grid& grid) {
  const bool hasWalls = grid.mesh || std::any_of(grid.axes.begin(), grid.axes.end(), [](const Axis& axis) {
                          return axis.whole().size > 1 && !axis.whole().isPeriodic();
                        });
  const std::vector<bool> isNoise = model.graph.reaching([&](const Node& node) {
    return node.op == Op::Input && model.inputs[node.index].kind == Input::Kind::Noise;
  });
  const std::vector<bool> leaks = model.graph.reaching(
      [&](const Node& node) { return node.op == Op::Derivative && isNoise[node.operands[0]]; });
  for (std::size_t f = 0; f < model.kicks.size() && hasWalls; ++f) {
    if (model.kicks[f] == none || !leaks[model.kicks[f]]) continue;
    model.warning = concat(
        "The total of '", model.fields[f],
        "' will drift, since a first derivative of noise keeps it only on a grid ",
        "whose faces are all Periodic. Use such a grid, or laplacian(noise()), which keeps it anywhere.");
  }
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
      const std::vector<bool> readsOwn =
          graph_.reaching([&](const Node& node) { return node.op == Op::Field && node.index == f; });
      drifts_.push_back(graph_.reaching([&](const Node& node) {
        return node.op == Op::Diffuse && readsOwn[node.operands[0]] && !readsOwn[node.operands[1]];
      })[model.rates[f]]);
      holdsPoints_.push_back(!grid.axes[0].cellCentred && has(Kind::HeldValue, Extent::On));
      isHeld_.push_back(has(Kind::HeldValue, Extent::In) || holdsPoints_.back());
    }
  }

  /// With `heldValuesChange`, a held sample is read from its condition and not from its field.
  void rewriteRates(bool heldValuesChange) {
    Translator withFaces(graph_, graph_, [&](const Node& node) {
      const Id plain = isDerivative(node.op) ? conditioned(node) : graph_.add(node);
      if (node.op != Op::Field || !heldValuesChange || !isHeld_[node.index]) return plain;
      return graph_.apply(Op::If, plane(node.index, term::isHeld), plane(node.index, term::heldValue), plain);
    });
    for (int f = 0; f < int(conditioned_.size()); ++f) {
      if (hasFaceValues_[f] &&
          (derivativeDepth(graph_, {model_.rates[f]}) > 1 || diffusesAlongAnAxis(graph_, model_.rates[f])))
        addStandIns(f, withFaces);
      model_.kicks[f] = withFaces(model_.kicks[f]);
      Id rate = withSources(f, withFaces(model_.rates[f]));
      if (setup_.capacityMap >= 0) rate = graph_.apply(Op::Divide, rate, plane(0, term::capacity));
      if (setup_.capacity != 1) rate = graph_.apply(Op::Divide, rate, graph_.number(setup_.capacity));
      model_.freeRates[f] = rate;
      if (isHeld_[f]) model_.heldMarks[f] = plane(f, term::isHeld);
      model_.rates[f] = isHeld_[f] ? graph_.apply(Op::If, model_.heldMarks[f], graph_.number(0), rate) : rate;
    }
    warnOfOutputsAtFaces();
    for (Id& output : model_.outputs) output = hinged(withFaces(output), holdsPoints_);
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

  bool reads(Id value, int field) {
    const Id leaf = graph_.leaf(Op::Field, field);
    return graph_.neededBy({value})[leaf];
  }

  void warnOfOutputsAtFaces() {
    for (int f = 0; f < int(conditioned_.size()); ++f) {
      const bool hasFlux = hasLine(f, [](const Condition& line) { return line.kind == Kind::Flux; });
      if (model_.rigidities[f] != none || (!hasFlux && !holdsPoints_[f])) continue;
      const std::vector<bool> readsField =
          graph_.reaching([&](const Node& node) { return node.op == Op::Field && node.index == f; });
      const std::vector<bool> bends = graph_.reaching([&](const Node& node) {
        return (node.op == Op::Laplacian || node.op == Op::Diffuse) && readsField[operandOf(node)];
      });
      for (std::size_t n = 0; n < model_.outputs.size(); ++n) {
        if (!bends[model_.outputs[n]]) continue;
        model_.warning =
            concat("The output '", model_.outputNames[n], "' has a second derivative of '", model_.fields[f],
                   "', which is not known at a sample that has a flux, or at a point that is held. Leave "
                   "those samples out, ",
                   "and read ", model_.fields[f], "_BoundaryFlux for what crosses the boundary.");
      }
    }
  }

  /// A second derivative of a field is 0 where that field is held, as a plate's curvature is at a hinge. That
  /// is the further condition that a fourth-order equation needs. A first derivative is one-sided there.
  Id hinged(Id value, const std::vector<bool>& fields) {
    const auto atHeldSamples = [&](Node node) {
      const Id plain = graph_.add(node);
      if (!isDerivative(node.op)) return plain;
      Id result = plain;
      for (int f = 0; f < int(fields.size()); ++f) {
        if (!fields[f] || !reads(operandOf(node), f)) continue;
        node.place = variant::oneSided;
        result = graph_.apply(Op::If, plane(f, term::isHeld),
                              node.op == Op::Derivative ? graph_.add(node) : graph_.number(0), result);
      }
      return result;
    };
    return Translator(graph_, graph_, atHeldSamples, Translator::Reach::Formulas)(value);
  }

  Node withHinges(Node derivative) {
    for (Id& operand : derivative.operands) {
      if (operand != none && derivativeDepths(graph_)[operand] > 0) operand = hinged(operand, isHeld_);
    }
    return derivative;
  }

  /// What the faces let in is what they add to the outermost derivatives.
  void addStandIns(int f, Translator& withFaces) {
    const auto closedOutside = [&](Node node) {
      if (node.op != Op::Laplacian && node.op != Op::Diffuse) return withFaces(graph_.add(node));
      for (Id& operand : node.operands) operand = withFaces(operand);
      return graph_.add(withHinges(node));
    };
    const Id closed = Translator(graph_, graph_, closedOutside, Translator::Reach::Formulas)(model_.rates[f]);
    const Id weight = plane(f, term::valueWeight);
    const Id drop =
        graph_.apply(Op::Divide, graph_.apply(Op::Subtract, withFaces(model_.rates[f]), closed), weight);
    model_.standInsAtFaces[2 * f] = graph_.apply(
        Op::If, weight, graph_.apply(Op::Subtract, plane(f, term::value), drop), graph_.leaf(Op::Field, f));
    model_.standInsAtFaces[2 * f + 1] =
        graph_.apply(Op::If, weight, graph_.number(1), model_.diffusivities[f]);
  }

  Id conditioned(const Node& given) {
    const Node derivative = withHinges(given);
    const Id plain = graph_.add(derivative);
    return derivative.op == Op::Derivative && derivative.place == variant::oneSided
               ? plain
               : withFaceValues(derivative, plain);
  }

  /// The weight, in a derivative, of the difference to the value on a sample's faces.
  Id faceWeight(const Node& derivative, int field) {
    if (derivative.op == Op::Derivative) return plane(field, term::slopeX + derivative.index);
    if (derivative.op == Op::Laplacian) return plane(field, term::valueWeight);
    if (derivative.place == 0)
      return graph_.apply(Op::Multiply, plane(field, term::valueWeight), derivative.operands[0]);
    const Id perWidth = plane(field, term::slopeX + derivative.place - variant::alongX);
    const Id weight =
        graph_.apply(Op::Multiply, graph_.number(2), graph_.apply(Op::Multiply, perWidth, perWidth));
    return graph_.apply(Op::Multiply, weight, derivative.operands[0]);
  }

  /// A derivative sees a face that holds a value as a closed one, so the difference to that value is added.
  Id withFaceValues(const Node& derivative, Id result) {
    const Id operand = operandOf(derivative);
    for (int f = 0; f < int(conditioned_.size()); ++f) {
      const Id field = graph_.leaf(Op::Field, f);
      if (!hasFaceValues_[f] || !reads(operand, f)) continue;
      const Id onFace = graph_.apply(Op::If, plane(f, term::valueWeight), plane(f, term::value), field);
      const auto atFace = [&](const Node& leaf) {
        const Id plain = graph_.add(leaf);
        if (plain == field) return onFace;
        const bool isSecond = leaf.op == Op::Laplacian || leaf.op == Op::Diffuse;
        return isSecond && reads(operandOf(leaf), f) ? graph_.number(0) : plain;
      };
      const Id moved = Translator(graph_, graph_, atFace, Translator::Reach::Formulas)(operand);
      Id weight = faceWeight(derivative, f);
      // diffuse(u, v) moves u along the slope of v, and a face that is closed to u lets none through.
      for (int moving = 0; moving < int(conditioned_.size()) && derivative.op == Op::Diffuse; ++moving) {
        if (!drifts_[moving] || !reads(derivative.operands[0], moving) || reads(operand, moving)) continue;
        weight = hasFaceValues_[moving]
                     ? graph_.apply(Op::If, plane(moving, term::valueWeight), weight, graph_.number(0))
                     : graph_.number(0);
      }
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
  std::vector<bool> drifts_;  ///< whether its rate has diffuse(itself, another)
  std::vector<bool> holdsPoints_;
  std::vector<bool> isHeld_;
};

}  // namespace

bool needsFacesAsConditions(const Model& model) {
  return derivativeDepth(model.graph, model.rates) > 1 || derivativeDepth(model.graph, model.kicks) > 1 ||
         derivativeDepth(model.graph, model.outputs) > 0;
}

bool facesLieApart(const BalanceSetup& setup, int field, const Grid& grid) {
  return grid.axes[0].cellCentred || patchesOfLines(setup.conditions, field) >> gridPatchCount != 0;
}

void addConditions(Model& model, const BalanceSetup& setup, const std::vector<int>& conditioned,
                   const Grid& grid, const ToGrid& toGrid, bool inputChanges) {
  if (suitsCompactStencils(grid, toGrid)) useCompactStencils(model);
  std::vector<int> worldAxes;
  for (int w = 0; w < 3; ++w) {
    if (grid.mesh || toGrid[0][w] != 0 || toGrid[1][w] != 0 || toGrid[2][w] != 0) worldAxes.push_back(w);
  }
  analyseRipples(model, worldAxes);
  useOneSidedDifferences(model);
  model.standInsAtFaces.assign(2 * model.fields.size(), none);
  warnOfLeakingNoise(model, grid);
  model.freeRates = model.rates;
  model.heldMarks.assign(model.fields.size(), none);
  for (int f = 0; f < int(model.fields.size()); ++f)
    model.diffusivities.push_back(largestDiffusivityOf(model.graph, model.rates[f], f));
  if (setup.conditions.lines.empty() && setup.capacityMap < 0 && setup.capacity == 1) return;
  const Conditions::Reads reads = setup.conditions.readByLines();
  model.ratesUseTime |= reads.time;
  Conditioner(model, setup, conditioned, grid).rewriteRates(reads.time || (inputChanges && reads.arrays));
}

}  // namespace kinema
