#include "linear/sparse_matrix.h"

#include "core/algorithms/sums.h"
#include "core/error.h"

namespace kinema {

std::int64_t placeRows(Context& context, Counts& lengths, std::int64_t rows) {
  if (reduceItems(context, rows, SumProducts<std::uint32_t>{lengths.data(), nullptr}).value >
      std::numeric_limits<std::uint32_t>::max()) {
    throw Error("The solver's matrix would have over 4,294,967,295 entries on one rank. ",
                "Use a coarser grid, or more MPI ranks.");
  }
  return lengths.scan();
}

void checkRowCount(std::int64_t rows) {
  if (rows < std::numeric_limits<std::int32_t>::max()) return;
  throw Error("The grid has ", rows, " samples on one rank, and the solver's limit is 2,147,483,646. ",
              "Use a coarser grid, or more MPI ranks.");
}

}  // namespace kinema
