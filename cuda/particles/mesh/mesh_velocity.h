#pragma once

#include <array>

#include "particles/mesh/mesh_problem.h"

namespace kinema {

/// A mesh's flow in the form that particles read, one interval between time steps at a time.
template <class Real>
class MeshVelocity {
public:
  /// The mesh and the problem must outlive this object.
  MeshVelocity(Context& context, Mesh<Real>& mesh, const MeshProblem& problem);

  /// Collective.
  void enter(const InputInterval& interval);

  /// Without what MeshDomain adds: the direction, and what this rank owns.
  const MeshField<Real>& field() const { return field_; }
  /// In the mesh's units.
  double fastest() const { return fastest_; }
  const Buffer& roles() const { return roles_; }

private:
  struct Loaded {
    int step = -1;
    Buffer velocities{};
    Buffer solidCells{};
    bool mayBeSolid = false;
    bool isFromCells = false;
    double fastest = 0;
  };

  Loaded load(int step);

  Context& context_;
  Mesh<Real>& mesh_;
  const MeshProblem& problem_;
  const Buffer choices_;
  std::array<Loaded, 2> ends_;
  Buffer roles_;
  MeshField<Real> field_{};
  double fastest_ = 0;
};

}  // namespace kinema
