// What is made of a mesh's settings and data before a run. Everything that takes Ranks is collective.
#pragma once

#include "filters/grid/unit_review.h"
#include "filters/mesh/mesh_arrays.h"

namespace kinema {

/// Of the blocks that make the domain, in the input's coordinates.
Bounds boundsOfMesh(Ranks& ranks, const MeshBlocks& blocks);

/// The lengths of the sides of such bounds; in metres, if they are in longitude and latitude.
Vec3d trueExtentOf(const Bounds& bounds, bool isLongitudeLatitude);

/// Throws Error if the options do not suit a mesh.
MeshOptions meshOptionsOf(const GridOptions& options, int haloWidth);

/// Collective. Throws Error if points that should be in degrees have been laid on a sphere by their reader.
void requireDegrees(Ranks& ranks, const MeshBlocks& blocks);

/// As reviewUnits.
std::vector<std::string> reviewMeshUnits(const MeshBlocks& blocks, const CellSurvey& survey,
                                         const GridOptions& options,
                                         const std::vector<SubsampledComponent>& columns,
                                         const UnitClues& clues);

/// About how long the flow takes to cross half the mesh; 0 if the flow is still.
double crossingTime(Ranks& ranks, const MeshBlocks& blocks, const MeshMedium& medium);

}  // namespace kinema
