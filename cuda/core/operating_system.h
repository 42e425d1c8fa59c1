// Every call that Kinema makes to the operating system. A port to another one rewrites these, and the
// reading of Linux's control groups.
#pragma once

#include <bitset>
#include <cstddef>
#include <string>

namespace kinema::os {

/// Zeroed pages, huge ones if they can be had. Null if there is no room.
void* mapMemory(std::size_t bytes);
void unmapMemory(void* memory, std::size_t bytes);

/// What the whole machine can give without swapping.
double availableBytes();

using CoreSet = std::bitset<1024>;

/// The cores that this process may run on.
CoreSet allowedCores();

std::string hostName();

/// Has `tidy` called before the process forks, and as it exits.
void beforeForkOrExit(void (*tidy)());

/// Null if it cannot be loaded. A name with no folder is looked for on the library path.
void* openLibrary(const std::string& path);
void closeLibrary(void* library);
/// Null if the library has none of this name. A null `library` means the whole program.
void* findSymbol(void* library, const char* name);
/// The library or program that holds an address.
std::string fileHolding(const void* address);

}  // namespace kinema::os
