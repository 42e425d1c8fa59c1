#include "filters/culling/poly_mesh.h"

#include <algorithm>
#include <mutex>
#include <string_view>

#include "core/error.h"
#include "core/thread_pool.h"
#include "culling/frustum_corners.h"
#include "filters/arrays/arrays.h"
#include "filters/culling/cell_storage.h"
#include "spatial/radix_tree.h"
#include "vtkCellArray.h"
#include "vtkPoints.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

constexpr std::int64_t grain = 1 << 15;

template <class T>
std::size_t hashOf(const T* values, std::size_t count) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(values), count * sizeof(T)});
}

std::size_t hashOf(vtkDataArray* array) {
  const int components = array->GetNumberOfComponents();
  const std::int64_t tupleBytes = components * array->GetDataTypeSize();
  const auto* bytes =
      static_cast<char*>(array->HasStandardMemoryLayout() ? array->GetVoidPointer(0) : nullptr);
  std::vector<std::size_t> hashes(divideRoundingUp<std::int64_t>(array->GetNumberOfTuples(), grain));
  parallelForRanges(array->GetNumberOfTuples(), grain, [&](std::int64_t begin, std::int64_t end) {
    const std::int64_t count = end - begin;
    if (bytes != nullptr) {
      hashes[begin / grain] = hashOf(bytes + begin * tupleBytes, count * tupleBytes);
      return;
    }
    std::vector<double> values(components * count);
    for (int c = 0; c < components; ++c) readComponent(array, c, begin, count, &values[c * count]);
    hashes[begin / grain] = hashOf(values.data(), values.size());
  });
  hashes.push_back(array->GetDataType());
  return hashOf(hashes.data(), hashes.size());
}

/// The lowest index that any thread has offered.
class FirstOffender {
public:
  void offer(std::int64_t index) {
    const std::lock_guard lock(mutex_);
    if (index_ < 0 || index < index_) index_ = index;
  }
  /// Negative if there is none.
  std::int64_t index() const { return index_; }

private:
  std::mutex mutex_;
  std::int64_t index_ = -1;
};

bool needsDouble(vtkPolyData* data) {
  return data->GetPoints() != nullptr && data->GetPoints()->GetDataType() != VTK_FLOAT;
}

/// The median of a sample, which a far outlier does not move.
Vec3d middleOf(vtkDataArray* points) {
  const std::int64_t count = points->GetNumberOfTuples();
  const std::int64_t taken = std::min<std::int64_t>(count, 255);
  Vec3d middle{};
  for (int a = 0; a < 3; ++a) {
    std::vector<double> sample(taken);
    for (std::int64_t i = 0; i < taken; ++i) sample[i] = points->GetComponent(i * count / taken, a);
    for (double& value : sample) value = isFinite(value) ? value : 0;
    std::nth_element(sample.begin(), sample.begin() + taken / 2, sample.end());
    middle[a] = sample[taken / 2];
  }
  return middle;
}

template <class Real>
void uploadPoints(Device& device, vtkDataArray* points, Mesh& mesh) {
  mesh.middle = middleOf(points);
  mesh.reach = 0;
  std::mutex reachMutex;
  FirstOffender offender;
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    auto* packed = static_cast<Real*>(planes[0]);
    std::vector<Real> values(count);
    double reach = 0;
    for (int a = 0; a < 3; ++a) {
      readComponent(points, a, first, count, values.data());
      const double middle = mesh.middle[a];
      for (std::int64_t i = 0; i < count; ++i) {
        packed[3 * i + a] = values[i];
        reach = larger(reach, std::abs(values[i] - middle));
        if (std::abs(values[i]) <= largestCoordinate) continue;
        offender.offer(first + i);
        break;
      }
    }
    const std::lock_guard lock(reachMutex);
    mesh.reach = larger(mesh.reach, reach);
  };
  mesh.points = device.upload(1, points->GetNumberOfTuples(), sizeof(Vec3<Real>), fill).front();
  if (offender.index() < 0) return;
  const double* point = points->GetTuple3(offender.index());
  throw Error("Point ", offender.index(), " is at (", point[0], ", ", point[1], ", ", point[2],
              "). Coordinates must be finite, and at most ", largestCoordinate,
              ". Fix or remove the point upstream.");
}

/// Returns whether any cell is empty.
bool checkCells(vtkCellArray* cells, std::int64_t firstCell, std::int64_t pointCount) {
  const std::int64_t idCount = cells->GetNumberOfConnectivityIds();
  FirstOffender broken;
  FirstOffender empty;
  visitStorage(cells, [&](auto offsets, auto ids) {
    const auto isPoint = [&](std::int64_t id) { return id >= 0 && id < pointCount; };
    parallelForRanges(cells->GetNumberOfCells(), grain, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t cell = begin; cell < end; ++cell) {
        const std::int64_t from = offsets[cell];
        const std::int64_t to = offsets[cell + 1];
        if (from < 0 || to < from || to > idCount || !std::all_of(ids + from, ids + to, isPoint)) {
          return broken.offer(cell);
        }
        if (from == to) empty.offer(cell);
      }
    });
  });
  if (broken.index() >= 0) {
    throw Error("Cell ", firstCell + broken.index(), " refers to a point that is not among the input's ",
                pointCount, ". Fix the file or the filter upstream.");
  }
  return empty.index() >= 0;
}

/// Uploads the four kinds' values end to end. `copy(kind, from, to, target)` writes a range of one kind's.
template <class T, class Copy>
Buffer uploadJoined(Device& device, const std::array<std::int64_t, 5>& firsts, const Copy& copy) {
  if (firsts.back() == 0) return {};
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    for (int kind = 0; kind < 4; ++kind) {
      const std::int64_t from = std::max(first, firsts[kind]);
      const std::int64_t to = std::min(first + count, firsts[kind + 1]);
      if (from >= to) continue;
      copy(kind, from - firsts[kind], to - firsts[kind], static_cast<T*>(planes[0]) + (from - first));
    }
  };
  return device.upload(1, firsts.back(), sizeof(T), fill).front();
}

void uploadCells(Device& device, const std::array<vtkCellArray*, 4>& arrays, Mesh& mesh) {
  // An array's offsets need not start at 0, nor end with its connectivity.
  std::array<std::int64_t, 4> skipped{};
  std::array<std::int64_t, 5> firstIds{};
  for (int kind = 0; kind < 4; ++kind) {
    firstIds[kind + 1] = firstIds[kind];
    const std::int64_t count = arrays[kind]->GetNumberOfCells();
    if (count <= 0) continue;
    visitStorage(arrays[kind], [&](auto offsets, auto) {
      skipped[kind] = offsets[0];
      firstIds[kind + 1] += offsets[count] - offsets[0];
    });
  }
  mesh.connectivity = uploadJoined<std::uint32_t>(
      device, firstIds, [&](int kind, std::int64_t from, std::int64_t to, std::uint32_t* target) {
        visitStorage(arrays[kind], [&](auto, auto ids) {
          std::copy(ids + skipped[kind] + from, ids + skipped[kind] + to, target);
        });
      });

  std::array<std::int64_t, 5> firstOffsets = mesh.firstOfKind;
  ++firstOffsets.back();
  mesh.offsets = uploadJoined<std::int64_t>(
      device, firstOffsets, [&](int kind, std::int64_t from, std::int64_t to, std::int64_t* target) {
        const std::int64_t count = mesh.firstOfKind[kind + 1] - mesh.firstOfKind[kind];
        visitStorage(arrays[kind], [&](auto offsets, auto) {
          for (std::int64_t cell = from; cell < to; ++cell) {
            *target++ = cell < count ? offsets[cell] - skipped[kind] + firstIds[kind] : firstIds.back();
          }
        });
      });
}

int kindOf(int cellType) {
  if (cellType == VTK_VERTEX || cellType == VTK_POLY_VERTEX) return int(CellKind::Vertices);
  if (cellType == VTK_LINE || cellType == VTK_POLY_LINE) return int(CellKind::Line);
  return int(cellType == VTK_TRIANGLE_STRIP ? CellKind::Strip : CellKind::Polygon);
}

}  // namespace

std::array<vtkCellArray*, 4> cellArraysOf(vtkPolyData* data) {
  return {data->GetVerts(), data->GetLines(), data->GetPolys(), data->GetStrips()};
}

std::array<std::int64_t, 5> firstCellsOf(vtkPolyData* data) {
  std::array<std::int64_t, 5> firsts{};
  for (int kind = 0; kind < 4; ++kind) {
    firsts[kind + 1] = firsts[kind] + std::max<std::int64_t>(0, cellArraysOf(data)[kind]->GetNumberOfCells());
  }
  return firsts;
}

std::size_t geometryHash(vtkPolyData* data) {
  std::vector<std::size_t> hashes;
  if (data->GetPoints() != nullptr) hashes.push_back(hashOf(data->GetPoints()->GetData()));
  for (vtkCellArray* cells : cellArraysOf(data)) {
    hashes.push_back(hashOf(cells->GetOffsetsArray()));
    hashes.push_back(hashOf(cells->GetConnectivityArray()));
  }
  return hashOf(hashes.data(), hashes.size());
}

double meshBytes(vtkPolyData* data) {
  double bytes = double(data->GetNumberOfPoints()) * (needsDouble(data) ? 24 : 12);
  for (vtkCellArray* cells : cellArraysOf(data)) {
    bytes += 8.0 * double(cells->GetNumberOfOffsets()) + 4.0 * double(cells->GetNumberOfConnectivityIds());
  }
  return bytes;
}

Mesh uploadMesh(Device& device, vtkPolyData* data) {
  Mesh mesh;
  mesh.firstOfKind = firstCellsOf(data);
  const std::int64_t pointCount = data->GetNumberOfPoints();
  if (std::max(pointCount, mesh.cellCount()) > mostTreeLeaves) {
    throw Error("The input has ", pointCount, " points and ", mesh.cellCount(), " cells, and ",
                mostTreeLeaves, " of each is the most. Split it into blocks or over ranks.");
  }
  mesh.isDouble = needsDouble(data);
  if (pointCount > 0) {
    (mesh.isDouble ? uploadPoints<double> : uploadPoints<float>)(device, data->GetPoints()->GetData(), mesh);
  }
  const std::array<vtkCellArray*, 4> arrays = cellArraysOf(data);
  for (int kind = 0; kind < 4; ++kind) {
    if (arrays[kind]->GetNumberOfCells() <= 0) continue;
    mesh.hasEmptyCells |= checkCells(arrays[kind], mesh.firstOfKind[kind], pointCount);
  }
  uploadCells(device, arrays, mesh);
  return mesh;
}

std::vector<vtkIdType> mixedCellIds(vtkPolyData* data) {
  if (data->NeedToBuildCells()) return {};
  const std::array<std::int64_t, 5> firsts = firstCellsOf(data);
  int kinds = 0;
  for (int kind = 0; kind < 4; ++kind) kinds += int(firsts[kind + 1] > firsts[kind]);
  if (kinds < 2) return {};

  std::vector<vtkIdType> ids(firsts.back());
  std::array<std::int64_t, 5> next = firsts;
  for (vtkIdType id = 0; id < firsts.back(); ++id) {
    const int kind = kindOf(data->GetCellType(id));
    if (next[kind] == firsts[kind + 1]) return {};  // the cached cell types are out of date
    ids[next[kind]++] = id;
  }
  return std::is_sorted(ids.begin(), ids.end()) ? std::vector<vtkIdType>() : ids;
}

}  // namespace kinema
