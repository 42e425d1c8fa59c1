// The semi-Lagrangian and MacCormack schemes on a mesh.
#include "advection/mesh/landing_kernels.h"
#include "advection/mesh/mesh_advectors.h"
#include "advection/mesh/sample_paths.h"
#include "core/transfers.h"
#include "volumes/least_squares.h"
#include "volumes/mesh_medium.h"

namespace kinema {
namespace {

template <class Real>
class PathAdvector final : public MeshAdvector<Real> {
public:
  PathAdvector(Context& context, const Grid& grid, const Medium<Real>& medium, bool corrected,
               bool wantsHardware)
      : MeshAdvector<Real>(wantsHardware),
        context_(context),
        volumes_(volumesOf(grid)),
        medium_(medium),
        corrected_(corrected),
        network_(context, volumes_, medium),
        paths_(context, volumes_, *medium.source().tracing) {}

  StepBounds findStepBounds(double direction) override {
    whole_ = {};
    if (network_.enter()) hasColumns_ = false;
    if (context_.ranks().any(!hasColumns_)) {
      paths_.setSolids(network_);
      findColumns();
    }
    paths_.enter(medium_.interval());
    const double crossing = 1 / network_.ratesOf(direction).usual;
    return {preferredTracingCourant * crossing, largestTracingCourant * crossing, crossing};
  }

  void beginStep(const Velocity&, const Buffer&, double step, bool isWhole, std::int64_t) override {
    partial_ = {};
    current_ = isWhole ? &whole_ : &partial_;
    if (current_->departures.starts && current_->step == step && isSteady()) return;
    *current_ = {};
    Landings landings{step, trace(-step, false)};
    if (corrected_) landings.arrivals = trace(step, true);
    *current_ = landings;
  }

  Buffer carry(const Buffer& values, const FaceValues<Real>&, const ValueBounds<Real>&) override {
    const std::int64_t count = volumes_.count();
    const auto allocate = [&] { return context_.device().template allocate<Real>(count); };
    const Buffer atVertices = context_.device().template allocate<Real>(cellsAtVertices_.count());
    const Buffer lows = corrected_ ? allocate() : Buffer();
    const Buffer highs = corrected_ ? allocate() : Buffer();
    Buffer carried = allocate();
    forEachItem(context_, count,
                CarryAlongPaths<Real>{fieldOf(current_->departures, values, atVertices), carried.as<Real>(),
                                      lows.as<Real>(), highs.as<Real>()});
    if (!corrected_) return carried;
    volumes_.refreshGhosts(context_, carried);
    Buffer result = allocate();
    forEachItem(context_, count,
                CorrectAlongPaths<Real>{fieldOf(current_->arrivals, carried, atVertices), values.as<Real>(),
                                        lows.as<Real>(), highs.as<Real>(), result.as<Real>()});
    return result;
  }

  void endStep() override {
    partial_ = {};
    if (!isSteady()) whole_ = {};
  }

private:
  /// On the device.
  using Weights = Rows<Coupling<Real>>;

  struct Landings {
    double step = 0;
    Weights departures{};
    Weights arrivals{};
  };

  bool isSteady() const { return medium_.interval().first == medium_.interval().second; }

  static LandingRows<Real> viewOf(const Weights& rows) {
    return {rows.starts.template as<std::uint32_t>(), rows.entries.template as<Coupling<Real>>()};
  }

  /// Fills in `atVertices`.
  LandedField<Real> fieldOf(const Weights& rows, const Buffer& values, const Buffer& atVertices) const {
    forEachItem(context_, cellsAtVertices_.count(),
                FindVertexValues<Real>{viewOf(cellsAtVertices_), values.as<Real>(), atVertices.as<Real>()});
    return {viewOf(rows), values.as<Real>(), atVertices.as<Real>(), std::int32_t(volumes_.count())};
  }

  std::int32_t fluidSampleOf(std::int64_t item) const {
    return item >= 0 && network_.isFluid(volumes_.sampleOf(item)) ? volumes_.sampleOf(item) : -1;
  }

  void findColumns() {
    const std::vector<std::int32_t>& vertices = paths_.vertices();
    if (volumes_.onCells()) {
      weighCells();
    } else {
      columnOfVertex_ = uploadEach<std::int32_t>(context_.device(), std::int64_t(vertices.size()),
                                                 [&](std::int64_t n) { return fluidSampleOf(vertices[n]); });
    }
    hasColumns_ = true;
  }

  // The rows are in the order of the walk's vertices, which is Morton's.
  void weighCells() {
    Device& device = context_.device();
    Context onHost = hostContextOf(context_);
    const std::vector<std::int32_t>& vertices = paths_.vertices();
    const auto vertexCount = std::int64_t(vertices.size());
    checkRowCount(volumes_.count() + vertexCount);
    std::vector<double> isFluid(network_.fluid() != nullptr ? volumes_.count() : 0);
    for (std::size_t sample = 0; sample < isFluid.size(); ++sample)
      isFluid[sample] = network_.isFluid(sample);
    const Rows<Coupling<double>> weights = vertexWeights(
        onHost, volumes_, isFluid.empty() ? nullptr : isFluid.data(), [](std::int64_t) { return true; });
    const Weights rows =
        collectRows<Coupling<Real>>(onHost, vertexCount, [&](std::int64_t n, auto& row, char) {
          if (vertices[n] < 0) return;
          for (const Coupling<double>& cell : weights[vertices[n]]) {
            if (network_.isFluid(cell.column)) row.push_back({cell.column, Real(cell.weight)});
          }
        });
    cellsAtVertices_ = {readableOnDevice(device, rows.starts), readableOnDevice(device, rows.entries)};
    columnOfVertex_ = uploadEach<std::int32_t>(device, vertexCount, [&](std::int64_t n) {
      return std::int32_t(rows[n].size() > 0 ? volumes_.count() + n : -1);
    });
    sampleOfCell_ = uploadEach<std::int32_t>(device, volumes_.cells().cellCount(),
                                             [&](std::int64_t cell) { return fluidSampleOf(cell); });
  }

  Weights trace(double time, bool mustStayInside) const {
    using P = Particle<Real, MeshCell>;
    const std::int64_t count = volumes_.count();
    const Buffer ends = paths_.endsAfter(time, this->weight());
    Counts lengths(context_, count);
    FlattenLandings<Real> flatten{paths_.mesh().view(),
                                  columnOfVertex_.as<std::int32_t>(),
                                  std::int32_t(paths_.vertices().size()),
                                  sampleOfCell_.as<std::int32_t>(),
                                  paths_.starts().template as<P>(),
                                  ends.as<P>(),
                                  mustStayInside,
                                  lengths.data(),
                                  nullptr};
    forEachItem(context_, count, flatten, {128});
    // The second pass is known by a list that is not null.
    const Buffer entries =
        context_.device().template allocate<Coupling<Real>>(placeRows(context_, lengths, count) + 1);
    flatten.entries = entries.as<Coupling<Real>>();
    forEachItem(context_, count, flatten, {128});
    return {lengths.buffer(), entries};
  }

  Context& context_;
  const ControlVolumes& volumes_;
  const Medium<Real>& medium_;
  const bool corrected_;
  FlowNetwork<Real> network_;
  SamplePaths<Real> paths_;
  bool hasColumns_ = false;
  Buffer columnOfVertex_;
  Buffer sampleOfCell_;
  Weights cellsAtVertices_;
  Landings whole_;
  Landings partial_;
  Landings* current_ = &whole_;
};

}  // namespace

template <class Real>
std::unique_ptr<Advector<Real>> makePathAdvector(Context& context, const Grid& grid,
                                                 const Medium<Real>& medium, bool corrected,
                                                 bool wantsHardware) {
  return std::make_unique<PathAdvector<Real>>(context, grid, medium, corrected, wantsHardware);
}

template std::unique_ptr<Advector<float>> makePathAdvector(Context&, const Grid&, const Medium<float>&, bool,
                                                           bool);
template std::unique_ptr<Advector<double>> makePathAdvector(Context&, const Grid&, const Medium<double>&,
                                                            bool, bool);

}  // namespace kinema
