// Building the tree over ten million triangles and culling with it, through the class that the filter calls.
#include <optional>

#include "../unit/cull_problems.h"
#include "bench.h"
#include "runtime/error.h"
#include "solvers/cell_tree.h"

namespace kinema::bench {
namespace {

void measure(Context& context) {
  const bool onGpu = context.device().isGpu();
  const HostMesh<float> onHost = terrain(onGpu ? 2237 : 1000);
  const Mesh mesh = onHost.upload(context.device());
  const std::string size = onGpu ? "10 M triangles" : "2 M triangles";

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
  report(context, onGpu ? Row{job, "ms", 1e3 * cull, "budget", 1, "<= 1"}
                        : Row{job, "culls/s", 1 / cull, "every cell, one thread", 1 / everyCell});
}

const bool added = addJob("culling", measure);

}  // namespace
}  // namespace kinema::bench
