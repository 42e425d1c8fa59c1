#pragma once

#include "core/devices/device_choice.h"
#include "transport/field_problem.h"

namespace kinema {

/// What decides the memory that a group of fields needs.
struct FieldFootprint {
  std::size_t valueBytes = 0;
  int fields = 0;
  bool diffuses = false;
  int diffusivityPlanes = 0;
  bool isUnsteady = false;
  /// Null if no field has terms.
  const BalanceSetup* balance = nullptr;
};

/// The most that a group can need at once, before its data has been looked at.
MemoryNeed fieldMemoryNeed(const Grid& grid, const FieldMethod& method, const FieldFootprint& footprint,
                           bool onGpu);

/// The most that a slab of streaming fields keeps on the device for one sample.
double slabBytesPerSample(const Grid& grid, const FieldMethod& method, std::size_t valueBytes, int fields,
                          bool isUnsteady);

/// The halo width that automatically chosen steps need. Diffusion takes that many passes between exchanges.
int usualHalo(const FieldMethod& method);

}  // namespace kinema
