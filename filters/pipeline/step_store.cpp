#include "filters/pipeline/step_store.h"

#include <mutex>

namespace kinema {
namespace {

/// The mutex guards the stores' contents too, since any filter may clear them all.
struct Stores {
  std::mutex mutex;
  std::set<StepStore*> all;
};

Stores& stores() {
  static auto* instance = new Stores;
  return *instance;
}

}  // namespace

StepStore::StepStore() {
  const std::lock_guard lock(stores().mutex);
  stores().all.insert(this);
}

StepStore::~StepStore() {
  const std::lock_guard lock(stores().mutex);
  stores().all.erase(this);
}

void StepStore::serve(Conversion conversion, const std::set<int>& wanted, std::size_t budgetBytes) {
  const std::lock_guard lock(stores().mutex);
  if (conversion.description != conversion_.description || conversion.mesh != conversion_.mesh)
    steps_.clear();
  conversion_ = std::move(conversion);
  budgetBytes_ = budgetBytes;
  for (auto kept = steps_.begin(); kept != steps_.end();)
    kept = wanted.count(kept->first) > 0 ? std::next(kept) : steps_.erase(kept);
  while (bytes() > budgetBytes_) steps_.erase(std::prev(steps_.end()));
}

std::any StepStore::find(int step) const {
  const std::lock_guard lock(stores().mutex);
  const auto kept = steps_.find(step);
  return kept != steps_.end() ? kept->second.loaded : std::any();
}

void StepStore::offer(int step, std::any loaded, std::size_t bytes) {
  const std::lock_guard lock(stores().mutex);
  if (this->bytes() + bytes <= budgetBytes_) steps_.emplace(step, Kept{std::move(loaded), bytes});
}

void StepStore::clear() {
  const std::lock_guard lock(stores().mutex);
  steps_.clear();
  conversion_ = {};
}

void StepStore::clearAll() {
  const std::lock_guard lock(stores().mutex);
  for (StepStore* store : stores().all) store->steps_.clear();
}

std::size_t StepStore::bytes() const {
  std::size_t total = 0;
  for (const auto& [step, kept] : steps_) total += kept.bytes;
  return total;
}

}  // namespace kinema
