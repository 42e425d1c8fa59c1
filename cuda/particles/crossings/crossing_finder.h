#pragma once

#include "particles/crossings/surfaces.h"
#include "particles/physics/physics_problem.h"
#include "spatial/bvh.h"

namespace kinema {

/// The crossings of a run so far, in host memory and in any order. Copies share them.
class CrossingLog {
public:
  /// The host memory of one crossing at most: here, while the list is put in order, and in two frames'
  /// output.
  static constexpr double bytesEach = 3 * sizeof(Crossing) + 2 * 96;

  std::int64_t count() const;
  void add(std::vector<Crossing> crossings);
  std::vector<Crossing> all() const;

private:
  /// Each is at least twice as long as the next, so a copy is cheap.
  std::vector<std::shared_ptr<const std::vector<Crossing>>> batches_;
};

/// Sorts by time, and leaves one of the crossings that were found in several facets.
std::vector<Crossing> distinctCrossings(std::vector<Crossing> crossings);

/// Keeps the surfaces on the device, and the room where a sweep lists its crossings.
class CrossingFinder {
public:
  CrossingFinder(Context& context, const std::vector<SurfaceFacet>& facets, double budgetBytes);

  /// Without its `count`.
  const Surfaces& view() const { return view_; }

  /// Moves a sweep's crossings to the log. If there was no room for them, makes room and returns false.
  /// Throws Error if they outgrow the budget.
  bool collect(std::int64_t count, CrossingLog& log);

private:
  void makeRoom(std::int64_t count);

  Context& context_;
  const double budgetBytes_;
  Bvh tree_;
  Buffer facets_;
  Buffer found_;
  Surfaces view_{};
};

}  // namespace kinema
