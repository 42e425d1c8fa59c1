// What the operating system lets this process use, containers included.
#pragma once

#include <cstddef>

namespace kinema {

/// Host memory that can still be taken without swapping or being killed.
std::size_t freeHostBytes();

/// KINEMA_THREADS if it is set, else this rank's part of the cores that the affinity mask and the CPU quota
/// allow.
int usableCores();

}  // namespace kinema
