// CUDA source, compiled while the program runs and cached in memory and on disk.
#pragma once

#include <future>
#include <memory>
#include <string>

namespace kinema::device {

/// Why kernels cannot be compiled, worded to follow "because"; empty if they can.
std::string whyNoCompiler();

/// How many kernels this process has compiled or read from disk, as against found in its memory.
int compilationCount();

class Module;

/// Compiles on a background thread, which the first call of kernel() waits for, so that several modules
/// compile at once.
class CompiledModule {
public:
  explicit CompiledModule(std::string source);

  /// The kernel's handle, for cudaLaunchKernel.
  const void* kernel(const char* name);

private:
  void compile();

  const std::string source_;
  std::shared_ptr<Module> module_;
  std::future<std::string> code_;
};

}  // namespace kinema::device
