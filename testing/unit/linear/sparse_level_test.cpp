// A level's passes, before coarsening and after it, when the CPU has laid its rows out anew.
#include "linear/sparse_level.h"

#include <map>

#include "core/transfers.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

using Network = std::vector<std::map<std::int32_t, double>>;

/// Rows of uneven lengths, with some negative weights. The last row is joined to nothing.
Network chain(int size, bool hasHub) {
  Network rows(size);
  const auto join = [&](int a, int b, double weight) { rows[a][b] = rows[b][a] = weight; };
  for (int row = 1; row < size - 1; ++row) {
    join(row, row - 1, 1 + row % 3);
    if (row % 4 == 3) join(row, row - 3, -0.25);
    if (hasHub) join(row, 0, 0.5);
  }
  return rows;
}

double leakOf(std::int64_t row) {
  return row % 7 == 1 ? 0.5 : 0;
}

SparseMatrix<double> matrixOf(Device& device, const Network& rows) {
  std::vector<std::uint32_t> starts{0};
  std::vector<Coupling<double>> couplings;
  for (const auto& row : rows) {
    for (const auto& [column, weight] : row) couplings.push_back({column, weight});
    starts.push_back(std::uint32_t(couplings.size()));
  }
  const auto size = std::int64_t(rows.size());
  return {size, device.upload(starts), device.upload(couplings), uploadEach<double>(device, size, leakOf),
          uploadEach<std::uint32_t>(device, size, [](std::int64_t row) { return std::uint32_t(row); })};
}

class SparseLevels : public EachDevice {
protected:
  void checkPasses(const Level<double>& level, const Network& rows) {
    constexpr double weight = 0.7;
    const auto xAt = [](std::int64_t row) { return std::sin(double(row)); };
    const auto bAt = [](std::int64_t row) { return std::cos(double(row)); };
    const Buffer x = uploadEach<double>(device(), level.size(), xAt);
    const Buffer b = uploadEach<double>(device(), level.size(), bAt);
    for (const MatrixPass pass :
         {MatrixPass::Product, MatrixPass::Residual, MatrixPass::Start, MatrixPass::Relax}) {
      const Buffer out = device().allocate<double>(level.size());
      level.apply(pass, pass == MatrixPass::Start ? nullptr : x.as<double>(),
                  pass == MatrixPass::Product ? nullptr : b.as<double>(), weight, out.as<double>());
      const std::vector<double> found = valuesOf<double>(device(), out);
      for (int row = 0; row < level.size(); ++row) {
        double product = leakOf(row) * xAt(row);
        double diagonal = leakOf(row);
        for (const auto& [column, coupling] : rows[row]) {
          product += coupling * (xAt(row) - xAt(column));
          diagonal += std::max(coupling, 0.0);
        }
        const std::array expected{product, bAt(row) - product,
                                  diagonal > 0 ? weight * bAt(row) / diagonal : 0,
                                  diagonal > 0 ? xAt(row) + weight * (bAt(row) - product) / diagonal : 0};
        ASSERT_NEAR(found[row], expected[int(pass)], 1e-11) << "pass " << int(pass) << ", row " << row;
      }
    }
  }
};

TEST_P(SparseLevels, EveryPassIsTheSameAfterCoarsening) {
  for (const auto& [size, hasHub] : {std::pair{31, false}, {4096, false}, {3000, true}, {20001, false}}) {
    const Network rows = chain(size, hasHub);
    SparseLevel<double> level(context(), matrixOf(device(), rows));
    checkPasses(level, rows);
    EXPECT_LT(level.coarsen().size, size);
    checkPasses(level, rows);
  }
}

KINEMA_ON_EACH_DEVICE(SparseLevels);

}  // namespace
}  // namespace kinema
