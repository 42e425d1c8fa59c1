// Runs a program over a grid on the CPU, row by row.
#pragma once

#include <memory>

#include "core/context.h"
#include "equations/program.h"
#include "grid/links.h"

namespace kinema::host {

template <class Real>
std::unique_ptr<equations::Kernel<Real>> makeKernel(Context& context, const Lattice& lattice,
                                                    equations::Program program);

}  // namespace kinema::host
