// A mesh's diffusion operator in the form that explicit steps apply.
#pragma once

#include "core/algorithms/for_each.h"
#include "volumes/conduction/conductances.h"

namespace kinema {

/// Rows in slices, each stored column by column and padded to its longest row (sliced ELLPACK). So a warp, or
/// a CPU's vector, reads whole lines, and needs no sum across lanes.
template <class Real>
struct SlicedRows {
  static constexpr int lanes = 32;

  const std::uint32_t* starts;  ///< of the slices, in whole columns; null if there are no rows
  const std::int32_t* columns;
  const Real* weights;

  KINEMA_HOST_DEVICE std::int64_t begin(std::int64_t slice) const {
    return std::int64_t(starts[slice]) * lanes;
  }

  /// Σ weight·(x[column] − level)
  KINEMA_HOST_DEVICE Real sum(std::int64_t row, const Real* x, Real level) const {
    // A card waits on memory twice for each batch, so a short last one is masked and not taken singly.
    constexpr std::uint32_t batch = 5;
    const std::uint32_t first = starts[std::uint32_t(row) / lanes];
    const std::uint32_t length = starts[std::uint32_t(row) / lanes + 1] - first;
    std::size_t n = std::size_t(first) * lanes + std::uint32_t(row) % lanes;
    Real total = 0;
    for (std::uint32_t done = 0; done < length; done += batch, n += batch * lanes) {
      std::int32_t places[batch] = {};
      Real factors[batch] = {};
      KINEMA_UNROLL
      for (std::uint32_t k = 0; k < batch; ++k) {
        if (done + k < length) places[k] = columns[n + k * lanes], factors[k] = weights[n + k * lanes];
      }
      KINEMA_UNROLL
      for (std::uint32_t k = 0; k < batch; ++k) {
        if (done + k < length) total += factors[k] * (x[places[k]] - level);
      }
    }
    return total;
  }

  /// Adds the same for all the rows of a slice.
  void addSums(std::int64_t slice, const Real* x, const Real* levels, Real* totals) const {
    for (std::int64_t n = begin(slice), end = begin(slice + 1); n < end; n += lanes) {
      KINEMA_INDEPENDENT_ITERATIONS
      for (int lane = 0; lane < lanes; ++lane)
        totals[lane] += weights[n + lane] * (x[columns[n + lane]] - levels[lane]);
    }
  }
};

template <class Real>
struct InterpolateVertices {
  SlicedRows<Real> vertices;
  const Real* x;
  Real* z;

  KINEMA_HOST_DEVICE void operator()(std::int64_t vertex) const {
    const Real level = x[vertices.columns[vertices.begin(vertex / vertices.lanes) + vertex % vertices.lanes]];
    z[vertex] = level + vertices.sum(vertex, x, level);
  }
};

template <class Real, class Finish>
struct ApplyOperator {
  SlicedRows<Real> couplings;
  SlicedRows<Real> corrections;
  const Real* x;
  const Real* z;
  Finish finish;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    const Real own = x[row];
    const Real sum = couplings.sum(row, x, own);
    finish(row, own, corrections.starts != nullptr ? sum + corrections.sum(row, z, own) : sum);
  }
};

template <class Real>
class MeshOperator {
public:
  MeshOperator(Context& context, const ControlVolumes& volumes, const Conductances& conductances);

  /// What `apply` gives, times this, is ∇·(D∇x) for the material's D. It keeps the weights in Single's range.
  double unit() const { return unit_; }

  /// Calls `finish(sample, x[sample], result)` for every sample, on the device. The result means nothing in a
  /// ghost or a solid. The ghosts of `x` must be up to date. Instantiate ApplyOperator<Real, Finish> for the
  /// card.
  template <class Finish>
  void apply(const Real* x, const Finish& finish) const {
    const Buffer z = atVertices(x);
    const ApplyOperator<Real, Finish> pass{couplings_.view(), corrections_.view(), x, z.as<Real>(), finish};
    withCuda(
        context_.device(), [&] { device::forEachItem(context_, count_, pass, {}); },
        [&] { applyOnHost(pass); });
  }

private:
  static constexpr int lanes = SlicedRows<Real>::lanes;

  struct Sliced {
    Buffer starts;
    Buffer columns;
    Buffer weights;

    SlicedRows<Real> view() const {
      return {starts.as<std::uint32_t>(), columns.as<std::int32_t>(), weights.as<Real>()};
    }
  };

  Sliced slice(const Rows<Coupling<double>>& rows, const std::function<double(std::int64_t)>& scaleOf) const;
  Buffer atVertices(const Real* x) const;

  /// Calls `visit(slice, rows)` on all threads, vectorised.
  template <class Visit>
  void forEachSlice(std::int64_t count, const Visit& visit) const {
    parallelForRanges(count, 256 * lanes, [&](std::int64_t begin, std::int64_t end) {
      context_.poll();
      host::withBestSimd([&, visit] {
        std::int64_t first = begin;
        for (; first + lanes <= end; first += lanes) visit(first / lanes, lanes);
        if (first < end) visit(first / lanes, int(end - first));
      });
    });
  }

  template <class Finish>
  void applyOnHost(const ApplyOperator<Real, Finish>& pass) const {
    forEachSlice(count_, [pass](std::int64_t slice, int length) {
      Real levels[lanes] = {};
      Real totals[lanes] = {};
      std::copy_n(pass.x + slice * lanes, length, levels);
      pass.couplings.addSums(slice, pass.x, levels, totals);
      if (pass.z != nullptr) pass.corrections.addSums(slice, pass.z, levels, totals);
      KINEMA_INDEPENDENT_ITERATIONS
      for (int lane = 0; lane < length; ++lane) pass.finish(slice * lanes + lane, levels[lane], totals[lane]);
    });
  }

  Context& context_;
  const std::int64_t count_;
  const std::int64_t vertexCount_;
  double unit_ = 0;
  Sliced couplings_;
  Sliced corrections_;
  Sliced vertices_;
};

/// A Finish that only stores the result.
template <class Real>
struct StoreScaled {
  Real factor;
  Real* out;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample, Real /*own*/, Real result) const {
    out[sample] = factor * result;
  }
};

}  // namespace kinema
