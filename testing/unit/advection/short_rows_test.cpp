// A grid that is thin along X is swept in rearranged rows. The same grid with X and Z swapped is swept in
// ordinary rows, and is the reference.
#include <utility>

#include "unit/support/each_device.h"
#include "unit/support/field_problems.h"

namespace kinema {
namespace {

struct ThinCase {
  int width;
  int height;
  Boundary boundary;
  bool onCells;
  bool isMasked;
};

constexpr int depth = 61;
constexpr int unevenHeight = 9;

Grid thinGrid(const ThinCase& thin) {
  Grid grid = Grid::uniform({thin.width, thin.height, depth}, thin.boundary);
  for (Axis& axis : grid.axes) axis.cellCentred = thin.onCells && axis.size > 1;
  if (thin.onCells) {
    for (int i = 0; i <= thin.width; ++i) grid.axes[0].nodes.push_back(i + 0.2 * std::sin(i));
  }
  // Uneven spacing along Y keeps rows from being joined into longer ones.
  if (thin.height == unevenHeight) {
    for (int j = 0; j < thin.height + int(thin.onCells); ++j)
      grid.axes[1].nodes.push_back(j + 0.2 * std::cos(j));
  }
  grid.axes[0].endRepeats = thin.boundary == Boundary::Periodic && thin.isMasked && !thin.onCells;
  return grid;
}

/// The advected field, in the thin grid's order whether or not the axes were swapped.
template <class Real>
std::vector<Real> carried(const ThinCase& thin, bool isSwapped) {
  Device& cpu = cpuDevice();
  Grid grid = thinGrid(thin);
  Field field{"c", {}, 0, {{{2, 3}, {4, 5}, {6, 7}}}};
  // For point data, the later axis sets the value where two faces meet, and swapping changes which axis that
  // is.
  if (!thin.onCells) field.faces = {{{2, 2}, {2, 2}, {2, 2}}};
  const auto stored = [&](auto zero, const auto& value) {
    return sampled<decltype(zero)>(cpu, grid, [&](int i, int j, int k) {
      return isSwapped ? value(k % thin.width, j, i) : value(i % thin.width, j, k);
    });
  };
  if (isSwapped) {
    std::swap(grid.axes[0], grid.axes[2]);
    std::swap(field.faces.value[0], field.faces.value[2]);
  }
  field.initial = stored(Real(), scatter);
  MediumStep medium;
  for (int a = 0; a < 3; a += grid.isFlat() ? 2 : 1) {
    medium.velocity[isSwapped ? 2 - a : a] =
        stored(Real(), [&](int i, int j, int k) { return std::sin(0.4 * (i + j + k) + a); });
  }
  if (thin.isMasked)
    medium.solids = stored(std::uint8_t(), [](int i, int j, int k) { return scatter(k, i, j) < 0.1; });

  Context context(cpu);
  const FieldMethod method{Scheme::Conservative, false, {}, 0.125, 0.5};
  const auto values = valuesOf<Real>(cpu, solved<Real>(context, steadyProblem(grid, field, medium, method)));
  const Lattice lattice = grid.lattice();
  std::vector<Real> ordered;
  for (int n = 0; n < thin.width * thin.height * depth; ++n) {
    const int i = n % thin.width;
    const int j = n / thin.width % thin.height;
    const int k = n / thin.width / thin.height;
    ordered.push_back(values[(isSwapped ? lattice.sample(k, j, i) : lattice.sample(i, j, k)).index]);
  }
  return ordered;
}

TEST(ShortRows, GiveTheBitsThatLongRowsDo) {
  for (const auto& [width, height] :
       {std::pair{3, 5}, {8, 1}, {8, 50}, {8, unevenHeight}, {13, 7}, {32, 3}}) {
    for (const Boundary boundary : {Boundary::Periodic, Boundary::ZeroGradient, Boundary::FixedValue}) {
      for (int bits = 0; bits < 4; ++bits) {
        SCOPED_TRACE(testing::Message() << width << "x" << height << ", " << int(boundary) << ", " << bits);
        const ThinCase thin{width, height, boundary, (bits & 1) != 0, (bits & 2) != 0};
        EXPECT_TRUE(carried<float>(thin, false) == carried<float>(thin, true));
        EXPECT_TRUE(carried<double>(thin, false) == carried<double>(thin, true));
      }
    }
  }
}

}  // namespace
}  // namespace kinema
