#include "equations/analysis/posedness.h"

#include "equations/analysis/slopes.h"
#include "equations/analysis/structure.h"

namespace kinema::equations {
namespace {

constexpr int highestOrder = 4;

/// How a value responds to a ripple exp(ikx) in a field: the factor of each power of ik.
struct Response {
  std::array<Id, highestOrder + 1> factors{none, none, none, none, none};

  /// 0 if it holds no derivative.
  int order() const {
    int highest = highestOrder;
    while (highest > 0 && factors[highest] == none) --highest;
    return highest;
  }
};

class Ripples {
public:
  /// `direction` has a length of 1.
  Ripples(Model& model, const std::array<double, 3>& direction)
      : model_(model),
        graph_(model.graph),
        rule_(model.graph),
        direction_(direction),
        needed_(graph_.neededBy(model.rates)) {
    std::vector<Id> operands;
    for (Id id = 0; id < Id(needed_.size()); ++id) {
      if (needed_[id] && isDerivative(graph_[id].op)) operands.push_back(operandOf(graph_[id]));
    }
    isDifferentiated_ = graph_.neededBy(operands);
    for (int g = 0; g < count(); ++g) responses_.push_back(responsesTo(g));
  }

  void addGrowths() {
    // The fields that spread each other are judged together, by the sum of their eigenvalues.
    std::vector<int> tied;
    Response trace;
    for (int f = 0; f < count(); ++f) {
      const Response& own = responses_[f][f];
      if (const Id rigidity = rule_.difference(none, own.factors[4]); rigidity != none) {
        Id& most = model_.rigidities[f];
        most = most == none ? rigidity : graph_.apply(Op::Max, most, rigidity);
      }
      if (!isTied(f)) {
        add(f, growthOf(own));
        continue;
      }
      tied.push_back(f);
      for (const int order : {2, 4})
        trace.factors[order] = rule_.sum(trace.factors[order], own.factors[order]);
    }
    if (!tied.empty()) add(tied.front(), growthOf(trace));
    if (tied.size() == 2) addPair(tied[0], tied[1]);
    if (tied.size() != 2 && count() == 2) addPair(0, 1);
  }

private:
  int count() const { return int(model_.fields.size()); }

  /// That of each rate.
  std::vector<Response> responsesTo(int field) {
    std::vector<Response> all(needed_.size());
    for (Id id = 0; id < Id(needed_.size()); ++id) {
      if (!needed_[id]) continue;
      const Node node = graph_[id];
      if (node.op == Op::Field && node.index == field) all[id].factors[0] = rule_.one();
      if (isDerivative(node.op)) all[id] = differentiated(node, all[operandOf(node)]);
      // A large model's reactions would take long, and only a pair of fields has a use for them.
      const int lowest = isDifferentiated_[id] || count() == 2 ? 0 : 1;
      // The direction of a gradient has no slope where the gradient is 0, and a wild one nearby.
      const int highest = isDirection(graph_, id) ? 0 : highestOrder;
      for (int order = lowest; order <= highest && isFormula(node.op); ++order) {
        std::array<Id, 4> slopes = node.operands;
        for (Id& operand : slopes) operand = operand == none ? none : all[operand].factors[order];
        all[id].factors[order] = rule_.of(id, slopes);
      }
    }
    std::vector<Response> ofRates;
    ofRates.reserve(model_.rates.size());
    for (const Id rate : model_.rates) ofRates.push_back(all[rate]);
    return ofRates;
  }

  Response differentiated(const Node& node, const Response& operand) {
    const bool isFirst = node.op == Op::Derivative;
    const double share = isFirst           ? direction_[node.index]
                         : node.place == 0 ? 1
                                           : std::pow(direction_[node.place - variant::alongX], 2);
    if (share == 0) return {};
    const Id factor = rule_.product(node.op == Op::Diffuse ? node.operands[0] : rule_.one(),
                                    share == 1 ? rule_.one() : graph_.number(share));
    const int shift = isFirst ? 1 : 2;
    Response result;
    for (int order = shift; order <= highestOrder; ++order)
      result.factors[order] = rule_.product(factor, operand.factors[order - shift]);
    return result;
  }

  bool isTied(int f) const {
    bool reads = false;
    bool isRead = false;
    for (int g = 0; g < count(); ++g) {
      reads |= g != f && responses_[g][f].order() > 0;
      isRead |= g != f && responses_[f][g].order() > 0;
    }
    return reads && isRead;
  }

  /// Times an even power of ik, for the finest ripple that the samples hold.
  Id atFinest(Id factor, int order) {
    return rule_.product(factor, graph_.number(std::pow(-4 / (model_.spacing * model_.spacing), order / 2)));
  }

  Id growthOf(const Response& response) {
    const Id second = atFinest(response.factors[2], 2);
    const Id fourth = atFinest(response.factors[4], 4);
    if (second == none || fourth == none) return rule_.sum(second, fourth);
    if (graph_[fourth].op == Op::Number) return graph_[fourth].number != 0 ? fourth : second;
    return graph_.apply(Op::If, fourth, fourth, second);
  }

  /// Two fields whose matrix has a negative determinant, as has a wave equation with the wrong sign.
  void addPair(int f, int g) {
    const Response &forth = responses_[f][g], &back = responses_[g][f];
    const Response &first = responses_[f][f], &second = responses_[g][g];
    const int order = forth.order() + back.order();
    const int ownOrder = std::max(first.order(), second.order());
    const Id across = rule_.product(forth.factors[forth.order()], back.factors[back.order()]);
    if (across == none || order == 0 || order % 2 != 0 || (ownOrder > 0 && (ownOrder != 2 || order != 4)))
      return;
    const Id square =
        atFinest(rule_.difference(across, rule_.product(first.factors[2], second.factors[2])), order);
    const Id size =
        graph_.apply(Op::Max, graph_.apply(Op::Sqrt, graph_.apply(Op::Abs, square)), graph_.number(1e-30));
    // Rounding must not make a determinant of 0 negative.
    const Id margin = rule_.product(graph_.number(1e-6), graph_.apply(Op::Abs, atFinest(across, order)));
    add(f, graph_.apply(Op::Divide, rule_.difference(square, margin), size));
  }

  void add(int field, Id rate) {
    if (rate != none) model_.rippleGrowths.push_back({field, rate});
  }

  Model& model_;
  Graph& graph_;
  ChainRule rule_;
  const std::array<double, 3> direction_;
  const std::vector<bool> needed_;
  std::vector<bool> isDifferentiated_;
  std::vector<std::vector<Response>> responses_;  ///< for each field, those of the rates
};

}  // namespace

void analyseRipples(Model& model, const std::vector<int>& worldAxes) {
  model.rigidities.assign(model.fields.size(), none);
  const std::vector<bool> hasDirection = model.graph.reaching([](const Node& node) {
    return node.op == Op::Derivative || (isDerivative(node.op) && node.place != 0);
  });
  const bool isIsotropic =
      std::none_of(model.rates.begin(), model.rates.end(), [&](Id rate) { return hasDirection[rate]; });
  const bool mayMixAxes = !isIsotropic && derivativeDepth(model.graph, model.rates) > 1;
  for (const int axis : worldAxes) {
    std::array<double, 3> direction{};
    direction[axis] = 1;
    Ripples(model, direction).addGrowths();
    if (isIsotropic) return;
    for (const int other : worldAxes) {
      for (const double way : {-M_SQRT1_2, M_SQRT1_2}) {
        direction = {};
        direction[axis] = M_SQRT1_2;
        direction[other] = way;
        if (mayMixAxes && other > axis) Ripples(model, direction).addGrowths();
      }
    }
  }
}

}  // namespace kinema::equations
