#include "balance/balance_setup.h"

#include "grid/fill_values.h"

namespace kinema {

using namespace equations;

int BalanceSetup::addField(int field, const std::string& name,
                           const std::array<std::optional<double>, gridPatchCount>& fixed) {
  if (field < 0) {
    field = int(conditions.fields.size());
    conditions.fields.push_back(name);
    conditions.firstMentions.emplace_back();
    conditions.initialValues.push_back(none);
  }
  for (int patch = gridPatchCount - 1; patch >= 0; --patch) {
    const std::optional<double>& value = fixed[patch];
    if (!value) continue;
    std::vector<Input>& inputs = conditions.inputs;
    const auto isPatch = [&](const Input& input) {
      return input.kind == Input::Kind::Place && input.index == firstPatch + patch;
    };
    const auto input = std::find_if(inputs.begin(), inputs.end(), isPatch) - inputs.begin();
    if (input == std::ptrdiff_t(inputs.size()))
      inputs.push_back({Input::Kind::Place, "", firstPatch + patch});
    Condition line{Statement::Kind::HeldValue,      Extent::On, field,
                   conditions.graph.number(*value), none,       conditions.graph.leaf(Op::Input, int(input))};
    line.isTyped = false;
    conditions.lines.insert(conditions.lines.begin(), line);
  }
  return field;
}

int BalanceSetup::addField(int field, const std::string& name, const Grid& grid,
                           const FaceValues<double>& values) {
  std::array<std::optional<double>, gridPatchCount> fixed;
  for (int face = 0; face < 6; ++face) {
    if (grid.axes[face / 2].whole().faces[face % 2] == Boundary::FixedValue)
      fixed[placement.patch[face / 2][face % 2]] = values.value[face / 2][face % 2];
  }
  return addField(field, name, fixed);
}

unsigned patchesOfLines(const Conditions& conditions, std::optional<int> field) {
  unsigned patches = 0;
  for (int patch = 0; patch <= gridPatchCount; ++patch) {
    Graph graph;
    Translator onPatch(conditions.graph, graph, [&](const Node& leaf) {
      if (leaf.op != Op::Input || conditions.inputs[leaf.index].kind != Input::Kind::Place)
        return graph.leaf(Op::Time);
      const int place = conditions.inputs[leaf.index].index;
      if (place >= firstPatch + gridPatchCount)
        return patch < gridPatchCount ? graph.leaf(Op::Time) : graph.number(0);
      return graph.number(place == wholeBoundary || place == walls || place == firstPatch + patch ? 1 : 0);
    });
    for (const Condition& line : conditions.lines) {
      if (line.extent != Extent::On || line.field != field.value_or(line.field)) continue;
      const Id place = onPatch(line.place);
      if (graph[place].op != Op::Number || graph[place].number != 0) patches |= 1U << patch;
    }
  }
  return patches;
}

double termBytes(const Grid& grid, const BalanceSetup& setup, std::size_t valueBytes, int versions) {
  const Conditions& conditions = setup.conditions;
  const auto maps = double(conditions.arraysOfLines().size()) + (setup.capacityMap >= 0 ? 1 : 0);
  const double copies = conditions.readByLines().time || versions > 1 ? 3 : 1;
  double kept = maps * versions * double(valueBytes);
  double whileEvaluating = 0;
  for (int field = 0; field < int(conditions.fields.size()); ++field) {
    const bool variesInSpace = setup.hasLine(field, [&](const Condition& line) {
      const Conditions::Reads reads = conditions.readBy(line);
      return line.extent != Extent::On && (reads.position || reads.arrays);
    });
    if (variesInSpace) kept += 2 * copies * double(valueBytes);
    // Three coordinates and three results, in Double.
    if (variesInSpace || conditions.readBy({conditions.initialValues[field]}).position) whileEvaluating = 48;
  }
  return double(grid.count()) * (kept + whileEvaluating) +
         outerFaceCount(grid) * (bytesPerFace + copies * double(conditions.fields.size()) * termBytesPerFace);
}

template <class Real>
void checkMaps(const Medium<Real>& medium, const BalanceSetup& setup, const FillValues& fills) {
  const std::vector<std::string> names = setup.conditions.arraysOfLines();
  for (int end = 0; end < (medium.maps(0) == medium.maps(1) ? 1 : 2); ++end) {
    for (std::size_t n = 0; n < names.size(); ++n)
      medium.refuseFillValues(medium.maps(end)[setup.firstMap + n], names[n], fills);
    if (setup.capacityMap < 0) continue;
    const ValueRange range = medium.rangeOf(medium.maps(end)[setup.capacityMap], infinity<double>, true);
    if (range.low > 0 && range.high < smallestFillValue) continue;
    throw Error(
        "CapacityArray ", medium.source().mapNames[setup.capacityMap], " holds ",
        range.low > 0 ? range.high : range.low,
        " where there is no solid. Make it above 0 and under 1e20, or choose a Mask that is 0 there.");
  }
}

template <class Real>
MediumView viewOf(Medium<Real>& medium, const Grid& grid, const BalanceSetup& setup, double weight,
                  bool withFlow) {
  MediumView view{std::is_same_v<Real, double>, medium.hasSolids() ? medium.links() : Buffer(),
                  withFlow ? medium.velocityAt(weight) : Velocity()};
  for (int a = 0; a < 3; ++a)
    view.fastestSpeed = std::max(view.fastestSpeed, medium.fastest(a) * grid.axes[a].unitLength);
  view.weight = weight;
  if (grid.mesh) {
    view.flows = medium.flowsAt(weight);
    view.givenDiffusivities = {medium.stepAt(0).givenDiffusivity, medium.stepAt(1).givenDiffusivity};
  }
  view.resistivity = medium.resistivityAt(weight);
  view.largestDiffusivity = medium.largestDiffusivity();
  if (setup.capacityMap >= 0) view.capacity = medium.mapAt(setup.capacityMap, weight);
  for (int end = 0; end < 2; ++end) {
    const auto first = medium.maps(end).begin() + setup.firstMap;
    view.maps[end].assign(first, first + std::ptrdiff_t(setup.conditions.arraysOfLines().size()));
  }
  return view;
}

template void checkMaps(const Medium<float>&, const BalanceSetup&, const FillValues&);
template void checkMaps(const Medium<double>&, const BalanceSetup&, const FillValues&);
template MediumView viewOf(Medium<float>&, const Grid&, const BalanceSetup&, double, bool);
template MediumView viewOf(Medium<double>&, const Grid&, const BalanceSetup&, double, bool);

}  // namespace kinema
