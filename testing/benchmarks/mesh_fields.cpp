// One application of a mesh's diffusion operator, beside a product in compressed rows of the same matrix.
#include <chrono>
#include <optional>

#include "balance/mesh/mesh_operator.h"
#include "bench.h"
#include "core/error.h"
#include "cusparse_product.h"
#include "growth.h"
#include "unit/support/mesh_problems.h"

namespace kinema::bench {
namespace {

using Entries = std::vector<Coupling<double>>;

/// `fill(row, entries)` lists a row, with each column once.
template <class Fill>
CsrMatrix compress(Context& host, Device& device, std::int64_t rowCount, std::int64_t columnCount,
                   const Fill& fill) {
  const auto rows = collectRows<Coupling<float>, Entries>(
      host, rowCount, [&](std::int64_t row, std::vector<Coupling<float>>& rounded, Entries& entries) {
        entries.clear();
        fill(row, entries);
        std::sort(entries.begin(), entries.end(), [](auto& a, auto& b) { return a.column < b.column; });
        for (const auto& entry : entries) rounded.push_back({entry.column, float(entry.weight)});
      });
  const std::int64_t count = rows.entryCount();
  return {rowCount,
          columnCount,
          count,
          readableOnDevice(device, rows.starts),
          uploadEach<std::int32_t>(device, count, [&](std::int64_t n) { return rows.entry(n).column; }),
          uploadEach<float>(device, count, [&](std::int64_t n) { return rows.entry(n).weight; })};
}

void multiplyOnHost(const CsrMatrix& matrix, const float* x, float* y) {
  const auto* starts = matrix.starts.as<std::int32_t>();
  const auto* columns = matrix.columns.as<std::int32_t>();
  const auto* weights = matrix.weights.as<float>();
  parallelForRanges(matrix.rowCount, 8192, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      float sum = 0;
      for (std::int32_t n = starts[row]; n < starts[row + 1]; ++n) sum += weights[n] * x[columns[n]];
      y[row] = sum;
    }
  });
}

std::vector<CsrProduct> productsOf([[maybe_unused]] Device& device, const CsrMatrix& matrix, const float* x,
                                   float* y) {
#ifdef KINEMA_WITH_CUDA
  if (device.isGpu()) return cusparseProducts(device, matrix, x, y);
#endif
  return {{"one row at a time", [=] { multiplyOnHost(matrix, x, y); }}};
}

/// Noise in a box of tetrahedra whose points are jittered.
class MeshField {
public:
  MeshField(Context& context, bool onCells, double scale = 1) : context_(context), host_(cpuDevice()) {
    MeshSource source{{},
                      CubeLattice{int(std::lround(sized(context, 119, 55, 8) * std::cbrt(scale)))}.cells()};
    cellCount_ = source.ownCells = source.cells.cellCount;
    source.ownPoints = source.cells.pointCount;

    std::shared_ptr<const JoinedCells> cells;
    stage("joining", [&] {
      source.survey = surveyCells(host_.ranks(), source.cells, source.patches, false, true);
      cells = std::make_shared<JoinedCells>(host_, std::move(source));
    });
    stage("volumes", [&] { volumes_.emplace(host_, cells, onCells); });
    stage("conductances", [&] { conductances_ = conductancesOf(host_, *volumes_, {}); });
    const std::size_t before = context.device().pool().usedBytes();
    stage("slices", [&] { operator_.emplace(context, *volumes_, conductances_); });
    operatorBytes_ = context.device().pool().usedBytes() - before;

    // The peer keeps the values at the vertices after those at the samples.
    x_ = uploadEach<float>(context.device(), count() + conductances_.vertices.count(),
                           [](std::int64_t n) { return float(2 * CounterRandom(3, n).uniform() - 1); });
    ours_ = context.device().allocate<float>(count());
  }

  Trial trial() const {
    const StoreScaled<float> store{float(operator_->unit()), ours_.as<float>()};
    return {concat("diffusion operator, ", name()), "Gsample/s",
            rateOf(secondsOf([&] { operator_->apply(x_.as<float>(), store); }))};
  }

  void compare() const {
    const double bytes = double(operatorBytes_) / double(cellCount_);
    report(context_, {concat("set-up, ", name()), "s", setUpSeconds_, "", 0, "",
                      concat(stages_, peakMemory(context_.device().pool().takePeakBytes()))});
    report(context_, {concat("operator's memory, ", name()), "bytes a cell", bytes, ""});

    const Trial ours = trial();
    Timed best = timePeer(false);
    if (conductances_.vertices.count() > 0 && !best.method.empty()) {
      Timed other = timePeer(true);
      if (other.seconds < best.seconds) std::swap(best, other);
      best.method += concat("; slower, at ", rateOf(other.seconds), ", is ", other.method);
    }
    report(context_,
           {ours.job, ours.unit, ours.rate, context_.device().isGpu() ? "cuSPARSE CSR" : "plain CSR",
            rateOf(best.seconds), "", best.method.empty() ? "cuSPARSE is missing" : best.method});
  }

private:
  struct Timed {
    double seconds = infinity<double>;
    std::string method{};
  };

  std::int64_t count() const { return volumes_->count(); }
  double rateOf(double seconds) const { return 1e-9 * double(count()) / seconds; }
  std::string name() const {
    return concat(cellCount_, " tetrahedra, on ", volumes_->onCells() ? "cells" : "points");
  }

  void stage(const char* name, const std::function<void()>& work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    context_.device().synchronize();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    setUpSeconds_ += took.count();
    stages_ += concat(name, " ", std::lround(1000 * took.count()), " ms; ");
  }

  double secondsOf(const std::function<void()>& work) const {
    const int repeats = sized(context_, 100, 10, 1);
    const auto repeat = [&] {
      for (int n = 0; n < repeats; ++n) work();
    };
    return bestSeconds(context_, repeat) / repeats;
  }

  /// A row of the operator, with its diagonal. Unless `isMultipliedOut`, the vertices have columns too.
  void listRow(std::int64_t row, bool isMultipliedOut, Entries& entries) const {
    const auto add = [&](std::int64_t column, double weight) {
      addWeight(entries, std::int32_t(row), -weight / volumes_->volume(row));
      addWeight(entries, std::int32_t(column), weight / volumes_->volume(row));
    };
    for (const auto& coupling : conductances_.couplings[row]) add(coupling.column, coupling.weight);
    if (conductances_.vertices.count() == 0) return;
    for (const auto& correction : conductances_.corrections[row]) {
      if (!isMultipliedOut) {
        add(count() + correction.column, correction.weight);
        continue;
      }
      for (const auto& share : conductances_.vertices[correction.column])
        add(share.column, correction.weight * share.weight);
    }
  }

  /// The quickest of the peer's methods, each of which must give our answer.
  Timed timeProduct(const CsrMatrix& matrix, float* y, const std::function<void()>& check) const {
    Timed best;
    for (const CsrProduct& product : productsOf(context_.device(), matrix, x_.as<float>(), y)) {
      const double seconds = secondsOf(product.run);
      check();
      if (seconds < best.seconds) best = {seconds, product.method};
    }
    return best;
  }

  Timed timePeer(bool isMultipliedOut) const {
    Device& device = context_.device();
    const std::int64_t vertexCount = isMultipliedOut ? 0 : conductances_.vertices.count();
    Timed first{0};
    if (vertexCount > 0) {
      const auto listVertex = [&](std::int64_t vertex, Entries& entries) {
        entries.assign(conductances_.vertices[vertex].begin(), conductances_.vertices[vertex].end());
      };
      first = timeProduct(compress(host_, device, vertexCount, count(), listVertex), x_.as<float>() + count(),
                          [] {});
    }
    const CsrMatrix matrix =
        compress(host_, device, count(), count() + vertexCount,
                 [&](auto row, auto& entries) { listRow(row, isMultipliedOut, entries); });
    const Buffer theirs = device.allocate<float>(count());
    const Timed last = timeProduct(matrix, theirs.as<float>(), [&] { check(theirs); });
    if (last.method.empty()) return {};
    return {first.seconds + last.seconds,
            concat(isMultipliedOut   ? "the factors' product, "
                   : vertexCount > 0 ? "two factors, "
                                     : "",
                   matrix.entryCount / count(), " entries a row, ", last.method)};
  }

  /// Each row is judged against its own weights, so that slivers hide no others.
  void check(const Buffer& theirs) const {
    const std::string what = concat("The operator, ", name(), ",");
    const std::vector<float> a = listOnHost<float>(context_.device(), ours_);
    const std::vector<float> b = listOnHost<float>(context_.device(), theirs);
    for (std::int64_t row = 0; row < count(); ++row) {
      double weights = 0;
      for (const auto& coupling : conductances_.couplings[row]) weights += std::abs(coupling.weight);
      const double difference = std::abs(a[row] - b[row]) * volumes_->volume(row) / weights;
      checkAgreement(what, difference, 1e-4);
    }
  }

  Context& context_;
  mutable Context host_;
  std::int64_t cellCount_ = 0;
  std::optional<ControlVolumes> volumes_;
  Conductances conductances_;
  std::optional<MeshOperator<float>> operator_;
  std::size_t operatorBytes_ = 0;
  double setUpSeconds_ = 0;
  std::string stages_;
  Buffer x_;
  Buffer ours_;
};

void compare(Context& context) {
  for (const bool onCells : {false, true}) MeshField(context, onCells).compare();
}

template <bool OnCells>
Trial grow(Context& context, double scale) {
  return MeshField(context, OnCells, scale).trial();
}

const bool added = addJob("mesh-fields", compare) && addGrowth("mesh-points", grow<false>) &&
                   addGrowth("mesh-cells", grow<true>);

}  // namespace
}  // namespace kinema::bench
