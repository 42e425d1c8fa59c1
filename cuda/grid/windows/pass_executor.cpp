#include "grid/windows/pass_executor.h"

#include <cmath>

#include "core/devices/copy_queue.h"
#include "core/error.h"
#include "grid/windows/grid_window.h"
#include "grid/windows/halo.h"
#include "grid/windows/rims.h"

namespace kinema {
namespace {

/// The longest axis has the smallest planes, but cutting across the rows makes every copy short.
int slabAxisOf(const Grid& grid) {
  const int slow = grid.axes[1].size > grid.axes[2].size ? 1 : 2;
  return grid.axes[0].size / 4 > grid.axes[slow].size || grid.axes[slow].size == 1 ? 0 : slow;
}

/// Copies the planes of `wanted` between a slab's array and the whole grid's.
void copyPlanes(CopyQueue& queue, const Grid& slab, int axis, const IndexBox& wanted, const Buffer& onSlab,
                const Buffer& onWhole, bool isUpload) {
  if (!slab.isWindow()) return isUpload ? queue.copy(onSlab, onWhole) : queue.copy(onWhole, onSlab);
  const IndexBox stored = slab.storedBox();
  const Axis& whole = slab.axes[axis].whole();
  std::size_t planeBytes = onSlab.bytes() / slab.count();
  std::size_t rows = 1;
  for (int a = 0; a < 3; ++a) {
    if (a != axis) (a < axis ? planeBytes : rows) *= stored.size(a);
  }
  const std::size_t slabPitch = planeBytes * stored.size(axis);
  const std::size_t wholePitch = planeBytes * whole.stored();
  const auto from = [](const Buffer& all, std::size_t offset) {
    return all.part(offset, all.bytes() - offset);
  };
  for (int plane = wanted.begin[axis]; plane < wanted.end[axis];) {
    const int source = whole.inside(plane);
    const int planes = std::min(wanted.end[axis] - plane, whole.size - source);
    const Buffer ofSlab = from(onSlab, (plane - stored.begin[axis]) * planeBytes);
    const Buffer ofWhole = from(onWhole, source * planeBytes);
    if (isUpload) {
      queue.copyRows(ofSlab, ofWhole, {planes * planeBytes, rows, slabPitch, wholePitch});
    } else {
      queue.copyRows(ofWhole, ofSlab, {planes * planeBytes, rows, wholePitch, slabPitch});
    }
    plane += planes;
  }
}

}  // namespace

std::size_t firstLike(const std::vector<Buffer>& buffers, std::size_t n) {
  return std::find(buffers.begin(), buffers.end(), buffers[n]) - buffers.begin();
}

double samplesPerSlabPlane(const Grid& grid) {
  return double(grid.count()) / grid.axes[slabAxisOf(grid)].stored();
}

PassExecutor::PassExecutor(Context& context, const Grid& grid, double slabBytes, bool takesSlabs)
    : context_(context),
      grid_(grid),
      slabAxis_(slabAxisOf(grid)),
      planeBytes_(slabBytes * samplesPerSlabPlane(grid)),
      planesPerSlab_(int(
          std::min<double>(double(context.streaming().bytes) / planeBytes_, grid.axes[slabAxis_].stored()))) {
  if (takesSlabs && Rims::samplesOf(grid) > 0) rims_ = std::make_unique<Rims>(context, grid);
}

PassExecutor::~PassExecutor() = default;

bool PassExecutor::cutsIntoSlabs() const {
  return streams() && planesPerSlab_ < grid_.axes[slabAxis_].stored();
}

int PassExecutor::bestReach() const {
  if (grid_.isWindow()) return grid_.halo->partition().haloWidth();
  // A halo of a quarter of the slab on each side gets the most work out of each upload. The next slab's
  // inputs take some of the room.
  return cutsIntoSlabs() ? std::max(1, planesPerSlab_ / 5) : Axis::longest;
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

PassExecutor::Buffers PassExecutor::apply(int reach, Buffers inputs, const Work& work,
                                          std::size_t lasting) const {
  requireReach(reach);
  if (streams()) return stream(reach, inputs, work);
  if (rims_) return rims_->apply(std::move(inputs), work, lasting);
  Buffers outputs = work({context_, grid_, false}, std::move(inputs));
  refreshHalos(context_, grid_, outputs);
  return outputs;
}

// Every slab has the same size, so the pool hands the same few blocks to each.
std::vector<Grid> PassExecutor::slabsFor(int reach, int planes) const {
  if (!cutsIntoSlabs()) return {grid_};
  const Axis& axis = grid_.axes[slabAxis_];
  const int end = axis.size;
  const int overlapped = axis.isPeriodic() ? end : end - 2 * reach;
  planes = 2 * reach + divideRoundingUp(overlapped, divideRoundingUp(overlapped, planes - 2 * reach));
  std::vector<Grid> slabs;
  IndexBox window = grid_.storedBox();
  IndexBox owned = window;
  for (int done = 0; done < end; done = owned.end[slabAxis_]) {
    const int first = axis.isPeriodic() ? done - reach : std::clamp(done - reach, 0, end - planes);
    const int last = first + planes;
    window.begin[slabAxis_] = first;
    window.end[slabAxis_] = last;
    owned.begin[slabAxis_] = done;
    owned.end[slabAxis_] = last == end && !axis.isPeriodic() ? end : std::min(end, last - reach);
    slabs.push_back(windowOn(grid_, window, owned));
  }
  return slabs;
}

// If there is room, a card takes in the next slab while it computes this one and sends it back.
PassExecutor::Buffers PassExecutor::stream(int reach, const Buffers& inputs, const Work& work) const {
  Device& device = *context_.streaming().device;
  Context slabContext(device, [&](double) { return context_.poll(), true; });
  double inputBytes = 0;
  for (std::size_t n = 0; n < inputs.size(); ++n)
    inputBytes += firstLike(inputs, n) == n ? double(inputs[n].bytes()) : 0;
  const auto planesBesideNext =
      int(double(context_.streaming().bytes) / (planeBytes_ + inputBytes / grid_.axes[slabAxis_].stored()));
  const bool overlaps = device.isGpu() && planesBesideNext >= 3 * reach;
  const std::vector<Grid> slabs = slabsFor(reach, overlaps ? planesBesideNext : planesPerSlab_);

  const std::unique_ptr<CopyQueue> uploads = device.openCopyQueue();
  const std::unique_ptr<CopyQueue> downloads = device.openCopyQueue();
  // What two slabs share is copied on the device, if `before` still has it there.
  const auto upload = [&](std::size_t index, const Buffers& before) {
    const Grid& slab = slabs[index];
    IndexBox fresh = slab.storedBox();
    const IndexBox held = before.empty() ? IndexBox() : slabs[index - 1].storedBox();
    if (!before.empty()) fresh.begin[slabAxis_] = held.end[slabAxis_];
    Buffers parts(inputs.size());
    for (std::size_t n = 0; n < inputs.size(); ++n) {
      parts[n] = parts[firstLike(inputs, n)];
      if (!inputs[n] || parts[n]) continue;
      parts[n] = device.pool().allocate(inputs[n].bytes() / grid_.count() * slab.count());
    }
    // After allocating, since a kernel that another thread has just queued may still use a recycled block.
    uploads->followWork();
    for (std::size_t n = 0; n < inputs.size(); ++n) {
      if (!inputs[n] || firstLike(inputs, n) != n) continue;
      copyPlanes(*uploads, slab, slabAxis_, fresh, parts[n], inputs[n], true);
      if (!before.empty())
        copyBox(slabContext, held.overlap(slab.storedBox()), {before[n], held}, {parts[n], slab.storedBox()});
    }
    return parts;
  };
  Buffers outputs;
  Buffers next;
  for (std::size_t index = 0; index < slabs.size(); ++index) {
    const Grid& slab = slabs[index];
    context_.poll();
    Buffers parts = overlaps && index > 0 ? std::exchange(next, {}) : upload(index, {});
    uploads->wait();
    if (overlaps && index + 1 < slabs.size()) next = upload(index + 1, parts);
    parts = work({slabContext, slab, true}, std::move(parts));
    outputs.resize(parts.size());
    downloads->followWork();
    for (std::size_t n = 0; n < parts.size(); ++n) {
      if (!parts[n]) continue;
      if (!outputs[n])
        outputs[n] = context_.device().pool().allocate(parts[n].bytes() / slab.count() * grid_.count());
      copyPlanes(*downloads, slab, slabAxis_, slab.ownedBox(), parts[n], outputs[n], false);
    }
    downloads->wait();
  }
  return outputs;
}

}  // namespace kinema
