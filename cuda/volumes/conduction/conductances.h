// The diffusion operator of a mesh. docs/developers/mesh-fields.md derives it.
#pragma once

#include "volumes/control_volumes.h"

namespace kinema {

/// What a mesh is made of. All is in host memory.
struct MeshMaterial {
  MeshValues diffusivity{};                ///< empty for 1
  const std::uint32_t* isFluid = nullptr;  ///< for each sample; null if none is solid
  Vec3d anisotropy{1, 1, 1};
  /// Whether the corrections of each face stay apart, for a diffusivity that is known only later.
  bool keepsFacesApart = false;
};

/// From a sample to a face of its boundary, or of a solid.
struct FaceConductance {
  std::int32_t sample;
  std::int32_t outer;  ///< in JoinedCells::boundary; -1 on a solid
  std::int64_t face;   ///< in ControlVolumes::faces; on a solid, in its links
  double area;
  Vec3d normal;
  double conductance;  ///< infinite if the sample lies on the face
  Vec3d middle;
  /// Where a value on the face gives the flux exactly: straight across from the sample.
  Vec3d foot;
};

/// What diffuses into sample i is Σ coupling·(x[column] − x[i]) + Σ correction·(z[column] − x[i]), where z is
/// the field at the vertices. The rows of ghosts may be incomplete, and those of solids are empty.
struct Conductances {
  /// Symmetric. On points, a weight is negative where cells are obtuse.
  Rows<Coupling<double>> couplings;
  /// For cells whose centres are not straight across their faces from each other. Both are empty if none is.
  Rows<Coupling<double>> corrections{};
  Rows<Coupling<double>> vertices{};  ///< z = Σ weight·x[column]
  /// With `keepsFacesApart`, the sample beyond the face that each correction belongs to, as std::int32_t.
  Buffer beyond{};
  std::vector<FaceConductance> faces{};  ///< in the order of their samples
  /// For each of those, the weights of z in the field at its middle, less that at its foot. Empty if
  /// `vertices` is.
  Rows<Coupling<double>> faceSlopes{};
};

/// `context` is on the CPU.
Conductances conductancesOf(Context& context, const ControlVolumes& volumes, const MeshMaterial& material);

/// At most about this many couplings, corrections and weights of vertices are in a mesh's conductances.
double couplingBound(const ControlVolumes& volumes);

/// The flux at each sample, for a diffusivity of `scale` times the material's, as three buffers of doubles
/// along the input's axes. `entering` is what diffuses in through each of the conductances' faces.
std::array<Buffer, 3> diffusiveFluxOf(Context& context, const ControlVolumes& volumes,
                                      const MeshMaterial& material, const Conductances& conductances,
                                      double scale, const double* values, const double* entering);

}  // namespace kinema
