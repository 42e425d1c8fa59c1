// What typed derivatives need of a mesh beside its conductances. All is found on the host, and `context` is
// on the CPU.
#pragma once

#include "balance/mesh/mesh_geometry.h"

namespace kinema {

/// The weights of the differences to its neighbours in a sample's derivative along one of the input's axes,
/// times its volume. With `obeysFaces` the derivative across the boundary is 0, as it is for a field.
Rows<Coupling<double>> slopeWeights(Context& context, const MeshGeometry& geometry, int axis,
                                    bool obeysFaces);

/// Half of the sum of the magnitudes in a sample's row, the diagonal's included.
double halfRowSum(const Conductances& conductances, std::int64_t sample);

/// A float for each coupling: the part of the way to the neighbour that lies in the sample itself. A negative
/// coupling has instead, negated, the factor by which its conductivity may exceed those around it.
Buffer sharesOfCouplings(Context& context, const MeshGeometry& geometry);
/// That part for the face of each correction.
Buffer sharesOfCorrections(Context& context, const MeshGeometry& geometry);

}  // namespace kinema
