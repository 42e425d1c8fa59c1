// The semi-Lagrangian and MacCormack schemes on a mesh.
#include "advection/mesh/landing_kernels.h"
#include "advection/mesh/mesh_advectors.h"
#include "advection/mesh/sample_paths.h"
#include "advection/mesh/vertex_values.h"
#include "core/transfers.h"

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
    // Paths may be of any length, so most samples set the step.
    const double crossing = 1 / network_.ratesOf(direction, 0.25, true).usual;
    return {preferredTracingCourant * crossing, largestTracingCourant * crossing, crossing};
  }

  void prepare(const FrozenFlow&, double step, bool isWhole) override {
    partial_ = {};
    current_ = isWhole ? &whole_ : &partial_;
    if (isSteady() && !context_.ranks().any(!current_->departures.starts || current_->step != step)) return;
    *current_ = {};
    Landings landings{step, trace(-step, false)};
    if (corrected_) landings.arrivals = trace(step, true);
    *current_ = landings;
  }

  Buffer carry(const Buffer& values, const FaceValues<Real>&, const ValueBounds<Real>&) override {
    const std::int64_t count = volumes_.count();
    const auto allocate = [&] { return context_.device().template allocate<Real>(count); };
    Buffer atVertices;
    const Buffer lows = corrected_ ? allocate() : Buffer();
    const Buffer highs = corrected_ ? allocate() : Buffer();
    Buffer carried = allocate();
    forEachItem(context_, count,
                CarryAlongPaths<Real>{fieldOf(current_->departures, values, atVertices), carried.as<Real>(),
                                      lows.as<Real>(), highs.as<Real>()});
    if (!corrected_) return carried;
    volumes_.refreshGhosts(context_, carried);
    const Buffer errors = allocate();
    forEachItem(context_, count,
                FindPathErrors<Real>{fieldOf(current_->arrivals, carried, atVertices), values.as<Real>(),
                                     errors.as<Real>()});
    volumes_.refreshGhosts(context_, errors);
    Buffer result = allocate();
    forEachItem(context_, count,
                CorrectAlongPaths<Real>{fieldOf(current_->departures, errors, atVertices), carried.as<Real>(),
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

  /// Puts the values at the vertices in `kept`.
  LandedField<Real> fieldOf(const Weights& rows, const Buffer& values, Buffer& kept) const {
    kept = {};
    kept = atVertices_.of(context_, values);
    return {weightsIn(rows), values.as<Real>(), kept.as<Interpolated<Real>>(),
            std::int32_t(volumes_.count())};
  }

  std::int32_t fluidSampleOf(std::int64_t item) const {
    return item >= 0 && network_.isFluid(volumes_.sampleOf(item)) ? volumes_.sampleOf(item) : -1;
  }

  void findColumns() {
    Device& device = context_.device();
    const std::vector<std::int32_t>& vertices = paths_.vertices();
    const auto vertexCount = std::int64_t(vertices.size());
    if (volumes_.onCells()) {
      checkRowCount(volumes_.count() + vertexCount);
      atVertices_ = {context_, volumes_, network_, vertices};
      sampleOfCell_ = uploadEach<std::int32_t>(device, volumes_.cells().cellCount(),
                                               [&](std::int64_t cell) { return fluidSampleOf(cell); });
    }
    columnOfVertex_ = uploadEach<std::int32_t>(device, vertexCount, [&](std::int64_t n) {
      if (!volumes_.onCells()) return fluidSampleOf(vertices[n]);
      return std::int32_t(atVertices_.hasValue(n) ? volumes_.count() + n : -1);
    });
    hasColumns_ = true;
  }

  Weights trace(double time, bool mustStayInside) const {
    using P = Particle<Real, MeshCell>;
    const std::int64_t count = volumes_.count();
    const Buffer ends = paths_.endsAfter(time, this->weight(), mustStayInside);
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
  VertexValues<Real> atVertices_;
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
