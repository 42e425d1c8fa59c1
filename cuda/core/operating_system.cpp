#include "core/operating_system.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "core/read_number.h"

namespace kinema::os {

void* mapMemory(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr)
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void unmapMemory(void* memory, std::size_t bytes) {
  munmap(memory, bytes);
}

double availableBytes() {
  const double installed = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return readNumber("/proc/meminfo", "MemAvailable:").value_or(installed / 1024) * 1024;
}

CoreSet allowedCores() {
  cpu_set_t mask;
  const bool isKnown = sched_getaffinity(0, sizeof mask, &mask) == 0;
  const auto online = std::size_t(sysconf(_SC_NPROCESSORS_ONLN));
  CoreSet cores;
  for (std::size_t core = 0; core < cores.size(); ++core)
    cores[core] = isKnown ? CPU_ISSET(core, &mask) != 0 : core < online;
  return cores;
}

std::string hostName() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return name;
}

void beforeForkOrExit(void (*tidy)()) {
  pthread_atfork(tidy, nullptr, nullptr);
  std::atexit(tidy);
}

void* openLibrary(const std::string& path) {
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

void closeLibrary(void* library) {
  dlclose(library);
}

void* findSymbol(void* library, const char* name) {
  return dlsym(library != nullptr ? library : RTLD_DEFAULT, name);
}

std::string fileHolding(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fname : "";
}

}  // namespace kinema::os
