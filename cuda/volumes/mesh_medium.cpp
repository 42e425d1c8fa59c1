#include "volumes/mesh_medium.h"

#include "core/transfers.h"
#include "core/vec4.h"

namespace kinema {
namespace {

template <class Real>
Buffer narrowed(Device& device, const Buffer& doubles) {
  if (std::is_same_v<Real, double>) return readableOnDevice(device, doubles);
  return uploadEach<Real>(device, std::int64_t(doubles.bytes() / sizeof(double)),
                          [&](std::int64_t n) { return Real(doubles.as<double>()[n]); });
}

std::int64_t countOf(const JoinedCells& cells, bool onCells) {
  return onCells ? cells.cellCount() : cells.source().cells.pointCount;
}

}  // namespace

MeshVectors trueVelocityOf(const JoinedCells& cells, const MeshArrays& arrays) {
  const MeshChart& chart = cells.source().survey.chart;
  const bool onCells = arrays.velocityIsOnCells;
  const auto valueAt = [&](std::int64_t n) {
    const Vec3d given = arrays.velocities.as<Vec4<double>>()[n].xyz();
    if (chart.depthOfCentre == 0) return cells.metric().unit() * given;
    const Vec3d& place = onCells ? cells.centreOf(n) : cells.placeOfPoint(n);
    // The true centre of a thin cell lies far below its layer, so its place in the chart comes from its
    // points.
    const CellList& list = cells.source().cells;
    Bounds box;
    const auto add = [&](std::int64_t point) { box.add(list.points.as<Vec3d>()[point]); };
    onCells ? list.forEachPointOf(n, add) : add(n);
    return cells.metric().vectorToMesh(place, chart.vectorToInput(box.middle(), given));
  };
  return {uploadEach<Vec3d>(cpuDevice(), countOf(cells, onCells), valueAt), onCells};
}

// As on a grid, a cell is solid if any of its points is, and a point if any of its cells is.
Buffer solidSamplesOf(Context& context, const ControlVolumes& volumes, const MeshArrays& arrays) {
  Context host = hostContextOf(context);
  Buffer solids = uploadEach<std::uint8_t>(cpuDevice(), volumes.count(), [](std::int64_t) { return 0; });
  bool hasAny = false;
  for (const MeshValues& marks : arrays.solids) {
    const Buffer flags =
        uploadEach<double>(cpuDevice(), countOf(volumes.cells(), marks.onCells),
                           [&](std::int64_t n) { return marks.values.as<double>()[n] != 0 ? 1 : 0; });
    const Buffer shares = volumes.toSamples(host, {flags, marks.onCells});
    for (std::int64_t sample = 0; sample < volumes.count(); ++sample) {
      if (shares.as<double>()[sample] == 0) continue;
      solids.as<std::uint8_t>()[sample] = 1;
      hasAny = true;
    }
  }
  return context.ranks().any(hasAny) ? solids : Buffer();
}

template <class Real>
Buffer uploadToSamples(Context& context, const ControlVolumes& volumes, const MeshValues& values) {
  Context host = hostContextOf(context);
  return narrowed<Real>(context.device(), volumes.toSamples(host, values));
}

template <class Real>
MediumStep mediumStepOf(Context& context, const ControlVolumes& volumes, const MeshArrays& arrays) {
  Ranks& ranks = context.ranks();
  MediumStep step;
  if (const Buffer solids = solidSamplesOf(context, volumes, arrays))
    step.solids = readableOnDevice(context.device(), solids);
  // A rank with no cells may have no buffer for an array that the others have.
  const auto exists = [&](const Buffer& values) { return ranks.any(bool(values)); };
  if (exists(arrays.velocities)) {
    const MeshVectors velocity = trueVelocityOf(volumes.cells(), arrays);
    for (int a = 0; a < 3; ++a) {
      const Buffer component =
          uploadEach<double>(cpuDevice(), countOf(volumes.cells(), velocity.onCells), [&](std::int64_t n) {
            const double value = velocity.values.as<Vec3d>()[n][a];
            return std::isnan(value) ? infinity<double> : value;
          });
      step.velocity[a] = uploadToSamples<Real>(context, volumes, {component, velocity.onCells});
    }
    Context host = hostContextOf(context);
    const Buffer flows = faceFlowsOf(host, volumes, velocity);
    step.flows = flows.bytes() > 0 ? narrowed<Real>(context.device(), flows)
                                   : context.device().upload(std::vector<Real>(1));
  }
  if (exists(arrays.diffusivity.values)) {
    step.givenDiffusivity = arrays.diffusivity;
    if (!arrays.diffusivity.values) step.givenDiffusivity.values = cpuDevice().upload(std::vector<double>(1));
    step.diffusivity.planes[0] = uploadToSamples<Real>(context, volumes, arrays.diffusivity);
  }
  for (const MeshValues& map : arrays.maps) step.maps.push_back(uploadToSamples<Real>(context, volumes, map));
  return step;
}

template Buffer uploadToSamples<float>(Context&, const ControlVolumes&, const MeshValues&);
template Buffer uploadToSamples<double>(Context&, const ControlVolumes&, const MeshValues&);
template MediumStep mediumStepOf<float>(Context&, const ControlVolumes&, const MeshArrays&);
template MediumStep mediumStepOf<double>(Context&, const ControlVolumes&, const MeshArrays&);

}  // namespace kinema
