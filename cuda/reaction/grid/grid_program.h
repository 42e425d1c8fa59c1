// Runs a program over a lattice, on the context's device.
#pragma once

#include "core/with_cuda.h"
#include "reaction/grid/grid_program_cpu.h"
#include "reaction/grid/grid_program_gpu.h"

namespace kinema {

template <class Real>
std::unique_ptr<equations::Kernel<Real>> makeKernel(Context& context, const Lattice& lattice,
                                                    equations::Program program, bool feedsBack) {
  return withCuda(
      context.device(),
      [&] { return device::makeKernel<Real>(context, lattice, std::move(program), feedsBack); },
      [&] { return host::makeKernel<Real>(context, lattice, std::move(program)); });
}

}  // namespace kinema
