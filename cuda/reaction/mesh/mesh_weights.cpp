#include "reaction/mesh/mesh_weights.h"

#include "volumes/least_squares.h"

namespace kinema {
namespace {

/// Fills `normals` with the directions across the boundary at a sample that lies on it, at right angles to
/// each other. Faces that meet at a shallow angle are one curved wall.
void findNormals(const std::vector<FaceConductance>& faces, std::int64_t sample,
                 std::vector<Vec3d>& normals) {
  normals.clear();
  auto face = std::partition_point(faces.begin(), faces.end(),
                                   [&](const FaceConductance& other) { return other.sample < sample; });
  for (; face != faces.end() && face->sample == sample; ++face) {
    if (face->conductance != infinity<double> || !(face->area > 0)) continue;
    const auto isAlike = [&](const Vec3d& wall) { return dot(wall, face->normal) > 0.6 * lengthOf(wall); };
    findOrAdd(normals, isAlike, {}) += face->area * face->normal;
  }
  std::size_t kept = 0;
  for (const Vec3d& wall : normals) {
    Vec3d rest = unitVector(wall);
    for (std::size_t n = 0; n < kept; ++n) rest = rest - dot(rest, normals[n]) * normals[n];
    if (lengthOf(rest) > 0.5) normals[kept++] = unitVector(rest);
  }
  normals.resize(kept);
}

using Slope = std::pair<std::int32_t, Vec3d>;

/// How many directions a sample's weights find the gradient along.
double directionsOf(const ControlVolumes& volumes, std::int64_t sample, const Vec3d* weights) {
  double trace = 0;
  for (std::uint32_t n = volumes.links().startOf(sample); n < volumes.links().startOf(sample + 1); ++n)
    trace += dot(weights[n], volumes.offsetOf(volumes.links().entry(n)));
  return trace;
}

/// A cell in a corner may have too few neighbours for a gradient, so theirs join in.
void fitToTwoRings(const ControlVolumes& volumes, const std::uint32_t* isFluid, std::int64_t sample,
                   std::vector<Slope>& slopes) {
  slopes.clear();
  const auto addAround = [&](std::int64_t middle, const Vec3d& from) {
    for (const VolumeLink& link : volumes.links()[middle]) {
      if (link.other == sample || (isFluid != nullptr && isFluid[link.other] == 0)) continue;
      findOrAdd(slopes, [&](const Slope& known) { return known.first == link.other; },
                {link.other, from + volumes.offsetOf(link)});
    }
  };
  addAround(sample, {});
  for (const auto& [neighbour, offset] : std::vector(slopes)) addAround(neighbour, offset);
  GradientFit fit;
  for (const Slope& slope : slopes) fit.add(unitVector(slope.second), 1);
  const int rank = fit.factorDirections(volumes.cells().dimension());
  for (auto& [other, offset] : slopes) {
    if (const double square = dot(offset, offset); square > 0) offset = 1 / square * fit.solve(offset, rank);
  }
}

double shareOfWay(const ControlVolumes& volumes, std::int64_t sample, std::int32_t other) {
  if (!volumes.onCells()) return 0.5;
  const auto distance = [](const VolumeLink& link) {
    return std::abs(dot(link.toFace.as<double>(), unitVector(link.area)));
  };
  for (const VolumeLink& link : volumes.links()[sample]) {
    if (link.other != other) continue;
    const double own = distance(link);
    const double whole = own + distance(volumes.links().entry(link.twin));
    return whole > 0 ? own / whole : 0.5;
  }
  return 0.5;
}

template <class ValueOf>
Buffer floatForEachEntry(Context& context, const Rows<Coupling<double>>& rows, const ValueOf& valueOf) {
  Buffer values = cpuDevice().allocate<float>(rows.entryCount() + 1);
  forEachWith<char>(context, rows.count(), [&](std::int64_t sample, char) {
    for (std::uint32_t n = rows.startOf(sample); n < rows.startOf(sample + 1); ++n)
      values.as<float>()[n] = float(valueOf(sample, n));
  });
  return values;
}

}  // namespace

Rows<Coupling<double>> slopeWeights(Context& context, const MeshGeometry& geometry, int axis,
                                    bool obeysFaces) {
  const ControlVolumes& volumes = volumesOf(geometry.grid());
  const std::uint32_t* isFluid = geometry.material().isFluid;
  const Buffer weights = gradientWeights(context, volumes, isFluid, obeysFaces);
  const Rows<VolumeLink>& links = volumes.links();
  struct Scratch {
    std::vector<Slope> slopes;
    std::vector<Vec3d> normals;
  };
  const auto fill = [&](std::int64_t sample, std::vector<Coupling<double>>& row, Scratch& scratch) {
    if (sample >= volumes.ownCount() || (isFluid != nullptr && isFluid[sample] == 0)) return;
    scratch.slopes.clear();
    for (std::uint32_t n = links.startOf(sample); n < links.startOf(sample + 1); ++n)
      scratch.slopes.emplace_back(links.entry(n).other, weights.as<Vec3d>()[n]);
    if (obeysFaces) {
      findNormals(geometry.conductances().faces, sample, scratch.normals);
    } else if (directionsOf(volumes, sample, weights.as<Vec3d>()) < volumes.cells().dimension() - 0.5) {
      fitToTwoRings(volumes, isFluid, sample, scratch.slopes);
    }
    for (auto& [other, weight] : scratch.slopes) {
      for (const Vec3d& normal : scratch.normals) weight = weight - dot(weight, normal) * normal;
      const double along = volumes.cells().metric().gradientToInput(volumes.place(sample), weight)[axis];
      if (along != 0) addWeight(row, other, along * volumes.volume(sample));
    }
  };
  return collectRows<Coupling<double>, Scratch>(context, volumes.count(), fill);
}

double halfRowSum(const Conductances& conductances, std::int64_t sample) {
  double net = 0;
  double magnitude = 0;
  for (const Rows<Coupling<double>>* rows : {&conductances.couplings, &conductances.corrections}) {
    if (rows->count() == 0) continue;
    for (const Coupling<double>& entry : (*rows)[sample]) {
      net += entry.weight;
      magnitude += std::abs(entry.weight);
    }
  }
  return (std::abs(net) + magnitude) / 2;
}

// The cells around an edge store about volume·(difference / length)² of energy or more, however they are
// shaped. A negative coupling may take a quarter of that back, so a smooth conductivity is left as it is.
Buffer sharesOfCouplings(Context& context, const MeshGeometry& geometry) {
  const ControlVolumes& volumes = volumesOf(geometry.grid());
  const Rows<Coupling<double>>& rows = geometry.conductances().couplings;
  const Vec3d& anisotropy = geometry.material().anisotropy;
  const double weakest = std::min({anisotropy.x, anisotropy.y, anisotropy.z});
  return floatForEachEntry(context, rows, [&](std::int64_t sample, std::uint32_t n) {
    const auto [other, weight] = rows.entry(n);
    if (weight >= 0) return shareOfWay(volumes, sample, other);
    const Vec3d edge = volumes.cells().between(volumes.place(sample), volumes.place(other));
    const double spare =
        weakest * std::min(volumes.volume(sample), volumes.volume(other)) / (4 * dot(edge, edge));
    return -1 - std::min(1e6, spare / -weight);
  });
}

Buffer sharesOfCorrections(Context& context, const MeshGeometry& geometry) {
  const Conductances& conductances = geometry.conductances();
  return floatForEachEntry(context, conductances.corrections, [&](std::int64_t sample, std::uint32_t n) {
    return shareOfWay(volumesOf(geometry.grid()), sample, conductances.beyond.as<std::int32_t>()[n]);
  });
}

}  // namespace kinema
