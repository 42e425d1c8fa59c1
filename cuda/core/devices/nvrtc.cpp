#include "core/devices/nvrtc.h"

#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <memory>
#include <mutex>
#include <vector>

#include "core/error.h"
#include "core/operating_system.h"

namespace kinema {
namespace {

namespace fs = std::filesystem;

struct Compiled {
  std::string code;
  std::string failure;  ///< empty if there was none
};

/// NVRTC's functions return 0 on success, and its programs are opaque pointers.
class Library {
public:
  Library() = default;
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() {
    if (handle_ != nullptr) os::closeLibrary(handle_);
  }

  /// Returns why NVRTC cannot be used, or an empty string.
  std::string load(int cudaMajorVersion) {
    const std::string usual = concat("libnvrtc.so.", cudaMajorVersion);
    const char* chosen = std::getenv("KINEMA_NVRTC");
    fs::path name = chosen != nullptr && *chosen != 0 ? chosen : usual;
    std::error_code ignored;
    if (fs::is_directory(name, ignored)) name /= usual;
    for (const fs::path& path : {name, "/usr/local/cuda/lib64" / name}) {
      if (handle_ == nullptr) handle_ = os::openLibrary(path);
    }
#ifdef KINEMA_NVRTC_WHEEL
    const std::string remedy = " (run pip install '" KINEMA_NVRTC_WHEEL "', and start Python again)";
#else
    const std::string remedy = concat(" (install ", usual, ", or give its path in KINEMA_NVRTC)");
#endif
    void* function = handle_ != nullptr ? os::findSymbol(handle_, "nvrtcGetSupportedArchs") : nullptr;
    if (function == nullptr)
      return concat("NVRTC, which compiles the equations for the GPU, was not found as ", name.string(),
                    remedy);

    int major = 0;
    int minor = 0;
    call("nvrtcVersion", &major, &minor);
    // The driver and the card are only known to take code of this build's version.
    if (major > cudaMajorVersion)
      return concat("NVRTC is for CUDA ", major, ", which is newer than this build", remedy);

    const std::string version = concat(".so.", major, ".", minor);
    const std::string file = os::fileHolding(function);
    loadBuiltinsBeside(file, version);
    // NVRTC does not tell its patch level, but its size does.
    identity_ = concat("NVRTC ", major, ".", minor, " of ", fs::file_size(file, ignored), " bytes");
    // Only a compilation shows whether NVRTC has all that it needs.
    const std::string failure =
        compile("__global__ void trial() {}", capabilities().front(), KernelCache()).failure;
    if (failure.empty()) return "";
    return concat("NVRTC fails with \"", failure, "\" (put libnvrtc-builtins", version, " beside ", file,
                  ", or give another NVRTC's path in KINEMA_NVRTC)");
  }

  Compiled compile(const std::string& source, int capability, const KernelCache& cache) const {
    int target = 0;
    for (const int known : capabilities()) target = known <= capability ? known : target;
    const bool isExact = target == capability;
    const std::string architecture = concat("--gpu-architecture=", isExact ? "sm_" : "compute_", target);
    const char* options[] = {architecture.c_str(), "--std=c++17", "--fmad=false", "--disable-warnings"};
    std::string key = identity_;
    for (const char* option : options) key += concat(" ", option);
    key += "\n" + source;
    if (std::optional<std::string> code = cache.find(key)) return {std::move(*code), ""};

    void* program = nullptr;
    if (call("nvrtcCreateProgram", &program, source.c_str(), "equations.cu", 0, nullptr, nullptr) != 0)
      return {"", "it could not start"};
    const auto destroy = [&](void* finished) { call("nvrtcDestroyProgram", &finished); };
    const std::unique_ptr<void, decltype(destroy)> owner(program, destroy);
    const int status = call("nvrtcCompileProgram", program, int(std::size(options)), options);
    if (status == 0) {
      const std::string code = fetch(program, isExact ? "CUBIN" : "PTX");
      cache.keep(key, code);
      return {code, ""};
    }
    const std::string log = fetch(program, "ProgramLog").c_str();
    return {"", log.empty() ? concat("error ", status) : log.substr(0, log.find('\n'))};
  }

private:
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(os::findSymbol(handle_, function))(arguments...);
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

  /// NVRTC asks for its builtins by name alone. That finds them only on the library path, or if already
  /// loaded.
  static void loadBuiltinsBeside(const fs::path& library, const std::string& version) {
    std::error_code ignored;
    for (const fs::path& file : {library, fs::canonical(library, ignored)}) {
      const bool isAlternative = file.filename().string().find(".alt.") != std::string::npos;
      const std::string name = concat("libnvrtc-builtins", isAlternative ? ".alt" : "", version);
      if (os::openLibrary(file.parent_path() / name) != nullptr) return;
    }
  }

  void* handle_ = nullptr;
  std::string identity_;
};

/// Null if no NVRTC works. Then the next call looks again, since the user may have fixed the installation.
const Library* workingLibrary(int cudaMajorVersion, std::string& whyNot) {
  static std::mutex mutex;
  static const Library* working = nullptr;
  const std::lock_guard lock(mutex);
  if (working != nullptr) return working;
  auto candidate = std::make_unique<Library>();
  whyNot = candidate->load(cudaMajorVersion);
  if (whyNot.empty()) working = candidate.release();
  return working;
}

}  // namespace

std::string whyNoNvrtc(int cudaMajorVersion) {
  std::string whyNot;
  workingLibrary(cudaMajorVersion, whyNot);
  return whyNot;
}

std::string compileWithNvrtc(const std::string& source, int cudaMajorVersion, int capability,
                             const KernelCache& cache) {
  std::string whyNot;
  const Library* nvrtc = workingLibrary(cudaMajorVersion, whyNot);
  if (nvrtc == nullptr) throw Error("", whyNot, ". Set Device to CPU.");
  const Compiled compiled = nvrtc->compile(source, capability, cache);
  if (!compiled.failure.empty())
    throw Error("NVRTC could not compile the equations: ", compiled.failure, ". Set Device to CPU.");
  return compiled.code;
}

}  // namespace kinema
