// How the card being compiled for differs from the H100, on which the kernels were tuned.
#pragma once

namespace kinema::device {

/// The value of __CUDA_ARCH__, or the H100's when compiling host code.
#ifdef __CUDA_ARCH__
inline constexpr int architecture = __CUDA_ARCH__;
#else
inline constexpr int architecture = 900;
#endif

/// How many threads a multiprocessor holds. Its number of registers is the same on every card.
inline constexpr int mostResidentThreads =
    architecture == 750                                                                          ? 1024
    : architecture <= 800 || architecture == 900 || architecture == 1000 || architecture == 1030 ? 2048
                                                                                                 : 1536;

/// The blocks that must fit on a multiprocessor, which caps their registers. A card that holds fewer threads
/// has less bandwidth for each multiprocessor to fill, so it runs fewer blocks, with more registers each, to
/// avoid spills.
constexpr int residentBlocks(int onAnH100, int threadsPerBlock) {
  const int blocks = mostResidentThreads == 2048 || onAnH100 == 1 ? onAnH100 : onAnH100 * 3 / 4;
  return blocks * threadsPerBlock < mostResidentThreads ? blocks : mostResidentThreads / threadsPerBlock;
}

}  // namespace kinema::device
