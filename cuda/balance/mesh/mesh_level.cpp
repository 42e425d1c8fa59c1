#include "balance/mesh/mesh_level.h"

#include "linear/sparse_assembly.h"
#include "linear/sparse_level.h"

namespace kinema {
namespace {

template <class Real>
SparseMatrix<Real> assemble(const MeshGeometry& geometry, const SystemRows& rows, const Terms& terms,
                            double unit) {
  Context& context = geometry.context();
  SparseMatrix<Real> matrix =
      assembleSparse<AssembleMeshRows, Real>(context, geometry.grid().count(), rows, unit,
                                             volumesOf(geometry.grid()).ghostsOn(context.device()), {64});
  matrix.isSymmetric = !rows.volumes.hasFlow;
  for (const Buffer& feeds : terms.feeds())
    forEachItem(context, listIn<Feed>(feeds).count,
                AddMeshFeedLeaks<Real>{rows, feeds.as<Feed>(), 1 / unit, matrix.leaks.template as<Real>()});
  return matrix;
}

template <class Real>
class CorrectedLevel final : public Level<Real> {
public:
  CorrectedLevel(const MeshGeometry& geometry, const SystemRows& rows, SparseMatrix<Real> matrix, double unit)
      : geometry_(geometry),
        context_(geometry.context()),
        plain_(context_, std::move(matrix)),
        mesh_(rows.volumes.mesh),
        roles_(rows.roles),
        ownCount_(volumesOf(geometry.grid()).ownCount()),
        factor_(rows.diffusivity / unit) {}

  std::int64_t size() const override { return plain_.size(); }
  const GhostExchange& ghosts() const override { return plain_.ghosts(); }
  bool isSymmetric() const override { return false; }

  void apply(MatrixPass pass, Real* x, const Real* b, Real weight, Real* out) const override {
    plain_.apply(pass, x, b, weight, out);
    if (pass != MatrixPass::Product) return;
    const Buffer z = geometry_.atVertices(x);
    forEachItem(context_, ownCount_, SubtractCorrections<Real>{mesh_, roles_, factor_, x, z.as<Real>(), out});
  }

  SparseMatrix<Real> coarsen() override { return plain_.coarsen(); }
  void restrictTo(const Real* fine, Real* coarse) const override { plain_.restrictTo(fine, coarse); }
  void prolong(const Real* coarse, Real weight, Real keep, Real* fine) const override {
    plain_.prolong(coarse, weight, keep, fine);
  }

private:
  const MeshGeometry& geometry_;
  Context& context_;
  SparseLevel<Real> plain_;
  const MeshNeighbours mesh_;
  const SampleRoles roles_;
  const std::int64_t ownCount_;
  const double factor_;
};

}  // namespace

template <class Real>
std::unique_ptr<Level<Real>> makeMeshLevel(const MeshGeometry& geometry, const SystemRows& rows,
                                           const Terms& terms, double unit) {
  SparseMatrix<Real> matrix = assemble<Real>(geometry, rows, terms, unit);
  if (geometry.hasCorrections() && rows.diffusivity > 0)
    return std::make_unique<CorrectedLevel<Real>>(geometry, rows, std::move(matrix), unit);
  return std::make_unique<SparseLevel<Real>>(geometry.context(), std::move(matrix));
}

template std::unique_ptr<Level<float>> makeMeshLevel(const MeshGeometry&, const SystemRows&, const Terms&,
                                                     double);
template std::unique_ptr<Level<double>> makeMeshLevel(const MeshGeometry&, const SystemRows&, const Terms&,
                                                      double);

}  // namespace kinema
