#include "balance/doubts.h"

#include "balance/doubt_kernels.h"
#include "volumes/control_volumes.h"

namespace kinema {
namespace {

constexpr double leastTolerableArea = 0.95;
constexpr double tolerableSeeping = 0.25;
constexpr double tolerableCapacityChange = 0.1;
constexpr double tolerableHeldSources = 0.1;
constexpr double tolerableClipping = 0.05;

}  // namespace

std::vector<std::string> doubtsAbout(Balance& balance, const Balance::Solution& solution) {
  using equations::Condition;
  const Geometry& geometry = balance.geometry();
  const auto measure = [&](std::int64_t count, const auto& operation) {
    return geometry.overRanks(reduceItems(geometry.context(), count, operation)).fraction();
  };
  const auto has = [&](const auto& test) { return balance.setup().hasLine(solution.field.index, test); };
  const std::string& name = balance.setup().conditions.fields[solution.field.index];
  std::vector<std::string> doubts;

  if (has([](const Condition& line) { return line.kind == equations::Statement::Kind::Flux; })) {
    const RuledFaces rules = balance.ruledFaces(solution.field, *solution.terms);
    const double steps = measure(geometry.medium().links && !geometry.grid().mesh ? rules.faces.count : 0,
                                 MeasureSteps{geometry.volumes(), rules});
    // The smooth area over the faces'. It is exact for diagonal planes, and within 2% for a circle or a
    // sphere.
    if (const double area = 1 / std::sqrt(1 + 2 * std::min(steps, 1.0)); area < leastTolerableArea) {
      const double factor = std::round(50 * area) / 50;
      doubts.push_back(concat("A flux of '", name,
                              "' crosses solids whose surface is in steps. However fine ",
                              "the grid, steps have more area than the smooth surface that they stand for. ",
                              "If that is what you mean, multiply the flux there by about ", factor, "."));
    }
  }
  for (int side = 0; side < gridPatchCount && geometry.grid().mesh; ++side) {
    const auto namesIt = [&](const Condition& line) {
      return (balance.setup().conditions.readBy({line.place}).places >> (equations::firstPatch + side) &
              1U) != 0;
    };
    if ((volumesOf(geometry.grid()).cells().roughSides() >> side & 1U) == 0 || !has(namesIt)) continue;
    doubts.push_back(
        concat("The boundary is tilted or curved at ", "XYZ"[side / 2], side % 2 == 0 ? "Min" : "Max",
               ", so that name covers only the part of it that touches the bounds. To choose how much, test ",
               "xyz"[side / 2], side % 2 == 0 ? " with <" : " with >", " in its place, or name a patch."));
  }
  const auto followsFlow = [&](const Condition& line) {
    return balance.setup().conditions.readBy({line.place}).followsFlow();
  };
  if (geometry.volumes().hasFlow && has(followsFlow)) {
    const EntryList<OuterFace> faces = balance.ruledFaces(solution.field, *solution.terms).faces;
    if (measure(faces.count, MeasureSeeping{faces.entries, 0.02 * geometry.medium().fastestSpeed}) >
        tolerableSeeping) {
      doubts.push_back(
          concat("Much of what counts as inflow and outflow for '", name,
                 "' is crossed at under 2% of the top speed, ",
                 "and may be walls that leak. If so, apply Remove Divergence with Walls or WallSpeed first. ",
                 "Or name faces such as XMin in place of inflow, outflow and walls."));
    }
  }
  if (geometry.volumes().hasFlow && geometry.medium().capacity && balance.use() == Balance::Use::InTime) {
    if (geometry.samplesAcross() *
            measure(geometry.grid().count(), MeasureCapacityChange{geometry.volumes()}) >
        tolerableCapacityChange) {
      doubts.emplace_back(
          "The flow passes between places of different capacity. A field keeps its value there, so its total "
          "is not kept. If CapacityArray marks solids, set the velocity to 0 in them, or choose them as "
          "Mask.");
    }
  }
  if (solution.terms->summary.hasHolds &&
      has([](const Condition& line) { return line.extent == equations::Extent::At; })) {
    const FieldBalance field = balance.balanceOf(solution);
    if (measure(field.pointFeeds.count, MeasureHeldSources{field}) > tolerableHeldSources) {
      doubts.push_back(
          concat("A point source of '", name, "' lies on or beside samples whose value is held, ",
                 "and what it puts into those is lost. Move it at least one spacing from them."));
    }
  }
  return doubts;
}

std::string doubtAboutClipping(Balance& balance, const Balance::Solution& solution, double low, double high,
                               const PatchFluxes& fluxes) {
  const Geometry& geometry = balance.geometry();
  const TermSummary& summary = solution.terms->summary;
  if (!(high > low)) return "";
  const MeasureClipping measure{balance.balanceOf(solution), summary.mayFall ? -infinity<double> : low,
                                summary.mayRise ? infinity<double> : high};
  const double clipped =
      geometry.overRanks(reduceItems(geometry.context(), geometry.grid().count(), measure)).part;
  if (!(clipped > tolerableClipping * fluxes.magnitude) || fluxes.magnitude == 0) return "";
  const std::string& name = balance.setup().conditions.fields[solution.field.index];
  return concat("Skewed cells would take '", name,
                "' past its bounds. It is kept within them, which may make ", name,
                "_BoundaryFlux wrong. Use a mesh with better cells, or Steady State for the fluxes at rest.");
}

}  // namespace kinema
