#include <map>

#include "core/algorithms/for_each_cpu.h"
#include "core/algorithms/sums.h"
#include "core/error.h"
#include "core/rank_lists.h"
#include "volumes/boundary_survey.h"

namespace kinema {
namespace {

/// Counts the loops of a surface's boundary that are far too short to be its rim or the end of a pipe.
double countHoles(Ranks& ranks, const JoinedCells& cells) {
  using End = std::array<float, 3>;
  struct Edge {
    End ends[2];
    double length;
  };
  std::vector<Edge> own;
  CellGeometry geometry;
  for (const OuterSide& side : cells.boundary()) {
    if (side.cell >= cells.source().ownCells) continue;
    cells.list(side.cell, geometry);
    const Vec3d& from = geometry.places[geometry.cornerOf(geometry.faces[side.face], 0)];
    const Vec3d& to = geometry.places[geometry.cornerOf(geometry.faces[side.face], 1)];
    own.push_back(
        {{{float(from.x), float(from.y), float(from.z)}, {float(to.x), float(to.y), float(to.z)}},
         side.sides != 0 && cells.source().survey.flatAxis >= 0 ? infinity<double> : lengthOf(to - from)});
  }
  double area = 0;
  for (std::int64_t cell = 0; cell < cells.source().ownCells; ++cell) area += cells.volumeOf(cell);
  area = ranks.sum(area);

  struct Loop {
    int parent;
    int edges = 0;
    double length = 0;
  };
  std::vector<Loop> loops;
  std::map<End, int> loopAt;
  const auto rootOf = [&](const End& end) {
    const auto [known, isNew] = loopAt.try_emplace(end, int(loops.size()));
    if (isNew) loops.push_back({known->second});
    int root = known->second;
    while (loops[root].parent != root) root = loops[root].parent = loops[loops[root].parent].parent;
    return root;
  };
  for (const Edge& edge : joinLists(ranks, own)) {
    const int one = rootOf(edge.ends[0]);
    const int other = rootOf(edge.ends[1]);
    if (other != one) {
      loops[one] = {one, loops[one].edges + loops[other].edges, loops[one].length + loops[other].length};
      loops[other] = {one};
    }
    loops[one] = {one, loops[one].edges + 1, loops[one].length + edge.length};
  }
  // A small hole in a plate is there on purpose, if cells have been spent on its shape.
  const bool isFlat = cells.source().survey.flatAxis >= 0;
  return double(std::count_if(loops.begin(), loops.end(), [&](const Loop& loop) {
    return loop.edges > 0 && loop.length < (loop.edges <= 6 ? 2 : isFlat ? 0 : 0.2) * std::sqrt(area);
  }));
}

/// Each is counted by the cell with the least centre, so that the ranks count it once.
double countJunctions(const JoinedCells& cells) {
  const auto order = [&](const JoinedCells::Side& side) {
    const Vec3d& centre = cells.centreOf(side.cell);
    return std::tuple(centre.x, centre.y, centre.z, side.cell);
  };
  const auto countAt = [&](std::int64_t index) {
    const auto cell = std::int32_t(index);
    double count = 0;
    for (std::int32_t face = 0; face < std::int32_t(cells.across(cell).size()); ++face) {
      int others = 0;
      bool isLeast = true;
      cells.forEachSideAcross({cell, face}, [&](const JoinedCells::Side&) { ++others; });
      if (others < 2) continue;
      cells.forEachSideAcross({cell, face}, [&](const JoinedCells::Side& side) {
        isLeast = isLeast && order({cell, face}) <= order(side);
      });
      count += isLeast ? 1 : 0;
    }
    return Total{count};
  };
  return host::reduceItems(cells.source().ownCells, countAt).value;
}

}  // namespace

std::string describeFaults(Context& context, const JoinedCells& cells, const BoundarySurvey& boundary) {
  Ranks& ranks = context.ranks();
  const int dimension = cells.dimension();
  double flat = 0;
  for (std::int64_t cell = 0; cell < cells.source().ownCells; ++cell)
    flat += cells.volumeOf(cell) == 0 ? 1 : 0;
  std::vector<std::string> faults;
  const auto add = [&](double count, const std::string& noun, const std::string& rest = "") {
    if (count > 0) faults.push_back(concat(std::int64_t(count), " ", noun, count > 1 ? "s" : "", rest));
  };
  if (dimension == 2) add(countHoles(ranks, cells), "hole");
  add(double(cells.source().loosePoints), "loose point");
  if (dimension > 1)
    add(ranks.sum(countJunctions(cells)), dimension == 2 ? "non-manifold edge" : "non-manifold face");
  add(ranks.sum(flat), "cell",
      dimension == 3   ? " with no volume"
      : dimension == 2 ? " with no area"
                       : " with no length");
  add(double(boundary.cracks), dimension == 2 ? "edge" : "face", " along a crack");
  std::vector<std::string> sentences;
  if (!faults.empty()) {
    std::string list = faults.front();
    for (std::size_t n = 1; n < faults.size(); ++n)
      list += (n + 1 < faults.size() ? ", " : " and ") + faults[n];
    sentences.push_back(
        "The mesh has " + list +
        ". Fields go round holes and cracks, as round any boundary, and pass through the rest. "
        "To find them, apply Feature Edges or Mesh Quality.");
  }
  if (boundary.crossings > 0) {
    sentences.push_back(concat("Parts of the mesh overlap: its boundary crosses itself at ",
                               boundary.crossings,
                               " places. Nothing passes from one part to the other there. To make them one, "
                               "apply Resample To Image."));
  }
  if (cells.metric().isInDegrees() && dimension == 3 && !cells.metric().isProjected()) {
    sentences.emplace_back(
        "This mesh reaches both poles, so its cells are taken as flat pieces of a globe. If they are thin, "
        "what "
        "should keep to a layer leaks across it. Cut one pole off with Clip or Threshold.");
  }
  std::string warning;
  for (const std::string& sentence : sentences) warning += (warning.empty() ? "" : " ") + sentence;
  return warning;
}

}  // namespace kinema
