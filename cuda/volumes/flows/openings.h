// Where a velocity crosses a mesh's boundary. docs/developers/mesh-fields.md gives the reasons.
#pragma once

#include "volumes/face_flows.h"

namespace kinema {

/// Two faces of a sample whose normals are opposite to within this cosine are the sides of a thin wedge.
inline constexpr double wedgeCosine = 0.98;

/// The boundary faces at one cell or vertex that meet at no sharp edge. They are open or closed together.
struct Gate {
  std::int32_t item;
  Vec3d normal{};
  double lean = 0;       ///< on a side of a wedge, the sine of its angle
  bool isNamed = false;  ///< in OpeningRules
  bool isOpen = false;
  /// It is closed, though the velocity is not quite along it.
  bool isGrazed = false;
};

/// The gates of the cells, or of the vertices, that a velocity is given on.
class Openings {
public:
  /// Collective. `context` is on the CPU.
  Openings(Context& context, const JoinedCells& cells, const MeshVectors& velocity,
           const OpeningRules& rules);

  /// `outer` is in JoinedCells::boundary, and `item` is its cell or one of its vertices.
  const Gate& gateAt(std::int32_t outer, std::int32_t item) const;
  bool isOpenAnywhere(std::int32_t outer) const;
  void openGrazedGates();

private:
  /// An item's part of a face.
  struct Part {
    std::int32_t item;
    std::int32_t outer;
    Vec3d area;
    std::int32_t gate;
  };
  class Judge;

  Rows<Part> parts_;  ///< of each face
  std::vector<Gate> gates_;
};

/// Collective. Also opens the grazed gates, if the flow through them is just what balances their samples.
Openings openingsOf(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                    const OpeningRules& rules);

/// faceFlowsOf, through given openings.
Buffer flowsThrough(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                    const Openings& openings);

/// A link's area if both of its ends count alike, however their sizes differ. The pressures of alternate
/// samples then do not meet in a projection, which is what lets multigrid solve it on stretched cells.
inline Vec3d evenAreaOf(const ControlVolumes& volumes, const VolumeLink& link) {
  if (!volumes.onCells()) return link.area;
  const double own = lengthOf(link.area);
  const double other = lengthOf(volumes.links().entry(link.twin).area);
  return own > 0 && other > 0 ? (own + other) / (2 * own) * link.area : link.area;
}

/// The velocity of a cell, or of a vertex.
inline const Vec3d& velocityOf(const JoinedCells& cells, const MeshVectors& velocity, std::int64_t item) {
  return velocity.values.as<Vec3d>()[velocity.onCells ? item : cells.pointOf(item)];
}

}  // namespace kinema
