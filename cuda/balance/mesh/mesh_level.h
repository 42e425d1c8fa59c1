// A mesh's balance as the finest level of a multigrid hierarchy.
#pragma once

#include "balance/implicit/system_kernels.h"
#include "balance/mesh/mesh_geometry.h"
#include "linear/level.h"

namespace kinema {

/// The corrections of skewed cells count in products alone, so the hierarchy is that of the couplings.
template <class Real>
std::unique_ptr<Level<Real>> makeMeshLevel(const MeshGeometry& geometry, const SystemRows& rows,
                                           const Terms& terms, double unit);

/// Counts each row's couplings, or with `couplings` writes them.
template <class Real>
struct AssembleMeshRows : SystemRows {
  double inverseUnit;
  std::uint32_t* starts;
  Coupling<Real>* couplings;
  Real* leaks;
  std::uint32_t* keys;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    std::uint32_t count = 0;
    double leak = 0;
    if (isOwnUnknown(s)) {
      leak = volumes.volume(s) * (loss[index] + inertia * volumes.capacity(index));
      volumes.visitMeshWeights(index, diffusivity, [&](std::int64_t other, double weight, bool isTied) {
        if (roles[other] == heldSample) {
          leak += weight;
        } else if (isTied) {
          if (couplings != nullptr)
            couplings[starts[index] + count] = {std::int32_t(other), Real(weight * inverseUnit)};
          ++count;
        }
      });
    }
    if (couplings == nullptr) starts[index] = count;
    leaks[index] = Real(leak * inverseUnit);
    keys[index] = std::uint32_t(index);  // samples are in Morton order
  }
};

template <class Real>
struct AddMeshFeedLeaks : SystemRows {
  const Feed* feeds;
  double inverseUnit;
  Real* leaks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const Feed& feed = feeds[n];
    if (feed.loss != 0 && isOwnUnknown(volumes.sampleAt(feed.sample)))
      leaks[feed.sample] += Real(feed.loss * inverseUnit);
  }
};

template <class Real>
struct SubtractCorrections {
  MeshNeighbours mesh;
  SampleRoles roles;
  double factor;
  const Real* x;
  const Real* z;
  Real* products;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    if (roles[row] == unknownSample) products[row] -= Real(factor * mesh.correction(row, x[row], z));
  }
};

}  // namespace kinema
