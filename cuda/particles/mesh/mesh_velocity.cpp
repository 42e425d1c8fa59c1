#include "particles/mesh/mesh_velocity.h"

#include "core/error.h"
#include "particles/particle_stepper.h"

namespace kinema {

template <class Real>
MeshVelocity<Real>::MeshVelocity(Context& context, Mesh<Real>& mesh, const MeshProblem& problem)
    : context_(context), mesh_(mesh), problem_(problem), choices_(context.device().upload(problem.choices)) {
  field_.mesh = mesh.view();
  field_.choices = choices_.as<FaceChoice>();
  field_.periods = problem.periods;
}

template <class Real>
typename MeshVelocity<Real>::Loaded MeshVelocity<Real>::load(int step) {
  Device& device = context_.device();
  const MeshStep given = problem_.load(step);
  const auto* values = given.velocities.as<Vec4<Real>>();
  const auto count = std::int64_t(given.velocities.bytes() / sizeof(Vec4<Real>));
  const double fastest =
      context_.ranks().largest(reduceItems(context_, count, FindFastest<Real>{values}).speed);
  if (!(fastest < 1e18)) {
    throw Error("The velocity ", problem_.velocityName,
                " is infinite somewhere, or crosses over 1e18 cells in a unit ",
                "of time. Correct it, or add that value to FillValues.");
  }
  if (fastest > 0 && problem_.noteMotion) problem_.noteMotion();

  const std::int64_t nodes = mesh_.nodeCount();
  const Buffer shares =
      given.solidPoints ? mesh_.template nodesFromPoints<Real>(context_, given.solidPoints) : Buffer();
  const auto* solidCells = given.solidCells.as<std::uint8_t>();
  const Buffer result = given.onCells
                            ? device.allocate<Vec4<Real>>(nodes)
                            : mesh_.template nodesFromPoints<Vec4<Real>>(context_, given.velocities);
  auto* velocities = result.as<Vec4<Real>>();
  if (given.onCells) {
    forEachItem(context_, mesh_.vertexCount(),
                AverageCells<Real>{mesh_.cellWeights(context_), values, solidCells, velocities}, {64});
    if (shares)
      forEachItem(context_, mesh_.vertexCount(), StillSolidVertices<Real>{shares.as<Real>(), velocities});
    mesh_.fillCentres(context_, velocities);
  }

  const Buffer freedoms = device.allocate<Real>(nodes);
  forEachItem(context_, nodes, FillItems<Real>{freedoms.as<Real>(), 1});
  forEachItem(context_, mesh_.faceCount(),
              MarkNoSlip<Real>{field_.mesh, choices_.as<FaceChoice>(), velocities,
                               Real(velocityRoundOff * fastest), freedoms.as<Real>()});
  mesh_.fillCentres(context_, freedoms.as<Real>());
  if (solidCells != nullptr)
    forEachItem(context_, field_.mesh.count,
                MarkSolidCells<Real>{field_.mesh, solidCells, freedoms.as<Real>()});
  forEachItem(context_, nodes, StoreFreedoms<Real>{freedoms.as<Real>(), shares.as<Real>(), velocities});
  return {step, result, given.solidCells, given.solidPoints || given.solidCells, given.onCells, fastest};
}

template <class Real>
void MeshVelocity<Real>::enter(const InputInterval& interval) {
  const int second = interval.second != interval.first ? interval.second : -1;
  if (roles_ && ends_[0].step == interval.first && ends_[1].step == second) return;
  roles_ = {};
  if (ends_[1].step == interval.first || (ends_[0].step == second && second >= 0))
    std::swap(ends_[0], ends_[1]);
  for (const int end : {0, 1}) {
    const int step = end == 0 ? interval.first : second;
    if (ends_[end].step == step) continue;
    ends_[end] = {};
    if (step >= 0) ends_[end] = load(step);
  }
  for (const int end : {0, 1}) {
    field_.velocities[end] = ends_[end].velocities.template as<Vec4<Real>>();
    field_.solidCells[end] = ends_[end].solidCells.template as<std::uint8_t>();
  }
  field_.mayBeSolid = ends_[0].mayBeSolid || ends_[1].mayBeSolid;
  fastest_ = std::max(ends_[0].fastest, ends_[1].fastest);

  const Buffer roles = context_.device().template allocate<FaceRole>(mesh_.faceCount());
  forEachItem(context_, mesh_.faceCount(),
              ChooseRoles<Real>{field_, ends_[0].isFromCells, Real(velocityRoundOff * fastest_),
                                roles.as<FaceRole>()},
              {64});
  field_.roles = roles.as<FaceRole>();
  roles_ = roles;
}

template class MeshVelocity<float>;
template class MeshVelocity<double>;

}  // namespace kinema
