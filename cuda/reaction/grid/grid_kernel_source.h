// The CUDA kernels that run a program over a grid.
#pragma once

#include <string>

#include "equations/program.h"

namespace kinema::equations {

inline constexpr int threadsPerBlock = 128;
/// Uniforms past these are read from memory: a kernel's arguments may take 4 KiB in all.
inline constexpr int argumentUniformBytes = 1280;

/// The kernels' first argument.
struct KernelShape {
  std::int64_t stride[3];
  int size[3];
  int rowsPerWarp;
};

struct KernelOptions {
  int valueBytes = 4;
  std::array<bool, 3> periodic{};
  /// If not 0, there is also a kernel `march`, whose threads each take this many columns of a flat grid
  /// through mostStepsPerPass steps.
  int columnsPerThread = 0;
  /// Whether a thread's columns can be read and written as one vector.
  bool isAligned = false;
  /// If not null, the grid is flat, and `sweep` is launched as `march` is, in strips of this many columns.
  const InnerProgram* inner = nullptr;
  static constexpr int nestedStripWidth = 30;
};

/// The source always has a kernel `sweep`. It and `march` take (KernelShape, pointers, the first uniforms,
/// all uniforms, links, maxima); the pointers are the planes, the outputs and the tables in turn.
std::string kernelSource(const Program& program, const KernelOptions& options);

}  // namespace kinema::equations
