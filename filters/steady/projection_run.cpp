#include "filters/steady/projection_run.h"

#include "core/transfers.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "linear/vectors.h"
#include "steady/mesh/mesh_projection.h"

namespace kinema {
namespace {

constexpr double tolerableSeeping = 0.1;
constexpr double leastSpeedKept = 0.5;

using Components = std::array<VectorSource::Component, 3>;

/// The correction needs somewhere to go along each axis that the flow can follow.
void requireComponent(const VectorSource& velocity, int w, const char* otherRemedy) {
  if (velocity.components[w].found) return;
  throw Error("The velocity ", velocity.label, " has no ", "xyz"[w],
              " component, which removing its divergence would need. Give it one with Calculator",
              otherRemedy, ".");
}

/// Calls `write(array, planes)` for each of the velocity's arrays.
template <class Write>
void forEachArrayOf(const Components& components, const std::array<Buffer, 3>& world, const Write& write) {
  for (const VectorSource::Component& first : components) {
    if (!first.found || first.index != 0) continue;
    std::vector<Buffer> planes(first.found.array->GetNumberOfComponents());
    for (int w = 0; w < 3; ++w) {
      if (components[w].found.array == first.found.array) planes[components[w].index] = world[w];
    }
    write(EvolvedArray(first.found), planes);
  }
}

/// `fastestSpeed` is the input's, in its own units.
SolveReport reportOn(const Projection& found, const ProjectionRequest& request, double fastestSpeed,
                     bool isMesh, Frame& frame) {
  const char* domain = isMesh ? "mesh" : "grid";
  setFieldNumbers(frame.outputs[0], "DivergenceBefore", {found.before.divergence});
  setFieldNumbers(frame.outputs[0], "DivergenceAfter", {found.after.divergence});
  setFieldNumbers(frame.outputs[0], "InflowBefore", {found.before.inflow});
  setFieldNumbers(frame.outputs[0], "InflowAfter", {found.after.inflow});
  // However little the input seeps through a face, that opens it, and much more may pass it in the result.
  const double seeping = std::max(found.before.seepingShare, found.after.seepingShare);
  if (seeping > tolerableSeeping && request.openings.wallSpeed == 0) {
    const double speed = roundedEstimate(seepingFraction * fastestSpeed);
    frame.warnings.push_back(concat(std::lround(100 * seeping), "% of the flow through the ", domain,
                                    "'s faces passes ", "where the input crosses them at under ", speed,
                                    ", and may be leaking through walls. If so, set WallSpeed to ", speed,
                                    ", or name those faces in Walls. If not, name them in Openings."));
  }
  const auto& kinds = request.openings.kinds;
  if (found.after.speed < leastSpeedKept * found.before.speed &&
      std::count(kinds.begin(), kinds.end(), PatchKind::Wall) == 0) {
    frame.warnings.push_back(
        concat("Only ", std::lround(100 * found.after.speed / found.before.speed),
               "% of the mean speed is left. The flow may be compressible, or may enter and leave ",
               "inside the ", domain, ", where solids count as walls. Crop the ", domain, " with ",
               isMesh ? "Clip" : "Extract Subset", ", so that ", "its faces cut the inlets and outlets."));
  }
  return found.report;
}

template <class Real>
SolveReport projectOnGrid(Context& context, const ProjectionRequest& request, GridSeries& series,
                          const SamplesOfGrid& samples, Frame& frame, const ShownInput& output) {
  const GridLayout& layout = samples.layout();
  const Components& components = request.velocity.components;
  Medium<Real> medium(context, layout.grid, series.mediumSource<Real>(context, layout), false);
  GridGeometry geometry(context, layout.grid, samples.placement(), 1, request.openings);
  geometry.setMedium(enterStart(medium, series, layout.grid, {}));
  const double fastestSpeed = geometry.medium().fastestSpeed / layout.velocityScale;
  std::array<Buffer, 3> world;
  for (int w = 0; w < 3; ++w) {
    world[w] =
        components[w].found
            ? uploadSamples<Real>(context, layout,
                                  {{series.shape(), layout, components[w].found, components[w].index}})[0]
            : zeroedVector<Real>(context, layout.grid.count());
  }
  const Projection found = removeDivergence<Real>(geometry, world, layout.velocityScale, request.tolerance);
  forEachArrayOf(components, world, [&](const EvolvedArray& array, const std::vector<Buffer>& planes) {
    samples.write(context, request.usesDouble, array, planes.data(), output);
  });
  samples.writeValidMask(context, geometry.medium().links, output);
  return reportOn(found, request, fastestSpeed, false, frame);
}

bool spans(const CellSurvey& survey, int w) {
  const bool isDepthOfSurface = survey.chart.isSpherical && survey.dimension < 3 && w == 2;
  return survey.inputBounds.extent()[w] > 0 && w != survey.flatAxis && !isDepthOfSurface;
}

/// The velocity and the solids at the run's start, which may lie between two time steps.
MeshArrays arraysAtStart(Context& context, MeshSeries& series, bool onCells) {
  const InputInterval interval = intervalOfStart(series);
  MeshArrays arrays = series.arraysAt(context, interval.first, onCells);
  if (interval.second == interval.first) return arrays;
  const MeshArrays later = series.arraysAt(context, interval.second, onCells);
  const double weight = interval.weightAt(0);
  arrays.velocities = uploadEach<double>(
      cpuDevice(), std::int64_t(later.velocities.bytes() / sizeof(double)), [&](std::int64_t n) {
        return (1 - weight) * arrays.velocities.as<double>()[n] + weight * later.velocities.as<double>()[n];
      });
  arrays.solids.insert(arrays.solids.end(), later.solids.begin(), later.solids.end());
  return arrays;
}

double fastestOf(Ranks& ranks, const JoinedCells& cells, const MeshArrays& arrays) {
  const Buffer velocities = trueVelocityOf(cells, arrays).values;
  double fastest = 0;
  for (std::size_t n = 0; n < velocities.bytes() / sizeof(Vec3d); ++n)
    fastest = std::max(fastest, lengthOf(velocities.as<Vec3d>()[n]));
  return ranks.largest(fastest);
}

template <class Real>
SolveReport projectOnMesh(Context& context, const ProjectionRequest& request, MeshFields& input,
                          const ControlVolumes& volumes, Frame& frame, const ShownInput& output) {
  const double scale = request.options.velocityScale();
  const MeshArrays arrays = arraysAtStart(context, input.series(), volumes.onCells());
  const ProjectedVelocity found =
      removeMeshDivergence(context, volumes, arrays, request.openings, scale, request.tolerance);

  const auto* solids = found.solids.as<std::uint8_t>();
  if (solids != nullptr && !context.ranks().any(std::count(solids, solids + volumes.ownCount(), 0) > 0)) {
    throw Error(
        "Every sample is solid, so nothing can move. Check Mask (0 means solid) and FillValues, and look for "
        "NaN in the velocity.");
  }

  Context host = hostContextOf(context);
  const auto storedAtSamples = [&](const FoundArray& array, int index) {
    return volumes.toSamples(host, input.read(host, array)[index]);
  };
  const Components& components = request.velocity.components;
  // A momentum stays one, since filters downstream divide it by the density again.
  const FoundArray density = densityFor(input.arrays(), components[0].found);
  const Buffer factors = density ? storedAtSamples(density, 0) : Buffer();
  std::array<Buffer, 3> world;
  for (int w = 0; w < 3; ++w) {
    if (!components[w].found) continue;
    const Buffer kept = spans(volumes.cells().source().survey, w)
                            ? Buffer()
                            : storedAtSamples(components[w].found, components[w].index);
    world[w] = uploadEach<Real>(cpuDevice(), volumes.count(), [&](std::int64_t sample) {
      if (kept) return Real(kept.as<double>()[sample]);
      return Real(found.velocity.as<Vec3d>()[sample][w] * (factors ? factors.as<double>()[sample] : 1));
    });
  }
  const MeshOutput& writer = input.outputOf(context, volumes, output);
  forEachArrayOf(components, world, [&](const EvolvedArray& array, const std::vector<Buffer>& planes) {
    writer.write<Real>(array, planes, output.blocks);
  });
  if (solids != nullptr) {
    const auto isFluid = [&](std::int64_t sample) { return std::uint8_t(solids[sample] == 0); };
    writer.writeValidMask(uploadEach<std::uint8_t>(cpuDevice(), volumes.count(), isFluid), output.blocks);
  }
  const double fastestSpeed = fastestOf(context.ranks(), volumes.cells(), arrays) / scale;
  if (fastestSpeed > 0) input.series().noteMotion();
  return reportOn(found.projection, request, fastestSpeed, true, frame);
}

}  // namespace

ProjectionPlan planProjection(GridFields& input, const ProjectionRequest& request) {
  const auto samples = std::make_shared<SamplesOfGrid>(
      input.series(), GridLayout(input.shape(), request.velocity.isOnCells(), request.options));
  const auto& toGrid = samples->layout().toGrid;
  for (int w = 0; w < 3; ++w) {
    if (std::any_of(toGrid.begin(), toGrid.end(), [&](const auto& toAxis) { return toAxis[w] != 0; }))
      requireComponent(request.velocity, w, ", or take one layer with Extract Subset");
  }
  samples->settle(false, projectionHalo);
  const auto count = double(samples->grid().count());
  const double vectorBytes = 3.0 * double(request.usesDouble ? sizeof(double) : sizeof(float));
  return {{count * (projectionBytesPerSample(samples->grid()) + 2 * vectorBytes + solidBytes),
           count * vectorBytes},
          [&input, request, samples](Context& context, Frame& frame, const ShownInput& output) {
            const auto project = request.usesDouble ? projectOnGrid<double> : projectOnGrid<float>;
            return project(context, request, input.series(), *samples, frame, output);
          }};
}

ProjectionPlan planProjection(MeshFields& input, const ProjectionRequest& request) {
  const PreparedMesh& mesh = *input.series().mesh();
  ProjectionRequest own = request;
  Components& components = own.velocity.components;
  // On a flat mesh, a velocity of two components lies in the mesh's plane, whichever axis is the normal.
  if (const int normal = mesh.survey().flatAxis;
      normal >= 0 && components[1].index == 1 && !components[2].found)
    std::rotate(components.begin() + normal, components.begin() + 2, components.end());
  for (int w = 0; w < 3; ++w) {
    if (spans(mesh.survey(), w)) requireComponent(own.velocity, w, "");
  }
  const std::shared_ptr<const FieldSamples> samples = input.samples(own.velocity.isOnCells());
  return {{meshProjectionBytes(mesh.size(), samples->onCells())},
          [&input, own, samples](Context& context, Frame& frame, const ShownInput& output) {
            const auto project = own.usesDouble ? projectOnMesh<double> : projectOnMesh<float>;
            return project(context, own, input, volumesOf(samples->grid()), frame, output);
          }};
}

}  // namespace kinema
