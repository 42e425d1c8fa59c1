// The plain kernels that a competent user would write for a periodic cube: one thread a cell.
#pragma once

#include <cstddef>

namespace kinema::bench {

void textbookDiffusion(const float* in, float* out, int size, float rate);

/// With the velocity at the cell itself, in cells a step.
void textbookAdvection(const float* in, const float* u, const float* v, const float* w, float* out, int size);

void copyOnCard(const void* from, void* to, std::size_t bytes);

}  // namespace kinema::bench
