// One pass over arrays, as straight-line arithmetic that either back end can run. A plane is one array, with
// a value for each sample. A program knows no geometry: what a place, a table or a link means is up to the
// Domain that made it.
#pragma once

#include <cstdint>
#include <vector>

#include "equations/graph.h"

namespace kinema::equations {

/// The place of a Load that reads the sample itself. A domain numbers the neighbours from 0.
inline constexpr int centre = -1;

/// The most steps that one pass takes. Uniform 0 is the time, and the next few are the later steps' times.
inline constexpr int mostStepsPerPass = 4;

struct Program {
  /// Keeps what the results need of `graph`. Its numbers become the uniforms from `uniformCount` on.
  Program(const Graph& graph, std::vector<Id> stores, std::vector<Id> maxima, int uniformCount,
          const char* property = "Equations");

  std::vector<Node> nodes;
  /// The nodes whose values are written out, each to a plane of its own.
  std::vector<Id> stores;
  /// The nodes whose largest magnitude over all samples is returned. NaN counts as the largest.
  std::vector<Id> maxima;
  std::vector<double> uniforms;
  int planeCount = 0;
  int tableCount = 0;
};

/// A program whose stores another reads, as the planes that `planes` lists, in the same kernel.
struct InnerProgram {
  Program program;
  std::vector<int> planes;

  /// The program that reads them. It has the uniforms, planes and tables of both.
  Program outer(const Graph& graph, std::vector<Id> stores, std::vector<Id> maxima) const;
};

/// What one run of a program works on, in the memory of its device.
template <class Real>
struct Bindings {
  std::vector<const Real*> planes;
  std::vector<Real*> outputs;
  std::vector<const Real*> tables;
  const std::uint32_t* links = nullptr;
  /// Values that replace the first few of the program's uniforms.
  std::vector<double> uniforms;
  /// How many times the program is applied. Each step's outputs are the next step's first planes.
  int steps = 1;
};

template <class Real>
class Kernel {
public:
  virtual ~Kernel() = default;

  /// Returns the program's maxima. `bindings.steps` is 1 or stepsPerPass().
  virtual std::vector<double> run(const Bindings<Real>& bindings) = 0;
  virtual int stepsPerPass() const { return 1; }
};

}  // namespace kinema::equations
