#include "runtime/nvrtc.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <vector>

#include "runtime/error.h"

namespace kinema {
namespace {

/// NVRTC's functions return 0 on success, and its programs are opaque pointers.
class Library {
public:
  explicit Library(int cudaMajorVersion) {
    const char* chosen = std::getenv("KINEMA_NVRTC");
    const std::string name = chosen != nullptr ? chosen : concat("libnvrtc.so.", cudaMajorVersion);
    for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
      if (handle_ == nullptr) handle_ = dlopen((folder + name).c_str(), RTLD_NOW | RTLD_LOCAL);
    }
    if (handle_ == nullptr || dlsym(handle_, "nvrtcGetSupportedArchs") == nullptr) {
      whyMissing = concat("NVRTC, which compiles the equations for the GPU, was not found (install ", name,
                          ", or give its path in KINEMA_NVRTC)");
    }
  }

  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(handle_, function))(arguments...);
  }

  /// `part` is CUBIN, PTX or ProgramLog.
  std::string fetch(void* program, const char* part) const {
    std::size_t size = 0;
    call(concat("nvrtcGet", part, "Size").c_str(), program, &size);
    std::string bytes(size, '\0');
    call(concat("nvrtcGet", part).c_str(), program, bytes.data());
    return bytes;
  }

  std::vector<int> capabilities() const {
    int count = 0;
    call("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> ascending(count);
    call("nvrtcGetSupportedArchs", ascending.data());
    return ascending;
  }

  std::string whyMissing;

private:
  void* handle_ = nullptr;
};

const Library& library(int cudaMajorVersion) {
  static const Library loaded(cudaMajorVersion);
  return loaded;
}

}  // namespace

std::string whyNoNvrtc(int cudaMajorVersion) {
  return library(cudaMajorVersion).whyMissing;
}

std::string compileWithNvrtc(const std::string& source, int cudaMajorVersion, int capability) {
  const Library& nvrtc = library(cudaMajorVersion);
  if (!nvrtc.whyMissing.empty()) throw Error("", nvrtc.whyMissing, ". Set Device to CPU.");
  int target = 0;
  for (const int known : nvrtc.capabilities()) target = known <= capability ? known : target;
  const bool isExact = target == capability;
  const std::string architecture = concat("--gpu-architecture=", isExact ? "sm_" : "compute_", target);
  const char* options[] = {architecture.c_str(), "--std=c++17", "--fmad=false", "--disable-warnings"};

  void* program = nullptr;
  if (nvrtc.call("nvrtcCreateProgram", &program, source.c_str(), "equations.cu", 0, nullptr, nullptr) != 0) {
    throw Error("NVRTC could not start. Set Device to CPU.");
  }
  const auto destroy = [&](void* finished) { nvrtc.call("nvrtcDestroyProgram", &finished); };
  const std::unique_ptr<void, decltype(destroy)> owner(program, destroy);
  if (nvrtc.call("nvrtcCompileProgram", program, int(std::size(options)), options) != 0) {
    throw Error("NVRTC could not compile the equations: ",
                nvrtc.fetch(program, "ProgramLog").substr(0, 600).c_str(), " Set Device to CPU.");
  }
  return nvrtc.fetch(program, isExact ? "CUBIN" : "PTX");
}

}  // namespace kinema
