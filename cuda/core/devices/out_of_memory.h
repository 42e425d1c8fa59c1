#pragma once

#include "core/error.h"

namespace kinema {

/// A pool had nothing left. Unlike other errors, it may not come again once something has been freed.
class OutOfMemory : public Error {
public:
  using Error::Error;
};

}  // namespace kinema
