#include "reaction/grid/grid_kernel_source.h"

#include <algorithm>

#include "core/error.h"
#include "equations/program_source.h"

namespace kinema::equations {
namespace {

/// The kernels number the centre after the six neighbours, so that a place can index an array.
constexpr int centreInKernels = 6;

constexpr const char* prelude = R"(
#define UNROLLED _Pragma("unroll") for
struct Shape { long long stride[3]; int size[3]; int rowsPerWarp; };
struct Pointers { Real* at[planeCount + storeCount + tableCount]; };
struct Uniforms { Real at[argumentUniforms]; };
#define PARAMETERS const Shape shape, const Pointers pointers, const Uniforms uniforms, \
                   const Real* allUniforms, const unsigned* links, unsigned long long* maxima

INLINE bool isPeriodic(int axis) { return (periodicAxes >> axis & 1) != 0; }

INLINE int inside(const Shape& shape, int axis, int position) {
  const int size = shape.size[axis];
  if (!isPeriodic(axis)) return min(max(position, 0), size - 1);
  return axis == 0 ? (position + size) % size : position < 0 ? position + size : position - (position >= size) * size;
}

struct Site {
  const Shape& shape;
  const Pointers& pointers;
  const Uniforms& uniforms;
  const Real* allUniforms;
  const unsigned* links;
  int at[3];
  int step;

  INLINE long long index() const { return at[0] + at[1] * shape.stride[1] + at[2] * shape.stride[2]; }
  INLINE bool isOnFace(int place) const {
    return at[place / 2] == (place % 2 == 0 ? 0 : shape.size[place / 2] - 1);
  }
  INLINE Real table(int n, int axis) const { return __ldg(pointers.at[planeCount + storeCount + n] + at[axis]); }
  INLINE Real link(int bit) const { return truth<Real>(__ldg(links + index()) >> bit & 1); }
  INLINE long long indexAt(int place) const {
    if (place == 6) return index();
    const int axis = place / 2, way = 2 * (place % 2) - 1;
    const int moved = !isOnFace(place) ? way : isPeriodic(axis) ? way * (1 - shape.size[axis]) : 0;
    return index() + (axis == 0 ? moved : moved * shape.stride[axis]);
  }
  INLINE Real load(int plane, int, long long index) const { return __ldg(pointers.at[plane] + index); }
};
)";

constexpr const char* maximaHelpers = R"(
// Magnitudes order as their bits do, with NaN on top.
INLINE unsigned bitsOf(float value) { return __float_as_uint(value) & 0x7FFFFFFFU; }
INLINE unsigned long long bitsOf(double value) { return __double_as_longlong(value) & 0x7FFFFFFFFFFFFFFFULL; }

template <class Bits> INLINE Bits largestInWarp(Bits bits) {
  UNROLLED (int gap = 16; gap > 0; gap /= 2) bits = max(bits, __shfl_xor_sync(~0U, bits, gap));
  return bits;
}
#if __CUDA_ARCH__ >= 800
INLINE unsigned largestInWarp(unsigned bits) { return __reduce_max_sync(~0U, bits); }
#endif

struct Largest {
  decltype(bitsOf(Real())) of[maximumCount + 1] = {};

  template <class AnySite> INLINE void evaluateAt(const AnySite& site, bool counts = true) {
    Real results[storeCount + maximumCount];
    evaluate(site, results);
    if (!counts) return;
    UNROLLED (int n = 0; n < storeCount; ++n) site.pointers.at[planeCount + n][site.index()] = results[n];
    UNROLLED (int n = 0; n < maximumCount; ++n) of[n] = max(of[n], bitsOf(results[storeCount + n]));
  }

  // Each lane sends one of 32 maxima.
  INLINE void send(unsigned long long* maxima) const {
    const int lane = threadIdx.x % 32;
    UNROLLED (int first = 0; first < maximumCount; first += 32) {
      decltype(bitsOf(Real())) mine = 0;
      UNROLLED (int n = first; n < first + 32 && n < maximumCount; ++n) {
        const auto most = largestInWarp(of[n]);
        if (lane == n - first) mine = most;
      }
      if (first + lane < maximumCount) atomicMax(maxima + first + lane, (unsigned long long)mine);
    }
  }
};
)";

constexpr const char* sweepKernel = R"(
extern "C" __global__ void __launch_bounds__(threadsPerBlock) sweep(PARAMETERS) {
  Largest largest;
  for (int k = blockIdx.z; k < shape.size[2]; k += gridDim.z)
  for (int j = blockIdx.y; j < shape.size[1]; j += gridDim.y)
  for (int i = blockIdx.x * threadsPerBlock + threadIdx.x; i < shape.size[0]; i += gridDim.x * threadsPerBlock)
    largest.evaluateAt(Site{shape, pointers, uniforms, allUniforms, links, {i, j, k}, 0});
  largest.send(maxima);
}
)";

// A warp walks down a strip of a flat grid with three rows of the inner values in its registers, so they
// never reach memory. The outermost lanes only serve their neighbours.
constexpr const char* nestedSweepKernel = R"(
struct OuterSite : Site {
  Real around[innerCount][7];

  INLINE Real inner(int n, int place) const {
    return place != 6 && !isPeriodic(place / 2) && isOnFace(place) ? around[n][6] : around[n][place];
  }
};

extern "C" __global__ void __launch_bounds__(threadsPerBlock) sweep(PARAMETERS) {
  const int lane = threadIdx.x % 32, strips = (shape.size[0] + 29) / 30;
  const int warp = blockIdx.x * (threadsPerBlock / 32) + threadIdx.x / 32;
  const int top = warp / strips * shape.rowsPerWarp, bottom = min(top + shape.rowsPerWarp, shape.size[2]);
  if (top >= bottom) return;
  const int wanted = warp % strips * 30 - 1 + lane, column = inside(shape, 0, wanted);
  const bool writes = lane > 0 && lane < 31 && wanted < shape.size[0];
  const auto siteAt = [&](int k) { return Site{shape, pointers, uniforms, allUniforms, links, {column, 0, k}, 0}; };

  Largest largest;
  Real above[innerCount], middle[innerCount];
  evaluateInner(siteAt(inside(shape, 2, top - 1)), above);
  evaluateInner(siteAt(top), middle);
  _Pragma("unroll 2") for (int k = top; k < bottom; ++k) {
    Real below[innerCount];
    evaluateInner(siteAt(inside(shape, 2, k + 1)), below);
    OuterSite site{siteAt(k)};
    UNROLLED (int n = 0; n < innerCount; ++n) {
      site.around[n][0] = __shfl_up_sync(~0U, middle[n], 1);
      site.around[n][1] = __shfl_down_sync(~0U, middle[n], 1);
      site.around[n][4] = above[n];
      site.around[n][5] = below[n];
      site.around[n][6] = above[n] = middle[n];
      middle[n] = below[n];
    }
    largest.evaluateAt(site, writes);
  }
  largest.send(maxima);
}
)";

// Temporal blocking: a warp walks down a strip of the grid with two rows of each step in its registers, so
// several steps cost one read and one write. Each step invalidates one more column at either edge, so strips
// overlap.
constexpr const char* marchKernel = R"(
struct alignas(sizeof(Real) * columns) Run { Real at[columns]; };
struct Row { Run field[storeCount]; };

struct MarchingSite : Site {
  Real around[storeCount][7];

  INLINE Real load(int plane, int place, long long index) const {
    if (plane >= storeCount) return Site::load(plane, place, index);
    return place != 6 && !isPeriodic(place / 2) && isOnFace(place) ? around[plane][6] : around[plane][place];
  }
};

extern "C" __global__ void __launch_bounds__(threadsPerBlock) march(PARAMETERS) {
  constexpr int width = 32 * columns - 2 * steps;
  const int lane = threadIdx.x % 32, strips = (shape.size[0] + width - 1) / width;
  const int warp = blockIdx.x * (threadsPerBlock / 32) + threadIdx.x / 32;
  const int top = warp / strips * shape.rowsPerWarp, bottom = min(top + shape.rowsPerWarp, shape.size[2]);
  if (top >= bottom) return;
  const int first = warp % strips * width - steps + lane * columns;
  const bool writes = lane * columns >= steps && lane * columns < steps + width && first < shape.size[0];
  int column[columns];
  UNROLLED (int c = 0; c < columns; ++c) column[c] = inside(shape, 0, first + c);

  const auto read = [&](int k) {
    const long long start = inside(shape, 2, k) * shape.stride[2];
    Row row;
    UNROLLED (int f = 0; f < storeCount; ++f) {
      const Real* values = pointers.at[f] + start;
      if (isAligned) row.field[f] = *(const Run*)(values + column[0] / columns * columns);
      else UNROLLED (int c = 0; c < columns; ++c) row.field[f].at[c] = __ldg(values + column[c]);
    }
    return row;
  };

  Row above[steps] = {}, middle[steps] = {}, ahead = read(top - steps);
  _Pragma("unroll 3") for (int k = top - steps; k < bottom + steps; ++k) {
    Row below = ahead;
    ahead = read(k + 1);
    UNROLLED (int step = 0; step < steps; ++step) {
      Real left[storeCount], right[storeCount];
      UNROLLED (int f = 0; f < storeCount; ++f) {
        left[f] = __shfl_up_sync(~0U, middle[step].field[f].at[columns - 1], 1);
        right[f] = __shfl_down_sync(~0U, middle[step].field[f].at[0], 1);
      }
      Row next;
      UNROLLED (int c = 0; c < columns; ++c) {
        MarchingSite site{{shape, pointers, uniforms, allUniforms, links,
                           {column[c], 0, inside(shape, 2, k - step - 1)}, step}};
        UNROLLED (int f = 0; f < storeCount; ++f) {
          const Real* own = middle[step].field[f].at;
          site.around[f][0] = c > 0 ? own[max(c - 1, 0)] : left[f];
          site.around[f][1] = c < columns - 1 ? own[min(c + 1, columns - 1)] : right[f];
          site.around[f][4] = above[step].field[f].at[c];
          site.around[f][5] = below.field[f].at[c];
          site.around[f][6] = own[c];
        }
        Real results[storeCount];
        evaluate(site, results);
        UNROLLED (int f = 0; f < storeCount; ++f) next.field[f].at[c] = results[f];
      }
      above[step] = middle[step];
      middle[step] = below;
      below = next;
    }
    if (!writes || k - steps < top) continue;
    UNROLLED (int f = 0; f < storeCount; ++f) {
      Real* values = pointers.at[planeCount + f] + ((k - steps) * shape.stride[2] + first);
      if (isAligned) *(Run*)values = below.field[f];
      else UNROLLED (int c = 0; c < columns; ++c) if (first + c < shape.size[0]) values[c] = below.field[f].at[c];
    }
  }
}
)";

// Whatever is known here is resolved before printing, since compile time grows with the branches that the
// compiler has to fold.
std::string readOnGrid(const Node& node) {
  if (node.op == Op::Table) return concat("site.table(", node.index, ", ", node.place, ")");
  if (node.op == Op::Link) return concat("site.link(", node.index, ")");
  const int place = node.place == centre ? centreInKernels : node.place;
  return concat("site.load(", node.index, ", ", place, ", i", place, ")");
}

}  // namespace

std::string kernelSource(const Program& program, const KernelOptions& options) {
  std::string text = concat("using Real = ", options.valueBytes == 4 ? "float" : "double", ";\n");
  const auto define = [&](const char* name, std::size_t value) {
    text += concat("constexpr int ", name, " = ", value, ";\n");
  };
  define("planeCount", program.planeCount);
  define("storeCount", program.stores.size());
  define("maximumCount", program.maxima.size());
  define("tableCount", program.tableCount);
  const int argumentUniforms = argumentUniformBytes / options.valueBytes;
  define("argumentUniforms", argumentUniforms);
  define("threadsPerBlock", threadsPerBlock);
  define("periodicAxes",
         int(options.periodic[0]) + 2 * int(options.periodic[1]) + 4 * int(options.periodic[2]));
  std::string indices;
  for (int place = 0; place <= centreInKernels; ++place)
    indices += concat("  const long long i", place, " = site.indexAt(", place, ");\n");
  text += formulaSource();
  if (const InnerProgram* inner = options.inner) {
    const auto read = [&](const Node& node) {
      const auto found = std::find(inner->planes.begin(), inner->planes.end(), node.index);
      if (node.op != Op::Load || found == inner->planes.end()) return readOnGrid(node);
      return concat("site.inner(", found - inner->planes.begin(), ", ",
                    node.place == centre ? centreInKernels : node.place, ")");
    };
    define("innerCount", inner->planes.size());
    return concat(text,
                  evaluateFunction("evaluateInner", inner->program, argumentUniforms, indices, readOnGrid),
                  evaluateFunction("evaluate", program, argumentUniforms, indices, read), prelude,
                  maximaHelpers, nestedSweepKernel);
  }
  text += concat(evaluateFunction("evaluate", program, argumentUniforms, indices, readOnGrid), prelude,
                 maximaHelpers, sweepKernel);
  if (options.columnsPerThread == 0) return text;
  define("columns", options.columnsPerThread);
  define("steps", mostStepsPerPass);
  define("isAligned", int(options.isAligned));
  return text + marchKernel;
}

}  // namespace kinema::equations
