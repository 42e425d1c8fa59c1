// A mesh's diffusion operator in the form that explicit steps apply.
#pragma once

#include "linear/sliced_rows.h"
#include "volumes/conduction/conductances.h"

namespace kinema {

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

  Buffer atVertices(const Real* x) const;

  template <class Finish>
  void applyOnHost(const ApplyOperator<Real, Finish>& pass) const {
    couplings_.forEachSlice(context_, [pass](std::int64_t slice, int length) {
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
  SlicedMatrix<Real> couplings_;
  SlicedMatrix<Real> corrections_;
  SlicedMatrix<Real> vertices_;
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
