#include "volumes/least_squares.h"

namespace kinema {
namespace {

/// No round number, which a regular mesh would meet exactly, so that round-off decided.
constexpr double mostLeverage = 3.0917;

/// The cells of one material round some vertices, with their offsets from the first.
class Neighbourhood {
public:
  std::vector<Coupling<double>> cells;

  /// Without a `strength`, the material is the one that conducts best.
  template <class Vertices>
  void gather(const ControlVolumes& volumes, const double* conductivity, const Vertices& vertices,
              double strength = 0) {
    const JoinedCells& mesh = volumes.cells();
    volumes_ = &volumes;
    conductivity_ = conductivity;
    origin_ = mesh.placeOfPoint(mesh.pointOf(*vertices.begin()));
    cells.clear();
    offsets_.clear();
    strength_ = strength;
    widened_ = 0;
    for (const std::int32_t vertex : vertices) {
      for (const std::int32_t cell : mesh.cellsAt(vertex)) {
        if (strength == 0) strength_ = std::max(strength_, strengthOf(volumes.sampleOf(cell)));
      }
    }
    for (const std::int32_t vertex : vertices) {
      for (const std::int32_t cell : mesh.cellsAt(vertex)) add(volumes.sampleOf(cell), vertices.size() > 1);
    }
  }

  /// Adds the cells' neighbours. Returns whether there were any.
  bool widen() {
    const std::size_t known = cells.size();
    for (; widened_ < known; ++widened_) {
      for (const VolumeLink& link : volumes_->links()[cells[widened_].column]) {
        if (!isAtJunction(link)) add(link.other, true);
      }
    }
    return cells.size() > known;
  }

  /// Weighs the cells for the value at the origin, fitting in as many directions as keep the sum of the
  /// weights' magnitudes under `limit`. Returns that number.
  int fitValue(double limit) {
    for (int rank = factor();; --rank) {
      if (weigh(1, -1.0 * mean_, rank) <= limit || rank == 0) return rank;
    }
  }

  void fitDerivative(const Vec3d& direction) { weigh(0, direction, factor()); }

  /// On a curved surface, lays the cells out in the plane of one of them, so that a crease is like any other
  /// place. A field bends where three sheets meet, so only that cell's sheet is kept.
  void unfoldFrom(std::int32_t root) {
    if (!volumes_->isFolded()) return;
    const auto indexOf = [&](std::int32_t sample) {
      return std::size_t(
          std::find_if(cells.begin(), cells.end(), [&](const auto& cell) { return cell.column == sample; }) -
          cells.begin());
    };
    // Each cell that is reached, with the link that led to it from an earlier one.
    struct Reached {
      std::size_t cell;
      std::size_t from;
      const VolumeLink* link;
    };
    std::vector<Reached> reached{{indexOf(root), 0, nullptr}};
    if (reached[0].cell == cells.size()) return;
    offsets_[reached[0].cell] = volumes_->cells().between(origin_, volumes_->place(root));
    for (std::size_t n = 0; n < reached.size(); ++n) {
      for (const VolumeLink& link : volumes_->links()[cells[reached[n].cell].column]) {
        const std::size_t next = indexOf(link.other);
        if (next == cells.size() || isAtJunction(link) ||
            std::any_of(reached.begin(), reached.end(),
                        [&](const Reached& known) { return known.cell == next; }))
          continue;
        Vec3d offset = volumes_->offsetOf(link);
        for (std::size_t at = n; at > 0; at = reached[at].from)
          offset = volumes_->unfolded(*reached[at].link, offset);
        offsets_[next] = offsets_[reached[n].cell] + offset;
        reached.push_back({next, n, &link});
      }
    }
    if (reached.size() == cells.size()) return;
    const std::vector<Coupling<double>> all = std::exchange(cells, {});
    const std::vector<Vec3d> offsets = std::exchange(offsets_, {});
    for (const Reached& each : reached) {
      cells.push_back(all[each.cell]);
      offsets_.push_back(offsets[each.cell]);
    }
    widened_ = 0;
  }

private:
  bool isAtJunction(const VolumeLink& link) const {
    if (!volumes_->isFolded()) return false;
    const auto row = volumes_->links()[volumes_->links().entry(link.twin).other];
    return std::count_if(row.begin(), row.end(),
                         [&](const VolumeLink& each) { return each.face == link.face; }) > 1;
  }

  double strengthOf(std::int32_t sample) const {
    return conductivity_ != nullptr ? conductivity_[sample] : 1;
  }

  void add(std::int32_t sample, bool mayBeKnown) {
    const auto isIt = [&](const Coupling<double>& cell) { return cell.column == sample; };
    if (!isSameMaterial(strengthOf(sample), strength_)) return;
    if (mayBeKnown && std::any_of(cells.begin(), cells.end(), isIt)) return;
    cells.push_back({sample, 0});
    offsets_.push_back(volumes_->cells().between(origin_, volumes_->place(sample)));
  }

  int factor() {
    const double share = 1 / double(cells.size());
    mean_ = {};
    for (const Vec3d& offset : offsets_) mean_ += share * offset;
    spread_ = {};
    for (const Vec3d& offset : offsets_) spread_.add(offset - mean_, share);
    return spread_.factor(std::min(volumes_->cells().dimension(), int(cells.size()) - 1));
  }

  /// For `ofMean` times the mean, plus the change along `move`. Returns the sum of the weights' magnitudes.
  double weigh(double ofMean, const Vec3d& move, int rank) {
    const Vec3d slope = spread_.solve(move, rank);
    double leverage = 0;
    for (std::size_t n = 0; n < cells.size(); ++n)
      leverage +=
          std::abs(cells[n].weight = (ofMean + dot(slope, offsets_[n] - mean_)) / double(cells.size()));
    return leverage;
  }

  const ControlVolumes* volumes_ = nullptr;
  const double* conductivity_ = nullptr;
  Vec3d origin_{};
  double strength_ = 0;
  std::size_t widened_ = 0;
  std::vector<Vec3d> offsets_;
  Vec3d mean_{};
  GradientFit spread_;
};

}  // namespace

void GradientFit::add(const Vec3d& direction, double weight) {
  for (int a = 0; a < 3; ++a) rows_[a] += weight * direction[a] * direction;
}

int GradientFit::factor(int most) {
  constexpr double weakest = 1e-12;
  const double trace = rows_[0].x + rows_[1].y + rows_[2].z;
  const auto row = [&](int a) { return 1 / trace * rows_[a % 3]; };
  if (const double determinant = dot(row(0), cross(row(1), row(2))); most == 3 && determinant > 1e-5) {
    for (int a = 0; a < 3; ++a) axes_[a] = 1 / (determinant * trace) * cross(row(a + 1), row(a + 2));
    isInverted_ = true;
    return 3;
  }
  findAxes();
  int rank = 0;
  while (rank < most && strengths_[rank] > weakest * strengths_[0]) ++rank;
  return rank;
}

// Jacobi's rotations, which find small eigenvalues to nearly full precision.
void GradientFit::findAxes() {
  isInverted_ = false;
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
}

Vec3d GradientFit::solve(const Vec3d& vector, int rank) {
  if (isInverted_ && rank == 3) return {dot(axes_[0], vector), dot(axes_[1], vector), dot(axes_[2], vector)};
  if (isInverted_) findAxes();
  Vec3d solution{};
  for (int a = 0; a < rank; ++a) solution += dot(axes_[a], vector) / strengths_[a] * axes_[a];
  return solution;
}

int GradientFit::factorDirections(int most) {
  constexpr double weakest = 1e-5;
  int rank = factor(most);
  while (!isInverted_ && rank > 0 && strengths_[rank - 1] < weakest * strengths_[0]) --rank;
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
    around.gather(volumes, conductivity, std::array{std::int32_t(vertex)});
    if (around.cells.empty()) return;
    const std::int32_t root =
        std::min_element(around.cells.begin(), around.cells.end(), [&](const auto& a, const auto& b) {
          return volumes.comesBefore(a.column, b.column);
        })->column;
    for (int ring = 0, best = -1;; ++ring) {
      around.unfoldFrom(root);
      const int rank = around.fitValue(mostLeverage * (1 << std::min(ring, 2)));
      // A mesh that is one cell thick never gains the last direction.
      if (rank <= best && rank >= dimension - 1 && (ring > 1 || around.cells.size() > 8)) return;
      if (rank > best) row = around.cells;
      best = std::max(best, rank);
      if (rank == dimension || ring == 3 || !around.widen()) return;
    }
  };
  return collectRows<Coupling<double>, Neighbourhood>(context, cells.vertexCount(), fill);
}

std::vector<Coupling<double>> derivativeWeights(const ControlVolumes& volumes, const double* conductivity,
                                                std::int32_t root, const std::vector<std::int32_t>& vertices,
                                                const Vec3d& direction) {
  constexpr std::size_t fewestCells = 12;
  Neighbourhood around;
  around.gather(volumes, conductivity, vertices, conductivity != nullptr ? conductivity[root] : 1);
  around.unfoldFrom(root);
  if (around.cells.size() < fewestCells && around.widen()) around.unfoldFrom(root);
  around.fitDerivative(direction);
  return std::move(around.cells);
}

}  // namespace kinema
