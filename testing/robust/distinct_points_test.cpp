#include "filters/parallel/distinct_points.h"

#include <gtest/gtest.h>

#include <thread>

#include "core/error.h"
#include "core/heartbeat.h"
#include "vtkCellArray.h"
#include "vtkPoints.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

/// A mesh with a point at each of so many places, and then at each of them again.
vtkSmartPointer<vtkPolyData> doubledLine(int places) {
  const vtkNew<vtkPoints> points;
  for (int n = 0; n < 2 * places; ++n) points->InsertNextPoint(n % places, 0, 0);
  const vtkNew<vtkCellArray> lines;
  lines->InsertNextCell({0, 1});
  auto mesh = vtkSmartPointer<vtkPolyData>::New();
  mesh->SetPoints(points);
  mesh->SetLines(lines);
  return mesh;
}

TEST(DistinctPoints, TheFirstAtEachPlaceStaysInAMeshOfManyBuckets) {
  constexpr int places = 50000;
  const DistinctPoints distinct = findDistinctPoints(oneRank(), {{doubledLine(places)}});
  EXPECT_EQ(distinct.mergedCount, places);
  for (int n = 0; n < 2 * places; ++n) ASSERT_EQ(distinct.keeps(0, n), n < places) << n;
}

TEST(DistinctPoints, MergingHeedsAbort) {
  const Heartbeat aborting([] { throw Aborted(); });
  std::this_thread::sleep_for(std::chrono::milliseconds(150));  // at least, so a beat is due
  EXPECT_THROW(findDistinctPoints(oneRank(), {{doubledLine(10)}}), Aborted);
}

}  // namespace
}  // namespace kinema
