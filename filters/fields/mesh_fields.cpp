#include "filters/fields/mesh_fields.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "core/transfers.h"
#include "filters/arrays/composite.h"
#include "filters/mesh/mesh_defaults.h"
#include "filters/mesh/mesh_prototype.h"
#include "volumes/mesh_medium.h"

namespace kinema {
namespace {

MeshBlocks blocksForFields(Ranks& ranks, vtkDataObject* piece) {
  if (ranks.any(piece->IsA("vtkUniformGridAMR") != 0 || piece->IsA("vtkAMRDataObject") != 0)) {
    throw Error(
        "The input is AMR, whose coarse and fine cells touch without sharing faces. Apply Resample To Image "
        "first",
        ranks.isAlone() ? samplingAdvice(blocksOf(piece)) : "", ": Kinema honours its mask.");
  }
  MeshBlocks blocks = meshBlocksOf(ranks, piece, true);
  if (blocks.dimension == 0) {
    throw Error(
        "The input has only points, and a field needs cells that join them. Apply Delaunay 2D or Delaunay 3D "
        "first.");
  }
  return blocks;
}

class SamplesOfMesh final : public FieldSamples {
public:
  SamplesOfMesh(MeshFields& input, std::shared_ptr<const ControlVolumes> volumes)
      : input_(input), grid_(gridOf(std::move(volumes), input.options().anisotropy)) {}

  bool onCells() const override { return volumes().onCells(); }
  const Grid& grid() const override { return grid_; }

  bool needsTerms() const override {
    const auto& faces = input_.options().boundaries;
    return std::count(faces.begin(), faces.end(), Boundary::FixedValue) > 0;
  }

  int addField(BalanceSetup& setup, int field, const std::string& name,
               const std::array<double, 6>& values) const override {
    std::array<std::optional<double>, 6> fixed;
    for (int side = 0; side < 6; ++side) {
      if (input_.options().boundaries[side] == Boundary::FixedValue) fixed[side] = values[side];
    }
    return setup.addField(field, name, fixed);
  }

  // No path can be traced along lines, and one that is traced to a cell's face finds no value there.
  Scheme schemeFor(Scheme asked, const BalanceSetup& setup) const override {
    const std::vector<equations::Condition>& lines = setup.conditions.lines;
    const bool rulesFaces = std::any_of(lines.begin(), lines.end(), [](const equations::Condition& line) {
      return line.extent == equations::Extent::On;
    });
    return volumes().cells().dimension() == 1 || (onCells() && rulesFaces) ? schemeForPlumes(asked) : asked;
  }

  MediumSource mediumSource(Context& context, bool usesDouble) const override {
    MeshSeries& series = input_.series();
    return usesDouble ? series.mediumSource<double>(context, volumes())
                      : series.mediumSource<float>(context, volumes());
  }

  std::vector<Buffer> upload(Context& context, bool usesDouble, const FoundArray& found) const override {
    const auto uploadIn = usesDouble ? uploadToSamples<double> : uploadToSamples<float>;
    std::vector<Buffer> planes;
    for (const MeshValues& component : input_.read(context, found))
      planes.push_back(uploadIn(context, volumes(), component));
    return planes;
  }

  Buffer uploadCoordinate(Context& context, bool usesDouble, int worldAxis) const override {
    return uploadAtSamples(context, usesDouble,
                           [&](std::int64_t sample) { return volumes().point(sample)[worldAxis]; });
  }

  // Ranks number the samples differently, so a sample is known by its place on a fine lattice. Its corner is
  // where no regular mesh has a sample, so that rounding does not decide.
  Buffer uploadRandom(Context& context, bool usesDouble, std::uint64_t stream, int bits) const override {
    const JoinedCells& cells = volumes().cells();
    const Bounds& bounds = cells.source().survey.inputBounds;
    const Vec3d corner = cells.metric().toMesh(bounds.low + M_1_PI * bounds.extent());
    const int exponent = std::ilogb(M_1_PI * volumes().finestSpacing());
    return uploadAtSamples(context, usesDouble, [&](std::int64_t sample) {
      const Vec3d offset = cells.between(corner, volumes().place(sample));
      std::uint64_t key = 0;
      for (int a = 0; a < 3; ++a) {
        const double index = std::floor(std::ldexp(offset[a], -exponent) + M_1_PI);
        std::uint64_t pattern = 0;
        std::memcpy(&pattern, &index, sizeof pattern);
        key = CounterRandom::scramble(key + pattern + a);
      }
      return uniformAt(stream, key, bits);
    });
  }

  Buffer write(Context& context, bool usesDouble, const EvolvedArray& array, const Buffer* planes,
               const ShownInput& output) const override {
    std::vector<Buffer> onHost(array.components());
    for (int n = 0; n < array.components(); ++n) onHost[n] = readableOnHost(context.device(), planes[n]);
    const MeshOutput& writer = input_.outputOf(context, volumes(), output);
    usesDouble ? writer.write<double>(array, onHost, output.blocks)
               : writer.write<float>(array, onHost, output.blocks);
    return onHost.front();
  }

  void writeValidMask(Context& context, const Buffer& links, const ShownInput& output) const override {
    if (links)
      input_.outputOf(context, volumes(), output)
          .writeValidMask(fluidMarksOf(context, grid_, links), output.blocks);
  }

private:
  const ControlVolumes& volumes() const { return volumesOf(grid_); }

  template <class Value>
  Buffer uploadAtSamples(Context& context, bool usesDouble, const Value& valueAt) const {
    const auto inSingle = [&](std::int64_t sample) { return float(valueAt(sample)); };
    Buffer values = usesDouble ? uploadEach<double>(context.device(), volumes().count(), valueAt)
                               : uploadEach<float>(context.device(), volumes().count(), inSingle);
    volumes().refreshGhosts(context, values);
    return values;
  }

  MeshFields& input_;
  const Grid grid_;
};

}  // namespace

MeshFields::MeshFields(Ranks& ranks, vtkDataObject* start, int leastHalo, Owner owner)
    : ranks_(ranks),
      start_(start),
      blocks_(blocksForFields(ranks, start)),
      prototype_(prototypeOf(ranks, blocks_)),
      haloWidth_(std::max(leastHalo, fieldHalo)),
      owner_(std::move(owner)) {}

bool MeshFields::isNoField(const vtkDataArray* array) const {
  return isNumbering(array);
}

std::vector<FoundArray> MeshFields::arraysOf(const MediumSelection& selection) const {
  return MeshMedium(ranks_, blocks_, owner_.select(prototype_, selection)).arraysIn(prototype_);
}

PreparedMesh& MeshFields::prepare(const GridOptions& options) {
  const MeshOptions wanted = meshOptionsOf(options, haloWidth_);
  if (!mesh_ || wanted.isPeriodic != isPeriodic_)
    owner_.hold(mesh_ = PreparedMesh::of(ranks_, blocks_, wanted));
  isPeriodic_ = wanted.isPeriodic;
  return *mesh_;
}

double MeshFields::spacing(const GridOptions& options) {
  Context host = hostContext();
  const double usual = prepare(options).joinedCells(host, blocks_)->spacing();
  // A pattern that fitted a few large triangles would be larger than their surface.
  const CellSurvey& survey = prepare(options).survey();
  if (survey.dimension != 2 || survey.flatAxis >= 0) return usual;
  const double across =
      std::clamp(std::sqrt(host.ranks().sum(double(prepare(options).ownCells()))) / 2, 20.0, 64.0);
  return std::min(usual, lengthOf(trueExtentOf(survey.inputBounds, options.isLongitudeLatitude)) / across);
}

double MeshFields::visibleLength(const GridOptions& options) {
  const Vec3d extent = trueExtentOf(prepare(options).survey().inputBounds, options.isLongitudeLatitude);
  return std::max(spacing(options), largestMagnitude(extent) / 20);
}

double MeshFields::typicalValueOf(const FoundArray& found, const GridOptions& options) {
  Context host = hostContext();
  const ControlVolumes& volumes = *prepare(options).volumes(host, blocks_, found.onCells);
  const Buffer values = volumes.toSamples(host, read(host, found).front());
  TypicalValue typical;
  for (std::int64_t sample = 0; sample < volumes.ownCount(); ++sample)
    typical.add(values.as<double>()[sample]);
  return typical.over(ranks_);
}

void MeshFields::open(const MediumSelection& selection, const GridOptions& options,
                      const RunSettings& settings) {
  options_ = options;
  MeshSelection selected = owner_.select(prototype_, selection);
  selected.options = options;
  series_ = owner_.openSeries(blocks_, MeshMedium(ranks_, blocks_, selected), settings, haloWidth_);
  mesh_ = series_->mesh();
  Context host = hostContext();
  const JoinedCells& cells = *mesh_->joinedCells(host, blocks_);
  series_->addWarnings({cells.warning()});
  reviewFixedFaces(cells);
}

// Like a grid, a mesh has no faces along an axis that it lacks.
void MeshFields::reviewFixedFaces(const JoinedCells& cells) const {
  unsigned sides = 0;
  for (const OuterSide& face : cells.boundary()) sides |= face.sides;
  const Vec3d extent = mesh_->survey().inputBounds.extent();
  for (int side = 0; side < 6; ++side) {
    const bool isLacking = extent[side / 2] == 0 || side / 2 == mesh_->survey().flatAxis;
    if (options_.boundaries[side] != Boundary::FixedValue || isLacking ||
        ranks_.any((sides >> side & 1U) != 0))
      continue;
    series_->addWarnings({concat(sideNames[side],
                                 "Boundary is Fixed Value, but no face of the mesh lies in that plane of its "
                                 "bounds, so it has no effect. ",
                                 "Set it to Zero Gradient, and name the place in Conditions.")});
  }
}

std::array<std::array<double, 2>, 3> MeshFields::bounds() const {
  const Bounds& box = mesh_->survey().inputBounds;
  return {{{box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}}};
}

std::shared_ptr<FieldSamples> MeshFields::samples(bool onCells) {
  Context host = hostContext();
  return std::make_shared<SamplesOfMesh>(*this, mesh_->volumes(host, blocks_, onCells));
}

double MeshFields::bytesOn(const Device& device, bool usesDouble, const std::optional<Scheme>& scheme) const {
  return scheme && !usesSweeps(scheme) ? series_->bytesToTraceOn(device, usesDouble) : 0;
}

void MeshFields::forgetStart() {
  blocks_.domain.clear();
  blocks_.patches.clear();
  start_ = nullptr;
}

ShownInput MeshFields::passInput(Frame& frame, double elapsed) {
  vtkDataObject* piece = series_->shownAt(elapsed);
  if (ranks_.any(piece->GetMTime() != shownTime_)) {
    const std::vector<vtkDataSet*> all = blocksOf(piece);
    std::set<vtkDataSet*> inDomain;
    for (const MeshBlock& block : meshBlocksOf(ranks_, piece, true).domain) inDomain.insert(block.data);
    std::vector<MeshBlock> rest;
    order_.resize(all.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_partition(order_.begin(), order_.end(),
                          [&](std::size_t n) { return inDomain.count(all[n]) > 0; });
    for (vtkDataSet* block : all) {
      if (inDomain.count(block) == 0 && !isEmpty(block)) rest.push_back({block, ""});
    }
    const MeshDigest digest = digestOf(rest);
    if (ranks_.any(!(digest == digestOfRest_))) {
      for (std::optional<MeshOutput>& output : outputs_) output.reset();
    }
    digestOfRest_ = digest;
    shownTime_ = piece->GetMTime();
  }
  passBlocks(piece, frame.outputs[0]);
  const std::vector<vtkDataSet*> passed = blocksOf(frame.outputs[0]);
  ShownInput shown;
  for (const std::size_t n : order_) shown.blocks.push_back(passed.at(n));
  return shown;
}

std::vector<MeshValues> MeshFields::read(Context& context, const FoundArray& found) const {
  Context host = hostContextOf(context);
  return readMeshArray(host, blocks_, *mesh_, {selectionOf(found), "The filter"});
}

const MeshOutput& MeshFields::outputOf(Context& context, const ControlVolumes& volumes,
                                       const ShownInput& output) {
  std::optional<MeshOutput>& writer = outputs_[volumes.onCells() ? 1 : 0];
  Context host = hostContextOf(context);
  if (ranks_.any(!writer)) writer.emplace(host, *mesh_, volumes, output.blocks);
  return writer.value();
}

}  // namespace kinema
