#include "equations/compiled_module.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "core/devices/cuda_calls.cuh"
#include "core/devices/nvrtc.h"
#include "core/error.h"

namespace kinema::device {
namespace {

constexpr int cudaMajorVersion = CUDART_VERSION / 1000;
std::atomic<int> compilations{0};

}  // namespace

#if CUDART_VERSION >= 12080

class Module {
public:
  explicit Module(std::string code) : code_(std::move(code)) {
    checkCuda(cudaLibraryLoadData(&library_, code_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
              "loading the equations");
  }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() {
    cudaStreamSynchronize(cudaStream());
    if (cudaLibraryUnload(library_) != cudaSuccess) cudaGetLastError();
  }

  const void* kernel(const char* name) const {
    cudaKernel_t found = nullptr;
    checkCuda(cudaLibraryGetKernel(&found, library_, name), "loading the equations");
    return found;
  }

private:
  std::string code_;
  cudaLibrary_t library_ = nullptr;
};

#else

class Module {
public:
  explicit Module(const std::string&) { throw Error("", whyNoCompiler(), ". Set Device to CPU."); }
  const void* kernel(const char*) const { return nullptr; }
};

#endif

namespace {

/// The most recently used modules, by their source, for the life of the process.
class ModuleCache {
public:
  static ModuleCache& instance() {
    static auto& cache = *new ModuleCache;
    return cache;
  }

  std::shared_ptr<Module> find(const std::string& source) {
    const std::lock_guard lock(mutex_);
    const auto found =
        std::find_if(kept_.begin(), kept_.end(), [&](const auto& entry) { return entry.first == source; });
    if (found == kept_.end()) return nullptr;
    kept_.splice(kept_.begin(), kept_, found);
    return found->second;
  }

  void keep(const std::string& source, const std::shared_ptr<Module>& module) {
    constexpr std::size_t mostKept = 64;
    const std::lock_guard lock(mutex_);
    kept_.emplace_front(source, module);
    if (kept_.size() > mostKept) kept_.pop_back();
  }

private:
  std::mutex mutex_;
  std::list<std::pair<std::string, std::shared_ptr<Module>>> kept_;
};

}  // namespace

CompiledModule::CompiledModule(std::string source)
    : source_(std::move(source)), module_(ModuleCache::instance().find(source_)) {
  if (!module_) compile();
}

const void* CompiledModule::kernel(const char* name) {
  if (!module_) {
    if (!code_.valid()) compile();  // the last try threw
    module_ = std::make_shared<Module>(code_.get());
    ModuleCache::instance().keep(source_, module_);
  }
  return module_->kernel(name);
}

void CompiledModule::compile() {
  const cudaDeviceProp& card = cudaCardProperties();
  code_ = std::async(std::launch::async | std::launch::deferred, compileWithNvrtc, source_, cudaMajorVersion,
                     10 * card.major + card.minor, KernelCache::ofUser());
  ++compilations;
}

std::string whyNoCompiler() {
  if (CUDART_VERSION < 12080) return "typed equations need a build of Kinema with CUDA 12.8 or later";
  return whyNoNvrtc(cudaMajorVersion);
}

int compilationCount() {
  return compilations;
}

}  // namespace kinema::device
