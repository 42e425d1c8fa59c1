// As on a grid, the nearest velocity is u − M⁻¹Dᵀp, where D M⁻¹Dᵀp = D u. Here M⁻¹ also takes away the parts
// that would cross a wall.
#include "steady/mesh/mesh_projection.h"

#include "core/transfers.h"
#include "linear/vectors.h"
#include "steady/mesh/gradient_part.h"
#include "steady/mesh/host_system.h"

namespace kinema {
namespace {

/// Round-off leaves this much of a coupling that should be 0.
constexpr double negligible = 1e-12;

/// How one sample's velocity enters the divergence.
struct SampleColumn {
  /// Those of its walls, at right angles to each other; 0 where it has fewer than three.
  Vec3d normals[3] = {};
  Vec3d openArea{};

  Vec3d alongWalls(Vec3d vector) const {
    for (const Vec3d& normal : normals) vector += -dot(vector, normal) * normal;
    return vector;
  }
};

class MeshDivergence {
public:
  /// `context` is on the CPU.
  MeshDivergence(Context& context, const ControlVolumes& volumes, const MeshVectors& given,
                 const Buffer& solids, const OpeningRules& rules)
      : context_(context),
        volumes_(volumes),
        solids_(solids.as<std::uint8_t>()),
        openings_(openingsOf(context, volumes, given, rules)),
        areas_(volumes.links().entryCount()),
        given_(volumes.count()),
        columnOf_(volumes.count(), 0),
        columns_(1) {
    forEachWith<char>(context, volumes.links().entryCount(), [&](std::int64_t n, char) {
      areas_[n] = evenAreaOf(volumes, volumes.links().entry(n));
    });
    double fastest = 0;
    for (std::int64_t sample = 0; sample < volumes.count(); ++sample) {
      if (isFluid(sample)) given_[sample] = velocityOf(volumes.cells(), given, volumes.itemOf(sample));
      fastest = std::max(fastest, largestMagnitude(given_[sample]));
    }
    seepingSpeed_ = seepingFraction * context.ranks().largest(fastest);
    findColumns();
  }

  const std::vector<Vec3d>& given() const { return given_; }
  const Openings& openings() const { return openings_; }

  /// Whole for this rank's samples and their neighbours.
  std::vector<Vec3d> projected(const std::vector<Vec3d>& start, const double* pressure) const {
    std::vector<Vec3d> velocity(volumes_.count());
    forEachWith<char>(context_, volumes_.count(), [&](std::int64_t sample, char) {
      if (!isFluid(sample)) return;
      const SampleColumn& column = columns_[columnOf_[sample]];
      Vec3d push = pressure[sample] * column.openArea;
      for (const VolumeLink& link : volumes_.links()[sample]) {
        if (isFluid(link.other)) push += (pressure[sample] - pressure[link.other]) * areaOf(link);
      }
      velocity[sample] = column.alongWalls(start[sample] - 1 / volumes_.volume(sample) * push);
    });
    return velocity;
  }

  Buffer outflows(const std::vector<Vec3d>& velocity) const {
    Buffer net = cpuDevice().allocate<double>(volumes_.count());
    forEachWith<char>(context_, volumes_.count(), [&](std::int64_t sample, char) {
      double sum = 0;
      if (hasRow(sample)) {
        sum = dot(columns_[columnOf_[sample]].openArea, velocity[sample]);
        for (const VolumeLink& link : volumes_.links()[sample]) sum += flowOf(sample, link, velocity);
      }
      net.as<double>()[sample] = sum;
    });
    return net;
  }

  /// Collective. Of the velocity as it is, through the walls too.
  FlowSums measure(const std::vector<Vec3d>& velocity) const {
    const FlowSums own = host::reduceItems(
        volumes_.ownCount(), [&](std::int64_t sample) { return sumsAt(sample, velocity); }, {64});
    return mergedOverParts(context_.ranks(), context_.ranks().size(), own);
  }

  /// Collective. The root mean square of the divergence of these flows, which are as faceFlowsOf gives them.
  double divergenceOf(const double* flows) const {
    const Rows<VolumeLink>& links = volumes_.links();
    const auto sumsOf = [&](std::int64_t sample) -> TwoSums {
      if (!hasRow(sample)) return {};
      double net = 0;
      for (const VolumeLink& link : links[sample])
        net += isFluid(link.other) ? flows[&link - &links.entry(0)] : 0;
      for (const VolumeFace& face : volumes_.faces()[sample])
        net += flows[links.entryCount() + (&face - &volumes_.faces().entry(0))];
      return {volumes_.volume(sample), std::pow(net * volumes_.unitVolume(), 2) / volumes_.volume(sample)};
    };
    const TwoSums sums = mergedOverParts(context_.ranks(), context_.ranks().size(),
                                         host::reduceItems(volumes_.ownCount(), sumsOf, {16}));
    return std::sqrt(sums.second / sums.first);
  }

  /// Returns the leak. Each term is found alike from both of its rows, so that both keep it or drop it.
  double addRow(std::int64_t sample, std::vector<Coupling<double>>& row) const {
    if (!hasRow(sample)) return 0;
    double leak = 0;
    const auto addColumn = [&](std::int32_t middle, const Vec3d& own, const Vec3d& weight) {
      const SampleColumn& column = columns_[columnOf_[middle]];
      const double inverseMass = 1 / volumes_.volume(middle);
      const auto freePartOf = [&](const Vec3d& area) {
        if (columnOf_[middle] == 0) return area;
        const Vec3d part = column.alongWalls(area);
        return largestMagnitude(part) > 1e-13 * largestMagnitude(area) ? part : Vec3d{};
      };
      const Vec3d free = freePartOf(weight);
      const auto add = [&](std::int32_t other, const Vec3d& area) {
        const Vec3d theirs = freePartOf(area);
        const double product = dot(free, theirs);
        if (other != sample &&
            std::abs(product) > negligible * (largestMagnitude(free) * largestMagnitude(theirs)))
          addWeight(row, other, -inverseMass * product);
      };
      add(middle, own);
      for (const VolumeLink& link : volumes_.links()[middle]) {
        if (isFluid(link.other)) add(link.other, -1.0 * areaOf(link));
      }
      leak += inverseMass * dot(free, freePartOf(column.openArea));
    };
    const Vec3d own = ownWeightOf(sample);
    addColumn(std::int32_t(sample), own, own);
    for (const VolumeLink& link : volumes_.links()[sample]) {
      if (isFluid(link.other)) addColumn(link.other, ownWeightOf(link.other), -1.0 * areaBack(link));
    }
    return leak;
  }

private:
  bool isFluid(std::int64_t sample) const {
    return volumes_.itemOf(sample) >= 0 && (solids_ == nullptr || solids_[sample] == 0);
  }
  bool hasRow(std::int64_t sample) const { return sample < volumes_.ownCount() && isFluid(sample); }
  const Vec3d& areaBack(const VolumeLink& link) const { return areas_[link.twin]; }
  const Vec3d& areaOf(const VolumeLink& link) const { return areas_[&link - &volumes_.links().entry(0)]; }

  double flowOf(std::int64_t sample, const VolumeLink& link, const std::vector<Vec3d>& velocity) const {
    return isFluid(link.other)
               ? dot(areaOf(link), velocity[sample]) - dot(areaBack(link), velocity[link.other])
               : 0;
  }

  SampleColumn columnAt(std::int64_t sample) const {
    SampleColumn column;
    std::vector<const Gate*> walls;
    for (const VolumeFace& face : volumes_.faces()[sample]) {
      const Gate& gate = openings_.gateAt(face.outer, volumes_.itemOf(sample));
      if (gate.isOpen) {
        column.openArea += face.area;
      } else if (std::find(walls.begin(), walls.end(), &gate) == walls.end()) {
        walls.push_back(&gate);
      }
    }
    int count = 0;
    for (const Gate* wall : walls) {
      // The two sides of a thin wedge hold the flow to the plane between them, and not to their edge.
      Vec3d normal = wall->normal;
      for (const Gate* other : walls) {
        if (dot(other->normal, wall->normal) < -wedgeCosine)
          normal = unitVector(wall->normal - other->normal);
      }
      normal = column.alongWalls(normal);
      if (count < 3 && lengthOf(normal) > 1e-3) column.normals[count++] = unitVector(normal);
    }
    return column;
  }

  // A ghost takes its owner's column, since its own gates were judged from fewer neighbours.
  void findColumns() {
    const auto place = [&](std::int64_t sample) -> SampleColumn& {
      if (columnOf_[sample] == 0) {
        columnOf_[sample] = std::int32_t(columns_.size());
        columns_.emplace_back();
      }
      return columns_[columnOf_[sample]];
    };
    for (std::int64_t sample = 0; sample < volumes_.ownCount(); ++sample) {
      if (volumes_.faces()[sample].size() > 0) place(sample) = columnAt(sample);
    }
    if (context_.ranks().isAlone()) return;
    std::vector<double> plane(volumes_.count());
    for (int n = 0; n < 12; ++n) {
      const auto number = [&](SampleColumn& column) -> double& {
        return (n < 9 ? column.normals[n / 3] : column.openArea)[n % 3];
      };
      for (std::int64_t sample = 0; sample < volumes_.count(); ++sample)
        plane[sample] = number(columns_[columnOf_[sample]]);
      volumes_.ghostsOn(cpuDevice()).refresh(context_, plane.data());
      for (std::int64_t sample = volumes_.ownCount(); sample < volumes_.count(); ++sample) {
        if (plane[sample] != 0) number(place(sample)) = plane[sample];
      }
    }
  }

  /// The weight of a sample's velocity in its own outflow. It is 0 inside an even mesh.
  Vec3d ownWeightOf(std::int64_t sample) const {
    Vec3d sum = columns_[columnOf_[sample]].openArea;
    double size = 0;
    for (const VolumeLink& link : volumes_.links()[sample]) {
      if (!isFluid(link.other)) continue;
      sum += areaOf(link);
      size += largestMagnitude(areaOf(link));
    }
    return largestMagnitude(sum) > negligible * size ? sum : Vec3d{};
  }

  FlowSums sumsAt(std::int64_t sample, const std::vector<Vec3d>& velocity) const {
    if (!hasRow(sample)) return {};
    const Vec3d& own = velocity[sample];
    const double volume = volumes_.volume(sample);
    FlowSums sums{volume, 0, 0, volume * dot(own, own), 0, 0, 0};
    double net = 0;
    const auto add = [&](double flow) {
      net += flow;
      sums.passing += std::abs(flow) / 2;
    };
    for (const VolumeLink& link : volumes_.links()[sample]) add(flowOf(sample, link, velocity));
    for (const VolumeFace& face : volumes_.faces()[sample]) {
      const double flow = dot(face.area, own);
      const Gate& gate = openings_.gateAt(face.outer, volumes_.itemOf(sample));
      if (gate.isOpen || std::abs(dot(gate.normal, own)) > gate.lean * lengthOf(own)) add(flow);
      if (!gate.isOpen) continue;
      sums.entering += std::max(-flow, 0.0);
      sums.crossing += std::abs(flow);
      if (!gate.isNamed && std::abs(dot(gate.normal, given_[sample])) < seepingSpeed_)
        sums.seeping += std::abs(flow);
    }
    sums.squares = net * net / volume;
    return sums;
  }

  Context& context_;
  const ControlVolumes& volumes_;
  const std::uint8_t* solids_;
  const Openings openings_;
  ZeroedArray<Vec3d> areas_;  ///< of the links
  std::vector<Vec3d> given_;
  /// All the samples that have no boundary share column 0.
  std::vector<std::int32_t> columnOf_;
  std::vector<SampleColumn> columns_;
  double seepingSpeed_ = 0;
};

bool hasSimplices(const JoinedCells& cells) {
  for (std::int64_t cell = 0; cell < cells.source().ownCells; ++cell) {
    if (int(cells.across(cell).size()) == cells.dimension() + 1) return true;
  }
  return false;
}

}  // namespace

ProjectedVelocity removeMeshDivergence(Context& context, const ControlVolumes& volumes,
                                       const MeshArrays& arrays, const OpeningRules& openings,
                                       double velocityScale, double tolerance) {
  Context onHost = hostContextOf(context);
  const JoinedCells& cells = volumes.cells();
  const std::int64_t count = volumes.count();
  ProjectedVelocity result{{}, {}, solidSamplesOf(onHost, volumes, arrays)};
  const MeshVectors given = trueVelocityOf(cells, arrays);
  const MeshDivergence divergence(onHost, volumes, given, result.solids, openings);
  const FlowSums before = divergence.measure(divergence.given());
  // Fluid passes through about this many samples as it crosses the mesh.
  const double across = std::pow(context.ranks().sum(double(volumes.ownCount())), 1.0 / cells.dimension());
  const double throughput = before.passing / across;

  std::vector<Vec3d> velocity = divergence.given();
  FlowState state = stateOf(before);
  const double found =
      divergence.divergenceOf(flowsThrough(onHost, volumes, given, divergence.openings()).as<double>());
  // The flows of a linear velocity are corrected until they balance, which the matrix knows nothing of.
  if (found * before.volume <= tolerance * throughput &&
      state.divergence * before.volume > tolerance * throughput) {
    state.divergence = found;
    result.projection = {state, state, {0, found * before.volume / throughput, true}};
  } else {
    // A velocity that balances already, such as an earlier result, must stay as it is.
    constexpr double balanced = 1e-3;
    if (std::sqrt(before.squares * before.volume) > balanced * throughput &&
        distortsGradients(onHost, volumes)) {
      const std::vector<Vec3d> gradients = gradientPartOf(context, volumes, given, divergence.openings(),
                                                          result.solids.as<std::uint8_t>(), throughput);
      for (std::int64_t sample = 0; sample < count; ++sample)
        velocity[sample] = velocity[sample] - gradients[sample];
    }
    HostSystem system{
        [&](std::int64_t sample, auto& row) { return divergence.addRow(sample, row); },
        [&](const double* guess) { return divergence.outflows(divergence.projected(velocity, guess)); },
        throughput};
    // On the points of simplices, some pressures that multigrid cannot see hardly move the fluid at all.
    const bool isHard = !volumes.onCells() && context.ranks().any(hasSimplices(cells));
    system.needsDouble = isHard;
    const auto [pressure, report] = solveFromHost(context, volumes, system, tolerance);
    requireConvergence(
        report, "the velocity", tolerance,
        isHard ? "Raise Tolerance, or apply Point Data To Cell Data first." : "Raise Tolerance.");
    velocity = divergence.projected(velocity, pressure.as<double>());
    result.projection = {state, stateOf(divergence.measure(velocity)), report};
  }
  result.velocity = uploadEach<Vec3d>(cpuDevice(), count, [&](std::int64_t sample) {
    return 1 / velocityScale * cells.metric().vectorToInput(volumes.place(sample), velocity[sample]);
  });
  return result;
}

double meshProjectionBytes(const MeshSize& size, bool onCells) {
  // A row reaches its neighbours' neighbours. Those of a vertex of tetrahedra are the most.
  const double simplicesAtPoint = size.centres > 0 ? 0 : size.simplices / std::max(size.points, 1.0);
  const double couplings = onCells ? (size.centres > 0 ? 24 : 16) : std::max(24.0, 11 * simplicesAtPoint);
  return (onCells ? size.cells : size.points) * projectionBytesPerRow(couplings);
}

}  // namespace kinema
