// AMGCL for amgcl_peer.py. Its own Python module has only double precision, which is slower.
// scripts/bench-peers supplies the headers, and without them this file is empty.
#if __has_include(<amgcl/amg.hpp>)
#define AMGCL_NO_BOOST
#include <algorithm>
#include <amgcl/adapter/zero_copy.hpp>
#include <amgcl/amg.hpp>
#include <amgcl/coarsening/aggregation.hpp>
#include <amgcl/relaxation/spai0.hpp>
#include <amgcl/solver/cg.hpp>
#include <memory>

namespace {

using Backend = amgcl::backend::builtin<float, int, int>;
// Few iterations are needed, so the set-up that smoothed aggregation adds is not repaid.
using Multigrid = amgcl::amg<Backend, amgcl::coarsening::aggregation, amgcl::relaxation::spai0>;
using Krylov = amgcl::solver::cg<Backend>;

std::unique_ptr<Multigrid> multigrid;

}  // namespace

extern "C" void setUp(int rows, const int* starts, const int* columns, const float* values) {
  multigrid.reset();
  Multigrid::params settings;
  settings.ncycle = 2;
  settings.coarsening.aggr.eps_strong = 0;
  settings.coarsening.over_interp = 2;
  multigrid =
      std::make_unique<Multigrid>(amgcl::adapter::zero_copy_direct(rows, starts, columns, values), settings);
}

extern "C" void iterate(int count, const float* residual, float* correction) {
  const std::size_t rows = multigrid->system_matrix().nrows;
  Krylov::params settings;
  settings.maxiter = count;
  settings.tol = 0;
  std::fill_n(correction, rows, 0);
  Krylov(rows, settings)(*multigrid, amgcl::make_iterator_range(residual, residual + rows),
                         amgcl::make_iterator_range(correction, correction + rows));
}
#endif
