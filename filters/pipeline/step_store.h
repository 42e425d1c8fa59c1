#pragma once

#include <any>
#include <map>
#include <memory>
#include <set>
#include <string>

namespace kinema {

/// Time steps of a medium, as they were loaded onto a device, for a filter whose next run will want them
/// again.
class StepStore {
public:
  /// All that a loaded step depends on, beside the filter's settings and input.
  struct Conversion {
    std::string description;
    std::shared_ptr<const void> mesh{};
  };

  StepStore();
  StepStore(const StepStore&) = delete;
  StepStore& operator=(const StepStore&) = delete;
  ~StepStore();

  /// Call as a run begins. Lets go of the steps that are of no use to it, or that pass the budget.
  void serve(Conversion conversion, const std::set<int>& wanted, std::size_t budgetBytes);
  /// Empty if the step is not kept.
  std::any find(int step) const;
  /// A full store takes no more. Each run goes through its steps in order, so a newer one would only push out
  /// one that is wanted sooner.
  void offer(int step, std::any loaded, std::size_t bytes);

  void clear();
  /// For a job that is short of memory.
  static void clearAll();

private:
  struct Kept {
    std::any loaded;
    std::size_t bytes;
  };

  std::size_t bytes() const;

  Conversion conversion_;
  std::size_t budgetBytes_ = 0;
  std::map<int, Kept> steps_;
};

}  // namespace kinema
