#include "bridge/ranges.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "math/portable.h"
#include "runtime/thread_pool.h"
#include "vtkDataArray.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkNew.h"

namespace kinema {
namespace {

constexpr Range emptyRange{infinity<double>, -infinity<double>};

/// A comparison with NaN is false, so NaN changes nothing.
void widen(Range& range, double low, double high) {
  range = {low < range[0] ? low : range[0], high > range[1] ? high : range[1]};
}

template <class Value>
Range rangeOver(std::int64_t begin, std::int64_t end, const Value& valueAt) {
  Range range = emptyRange;
  for (std::int64_t index = begin; index < end; ++index) {
    const double value = valueAt(index);
    widen(range, value, value);
  }
  return range;
}

}  // namespace

template <class Real>
std::vector<Range> findRanges(const Real* tuples, std::int64_t count, int components) {
  std::vector<Range> ranges(components > 1 ? components + 1 : 1, emptyRange);
  std::mutex mutex;
  parallelForRanges(count, 16384, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Range> own(ranges.size());
    for (int n = 0; n < components; ++n) {
      own[n] = rangeOver(begin, end, [&](std::int64_t index) { return tuples[index * components + n]; });
    }
    if (components > 1) {
      const Range squares = rangeOver(begin, end, [&](std::int64_t index) {
        double sum = 0;
        for (int n = 0; n < components; ++n)
          sum += double(tuples[index * components + n]) * tuples[index * components + n];
        return sum;
      });
      own.back() = {std::sqrt(squares[0]), std::sqrt(squares[1])};
    }
    const std::lock_guard lock(mutex);
    for (std::size_t n = 0; n < own.size(); ++n) widen(ranges[n], own[n][0], own[n][1]);
  });
  return ranges;
}

template std::vector<Range> findRanges(const float*, std::int64_t, int);
template std::vector<Range> findRanges(const double*, std::int64_t, int);

void noteRanges(vtkDataArray* array, const std::vector<Range>& ranges) {
  const auto isBounded = [](const Range& range) {
    return std::isfinite(range[0]) && std::isfinite(range[1]);
  };
  if (!std::all_of(ranges.begin(), ranges.end(), isBounded)) return;
  const int components = array->GetNumberOfComponents();
  vtkInformation* cache = array->GetInformation();
  for (auto* key : {vtkAbstractArray::PER_COMPONENT(), vtkAbstractArray::PER_FINITE_COMPONENT()}) {
    const vtkNew<vtkInformationVector> each;
    each->SetNumberOfInformationObjects(components);
    for (int n = 0; n < components; ++n) {
      each->GetInformationObject(n)->Set(vtkDataArray::COMPONENT_RANGE(), ranges[n].data(), 2);
    }
    cache->Set(key, each);
  }
  if (components == 1) return;
  cache->Set(vtkDataArray::L2_NORM_RANGE(), ranges.back().data(), 2);
  cache->Set(vtkDataArray::L2_NORM_FINITE_RANGE(), ranges.back().data(), 2);
}

}  // namespace kinema
