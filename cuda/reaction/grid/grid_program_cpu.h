// Runs a program on the CPU: each operation in turn, as a SIMD loop over a block of a row.
#pragma once

#include <memory>

#include "core/context.h"
#include "equations/program.h"

namespace kinema::host {

template <class Real>
std::unique_ptr<equations::Kernel<Real>> makeKernel(Context& context, const Lattice& lattice,
                                                    equations::Program program);

}  // namespace kinema::host
