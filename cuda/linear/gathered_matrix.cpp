#include "linear/gathered_matrix.h"

#include <numeric>

#include "core/rank_lists.h"
#include "core/transfers.h"

namespace kinema {
namespace {

template <class Value>
std::vector<Value> firstOnHost(Device& device, const Value* values, std::int64_t count) {
  if (count == 0) return {};
  const std::shared_ptr<void> unowned(std::shared_ptr<void>(), const_cast<Value*>(values));
  return listOnHost<Value>(device, {unowned, count * sizeof(Value)});
}

}  // namespace

// A coarse matrix has its ghosts last.
template <class Real>
GatheredMatrix<Real>::GatheredMatrix(Context& context, const SparseMatrix<Real>& distributed)
    : context_(context),
      ownRows_(distributed.size - distributed.ghosts.ghostCount()),
      counts_(context.ranks().rank() < distributed.ghosts.parts()) {
  Device& device = context.device();
  Ranks& ranks = context.ranks();
  firstRow_ = startsOfLists(ranks, counts_ ? ownRows_ : 0)[ranks.rank() % distributed.ghosts.parts()];
  std::vector<std::int32_t> columns(distributed.size + 1);
  std::iota(columns.begin(), columns.end(), std::int32_t(firstRow_));
  const Buffer renumbered = device.upload(columns);
  distributed.ghosts.refresh(context, renumbered.as<std::int32_t>());
  columns = listOnHost<std::int32_t>(device, renumbered);

  const SparseRows<Real> rows = distributed.rows();
  std::vector<std::uint32_t> lengths = firstOnHost(device, rows.starts, ownRows_ + 1);
  std::vector<Coupling<Real>> couplings = firstOnHost(device, rows.couplings, lengths.back());
  for (Coupling<Real>& coupling : couplings) coupling.column = columns[coupling.column];
  std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
  lengths.erase(lengths.begin());
  lengths = joined(lengths);
  std::vector<std::uint32_t> starts(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);

  Device& host = cpuDevice();
  whole_.size = std::int64_t(lengths.size());
  whole_.starts = host.upload(starts);
  whole_.couplings = host.upload(joined(couplings));
  whole_.leaks = host.upload(gather(rows.leaks));
  whole_.keys =
      host.upload(joined(firstOnHost(device, distributed.keys.template as<std::uint32_t>(), ownRows_)));
  whole_.isSymmetric = distributed.isSymmetric;
}

template <class Real>
template <class Value>
std::vector<Value> GatheredMatrix<Real>::joined(const std::vector<Value>& own) const {
  return joinLists(context_.ranks(), counts_ ? own : std::vector<Value>());
}

template <class Real>
std::vector<Real> GatheredMatrix<Real>::gather(const Real* values) const {
  return joined(firstOnHost(context_.device(), values, ownRows_));
}

template <class Real>
void GatheredMatrix<Real>::scatter(const std::vector<Real>& whole, Real* values) const {
  if (ownRows_ == 0) return;
  const Buffer own = context_.device().uploadBytes(whole.data() + firstRow_, ownRows_ * sizeof(Real));
  forEachItem(context_, ownRows_, CopyItems<Real>{own.as<Real>(), values});
}

template class GatheredMatrix<float>;
template class GatheredMatrix<double>;

}  // namespace kinema
