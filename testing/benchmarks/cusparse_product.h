#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/device.h"

namespace kinema::bench {

/// Compressed rows on a device, with 32-bit indices and floats.
struct CsrMatrix {
  std::int64_t rowCount;
  std::int64_t columnCount;
  std::int64_t entryCount;
  Buffer starts;
  Buffer columns;
  Buffer weights;
};

/// One way to find y = A·x.
struct CsrProduct {
  std::string method;
  std::function<void()> run;
};

/// Each of cuSPARSE's algorithms, ready to run on Kinema's stream. There are none if the library is missing.
/// It is loaded at run time, from the path in KINEMA_CUSPARSE if that is set.
std::vector<CsrProduct> cusparseProducts(Device& card, const CsrMatrix& matrix, const float* x, float* y);

}  // namespace kinema::bench
