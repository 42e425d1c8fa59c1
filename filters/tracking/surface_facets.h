#pragma once

#include "filters/particles/flow_input.h"

namespace kinema {

/// Collective. The triangles and lines of every rank's piece of `Surfaces`, each once. A block's are one
/// surface. Throws Error if no path could cross any of them, and adds a warning to the flow if they lie
/// outside it.
std::vector<SurfaceFacet> surfaceFacetsOf(vtkDataObject* piece, const FlowInput& flow);

}  // namespace kinema
