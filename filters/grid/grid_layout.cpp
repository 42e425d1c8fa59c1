#include "filters/grid/grid_layout.h"

#include <cmath>

#include "core/earth.h"
#include "core/error.h"
#include "filters/grid/unit_review.h"

namespace kinema {
namespace {

using IndexAxis = GridShape::IndexAxis;

constexpr int longitude = 0;
constexpr int latitude = 1;

/// 1 if the world coordinate grows with the index, else -1.
double senseOf(const IndexAxis& source) {
  return source.spacing * source.direction[source.worldAxis] > 0 ? 1 : -1;
}

double degreesAt(const IndexAxis& source, double position) {
  return (source.first + position * source.spacing) * source.direction[source.worldAxis];
}

void checkLongitudeLatitude(const GridShape& shape, bool onCells, const GridOptions& options) {
  if (options.boundaries[2 * latitude] == Boundary::Periodic) {
    throw Error("Latitude cannot be Periodic. Choose other Y boundaries, or set Coordinates to Cartesian.");
  }
  bool isFirst = true;
  for (const IndexAxis& source : shape.axes) {
    const bool varies = source.samples(onCells) > 1;
    if (std::abs(source.direction[source.worldAxis]) < 1 - 1e-9 ||
        (source.worldAxis == longitude && varies && !isFirst)) {
      throw Error(
          "Longitude Latitude needs longitude along the grid's first axis and X, and latitude along Y. "
          "Apply Resample To Image first, with Sampling Dimensions of 1 along Z if the grid is flat.");
    }
    isFirst = isFirst && !varies;
    const double span = (source.points - 1) * std::abs(source.spacing);
    if (source.worldAxis == longitude && span > 360 + 2.5 * std::abs(source.spacing)) {
      throw Error("X spans ", span, ", which is no longitude in degrees. Set Coordinates to Cartesian.");
    }
    // The outermost cells of a global grid may be centred on the poles.
    const double allowed = 90.001 + (onCells && source.points > 1 ? std::abs(source.spacing) / 2 : 0);
    for (const double degrees : {degreesAt(source, 0), degreesAt(source, source.points - 1)}) {
      if (source.worldAxis != latitude || std::abs(degrees) <= allowed) continue;
      const auto [x, y, z] = shape.bounds();
      const bool maySwap = std::max(-x[0], x[1]) <= 91 && std::max(-y[0], y[1]) <= 361;
      throw Error("Y reaches ", degrees, ", which is no latitude in degrees. Set Coordinates to Cartesian.",
                  maySwap ? concat(" Or X may be latitude and Y longitude. ", howToSwapAxes) : "");
    }
  }
}

Axis axisFrom(const IndexAxis& source, bool onCells, const std::array<Boundary, 2>& faces) {
  Axis axis;
  axis.size = source.samples(onCells);
  axis.faces = faces;
  axis.nodes = source.nodes;
  axis.cellCentred = onCells;
  axis.seamGap = (source.node(1) + source.node(source.points - 1) - source.node(source.points - 2)) / 2;
  axis.unitLength = std::abs(source.spacing);
  axis.worldAxis = source.worldAxis;
  return axis;
}

/// Makes longitude periodic if the grid goes all the way round, unless the user chose other boundaries.
/// Returns whether its ends repeat.
bool closeSeam(Axis& axis, const IndexAxis& source, bool userSaysEndsRepeat) {
  const double missing = 360 / std::abs(source.spacing) - (source.points - 1);
  const bool meets = std::abs(missing) < 0.01;
  const bool oneGapShort = !axis.cellCentred && missing > 0 && missing < 1.5 * axis.seamGap;
  if (!meets && !oneGapShort) return userSaysEndsRepeat;
  if (axis.faces == std::array{Boundary::ZeroGradient, Boundary::ZeroGradient})
    axis.faces.fill(Boundary::Periodic);
  if (!meets && !axis.nodes.empty()) axis.seamGap = missing;
  return meets;
}

}  // namespace

double anisotropyAlong(const IndexAxis& source, const std::array<double, 3>& factors) {
  const double own = factors[source.worldAxis];
  for (int w = 0; w < 3; ++w) {
    if (std::abs(source.direction[w]) < 1e-3 || factors[w] == own) continue;
    throw Error("Anisotropy is along X, Y and Z, and this grid's axes are turned away from those. ",
                "Apply Resample To Image first, or set Anisotropy to 1, 1, 1.");
  }
  return own;
}

void GridOptions::checkPeriodicPairs() const {
  for (int w = 0; w < 3; ++w) {
    const bool low = boundaries[2 * w] == Boundary::Periodic;
    if (low == (boundaries[2 * w + 1] == Boundary::Periodic)) continue;
    const char name = char('X' + w);
    throw Error("", name, low ? "Min" : "Max", "Boundary is Periodic, but ", name, low ? "Max" : "Min",
                "Boundary is not. Make both faces Periodic, or neither.");
  }
}

GridLayout::GridLayout(const GridShape& shape, bool cells, const GridOptions& options)
    : onCells(cells), velocityScale(options.velocityScale()), fillValues(options.fillValues) {
  options.checkPeriodicPairs();
  if (options.isLongitudeLatitude) checkLongitudeLatitude(shape, onCells, options);

  std::vector<int> varying;
  double parallelScale = 1;  // of a grid that lies along one parallel
  for (int v = 0; v < 3; ++v) {
    const IndexAxis& source = shape.axes[v];
    if (source.samples(onCells) > 1) {
      varying.push_back(v);
    } else if (options.isLongitudeLatitude && source.worldAxis == latitude) {
      parallelScale = std::cos(degreesAt(source, (source.points - 1) / 2.0) * radiansPerDegree);
    } else if (source.points > 1 && !(options.isLongitudeLatitude && source.worldAxis == longitude)) {
      depth *= std::abs(source.spacing);
    }
  }
  for (Axis& axis : grid.axes) axis.cellCentred = onCells;

  for (std::size_t n = 0; n < varying.size(); ++n) {
    const int a = varying.size() == 2 ? 2 * int(n) : int(n);
    const IndexAxis& source = shape.axes[varying[n]];
    indexAxis[a] = varying[n];
    const int lowFace = 2 * source.worldAxis + (senseOf(source) > 0 ? 0 : 1);
    userFace[a] = {lowFace, lowFace ^ 1};
    Axis& axis = grid.axes[a] =
        axisFrom(source, onCells, {options.boundaries[lowFace], options.boundaries[lowFace ^ 1]});

    axis.anisotropy = anisotropyAlong(source, options.anisotropy);
    bool endsRepeat = options.periodicEndsRepeat;
    if (options.isLongitudeLatitude && source.worldAxis == longitude) {
      grid.startsWithLongitude = true;
      axis.unitLength *= earthRadius * radiansPerDegree * parallelScale;
      endsRepeat = closeSeam(axis, source, endsRepeat);
    } else if (options.isLongitudeLatitude && source.worldAxis == latitude) {
      axis.isLatitude = true;
      axis.firstLatitude = degreesAt(source, 0) * radiansPerDegree;
      axis.latitudePerUnit = senseOf(source) * axis.unitLength * radiansPerDegree;
      axis.unitLength *= earthRadius * radiansPerDegree;
    }
    axis.endRepeats = endsRepeat && axis.isPeriodic() && !onCells;
    axis.size -= axis.endRepeats ? 1 : 0;
    for (int w = 0; w < 3; ++w)
      toGrid[a][w] = shape.toAxes[varying[n]][w] / std::copysign(axis.unitLength, source.spacing);
  }
}

IndexBox GridLayout::toIndexAxes(const IndexBox& box) const {
  IndexBox moved{{}, {1, 1, 1}};
  for (int a = 0; a < 3; ++a) {
    if (grid.axes[a].whole().stored() == 1) continue;
    moved.begin[indexAxis[a]] = box.begin[a];
    moved.end[indexAxis[a]] = box.end[a];
  }
  return moved;
}

IndexBox GridLayout::toEngineAxes(const IndexBox& box) const {
  if (box.isEmpty()) return {};
  IndexBox moved{{}, {1, 1, 1}};
  for (int a = 0; a < 3; ++a) {
    if (grid.axes[a].whole().stored() == 1) continue;
    moved.begin[a] = box.begin[indexAxis[a]];
    moved.end[a] = box.end[indexAxis[a]];
  }
  return moved;
}

FaceValues<double> GridLayout::toEngineFaces(const std::array<double, 6>& values) const {
  FaceValues<double> faces{};
  for (int a = 0; a < 3; ++a) {
    for (int side = 0; side < 2; ++side) faces.value[a][side] = values[userFace[a][side]];
  }
  return faces;
}

}  // namespace kinema
