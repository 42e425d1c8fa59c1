// Runs a program on the GPU, as a kernel compiled for it.
#pragma once

#include <memory>
#include <string>

#include "core/context.h"
#include "equations/program.h"

namespace kinema::device {

/// Worded to follow "because"; empty if kernels can be compiled.
std::string whyNoCompiler();

/// How many kernels this process has compiled, as against found in its cache.
int compilationCount();

/// `feedsBack` says that the outputs are the next values of the first planes.
template <class Real>
std::unique_ptr<equations::Kernel<Real>> makeKernel(Context& context, const Lattice& lattice,
                                                    equations::Program program, bool feedsBack);

}  // namespace kinema::device
