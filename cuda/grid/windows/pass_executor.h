#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/context.h"
#include "grid/grid.h"

namespace kinema {

class Rims;

/// Part of a grid, or all of it, with the device that its arrays are on.
struct PassRegion {
  Context& context;
  const Grid& grid;
  /// If true, `context` and `grid` last only for this call of the work. Otherwise they are the ones that
  /// PassExecutor was given.
  bool isSlab;
  /// The number of a slab that does last, and comes again at each `apply`: see Rims.
  int rim = -1;
};

/// The index of the first of `buffers` that is the same buffer as number `n`.
std::size_t firstLike(const std::vector<Buffer>& buffers, std::size_t n);

/// Runs a few passes over a grid, wherever its samples are: all on one device; distributed over ranks, whose
/// halos are refreshed afterwards; or on the host, from where overlapping slabs stream through a device. The
/// passes invalidate the halo from the outside in and never reach the owned samples, so all three give the
/// same answer.
class PassExecutor {
public:
  using Buffers = std::vector<Buffer>;
  /// Takes the inputs over the region, and returns the outputs. Either may have empty entries.
  using Work = std::function<Buffers(const PassRegion&, Buffers inputs)>;

  /// `slabBytes` is the most that any work keeps on the device for one sample. `takesSlabs` says that the
  /// work can run on a slab even where the grid does not stream.
  PassExecutor(Context& context, const Grid& grid, double slabBytes, bool takesSlabs = false);
  ~PassExecutor();

  bool movesData() const { return grid_.isWindow() || streams(); }
  bool streams() const { return context_.streaming().device != nullptr; }
  /// How far it is worth letting the passes of one `apply` reach.
  int bestReach() const;

  /// Throws Error, or HaloTooNarrow, if the slabs or the halo are too thin for work that reaches this far.
  /// The first `lasting` inputs are likely to be the same at the next call.
  Buffers apply(int reach, Buffers inputs, const Work& work, std::size_t lasting = 0) const;

private:
  bool cutsIntoSlabs() const;
  void requireReach(int reach) const;
  std::vector<Grid> slabsFor(int reach, int planes) const;
  Buffers stream(int reach, const Buffers& inputs, const Work& work) const;

  Context& context_;
  const Grid& grid_;
  int slabAxis_;
  double planeBytes_;
  int planesPerSlab_;
  std::unique_ptr<Rims> rims_;
};

/// How many samples one plane of a slab holds.
double samplesPerSlabPlane(const Grid& grid);

}  // namespace kinema
