// CUDA source, compiled while the program runs and cached for the life of the process.
#pragma once

#include <future>
#include <memory>
#include <string>

namespace kinema::device {

/// Worded to follow "because"; empty if kernels can be compiled.
std::string whyNoCompiler();

/// How many kernels this process has compiled, as against found in its cache.
int compilationCount();

class Module;

/// It compiles on a thread of its own until it is first used, so that several compile at once.
class CompiledModule {
public:
  explicit CompiledModule(std::string source);

  /// For cudaLaunchKernel.
  const void* kernel(const char* name);

private:
  void compile();

  const std::string source_;
  std::shared_ptr<Module> module_;
  std::future<std::string> code_;
};

}  // namespace kinema::device
