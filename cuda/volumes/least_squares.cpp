#include "volumes/least_squares.h"

namespace kinema {
namespace {

/// Cells round a vertex, with their offsets from it.
struct Neighbourhood {
  std::vector<Coupling<double>> cells;
  std::vector<Vec3d> offsets;
};

/// Weighs the cells for a fit in as many directions as keep the weights' magnitudes under `mostLeverage`.
/// Returns that number.
int fit(Neighbourhood& around, int dimension, double mostLeverage) {
  const double share = 1 / double(around.cells.size());
  Vec3d mean{};
  for (const Vec3d& offset : around.offsets) mean += share * offset;
  GradientFit spread;
  for (const Vec3d& offset : around.offsets) spread.add(offset - mean, share);
  for (int rank = spread.factor(std::min(dimension, int(around.cells.size()) - 1));; --rank) {
    const Vec3d slope = spread.solve(mean, rank);
    double leverage = 0;
    for (std::size_t n = 0; n < around.cells.size(); ++n)
      leverage += std::abs(around.cells[n].weight = share * (1 - dot(slope, around.offsets[n] - mean)));
    if (leverage <= mostLeverage || rank == 0) return rank;
  }
}

}  // namespace

void GradientFit::add(const Vec3d& direction, double weight) {
  for (int a = 0; a < 3; ++a) rows_[a] += weight * direction[a] * direction;
}

// Jacobi's rotations, which find small eigenvalues to nearly full precision.
int GradientFit::factor(int most) {
  constexpr double weakest = 1e-12;
  for (int a = 0; a < 3; ++a) axes_[a] = {double(a == 0), double(a == 1), double(a == 2)};
  for (int turn = 0, quiet = 0; turn < 30 && quiet < 3; ++turn) {
    const int p = turn % 3;
    const int q = (turn + 1) % 3;
    const int r = (turn + 2) % 3;
    const double coupling = rows_[p][q];
    if (!(std::abs(coupling) > 1e-11 * std::sqrt(std::abs(rows_[p][p])) * std::sqrt(std::abs(rows_[q][q])))) {
      ++quiet;
      continue;
    }
    quiet = 0;
    const double ratio = (rows_[q][q] - rows_[p][p]) / (2 * coupling);
    const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
    const double cosine = 1 / std::sqrt(tangent * tangent + 1);
    const double sine = tangent * cosine;
    rows_[p][p] -= tangent * coupling;
    rows_[q][q] += tangent * coupling;
    rows_[p][q] = rows_[q][p] = 0;
    const Vec3d third = rows_[r];
    rows_[r][p] = rows_[p][r] = cosine * third[p] - sine * third[q];
    rows_[r][q] = rows_[q][r] = sine * third[p] + cosine * third[q];
    axes_[q] = sine * std::exchange(axes_[p], cosine * axes_[p] - sine * axes_[q]) + cosine * axes_[q];
  }
  for (int a = 0; a < 3; ++a) strengths_[a] = rows_[a][a];
  for (const int a : {0, 1, 0}) {
    if (strengths_[a] >= strengths_[a + 1]) continue;
    std::swap(strengths_[a], strengths_[a + 1]);
    std::swap(axes_[a], axes_[a + 1]);
  }
  int rank = 0;
  while (rank < most && strengths_[rank] > weakest * strengths_[0]) ++rank;
  return rank;
}

Vec3d GradientFit::solve(const Vec3d& vector, int rank) const {
  Vec3d solution{};
  for (int a = 0; a < rank; ++a) solution += dot(axes_[a], vector) / strengths_[a] * axes_[a];
  return solution;
}

int GradientFit::factorDirections(int most) {
  constexpr double weakest = 1e-5;
  int rank = factor(most);
  while (rank > 0 && strengths_[rank - 1] < weakest * strengths_[0]) --rank;
  return rank;
}

Buffer gradientWeights(Context& context, const ControlVolumes& volumes, const std::uint32_t* isFluid,
                       bool closesBoundary) {
  const Rows<VolumeLink>& links = volumes.links();
  Buffer weights = cpuDevice().allocate<Vec3d>(links.entryCount() + 1);
  weights.as<Vec3d>()[links.entryCount()] = {};
  forEachWith<char>(context, volumes.count(), [&](std::int64_t sample, char) {
    const auto isOpen = [&](const VolumeLink& link) {
      return isFluid == nullptr || (isFluid[sample] != 0 && isFluid[link.other] != 0);
    };
    const bool closes = closesBoundary && volumes.onCells();
    GradientFit fit;
    for (const VolumeLink& link : links[sample])
      fit.add(unitVector(volumes.offsetOf(link)), isOpen(link) || closes ? 1 : 0);
    for (const VolumeFace& face : volumes.faces()[sample]) fit.add(unitVector(face.area), closes ? 1 : 0);
    const int rank = fit.factorDirections(volumes.cells().dimension());
    for (const VolumeLink& link : links[sample]) {
      const Vec3d offset = volumes.offsetOf(link);
      const double square = dot(offset, offset);
      weights.as<Vec3d>()[&link - &links.entry(0)] =
          isOpen(link) && square > 0 ? 1 / square * fit.solve(offset, rank) : Vec3d{};
    }
  });
  return weights;
}

// On the boundary a vertex's own cells are too few, or lie in one plane, so their neighbours join in.
Rows<Coupling<double>> vertexWeights(Context& context, const ControlVolumes& volumes,
                                     const double* conductivity,
                                     const std::function<bool(std::int64_t vertex)>& wanted) {
  const JoinedCells& cells = volumes.cells();
  const int dimension = cells.dimension();
  const auto fill = [&](std::int64_t vertex, std::vector<Coupling<double>>& row, Neighbourhood& around) {
    if (!wanted(vertex)) return;
    const auto strengthOf = [&](std::int32_t sample) {
      return conductivity != nullptr ? conductivity[sample] : 1;
    };
    double strongest = 0;
    for (const std::int32_t cell : cells.cellsAt(vertex))
      strongest = std::max(strongest, strengthOf(volumes.sampleOf(cell)));
    const auto add = [&](std::int32_t sample) {
      if (!(strengthOf(sample) >= strongest / 2 && strengthOf(sample) > 0)) return;
      around.cells.push_back({sample, 0});
      around.offsets.push_back(
          cells.between(cells.placeOfPoint(cells.pointOf(vertex)), volumes.place(sample)));
    };
    around.cells.clear();
    around.offsets.clear();
    for (const std::int32_t cell : cells.cellsAt(vertex)) add(volumes.sampleOf(cell));
    int best = -1;
    std::size_t expanded = 0;
    for (int ring = 0; ring < 4 && around.cells.size() > expanded; ++ring) {
      const int rank = fit(around, dimension, 3 << std::min(ring, 2));
      // A mesh that is one cell thick never gains the last direction.
      if (rank <= best && rank >= dimension - 1 && (ring > 1 || around.cells.size() > 8)) return;
      if (rank > best) row = around.cells;
      best = std::max(best, rank);
      if (rank == dimension) return;
      const std::size_t known = around.cells.size();
      for (std::size_t n = expanded; n < known; ++n) {
        for (const VolumeLink& link : volumes.links()[around.cells[n].column]) {
          const auto isIt = [&](const Coupling<double>& cell) { return cell.column == link.other; };
          if (std::none_of(around.cells.begin(), around.cells.end(), isIt)) add(link.other);
        }
      }
      expanded = known;
    }
  };
  return collectRows<Coupling<double>, Neighbourhood>(context, cells.vertexCount(), fill);
}

}  // namespace kinema
