#include "grid/windows/pass_executor.h"

#include <cmath>
#include <cstring>

#include "core/error.h"
#include "core/thread_pool.h"
#include "core/transfers.h"
#include "grid/windows/grid_window.h"
#include "grid/windows/halo.h"

namespace kinema {
namespace {

/// The longest axis has the smallest planes, but cutting across the rows makes every copy short.
int slabAxisOf(const Grid& grid) {
  const int slow = grid.axes[1].size > grid.axes[2].size ? 1 : 2;
  return grid.axes[0].size / 4 > grid.axes[slow].size || grid.axes[slow].size == 1 ? 0 : slow;
}

Buffer uploadSlab(Device& device, const Grid& slab, const Buffer& whole) {
  const std::size_t bytes = whole.bytes() / slab.wholeBox().count();
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    forEachRun(slab, Samples::All, first, count, [&](const SampleRun& run) {
      std::memcpy(static_cast<char*>(planes[0]) + (run.inWindow - first) * bytes,
                  whole.as<char>() + run.inWhole * bytes, run.length * bytes);
    });
  };
  return device.upload(1, slab.count(), bytes, fill).front();
}

/// Allocates `whole` at the first slab.
void downloadSlab(Device& device, const Grid& slab, const Buffer& values, Buffer& whole) {
  const std::size_t bytes = values.bytes() / slab.count();
  if (!whole) whole = cpuDevice().pool().allocate(slab.wholeBox().count() * bytes);
  const Buffer onHost = readableOnHost(device, values);
  parallelForRanges(slab.count(), 1 << 18, [&](std::int64_t begin, std::int64_t end) {
    forEachRun(slab, Samples::Owned, begin, end - begin, [&](const SampleRun& run) {
      std::memcpy(whole.as<char>() + run.inWhole * bytes, onHost.as<char>() + run.inWindow * bytes,
                  run.length * bytes);
    });
  });
}

}  // namespace

double samplesPerSlabPlane(const Grid& grid) {
  return double(grid.count()) / grid.axes[slabAxisOf(grid)].stored();
}

PassExecutor::PassExecutor(Context& context, const Grid& grid, double slabBytes)
    : context_(context),
      grid_(grid),
      slabAxis_(slabAxisOf(grid)),
      planeBytes_(slabBytes * samplesPerSlabPlane(grid)),
      planesPerSlab_(int(std::min<double>(double(context.streaming().bytes) / planeBytes_,
                                          grid.axes[slabAxis_].stored()))) {}

bool PassExecutor::cutsIntoSlabs() const {
  return context_.streaming().device != nullptr && planesPerSlab_ < grid_.axes[slabAxis_].stored();
}

int PassExecutor::bestReach() const {
  if (grid_.isWindow()) return grid_.halo->partition().haloWidth();
  // A halo of a quarter of the slab on each side gets the most work out of each upload.
  return cutsIntoSlabs() ? std::max(1, planesPerSlab_ / 4) : Axis::longest;
}

void PassExecutor::requireReach(int reach) const {
  if (reach <= bestReach()) return;
  if (grid_.isWindow()) throw HaloTooNarrow{reach};
  if (2 * reach < planesPerSlab_) return;
  const int planes = std::min(2 * reach + 1, grid_.axes[slabAxis_].stored());
  throw Error("Not enough memory: a step reaches ", reach, " samples, so the job needs ",
              toMebibytes(std::size_t(planes * planeBytes_)), " MiB to stream in slabs, and ",
              context_.streaming().bytes >> 20U, " MiB is available. Shorten TimeStep or raise MemoryLimit.");
}

PassExecutor::Buffers PassExecutor::apply(int reach, Buffers inputs, const Work& work) const {
  requireReach(reach);
  if (context_.streaming().device != nullptr) return stream(reach, inputs, work);
  Buffers outputs = work({context_, grid_, false}, std::move(inputs));
  refreshHalos(context_, grid_, outputs);
  return outputs;
}

// Every slab has the same size, so the pool hands the same few blocks to each.
PassExecutor::Buffers PassExecutor::stream(int reach, const Buffers& inputs, const Work& work) const {
  Device& device = *context_.streaming().device;
  Context slabContext(device, [&](double) { return context_.poll(), true; });
  const Axis& axis = grid_.axes[slabAxis_];
  const bool isCut = cutsIntoSlabs();
  const int end = isCut ? axis.size : axis.stored();
  Buffers outputs;
  IndexBox window = grid_.storedBox();
  IndexBox owned = window;
  for (int done = 0; done < end; done = owned.end[slabAxis_]) {
    if (isCut) {
      const int first = axis.isPeriodic() ? done - reach : std::clamp(done - reach, 0, end - planesPerSlab_);
      const int last = first + planesPerSlab_;
      window.begin[slabAxis_] = first;
      window.end[slabAxis_] = last;
      owned.begin[slabAxis_] = done;
      owned.end[slabAxis_] = last == end && !axis.isPeriodic() ? end : std::min(end, last - reach);
    }
    const Grid slab = windowOn(grid_, window, owned);
    Buffers parts;
    for (const Buffer& input : inputs) parts.push_back(input ? uploadSlab(device, slab, input) : Buffer());
    parts = work({slabContext, slab, true}, std::move(parts));
    outputs.resize(parts.size());
    for (std::size_t n = 0; n < parts.size(); ++n) {
      if (parts[n]) downloadSlab(device, slab, parts[n], outputs[n]);
    }
  }
  return outputs;
}

}  // namespace kinema
