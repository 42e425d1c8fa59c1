// Runs a program over a grid on the GPU, as a kernel compiled for it.
#pragma once

#include <memory>

#include "core/context.h"
#include "equations/program.h"
#include "grid/links.h"

namespace kinema::device {

/// `feedsBack` says that the outputs are the next values of the first planes.
template <class Real>
std::unique_ptr<equations::Kernel<Real>> makeKernel(Context& context, const Lattice& lattice,
                                                    equations::Program program, bool feedsBack);

/// For a flat lattice that is a whole grid. `program` is from InnerProgram::outer.
template <class Real>
std::unique_ptr<equations::Kernel<Real>> makeNestedKernel(Context& context, const Lattice& lattice,
                                                          const equations::InnerProgram& inner,
                                                          equations::Program program);

}  // namespace kinema::device
