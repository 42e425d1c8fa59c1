#include "filters/mesh/mesh_arrays.h"

#include <algorithm>

#include "core/error.h"
#include "core/thread_pool.h"
#include "core/transfers.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/grid/grid_velocity.h"
#include "filters/mesh/grid_axes.h"
#include "filters/mesh/mesh_prototype.h"
#include "volumes/mesh_medium.h"
#include "vtkDataSet.h"
#include "vtkDataSetAttributes.h"

namespace kinema {
namespace {

constexpr int run = SampleReader::block;

/// Calls `take(block, first, count, place)` on all threads, for runs of each block's points or cells. `place`
/// counts through all the blocks.
template <class Take>
void forEachRun(const MeshBlocks& blocks, bool onCells, const Take& take) {
  std::int64_t before = 0;
  for (std::size_t block = 0; block < blocks.domain.size(); ++block) {
    const std::int64_t count = countOf(blocks.domain[block].data, onCells);
    parallelForRanges(count, run, [&](std::int64_t begin, std::int64_t end) {
      take(block, begin, int(end - begin), before + begin);
    });
    before += count;
  }
}

std::int64_t totalOf(const MeshBlocks& blocks, bool onCells) {
  std::int64_t total = 0;
  for (const MeshBlock& block : blocks.domain) total += countOf(block.data, onCells);
  return total;
}

/// The first rank's that is not empty.
std::string firstText(Ranks& ranks, const std::string& own) {
  for (const std::string& text : ranks.gatherBytes(own)) {
    if (!text.empty()) return text;
  }
  return "";
}

/// Adds the block's name to any Error.
template <class Find>
auto findIn(const MeshBlocks& blocks, const MeshBlock& block, const Find& find) {
  try {
    return find(block.data);
  } catch (const Error& error) {
    if (block.name.empty() && blocks.domain.size() == 1) throw;
    throw Error("", block.name.empty() ? "In one block" : "In the block '" + block.name + "'", ": ",
                error.what(),
                blocks.domain.size() > 1 ? " Or leave that block out, with Extract Block." : "");
  }
}

/// Throws Error unless every block, on every rank, has the array on its points, or every one on its cells.
bool agreeOnCells(Ranks& ranks, const std::vector<FoundArray>& arrays, const std::string& label) {
  const auto some = [&](bool onCells) {
    return ranks.any(std::any_of(arrays.begin(), arrays.end(),
                                 [&](const FoundArray& found) { return found.onCells == onCells; }));
  };
  const bool onCells = some(true);
  if (some(false) && onCells)
    throw Error("", label, " is partly on points and partly on cells. Apply Cell Data To Point Data first.");
  return onCells;
}

/// `valueOf(item, source)` gives the value for one of this rank's own points or cells of the CellList, from
/// its index among those of the blocks. Returns all the list's, on the device.
template <class Value, class ValueOf>
Buffer uploadForList(Context& context, const PreparedMesh& mesh, bool onCells, const ValueOf& valueOf) {
  const auto at = [&](std::int64_t item) -> Value {
    return valueOf(item, onCells ? mesh.sources()[item] : item);
  };
  const std::int64_t count = onCells ? mesh.ownCells() : mesh.ownPoints();
  if (!mesh.halo()) return uploadEach<Value>(context.device(), count, at);
  const Buffer own = uploadEach<Value>(cpuDevice(), count, at);
  return readableOnDevice(context.device(), mesh.halo()->extended(own, sizeof(Value), onCells));
}

std::vector<FoundArray> findSampled(const MeshBlocks& blocks, const NamedArray& array) {
  std::vector<FoundArray> arrays;
  arrays.reserve(blocks.domain.size());
  for (const MeshBlock& block : blocks.domain) {
    arrays.push_back(findIn(blocks, block, [&](vtkDataSet* data) { return array.findIn(data); }));
  }
  return arrays;
}

/// One buffer for each component, for the points or the cells of the CellList. `prepare` may be empty.
template <class Real>
SampledArray uploadComponentsForList(Context& context, const MeshBlocks& blocks, const PreparedMesh& mesh,
                                     const NamedArray& array, const SampleReader::Prepare& prepare) {
  const int components = componentsOnMesh(context.ranks(), blocks, array);
  const std::vector<FoundArray> arrays = findSampled(blocks, array);
  SampledArray sampled{{}, agreeOnCells(context.ranks(), arrays, "The array '" + array.selection.name + "'")};
  std::vector<double> values(totalOf(blocks, sampled.onCells));
  for (int c = 0; c < components; ++c) {
    forEachRun(blocks, sampled.onCells,
               [&](std::size_t block, std::int64_t first, int count, std::int64_t place) {
                 readComponent(arrays[block].array, c, first, count, &values[place]);
                 if (prepare) prepare(&values[place], count);
               });
    sampled.planes.push_back(uploadForList<Real>(
        context, mesh, sampled.onCells, [&](std::int64_t, std::int64_t n) { return Real(values[n]); }));
  }
  return sampled;
}

/// Collective. `read(block, index, place)` at points or cells from all over the mesh, the same on every rank.
template <class Read>
auto readSpread(Ranks& ranks, const MeshBlocks& blocks, bool onCells, const Read& read) {
  constexpr std::int64_t mostSamples = 1 << 14;
  const auto stride = std::int64_t(ranks.sum(double(totalOf(blocks, onCells)))) / mostSamples | 1;
  std::vector<decltype(read(0, 0, 0))> samples;
  std::int64_t before = 0;
  std::int64_t place = 0;
  for (std::size_t block = 0; block < blocks.domain.size(); ++block) {
    const std::int64_t end = before + countOf(blocks.domain[block].data, onCells);
    for (; place < end; place += stride) samples.push_back(read(block, place - before, place));
    before = end;
  }
  return joinLists(ranks, samples);
}

/// A dataset's own masks, and then the one that the user has named.
std::vector<FoundArray> masksIn(vtkDataSet* data, const ArraySelection& mask) {
  std::vector<FoundArray> masks;
  for (const bool onCells : {false, true}) {
    if (attributesOf(data, onCells)->HasArray(validMaskName) != 0)
      masks.push_back(findArray(data, {validMaskName, onCells ? 1 : 0}, "The input", 1, 1));
  }
  if (mask.isSet()) masks.push_back(findArray(data, mask, "Mask", 1, 1));
  return masks;
}

}  // namespace

FoundArray densityFor(vtkDataSet* data, const FoundArray& momentum) {
  if (!momentum || !isMomentum(momentum.name())) return {};
  return firstArray(data, [&](const FoundArray& found) {
    return (hasName(found, "density") || hasName(found, "rho")) && found.onCells == momentum.onCells &&
           found.array->GetNumberOfComponents() == 1 &&
           found.array->GetNumberOfTuples() == countOf(data, found.onCells);
  });
}

ArraySelection defaultMeshVelocity(Ranks& ranks, const MeshBlocks& blocks) {
  for (const bool takesMomentum : {false, true}) {
    FoundArray found;
    for (auto block = blocks.domain.begin(); block != blocks.domain.end() && !found; ++block) {
      found = !takesMomentum
                  ? defaultGridVelocity(block->data)
                  : firstArray(block->data, [&](const FoundArray& array) {
                      return array.array->GetNumberOfComponents() == 3 && densityFor(block->data, array);
                    });
    }
    const std::string text = firstText(ranks, found ? found.suggestion() : "");
    if (!text.empty()) return {text.substr(2), text[0] == '1' ? 1 : 0};
  }
  return {};
}

MeshMedium::MeshMedium(Ranks& ranks, const MeshBlocks& blocks, MeshSelection selection)
    : ranks_(ranks), blocks_(blocks), selection_(std::move(selection)) {
  if (!selection_.hasVelocity) return;
  if (selection_.velocity.whole.isAutomatic()) selection_.velocity.whole = defaultMeshVelocity(ranks, blocks);
  std::vector<FoundArray> arrays;
  for (const MeshBlock& block : blocks.domain) {
    if (!selection_.velocity.isSeparate() && !selection_.velocity.whole.isSet()) refuseNoVelocity(block.data);
    const VectorSource velocity =
        findIn(blocks, block, [&](vtkDataSet* data) { return findVelocity(data, selection_.velocity); });
    sources_.push_back({velocity, densityFor(block.data, velocity.components[0].found)});
    for (const VectorSource::Component& component : velocity.components) {
      if (component.found) arrays.push_back(component.found);
    }
    if (selection_.isAlongGrid) requireGridAxes(block);
  }
  label_ = firstText(ranks, sources_.empty() ? "" : sources_.front().velocity.label);
  onCells_ = agreeOnCells(ranks, arrays, "The velocity " + label_);
}

std::string MeshMedium::warning() const {
  for (const Source& source : sources_) {
    if (!source.density) return reviewVelocityName(source.velocity);
  }
  if (sources_.empty()) return "";
  return concat("Velocity is ", label_, ", which looks like a momentum, so it is divided by '",
                sources_.front().density.name(), "'.");
}

std::optional<VectorSource> MeshMedium::velocityIn(vtkDataSet* prototype) const {
  if (!selection_.hasVelocity) return std::nullopt;
  return findVelocity(prototype, selection_.velocity);
}

std::vector<FoundArray> MeshMedium::arraysIn(vtkDataSet* prototype) const {
  std::vector<FoundArray> used = velocityIn(prototype).value_or(VectorSource()).arrays();
  if (selection_.diffusivity.isSet())
    used.push_back(findArray(prototype, selection_.diffusivity, "DiffusivityArray", 1, 1));
  for (const MapSelection& map : selection_.maps)
    used.push_back(findArray(prototype, map.array, map.property, 1, 1));
  for (const FoundArray& mask : masksIn(prototype, selection_.mask)) used.push_back(mask);
  return used;
}

std::vector<SolidMarker> MeshMedium::markers(vtkDataSet* prototype, const std::vector<FoundArray>& evolved,
                                             const FillValues& fills) const {
  std::vector<SolidMarker> all = selection_.inherited;
  for (const FoundArray& mask : masksIn(prototype, selection_.mask))
    all.push_back({mask.name(), mask.onCells, zeroToNan});
  addFillMarkers(evolved, velocityIn(prototype), fills, all);
  return all;
}

void MeshMedium::read(std::size_t block, std::int64_t first, int count, int flatAxis, bool asStored,
                      Vec3d* velocities) const {
  const Source& source = sources_[block];
  const std::vector<double>& fills = selection_.options.fillValues;
  const SampleReader::Prepare toNan = fillValuesToNan({true, withoutZero(fills)});
  std::array<double, run> values{};
  std::fill_n(velocities, count, Vec3d{});
  // On a flat mesh, a velocity of two components lies in the mesh's plane, whichever axis is the normal.
  const bool isInPlane = flatAxis >= 0 && !selection_.isAlongGrid && !selection_.velocity.isSeparate() &&
                         !source.velocity.components[2].found;
  for (int c = 0; c < 3; ++c) {
    const VectorSource::Component& component = source.velocity.components[c];
    if (!component.found) continue;
    readComponent(component.found.array, component.index, first, count, values.data());
    toNan(values.data(), count);
    for (int n = 0; n < count; ++n) velocities[n][isInPlane && c >= flatAxis ? c + 1 : c] = values[n];
  }
  if (source.density) readComponent(source.density.array, 0, first, count, values.data());
  const bool stillIsSolid = std::count(fills.begin(), fills.end(), 0) > 0;
  for (int n = 0; n < count; ++n) {
    Vec3d& velocity = velocities[n];
    if (isNan(velocity.x) || isNan(velocity.y) || isNan(velocity.z) ||
        (stillIsSolid && largestMagnitude(velocity) == 0) || (source.density && !(values[n] > 0))) {
      velocity = {notANumber<double>, notANumber<double>, notANumber<double>};
    } else if (!std::isfinite(largestMagnitude(velocity))) {
      velocity = {infinity<double>, 0, 0};
    } else if (!asStored) {
      if (source.density) velocity = 1 / values[n] * velocity;
      if (selection_.isAlongGrid)
        velocity = fromGridAxes(blocks_.domain[block].data, onCells_, first + n,
                                selection_.options.isLongitudeLatitude, velocity);
    }
  }
}

std::vector<Vec3d> MeshMedium::samples(bool asStored) const {
  if (!selection_.hasVelocity) return {};
  return readSpread(ranks_, blocks_, onCells_, [&](std::size_t block, std::int64_t index, std::int64_t) {
    Vec3d velocity{};
    read(block, index, 1, -1, asStored, &velocity);
    return velocity;
  });
}

std::vector<double> MeshMedium::subsampleOf(const FoundArray& evolved) const {
  const std::vector<FoundArray> arrays = findSampled(blocks_, {selectionOf(evolved), "Scalars"});
  agreeOnCells(ranks_, arrays, "The array '" + evolved.name() + "'");
  const std::vector<std::uint8_t> isSolid = masked(evolved.onCells, evolved.onCells);
  const SampleReader::Prepare toNan = fillValuesToNan({false, selection_.options.fillValues});
  return readSpread(ranks_, blocks_, evolved.onCells,
                    [&](std::size_t block, std::int64_t index, std::int64_t place) {
                      Vec3d velocity{};
                      if (selection_.hasVelocity && onCells_ == evolved.onCells)
                        read(block, index, 1, -1, true, &velocity);
                      double value = 0;
                      readComponent(arrays[block].array, 0, index, 1, &value);
                      toNan(&value, 1);
                      return isSolid[place] != 0 || isNan(velocity.x) ? notANumber<double> : value;
                    });
}

std::vector<SubsampledComponent> MeshMedium::subsample(const std::vector<FoundArray>& evolved) const {
  const std::vector<Vec3d> all = samples(true);
  std::vector<SubsampledComponent> columns;
  for (int c = 0; c < 3 && !sources_.empty(); ++c) {
    const auto& components = sources_.front().velocity.components;
    if (!components[c].found) continue;
    columns.push_back({components[c], true});
    for (const Vec3d& sample : all) columns.back().values.push_back(sample[c]);
  }
  for (const FoundArray& found : evolved) columns.push_back({{found, 0}, false, subsampleOf(found)});
  if (blocks_.domain.empty()) columns.clear();
  return columns;
}

std::vector<std::uint8_t> MeshMedium::masked(bool onCells, std::optional<bool> samplesAreCells) const {
  std::vector<std::vector<std::pair<vtkDataArray*, SampleReader::Prepare>>> marks;
  for (const MeshBlock& block : blocks_.domain) {
    auto& own = marks.emplace_back();
    // Spreading a second valid mask between points and cells would make a layer of valid samples solid.
    const bool hasOwnMask =
        samplesAreCells == !onCells && attributesOf(block.data, !onCells)->HasArray(validMaskName) != 0;
    const auto add = [&](const FoundArray& found, const SampleReader::Prepare& solidToNan) {
      if (found.onCells == onCells && !(hasOwnMask && found.name() == validMaskName))
        own.emplace_back(found.array, solidToNan);
    };
    for (const FoundArray& mask :
         findIn(blocks_, block, [&](vtkDataSet* data) { return masksIn(data, selection_.mask); }))
      add(mask, zeroToNan);
    for (const SolidMarker& marker : selection_.inherited) {
      if (attributesOf(block.data, marker.onCells)->HasArray(marker.name.c_str()) != 0)
        add(findArray(block.data, {marker.name, marker.onCells ? 1 : 0}, "The input", 1, VTK_INT_MAX),
            marker.solidToNan);
    }
  }
  std::vector<std::uint8_t> isSolid(totalOf(blocks_, onCells));
  forEachRun(blocks_, onCells, [&](std::size_t block, std::int64_t first, int count, std::int64_t place) {
    for (const auto& [array, solidToNan] : marks[block]) {
      std::array<double, run> values{};
      readComponent(array, 0, first, count, values.data());
      solidToNan(values.data(), count);
      for (int n = 0; n < count; ++n) isSolid[place + n] |= std::uint8_t(isNan(values[n]));
    }
  });
  return isSolid;
}

template <class Real>
Buffer MeshMedium::uploadVelocities(Context& context, const PreparedMesh& mesh,
                                    std::vector<std::uint8_t>& isSolid) const {
  const CellSurvey& survey = mesh.survey();
  const Buffer given = cpuDevice().allocate<Vec3d>(totalOf(blocks_, onCells_));
  forEachRun(blocks_, onCells_, [&](std::size_t block, std::int64_t first, int count, std::int64_t place) {
    context.poll();
    Vec3d* velocities = given.as<Vec3d>() + place;
    read(block, first, count, survey.flatAxis, false, velocities);
    for (int n = 0; n < count; ++n) isSolid[place + n] |= std::uint8_t(isNan(velocities[n].x));
  });

  const CellList& cells = mesh.cells();
  const double scale = selection_.options.velocityScale();
  return uploadForList<Vec4<Real>>(context, mesh, onCells_, [&](std::int64_t item, std::int64_t source) {
    if (isSolid[source] != 0) return Vec4<Real>{};
    Vec3d place{};
    if (survey.chart.isSpherical && onCells_) {
      Bounds box;
      cells.forEachPointOf(item, [&](std::int32_t point) { box.add(cells.points.as<Vec3d>()[point]); });
      place = box.middle();
    } else if (survey.chart.isSpherical) {
      place = cells.points.as<Vec3d>()[item];
    }
    Vec3d velocity = survey.chart.vectorToMesh(place, scale * given.as<Vec3d>()[source]);
    if (survey.flatAxis >= 0 && std::isfinite(velocity[survey.flatAxis])) velocity[survey.flatAxis] = 0;
    return Vec4<Real>{Real(velocity.x), Real(velocity.y), Real(velocity.z), 0};
  });
}

template <class Real>
MeshStep MeshMedium::upload(Context& context, const PreparedMesh& mesh,
                            std::optional<bool> samplesAreCells) const {
  std::array isSolid{masked(false, samplesAreCells), masked(true, samplesAreCells)};
  MeshStep step{{}, onCells_};
  if (selection_.hasVelocity)
    step.velocities = uploadVelocities<Real>(context, mesh, isSolid[onCells_ ? 1 : 0]);
  const auto hasAny = [&](const std::vector<std::uint8_t>& flags) {
    return ranks_.any(std::find(flags.begin(), flags.end(), 1) != flags.end());
  };
  if (hasAny(isSolid[0]))
    step.solidPoints = uploadForList<Real>(context, mesh, false,
                                           [&](std::int64_t, std::int64_t n) { return isSolid[0][n]; });
  if (hasAny(isSolid[1])) {
    step.solidCells = uploadForList<std::uint8_t>(
        context, mesh, true, [&](std::int64_t, std::int64_t n) { return isSolid[1][n]; });
  }
  return step;
}

MeshArrays MeshMedium::readAll(Context& context, const PreparedMesh& mesh, bool samplesAreCells) const {
  const MeshStep step = upload<double>(context, mesh, samplesAreCells);
  MeshArrays arrays{step.velocities, step.onCells};
  // A rank with no cells has empty buffers, and must list the same arrays as the rest.
  if (ranks_.any(bool(step.solidPoints))) arrays.solids.push_back({step.solidPoints, false});
  if (ranks_.any(bool(step.solidCells))) {
    const auto isSolid = [&](std::int64_t cell) { return double(step.solidCells.as<std::uint8_t>()[cell]); };
    arrays.solids.push_back({uploadEach<double>(cpuDevice(), mesh.cells().cellCount, isSolid), true});
  }
  const auto readOne = [&](const ArraySelection& selection, const char* property) {
    return readMeshArray(context, blocks_, mesh, {selection, property, 1}).front();
  };
  if (selection_.diffusivity.isSet())
    arrays.diffusivity = readOne(selection_.diffusivity, "DiffusivityArray");
  for (const MapSelection& map : selection_.maps) arrays.maps.push_back(readOne(map.array, map.property));
  return arrays;
}

SampleReader::Prepare NamedArray::prepare(const std::vector<double>& fillValues) const {
  return
      [toNan = fillValuesToNan({true, withoutZero(fillValues)}), then = convert](double* values, int count) {
        toNan(values, count);
        if (then) then(values, count);
      };
}

int componentsOnMesh(Ranks& ranks, const MeshBlocks& blocks, const NamedArray& array) {
  const std::vector<FoundArray> arrays = findSampled(blocks, array);
  const auto components =
      int(ranks.largest(arrays.empty() ? 0 : arrays.front().array->GetNumberOfComponents()));
  for (const FoundArray& found : arrays) {
    if (found.array->GetNumberOfComponents() != components)
      throw Error(array.property, " names '", array.selection.name,
                  "', whose number of components differs between blocks. Choose another.");
  }
  return components;
}

std::vector<MeshValues> readMeshArray(Context& context, const MeshBlocks& blocks, const PreparedMesh& mesh,
                                      const NamedArray& array) {
  const SampledArray read = uploadComponentsForList<double>(context, blocks, mesh, array, {});
  std::vector<MeshValues> components;
  components.reserve(read.planes.size());
  for (const Buffer& plane : read.planes) components.push_back({plane, read.onCells});
  return components;
}

template <class Real>
SampledArray uploadMeshArray(Context& context, const MeshBlocks& blocks, PreparedMesh& mesh,
                             const NamedArray& array, const std::vector<double>& fillValues) {
  SampledArray sampled =
      uploadComponentsForList<Real>(context, blocks, mesh, array, array.prepare(fillValues));
  for (Buffer& plane : sampled.planes) {
    if (!sampled.onCells) plane = mesh.on<Real>(context)->template nodesFromPoints<Real>(context, plane);
  }
  return sampled;
}

template MeshStep MeshMedium::upload<float>(Context&, const PreparedMesh&, std::optional<bool>) const;
template MeshStep MeshMedium::upload<double>(Context&, const PreparedMesh&, std::optional<bool>) const;
template SampledArray uploadMeshArray<float>(Context&, const MeshBlocks&, PreparedMesh&, const NamedArray&,
                                             const std::vector<double>&);
template SampledArray uploadMeshArray<double>(Context&, const MeshBlocks&, PreparedMesh&, const NamedArray&,
                                              const std::vector<double>&);

}  // namespace kinema
