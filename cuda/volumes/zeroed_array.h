#pragma once

#include <cstdint>
#include <memory>
#include <new>

#include "core/memory_pool.h"

namespace kinema {

/// Plain values in host memory that start as 0. One thread would fill all of a vector, and that takes longer
/// than the work of many. These pages are cleared by whichever thread first writes them.
template <class T>
class ZeroedArray {
public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::int64_t count) {
    const std::size_t bytes = (count + 1) * sizeof(T);
    values_ = {static_cast<T*>(mapHostMemory(bytes)), Unmap{bytes}};
    if (!values_) throw std::bad_alloc();
  }

  T* data() const { return values_.get(); }
  T& operator[](std::int64_t n) const { return data()[n]; }

private:
  struct Unmap {
    std::size_t bytes;
    void operator()(T* values) const { unmapHostMemory(values, bytes); }
  };

  std::unique_ptr<T, Unmap> values_{nullptr, Unmap{0}};
};

}  // namespace kinema
