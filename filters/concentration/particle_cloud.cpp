#include "filters/concentration/particle_cloud.h"

#include <algorithm>
#include <cfloat>

#include "core/error.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/points.h"
#include "filters/parallel/distinct_points.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

constexpr std::int64_t pointsPerTask = 1 << 12;
using Column = std::array<double, pointsPerTask>;

/// Null if the block has none of this name.
vtkDataArray* numbersOf(vtkDataSet* block, const char* name) {
  vtkAbstractArray* found = block->GetPointData()->GetAbstractArray(name);
  if (found == nullptr) return nullptr;
  auto* numbers = vtkDataArray::SafeDownCast(found);
  if (numbers == nullptr || numbers->GetNumberOfComponents() != 1) {
    throw Error(
        "The array '", name, "' of Particles ",
        numbers != nullptr ? concat("has ", numbers->GetNumberOfComponents(), " components") : "is text",
        ", and must be one number for each particle. Make it so with Calculator, or leave it out with "
        "Pass Arrays.");
  }
  if (numbers->GetNumberOfTuples() < block->GetNumberOfPoints())
    throw Error("The array '", name, "' of Particles has too few values. Check that the file is complete.");
  return numbers;
}

struct Block {
  vtkSmartPointer<vtkDataArray> coordinates;
  vtkDataArray* statuses;
  vtkDataArray* weights;
};

/// Some points of one block.
struct Task {
  std::size_t block;
  std::int64_t first;
  std::int64_t count;
  std::vector<std::uint16_t> chosen{};  ///< counted from `first`
  std::int64_t start = 0;               ///< in the cloud
  std::int64_t badPoints = 0;
  std::int64_t badWeights = 0;
};

std::vector<Task> tasksOf(Ranks& ranks, const std::vector<PointBlock>& blocks, bool isWholeOnEveryRank) {
  std::vector<Task> tasks;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const std::int64_t count = blocks[b].data->GetNumberOfPoints();
    const std::int64_t begin = isWholeOnEveryRank ? evenPartStart(count, ranks.rank(), ranks.size()) : 0;
    const std::int64_t end =
        isWholeOnEveryRank ? evenPartStart(count, ranks.rank() + 1, ranks.size()) : count;
    for (std::int64_t first = begin; first < end; first += pointsPerTask)
      tasks.push_back({b, first, std::min(pointsPerTask, end - first)});
  }
  return tasks;
}

void choose(Task& task, const Block& block, const DistinctPoints& distinct,
            const std::vector<int>& statuses) {
  Column values{};
  if (block.statuses != nullptr) readComponent(block.statuses, 0, task.first, task.count, values.data());
  task.chosen.reserve(task.count);
  for (std::int64_t n = 0; n < task.count; ++n) {
    const bool hasStatus =
        block.statuses == nullptr || std::find(statuses.begin(), statuses.end(), values[n]) != statuses.end();
    if (hasStatus && distinct.keeps(task.block, task.first + n)) task.chosen.push_back(std::uint16_t(n));
  }
}

void copyChosen(Task& task, const Block& block, const Cloud& cloud) {
  if (task.chosen.empty()) return;
  std::array<Column, 3> values{};
  for (int a = 0; a < 3; ++a) readComponent(block.coordinates, a, task.first, task.count, values[a].data());
  Vec3d* point = cloud.points.as<Vec3d>() + task.start;
  for (const std::uint16_t n : task.chosen) {
    *point++ = {values[0][n], values[1][n], values[2][n]};
    task.badPoints += int(!isFinite(values[0][n]) || !isFinite(values[1][n]) || !isFinite(values[2][n]));
  }
  if (!cloud.weights) return;
  values[0].fill(1);
  if (block.weights != nullptr) readComponent(block.weights, 0, task.first, task.count, values[0].data());
  double* weight = cloud.weights.as<double>() + task.start;
  for (const std::uint16_t n : task.chosen) {
    *weight++ = values[0][n];
    task.badWeights += int(!isFinite(values[0][n]));
  }
}

/// Collective.
void requireFinite(Ranks& ranks, const std::vector<Task>& tasks, std::int64_t Task::*faults,
                   const char* what) {
  std::int64_t own = 0;
  for (const Task& task : tasks) own += task.*faults;
  if (const auto count = std::int64_t(ranks.sum(double(own))); count > 0) {
    throw Error("The ", what, " of ", count, count == 1 ? " particle" : " particles",
                " is not finite. Correct the source of Particles, or remove those points with Threshold.");
  }
}

}  // namespace

ChosenParticles chooseParticles(Ranks& ranks, vtkDataObject* piece, const std::vector<int>& statuses) {
  const std::vector<vtkDataSet*> datasets = isEmpty(piece) ? std::vector<vtkDataSet*>() : blocksOf(piece);
  if (!isEmpty(piece) && datasets.empty())
    throw Error("Particles is a ", piece->GetClassName(),
                ", which has no points. Apply Table To Points first.");
  std::vector<Block> blocks;
  std::vector<PointBlock> given;
  bool hasWeights = false;
  bool hasFloats = false;
  for (vtkDataSet* data : datasets) {
    const Block& block =
        blocks.emplace_back(Block{coordinatesOf(data), numbersOf(data, "Status"), numbersOf(data, "Weight")});
    if (block.coordinates->GetNumberOfTuples() < data->GetNumberOfPoints())
      throw Error("Particles has fewer points than its extent needs. Check that the file is complete.");
    given.push_back(
        {data, {{block.statuses, 0}, {block.weights, 0}, {data->GetPointData()->GetArray("ParticleId"), 0}}});
    hasWeights = hasWeights || block.weights != nullptr;
    hasFloats = hasFloats || block.coordinates->GetDataType() == VTK_FLOAT;
  }
  const DistinctPoints distinct = findDistinctPoints(ranks, given);

  std::vector<Task> tasks = tasksOf(ranks, given, distinct.isWholeOnEveryRank);
  const auto taskCount = std::int64_t(tasks.size());
  parallelFor(taskCount,
              [&](std::int64_t n) { choose(tasks[n], blocks[tasks[n].block], distinct, statuses); });
  Cloud cloud;
  for (Task& task : tasks) task.start = std::exchange(cloud.count, cloud.count + task.chosen.size());
  cloud.points = cpuDevice().allocate<Vec3d>(cloud.count);
  if (ranks.any(hasWeights)) cloud.weights = cpuDevice().allocate<double>(cloud.count);
  cloud.roundOff = 2 * (ranks.any(hasFloats) ? FLT_EPSILON : DBL_EPSILON);
  parallelFor(taskCount, [&](std::int64_t n) { copyChosen(tasks[n], blocks[tasks[n].block], cloud); });
  requireFinite(ranks, tasks, &Task::badPoints, "position");
  requireFinite(ranks, tasks, &Task::badWeights, "Weight");
  return {cloud, distinct.warning("Particles")};
}

}  // namespace kinema
