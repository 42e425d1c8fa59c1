// Prints a program as CUDA C++. A program holds no text and its numbers are arguments, so nothing that a
// user typed can reach the compiler.
#pragma once

#include <functional>
#include <string>

#include "equations/program.h"

namespace kinema::equations {

/// The expression for a Load, a Table or a Link.
using PrintRead = std::function<std::string(const Node&)>;

/// Defines INLINE and the formulas. It needs the type Real.
std::string formulaSource();

/// Defines `name(site, results)`, which gives the stores and then the maxima at one sample. The site has the
/// first `argumentUniforms` uniforms in `uniforms.at`, all of them in `allUniforms`, and its `step` within
/// the pass. `opening` is put before the first statement.
std::string evaluateFunction(const char* name, const Program& program, int argumentUniforms,
                             const std::string& opening, const PrintRead& printRead);

}  // namespace kinema::equations
