#include "equations/program_source.h"

#include "core/error.h"

namespace kinema::equations {
namespace {

constexpr const char* helpers = R"(
#define INLINE __device__ __forceinline__
template <class T> INLINE T truth(bool condition) { return condition ? T(1) : T(0); }
INLINE Real choose(bool condition, Real yes, Real no) { return condition ? yes : no; }
INLINE bool both(bool a, bool b) { return a && b; }
INLINE Real multiplyAdd(Real a, Real b, Real c) { return fma(a, b, c); }
)";

#define KINEMA_PRINT(name, formula) \
  "INLINE Real op" #name "(Real a, Real b = 0, Real c = 0, Real d = 0) { return " #formula "; }\n"
constexpr const char* formulaDefinitions = KINEMA_FORMULAS(KINEMA_PRINT);
#undef KINEMA_PRINT

#define KINEMA_NAME(name, formula) "op" #name,
constexpr const char* formulaNames[] = {KINEMA_FORMULAS(KINEMA_NAME)};
#undef KINEMA_NAME

std::string expressionOf(const Node& node, int argumentUniforms, const PrintRead& printRead) {
  if (node.op == Op::Uniform) {
    if (node.index == 0) return "site.uniforms.at[site.step]";
    return node.index < argumentUniforms ? concat("site.uniforms.at[", node.index, "]")
                                         : concat("__ldg(site.allUniforms + ", node.index, ")");
  }
  if (!isFormula(node.op)) return printRead(node);
  std::string call = concat(formulaNames[int(node.op)], "(v", node.operands[0]);
  for (int n = 1; n < 4 && node.operands[n] != none; ++n) call += ", v" + std::to_string(node.operands[n]);
  return call + ")";
}

}  // namespace

std::string formulaSource() {
  return concat(helpers, formulaDefinitions);
}

std::string evaluateFunction(const char* name, const Program& program, int argumentUniforms,
                             const std::string& opening, const PrintRead& printRead) {
  std::string text = concat("template <class AnySite> INLINE void ", name,
                            "(const AnySite& site, Real* results) {\n", opening);
  for (std::size_t id = 0; id < program.nodes.size(); ++id) {
    text += concat("  const Real v", id, " = ", expressionOf(program.nodes[id], argumentUniforms, printRead),
                   ";\n");
  }
  int count = 0;
  for (const auto* results : {&program.stores, &program.maxima}) {
    for (const Id id : *results) text += concat("  results[", count++, "] = v", id, ";\n");
  }
  return text + "}\n";
}

}  // namespace kinema::equations
