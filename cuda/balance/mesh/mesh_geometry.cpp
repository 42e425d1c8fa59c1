#include "balance/mesh/mesh_geometry.h"

#include <cstring>

#include "balance/mesh/face_kernels.h"
#include "core/transfers.h"
#include "volumes/mesh_medium.h"
#include "volumes/point_shares.h"

namespace kinema {
namespace {

bool haveSameBytes(const Buffer& one, const Buffer& other) {
  return one == other || (one && other && one.bytes() == other.bytes() &&
                          std::memcmp(one.as<void>(), other.as<void>(), one.bytes()) == 0);
}

Buffer blended(const Buffer& from, const Buffer& to, double weight) {
  return uploadEach<double>(cpuDevice(), std::int64_t(from.bytes() / sizeof(double)), [&](std::int64_t n) {
    return mix(from.as<double>()[n], to.as<double>()[n], weight);
  });
}

}  // namespace

MeshGeometry::MeshGeometry(Context& context, const Grid& grid, double capacity, bool keepsFacesApart)
    : Geometry(context, grid, capacity), mesh_(volumesOf(grid)) {
  Device& device = context.device();
  const std::int64_t count = mesh_.count();
  volumes_.unitVolume = mesh_.unitVolume();
  fixed_ = {
      uploadEach<double>(device, count, [&](std::int64_t n) { return mesh_.volume(n) / mesh_.unitVolume(); }),
      uploadEach<Vec3d>(device, count, [&](std::int64_t n) { return mesh_.point(n); })};
  volumes_.axes[0].width = fixed_[0].as<double>();
  volumes_.axes[1].width = volumes_.axes[2].width = tables_.add(grid.axes[1], [](int) { return 1; });
  volumes_.mesh.points = fixed_[1].as<Vec3d>();
  material_.anisotropy = {grid.axes[0].anisotropy, grid.axes[1].anisotropy, grid.axes[2].anisotropy};
  material_.keepsFacesApart = keepsFacesApart;
  Geometry::setMedium({});
}

void MeshGeometry::setMedium(MediumView medium) {
  if (!medium.givenDiffusivities.empty()) {
    const bool wasReady = std::exchange(isReady_, false);
    if (takeMaterial(medium) || !wasReady) conduct();
    isReady_ = true;
  }
  if (medium.flows && volumes_.mesh.others == nullptr) {
    Device& device = context_.device();
    const Rows<VolumeLink>& links = mesh_.links();
    volumes_.mesh.linkStarts =
        fixed_.emplace_back(readableOnDevice(device, links.starts)).as<std::uint32_t>();
    fixed_.push_back(uploadEach<std::int32_t>(device, links.entryCount() + 1, [&](std::int64_t n) {
      return n < links.entryCount() ? links.entry(n).other : 0;
    }));
    volumes_.mesh.others = fixed_.back().as<std::int32_t>();
  }
  Geometry::setMedium(std::move(medium));
  volumes_.mesh.flows = {medium_.flows.as<void>(), medium_.isDouble};
}

// Readers give new copies of unchanged arrays at each time step, so contents are compared. Returns whether
// any rank's material has changed.
bool MeshGeometry::takeMaterial(const MediumView& medium) {
  const std::vector<MeshValues>& given = medium.givenDiffusivities;
  const bool isNewPair =
      given_.empty() || given[0].values != given_[0].values || given[1].values != given_[1].values;
  if (!isNewPair && medium.links == links_ && (!diffusivityChanges_ || medium.weight == weight_))
    return false;
  bool hasChanged = false;
  if (medium.links != links_) {
    const Buffer isFluid = medium.links ? readableOnHost(context_.device(), medium.links) : Buffer();
    hasChanged = !haveSameBytes(isFluid, isFluid_);
    isFluid_ = isFluid;
    material_.isFluid = isFluid_.as<std::uint32_t>();
  }
  if (given[0].onCells != given[1].onCells)
    throw Error("DiffusivityArray moves between points and cells. Keep it on one of them.");
  if (isNewPair) diffusivityChanges_ = context_.ranks().any(!haveSameBytes(given[0].values, given[1].values));
  const Buffer now =
      diffusivityChanges_ ? blended(given[0].values, given[1].values, medium.weight) : given[0].values;
  hasChanged = hasChanged || !haveSameBytes(now, material_.diffusivity.values);
  material_.diffusivity = {now, given[0].onCells};
  links_ = medium.links;
  given_ = given;
  weight_ = medium.weight;
  return context_.ranks().any(hasChanged);
}

template <class Entry>
const Entry* MeshGeometry::keep(const Buffer& onHost) {
  return onHost ? uploaded_.emplace_back(readableOnDevice(context_.device(), onHost)).template as<Entry>()
                : nullptr;
}

void MeshGeometry::conduct() {
  operators_ = {};
  uploaded_.clear();
  conductances_ = {};
  Context host = hostContextOf(context_);
  conductances_ = conductancesOf(host, mesh_, material_);
  hasCorrections_ = context_.ranks().any(conductances_.vertices.count() > 0);
  const auto upload = [&](const Rows<Coupling<double>>& rows) {
    return SparseRows<double>{keep<std::uint32_t>(rows.starts), keep<Coupling<double>>(rows.entries),
                              nullptr};
  };
  volumes_.mesh.couplings = upload(conductances_.couplings);
  volumes_.mesh.corrections = upload(conductances_.corrections);
  volumes_.mesh.vertices = upload(conductances_.vertices);
  volumes_.mesh.faceSlopes = upload(conductances_.faceSlopes);
  volumes_.mesh.beyond = keep<std::int32_t>(conductances_.beyond);
  listFaces();
}

void MeshGeometry::listFaces() {
  using namespace equations;
  const JoinedCells& cells = mesh_.cells();
  const Metric& metric = cells.metric();
  const std::vector<FaceConductance>& faces = conductances_.faces;
  const auto count = std::int64_t(faces.size());
  faces_ = uploadEach<StillFace>(context_.device(), count, [&](std::int64_t n) {
    const FaceConductance& face = faces[n];
    const OuterSide side = face.outer >= 0 ? cells.boundary()[face.outer] : OuterSide{0, 0, -1, 0};
    int patch = side.patch;
    if (cells.source().patchCount == 0 && side.sides != 0) patch = __builtin_ctz(side.sides);
    return StillFace{
        {face.sample, face.area * lengthOf(metric.gradientToInput(face.middle, face.normal)),
         face.conductance, 0, 0, 0, std::int16_t(patch >= 0 ? patch : patchCount()),
         face.sample < mesh_.ownCount()},
        face.outer >= 0 ? mesh_.links().entryCount() + face.face : -1,
        1U << wholeBoundary | unsigned(side.sides) << firstPatch | unsigned(side.patch + 1) << placesWithBits,
        metric.toInput(face.foot),
        metric.toInput(face.middle)};
  });
  volumes_.mesh.faceNormals = keep<Vec3d>(uploadEach<Vec3d>(cpuDevice(), count, [&](std::int64_t n) {
    return unitVector(metric.gradientToInput(faces[n].middle, faces[n].normal));
  }));
}

OuterFaces MeshGeometry::faces(unsigned /*patches*/) const {
  Device& device = context_.device();
  const auto count = std::int64_t(conductances_.faces.size());
  OuterFaces found{device.allocate<OuterFace>(count),
                   {count, device.allocate<std::int64_t>(count), device.allocate<std::uint32_t>(count)}};
  forEachItem(context_, count,
              ListMeshFaces{faces_.as<StillFace>(), volumes_.mesh.flows, volumes_.unitVolume,
                            found.faces.as<OuterFace>(), found.sites.samples.as<std::int64_t>(),
                            found.sites.places.as<std::uint32_t>()});
  const auto coordinatesAt = [&](FaceSpot spot) {
    return [this, faces = faces_, count, spot](int coordinate) {
      Buffer values = context_.device().allocate<double>(count);
      forEachItem(
          context_, count,
          FindFaceCoordinates{faces.as<StillFace>(), volumes_.mesh.points,
                              coordinate < 3 ? spot : FaceSpot::Middle, coordinate % 3, values.as<double>()});
      return values;
    };
  };
  found.sites.coordinate = coordinatesAt(FaceSpot::Foot);
  if (!mesh_.onCells()) return found;
  found.ofFluxes = found.ofCentres = found.sites;
  found.ofFluxes.coordinate = coordinatesAt(FaceSpot::Middle);
  found.ofCentres.coordinate = coordinatesAt(FaceSpot::Centre);
  return found;
}

int MeshGeometry::patchCount() const {
  const int named = mesh_.cells().source().patchCount;
  return named > 0 ? named : gridPatchCount;
}

std::optional<std::vector<PointShare>> MeshGeometry::sharesOf(const Vec3d& point) const {
  Context host = hostContextOf(context_);
  std::vector<PointShare> shares;
  double owned = 0;
  for (const auto& [sample, weight] : samplesAround(host, mesh_, point)) {
    if (isFluid_ && isFluid_.as<std::uint32_t>()[sample] == 0) continue;
    shares.push_back({sample, weight});
    owned += weight;
  }
  const double fluid = context_.ranks().sum(owned);
  if (!(fluid > 1e-9)) return std::nullopt;
  for (PointShare& share : shares) share.share /= fluid;
  return shares;
}

Geometry::Extent MeshGeometry::extent() const {
  const Bounds& box = mesh_.cells().source().survey.inputBounds;
  return {{{box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}}};
}

double MeshGeometry::samplesAcross() const {
  const CellSurvey& survey = mesh_.cells().source().survey;
  return std::max(1.0, largestMagnitude(survey.bounds.extent()) / survey.typicalSize);
}

template <class Real>
const MeshOperator<Real>& MeshGeometry::diffusionOperator() const {
  auto& made = std::get<std::unique_ptr<MeshOperator<Real>>>(operators_);
  if (!made) made = std::make_unique<MeshOperator<Real>>(context_, mesh_, conductances_);
  return *made;
}

template const MeshOperator<float>& MeshGeometry::diffusionOperator() const;
template const MeshOperator<double>& MeshGeometry::diffusionOperator() const;

double meshGeometryBytes(const Grid& grid, std::size_t valueBytes) {
  const ControlVolumes& mesh = volumesOf(grid);
  const auto links = double(mesh.links().entryCount());
  const double entry = sizeof(Coupling<double>) + 1.2 * double(sizeof(std::int32_t) + valueBytes);
  return double(mesh.count()) * (sizeof(double) + sizeof(Vec3d) + 3 * sizeof(std::uint32_t)) +
         couplingBound(mesh) * entry + links * sizeof(std::int32_t) +
         double(mesh.faces().entryCount()) * (sizeof(StillFace) + sizeof(Vec3d));
}

}  // namespace kinema
