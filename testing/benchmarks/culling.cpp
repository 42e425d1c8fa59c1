// Building the tree over ten million triangles and culling with it, through the class that the filter calls.
#include <optional>

#include "bench.h"
#include "core/error.h"
#include "culling/cell_tree.h"
#include "growth.h"
#include "unit/support/cull_problems.h"

namespace kinema::bench {
namespace {

std::uint32_t sideOf(const Context& context) {
  return sized(context, 2237, 1000, 100);
}

std::string triangles(const Mesh& mesh) {
  return concat(std::round(double(mesh.cellCount()) / 1e4) / 100, " M triangles");
}

void measure(Context& context) {
  const bool onGpu = context.device().isGpu();
  const HostMesh<float> onHost = terrain(sideOf(context));
  const Mesh mesh = onHost.upload(context.device());
  const std::string size = triangles(mesh);

  std::optional<CellTree> tree;
  const double build = bestSeconds(context, [&] { tree.emplace(context, mesh); });
  if (onGpu) report(context, {"bound and build a tree, " + size, "ms", 1e3 * build, "budget", 5, "<= 1"});

  const Frustum frustum = frustumFrom(lookingDown(0.4, 0.6, 0.1));
  std::vector<std::uint32_t> kept;
  const double cull = bestSeconds(
      context, [&] { kept = tree->cull(context, frustum, Keep::Intersecting); }, 10);

  const MeshView<float> view{onHost.points.data(), onHost.offsets.data(), onHost.connectivity.data(), 0, 0,
                             mesh.cellCount()};
  std::vector<std::uint32_t> expected;
  const auto testEveryCell = [&] {
    expected.clear();
    for (std::uint32_t cell = 0; cell < mesh.cellCount(); ++cell) {
      if (isKept(frustum, view.cell(cell), Keep::Intersecting)) expected.push_back(cell);
    }
  };
  const double everyCell = bestSeconds(context, testEveryCell, 1);
  checkAgreement("Culling", double(kept != expected), 0);
  const std::string job = "cull 1% of " + size + ", sorted ids on the host";
  report(context, onGpu ? Row{job, "ms", 1e3 * cull, "budget", 1}
                        : Row{job, "culls/s", 1 / cull, "every cell, one thread", 1 / everyCell});
}

Trial grown(Context& context, double scale) {
  const Mesh mesh = terrain(std::uint32_t(sideOf(context) * std::sqrt(scale))).upload(context.device());
  const Frustum frustum = frustumFrom(lookingDown(0.4, 0.6, 0.1));
  const double seconds = bestSeconds(
      context, [&] { CellTree(context, mesh).cull(context, frustum, Keep::Intersecting); }, 2);
  return {"build and cull, " + triangles(mesh), "Mcell/s", 1e-6 * double(mesh.cellCount()) / seconds};
}

const bool added = addJob("culling", measure) && addGrowth("culling", grown);

}  // namespace
}  // namespace kinema::bench
