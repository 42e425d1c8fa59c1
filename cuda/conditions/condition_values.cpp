#include "conditions/condition_values.h"

#include <cfloat>

namespace kinema {

using namespace equations;

ConditionValues::ConditionValues(Context& context, const Conditions& conditions,
                                 std::vector<RealArray> arrays, const Moment& moment, double offset)
    : context_(context),
      conditions_(conditions),
      arrays_(std::move(arrays)),
      time_(moment.values.time),
      offset_(offset),
      values_(translatorAt(moment.values, 0)),
      places_(translatorAt(moment.places, 3)) {}

// The time becomes a number, so whatever depends on nothing else folds into one.
Translator ConditionValues::translatorAt(const Moment::Instant& instant, int firstCoordinate) {
  const auto leaf = [this, instant, firstCoordinate](const Node& node) {
    if (node.op == Op::Time) return graph_.number(instant.time);
    const Input& input = conditions_.inputs[node.index];
    if (input.kind == Input::Kind::Coordinate) return graph_.leaf(Op::Table, firstCoordinate + input.index);
    if (input.kind == Input::Kind::Place) return graph_.leaf(Op::Link, input.index);
    const Id earlier = graph_.leaf(Op::Load, 2 * node.index);
    if (instant.weight == 0) return earlier;
    return graph_.apply(Op::AddDifference, graph_.number(instant.weight),
                        graph_.leaf(Op::Load, 2 * node.index + 1), earlier, earlier);
  };
  return {conditions_.graph, graph_, leaf};
}

Id ConditionValues::gainOf(const Condition& line) {
  const Id constant = values_(line.constant);
  if (offset_ == 0) return constant;
  if (line.kind == Statement::Kind::HeldValue)
    return graph_.apply(Op::Subtract, constant, graph_.number(offset_));
  if (line.slope == none) return constant;
  return graph_.apply(Op::MultiplyAdd, values_(line.slope), graph_.number(offset_), constant);
}

Id ConditionValues::lossOf(const Condition& line) {
  return line.slope == none ? graph_.number(0) : graph_.apply(Op::Negate, values_(line.slope));
}

Id ConditionValues::inPlace(const Condition& line, Id yes, Id no) {
  if (line.place == none) return yes;
  const auto isNumber = [&](Id id) { return graph_[id].op == Op::Number; };
  if (isNumber(yes) && isNumber(no) && graph_[yes].number == graph_[no].number) return yes;
  const Id place = places_(line.place);
  // A place that is not a number, such as the root of a negative one, is not true.
  return graph_.apply(Op::If, graph_.apply(Op::Less, graph_.number(0), graph_.apply(Op::Abs, place)), yes,
                      no);
}

ConditionValues::Exchange ConditionValues::sources(int field, const Sites& samples) {
  const Id zero = graph_.number(0);
  Id gain = zero;
  Id loss = zero;
  for (const Condition& line : conditions_.lines) {
    if (line.field != field || line.kind != Statement::Kind::Source || line.extent == Extent::At) continue;
    gain = graph_.apply(Op::Add, gain, inPlace(line, gainOf(line), zero));
    loss = graph_.apply(Op::Add, loss, inPlace(line, lossOf(line), zero));
  }
  const std::vector<Coefficient> found = evaluateAt(context_, samples, graph_, {gain, loss}, arrays_);
  return {found[0], found[1]};
}

ConditionValues::Rules ConditionValues::rules(int field, Extent extent, const Sites& sites) {
  std::vector<Id> roots(3, graph_.number(0));
  double number = 0;
  for (const Condition& line : conditions_.lines) {
    ++number;
    if (line.field != field || line.kind == Statement::Kind::Source || line.extent != extent) continue;
    roots = {inPlace(line, gainOf(line), roots[0]), inPlace(line, lossOf(line), roots[1]),
             inPlace(line, graph_.number(line.kind == Statement::Kind::Flux ? -number : number), roots[2])};
  }
  const std::vector<Coefficient> found = evaluateAt(context_, sites, graph_, roots, arrays_);
  return {{found[0], found[1]}, found[2]};
}

ConditionValues::Exchange ConditionValues::valueOf(const Condition& line, const Sites& sites) {
  const std::vector<Coefficient> found =
      evaluateAt(context_, sites, graph_, {gainOf(line), lossOf(line)}, arrays_);
  return {found[0], found[1]};
}

Coefficient ConditionValues::initialValue(int field, const Sites& samples) {
  return evaluateAt(context_, samples, graph_, {values_(conditions_.initialValues[field])}, arrays_).front();
}

bool ConditionValues::matches(const Condition& line, const Sites& sites) {
  return holdsAnywhere(context_, sites, graph_, inPlace(line, graph_.number(1), graph_.number(0)), arrays_);
}

void ConditionValues::requireFinite(const Condition& line, const Sites& sites, double largest) {
  const Id size =
      graph_.apply(Op::Add, graph_.apply(Op::Abs, gainOf(line)), graph_.apply(Op::Abs, lossOf(line)));
  const auto exceeds = [&](double limit) {
    const Id zero = graph_.number(0);
    const Id fits = graph_.apply(Op::LessOrEqual, size, graph_.number(limit));
    return holdsAnywhere(context_, sites, graph_, inPlace(line, graph_.apply(Op::Equal, fits, zero), zero),
                         arrays_);
  };
  if (!exceeds(largest)) return;
  const std::string when = conditions_.readBy(line).time ? concat(" at time ", time_) : "";
  if (!exceeds(DBL_MAX))
    throw errorAt(line.where, "this is too large for Single", when, ". Set Precision to Double.");
  throw errorAt(line.where, "this is not finite", when, " somewhere in its place. ",
                "Look for a division by 0, or the root or logarithm of a negative number.");
}

}  // namespace kinema
