// Any text must give a well-formed model or an Error. docs/developers/equations.md says how to run it.
#include <cstdint>
#include <cstdlib>

#include "core/error.h"
#include "equations/model.h"

namespace {

using namespace kinema::equations;

void require(bool condition) {
  if (!condition) std::abort();
}

void checkModel(const Model& model) {
  require(!model.fields.empty() && model.fields.size() <= mostFields && model.inputs.size() <= mostInputs);
  require(model.rates.size() == model.fields.size() && model.initialValues.size() == model.fields.size());
  const std::vector<bool> atStart = model.graph.neededBy(model.initialValues);
  for (Id id = 0; id < model.graph.size(); ++id) {
    const Node& node = model.graph[id];
    for (const Id operand : node.operands) require(operand < id);
    if (node.op == Op::Field) require(!atStart[id] && node.index < int(model.fields.size()));
    if (node.op == Op::Input) require(node.index < int(model.inputs.size()));
  }
  for (const Input& input : model.inputs) require(input.kind != Input::Kind::Random || !input.inRates);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    checkModel(parseModel({reinterpret_cast<const char*>(data), size}, {{"u", "rain", "soil depth"}, 0.5}));
  } catch (const kinema::Error& error) {
    require(std::string_view(error.what()).substr(0, 9) == "Equations");
  }
  return 0;
}
