#include "grid/grid.h"

#include <algorithm>
#include <cmath>

namespace kinema {

int Axis::inside(int i) const {
  return isPeriodic() ? (i % size + size) % size : std::clamp(i, 0, size - 1);
}

double Axis::gap(int i) const {
  if (cutFrom) return cutFrom->gap(first + i);
  if (cellCentred) return (width(i) + width(i + 1)) / 2;
  if (size == 1) return 1;
  const int from = isPeriodic() ? inside(i) : std::clamp(i, 0, size - 2);
  return from + 1 < stored() ? node(from + 1) - node(from) : seamGap;
}

double Axis::width(int i) const {
  i = inside(i);
  if (cellCentred) return node(i + 1) - node(i);
  if (size == 1) return 1;
  return ((isPeriodic() || i > 0 ? gap(i - 1) : 0) + (isPeriodic() || i < size - 1 ? gap(i) : 0)) / 2;
}

double Axis::fraction(int i) const {
  if (cutFrom) return cutFrom->fraction(first + i);
  return cellCentred ? width(i) / (2 * gap(i)) : 0.5;
}

double Axis::latitudeOfFace(int i) const {
  const double position =
      cellCentred ? node(std::clamp(i + 1, 0, size)) : (node(inside(i)) + node(inside(i + 1))) / 2;
  return std::clamp(firstLatitude + latitudePerUnit * position, -M_PI / 2, M_PI / 2);
}

double Axis::area(int i) const {
  if (cutFrom) return cutFrom->area(first + i);
  return isLatitude ? std::max(0.0, std::cos(latitudeOfFace(i))) : 1;
}

double Axis::volume(int i) const {
  if (cutFrom) return cutFrom->volume(first + i);
  if (!isLatitude) return width(i);
  return (std::sin(latitudeOfFace(inside(i))) - std::sin(latitudeOfFace(inside(i) - 1))) / latitudePerUnit;
}

double Axis::shrinkage(int i) const {
  if (cutFrom) return cutFrom->shrinkage(first + i);
  if (!isLatitude) return 1;
  // At a pole itself the cosine is 0, but the cell around it is not empty.
  return std::max(std::cos(firstLatitude + latitudePerUnit * centre(inside(i))), volume(i) / width(i) / 2);
}

Grid Grid::uniform(const std::array<int, 3>& sizes, Boundary boundary) {
  Grid grid;
  for (int a = 0; a < 3; ++a) {
    grid.axes[a].size = sizes[a];
    grid.axes[a].worldAxis = a;
    if (sizes[a] > 1) grid.axes[a].faces = {boundary, boundary};
  }
  return grid;
}

std::int64_t Grid::count() const {
  return std::int64_t(axes[0].stored()) * axes[1].stored() * axes[2].stored();
}

bool Grid::isUneven() const {
  return std::any_of(axes.begin(), axes.end(), [](const Axis& axis) { return !axis.nodes.empty(); });
}

bool Grid::hasFixedValues() const {
  return std::any_of(axes.begin(), axes.end(), [](const Axis& axis) {
    return axis.whole().faces[0] == Boundary::FixedValue || axis.whole().faces[1] == Boundary::FixedValue;
  });
}

bool Grid::hasGhosts() const {
  return std::any_of(axes.begin(), axes.end(),
                     [](const Axis& axis) { return axis.whole().hasGhost(0) || axis.whole().hasGhost(1); });
}

bool Grid::needsWideIndices() const {
  return count() > std::numeric_limits<int>::max();
}

IndexBox Grid::storedBox() const {
  IndexBox box;
  for (int a = 0; a < 3; ++a) {
    box.begin[a] = axes[a].first;
    box.end[a] = axes[a].first + axes[a].stored();
  }
  return box;
}

IndexBox Grid::ownedBox() const {
  IndexBox box = storedBox();
  for (int a = 0; a < 3; ++a) {
    box.begin[a] += axes[a].halo[0];
    box.end[a] -= axes[a].halo[1];
  }
  return box;
}

IndexBox Grid::wholeBox() const {
  return {{}, {axes[0].whole().stored(), axes[1].whole().stored(), axes[2].whole().stored()}};
}

Lattice Grid::lattice() const {
  Lattice lattice{};
  std::int64_t stride = 1;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = axes[a];
    lattice.size[a] = axis.size;
    lattice.stride[a] = stride;
    lattice.periodic[a] = axis.isPeriodic();
    lattice.ghost[a][0] = axis.hasGhost(0);
    lattice.ghost[a][1] = axis.hasGhost(1);
    lattice.firstFree[a] = axis.isPinned(0) ? 1 : 0;
    lattice.lastFree[a] = axis.size - (axis.isPinned(1) ? 2 : 1);
    lattice.precedence[a] = axis.worldAxis + 1;
    stride *= axis.stored();
  }
  return lattice;
}

Lattice Grid::storedLattice() const {
  Lattice whole = lattice();
  for (int a = 0; a < 3; ++a) whole.size[a] = axes[a].stored();
  return whole;
}

}  // namespace kinema
