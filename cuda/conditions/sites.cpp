#include "conditions/sites.h"

#include <map>

#include "conditions/site_kernels.h"
#include "core/algorithms/for_each.h"
#include "core/error.h"
#include "equations/interpreter.h"

namespace kinema {
namespace {

using namespace equations;

/// Throws Error on either back end, so that a text that runs on one runs on the other.
std::vector<SiteInstruction> instructionsOf(const Program& program, const std::vector<int>& blocks) {
  std::map<int, int> slots;
  std::vector<SiteInstruction> instructions;
  for (Id id = 0; id < Id(program.nodes.size()); ++id) {
    const Node& node = program.nodes[id];
    if (node.op == Op::Uniform) continue;
    const auto output = std::find(program.stores.begin(), program.stores.end(), id);
    SiteInstruction instruction{node.op,
                                node.index,
                                slots.try_emplace(blocks[id], slots.size()).first->second,
                                {},
                                output != program.stores.end() ? int(output - program.stores.begin()) : -1};
    for (int n = 0; n < 4; ++n) {
      const Id operand = node.operands[n];
      instruction.operands[n] = operand == none                            ? ~0
                                : program.nodes[operand].op == Op::Uniform ? ~program.nodes[operand].index
                                                                           : slots.at(blocks[operand]);
    }
    instructions.push_back(instruction);
  }
  if (slots.size() > InterpretAtSite::mostSlots) {
    throw Error("Conditions needs ", slots.size(), " values at once, and the limit is ",
                InterpretAtSite::mostSlots, ". Compute a part of it with Calculator, and read that array.");
  }
  return instructions;
}

void evaluateOnHost(Context& context, std::int64_t count, const Program& program,
                    const std::vector<int>& blocks, const SiteInputs& inputs,
                    const std::vector<double*>& outputs) {
  constexpr int block = Evaluator<double>::block;
  Bindings<double> bindings;
  bindings.outputs = outputs;
  parallelForRanges(count, 64 * block, [&](std::int64_t begin, std::int64_t end) {
    context.poll();
    Evaluator<double> evaluator(program, blocks, int(std::min<std::int64_t>(block, count)), bindings);
    host::withBestSimd([&] {
      for (std::int64_t first = begin; first < end; first += block) {
        const auto read = [&](const Node& node, double* out, int length) -> const double* {
          if (node.op == Op::Table) return inputs.coordinates[node.index] + first;
          for (int n = 0; n < length; ++n) out[n] = inputs.read(node.op, node.index, first + n);
          return out;
        };
        evaluator.evaluate(first, int(std::min<std::int64_t>(block, end - first)), read);
      }
    });
  });
}

}  // namespace

std::vector<Coefficient> evaluateAt(Context& context, const Sites& sites, const Graph& graph,
                                    const std::vector<Id>& roots, const std::vector<RealArray>& arrays) {
  Device& device = context.device();
  std::vector<Coefficient> results;
  std::vector<Id> stores;
  std::vector<double*> outputs;
  for (const Id root : roots) {
    const auto first = std::find(roots.begin(), roots.end(), root) - roots.begin();
    if (first < std::ptrdiff_t(results.size())) {
      results.push_back(results[first]);
    } else if (graph[root].op == Op::Number) {
      results.push_back({graph[root].number});
    } else {
      results.push_back({0, device.allocate<double>(sites.count)});
      stores.push_back(root);
      outputs.push_back(results.back().values.as<double>());
    }
  }
  if (stores.empty()) return results;

  const Program program(graph, stores, {}, 1, "Conditions");
  const std::vector<int> blocks = assignBlocks(program);
  const std::vector<SiteInstruction> instructions = instructionsOf(program, blocks);
  if (sites.count == 0) return results;
  SiteInputs inputs{sites.samples.as<std::int64_t>(), sites.places.as<std::uint32_t>(), {}, arrays.data()};
  std::array<Buffer, 6> coordinates;
  for (const Node& node : program.nodes) {
    if (node.op != Op::Table) continue;
    coordinates[node.index] = sites.coordinate(node.index);
    inputs.coordinates[node.index] = coordinates[node.index].as<double>();
  }
  withCuda(
      device,
      [&] {
        const std::array lists{device.upload(arrays), device.upload(instructions),
                               device.upload(program.uniforms), device.upload(outputs)};
        inputs.arrays = lists[0].as<RealArray>();
        device::forEachItem(context, sites.count,
                            InterpretAtSite{inputs, lists[1].as<SiteInstruction>(), int(instructions.size()),
                                            lists[2].as<double>(), lists[3].as<double*>()},
                            {8.0 * double(instructions.size()), device.traits().doubleSlowdown / 2.0});
      },
      [&] { evaluateOnHost(context, sites.count, program, blocks, inputs, outputs); });
  return results;
}

bool holdsAnywhere(Context& context, const Sites& sites, const Graph& graph, Id root,
                   const std::vector<RealArray>& arrays) {
  const Coefficient values = evaluateAt(context, sites, graph, {root}, arrays).front();
  const CountTrueSites count{values.view(), sites.samples.as<std::int64_t>(),
                             sites.isFluid.as<std::uint32_t>()};
  return context.ranks().any(reduceItems(context, sites.count, count).value > 0);
}

}  // namespace kinema
