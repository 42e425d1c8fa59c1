// The Conservative and Advective schemes on a mesh.
#include <utility>

#include "advection/mesh/flow_network.h"
#include "advection/mesh/mesh_advectors.h"
#include "advection/mesh/stiff_samples.h"
#include "advection/mesh/vertex_values.h"
#include "core/transfers.h"
#include "volumes/least_squares.h"
#include "volumes/mesh_medium.h"

namespace kinema {
namespace {

/// More explicit substeps than these would cost more than solving for the stiff samples.
constexpr double mostSubsteps = 8;
/// Of the flow. Stiff samples blur it.
constexpr double mostStiffShare = 0.05;

template <class Real>
class FluxAdvector final : public MeshAdvector<Real> {
public:
  FluxAdvector(Context& context, const Grid& grid, const Medium<Real>& medium, bool compresses,
               bool wantsHardware)
      : MeshAdvector<Real>(wantsHardware),
        context_(context),
        grid_(grid),
        volumes_(volumesOf(grid)),
        medium_(medium),
        compresses_(compresses),
        network_(context, volumes_, medium),
        faceCount_(volumes_.links().entryCount() + volumes_.faces().entryCount()) {
    const Rows<VolumeLink>& links = volumes_.links();
    twins_ = uploadEach<std::uint32_t>(context.device(), links.entryCount(),
                                       [&](std::int64_t n) { return links.entry(n).twin; });
    toFaces_ = uploadEach<Vec3<float>>(context.device(), faceCount_, [&](std::int64_t n) {
      if (n < links.entryCount()) return links.entry(n).toFace;
      if (!volumes_.onCells()) return Vec3<float>{};
      const VolumeFace& face = volumes_.faces().entry(n - links.entryCount());
      return volumes_.cells().between(volumes_.place(face.sample), face.middle).template as<float>();
    });
  }

  StepBounds findStepBounds(double direction) override {
    whole_.reset();
    if (network_.enter()) hasSlopes_ = false;
    if (!hasSlopes_) findSlopes();
    hasSlopes_ = true;
    const TurnoverRates rates = network_.ratesOf(direction, mostStiffShare, false);
    highestRate_ = rates.highest;
    const double substeps = rates.highest > 0 ? std::floor(rates.highest / rates.usual) : 1;
    const double crossing = substeps <= mostSubsteps ? substeps / rates.highest : 1 / rates.usual;
    return {0.9 * crossing, crossing, crossing};
  }

  void reviewFlow(double elapsed, double duration) const override {
    if (medium_.source().warn)
      warnOfFlow(medium_.source(), network_.balanceOf(slopes_.as<Vec3<float>>()), compresses_, elapsed,
                 duration);
  }

  void prepare(const FrozenFlow& flow, double step, bool isWhole) override {
    velocity_ = blended<Real>(context_, grid_, flow);
    partial_.reset();
    current_ = isWhole ? &whole_ : &partial_;
    if (isSteady() && !context_.ranks().any(!*current_ || (*current_)->step != step)) return;
    current_->reset();
    *current_ = planFor(step);
  }

  bool takeInlets(const Buffer& inlets) override {
    inlets_ = inlets;
    return true;
  }

  Buffer carry(const Buffer& values, const FaceValues<Real>&, const ValueBounds<Real>& inflowRange) override {
    const Buffer inlets = std::exchange(inlets_, {});
    Buffer result = substep(values, inlets, inflowRange);
    for (int done = 1; done < (*current_)->substeps; ++done) {
      volumes_.refreshGhosts(context_, result);
      result = substep(result, inlets, inflowRange);
    }
    return result;
  }

  void endStep() override {
    velocity_ = {};
    partial_.reset();
    if (!isSteady()) whole_.reset();
  }

private:
  /// What a step of one length through one flow needs, whatever it carries.
  struct Plan {
    double step;
    int substeps;
    Buffer flows;
    Buffer passed;
    Buffer shares{};
    std::unique_ptr<StiffSamples<Real>> stiff{};
  };

  bool isSteady() const { return medium_.interval().first == medium_.interval().second; }

  void findCorners(Context& onHost) {
    const JoinedCells& cells = volumes_.cells();
    const int dimension = cells.dimension();
    const std::int64_t count = volumes_.count();
    const auto mayBeSimplex = [&](std::int64_t sample) {
      const std::int32_t cell = volumes_.itemOf(sample);
      return cell >= 0 && cells.volumeOf(cell) > 0 && int(cells.across(cell).size()) == dimension + 1;
    };
    corners_ = {};
    atVertices_ = {};
    std::int64_t first = 0;
    while (first < count && !mayBeSimplex(first)) ++first;
    if (first == count) return;

    const Buffer list = cpuDevice().allocate<SimplexCorner>(4 * count);
    auto* corners = list.as<SimplexCorner>();
    forEachWith<CellGeometry>(onHost, count, [&](std::int64_t sample, CellGeometry& cell) {
      std::fill_n(corners + 4 * sample, 4, SimplexCorner{-1, {}});
      if (!mayBeSimplex(sample) || !network_.isFluid(sample)) return;
      cells.list(volumes_.itemOf(sample), cell);
      if (!cell.isSimplex()) return;
      const std::vector<Vec3d>& at = cell.places;
      const auto shape = Simplex<double>::of(at[0], at[1], at[2], at[dimension], dimension == 2);
      for (int n = 0; n <= dimension; ++n)
        corners[4 * sample + n] = {cell.vertices[n], shape.gradient(n).as<float>()};
    });
    // Vertices are numbered as the samples meet them, which keeps neighbours close in memory.
    std::vector<std::int32_t> numbers(cells.vertexCount(), -1);
    std::vector<std::int32_t> used;
    for (std::int64_t n = 0; n < 4 * count; ++n) {
      std::int32_t& vertex = corners[n].vertex;
      if (vertex < 0) continue;
      if (numbers[vertex] < 0) {
        numbers[vertex] = std::int32_t(used.size());
        used.push_back(vertex);
      }
      vertex = numbers[vertex];
    }
    atVertices_ = {context_, volumes_, network_, used};
    corners_ = readableOnDevice(context_.device(), list);
  }

  void findSlopes() {
    Context onHost = hostContextOf(context_);
    if (volumes_.onCells() && volumes_.cells().dimension() > 1) findCorners(onHost);
    const Buffer weights = gradientWeights(onHost, volumes_, network_.fluid(), false);
    const std::int64_t count = volumes_.links().entryCount();
    slopes_ = uploadEach<Vec3<float>>(context_.device(), count, [&](std::int64_t n) {
      return weights.as<Vec3d>()[n].template as<float>();
    });
  }

  std::unique_ptr<Plan> planFor(double step) {
    Device& device = context_.device();
    const std::int64_t count = volumes_.count();
    const double needed = std::max(1.0, std::ceil(std::abs(step) * highestRate_ * (1 - 1e-9)));
    const bool isStiff = needed > mostSubsteps;
    auto plan = std::make_unique<Plan>(Plan{step, isStiff ? 1 : int(needed), medium_.flowsAt(this->weight()),
                                            device.allocate<Real>(faceCount_)});
    const auto length = Real(step / plan->substeps);
    const Real* flows = plan->flows.template as<Real>();
    const Buffer densities = device.allocate<Real>(count);
    if (isStiff) plan->shares = device.allocate<Real>(count);
    forEachItem(context_, count,
                PlanSamples<Real>{network_.view(), flows, length, isStiff, densities.as<Real>(),
                                  plan->shares.template as<Real>()},
                {32});
    volumes_.refreshGhosts(context_, densities);
    if (isStiff) volumes_.refreshGhosts(context_, plan->shares);
    forEachItem(context_, count,
                PlanFaces<Real>{network_.view(), flows, length, densities.as<Real>(),
                                plan->passed.template as<Real>()},
                {32});
    if (isStiff) {
      plan->stiff = std::make_unique<StiffSamples<Real>>(context_, volumes_.ghostsOn(device), viewOf(*plan),
                                                         volumes_.ownCount(), count, compresses_);
    }
    return plan;
  }

  FluxStep<Real> viewOf(const Plan& plan, const Buffer& carried = {}, const Buffer& stays = {}) const {
    return {network_.view(), plan.passed.template as<Real>(), plan.shares.template as<Real>(),
            carried.as<Real>(), stays.as<Real>()};
  }

  Buffer substep(const Buffer& values, const Buffer& inlets, const ValueBounds<Real>& inflowRange) {
    Device& device = context_.device();
    const Plan& plan = **current_;
    const std::int64_t count = volumes_.count();
    const Buffer carried = device.allocate<Real>(faceCount_);
    const Buffer stays = device.allocate<Real>(count);
    const FluxStep<Real> step = viewOf(plan, carried, stays);
    const Buffer atVertices = atVertices_.of(context_, values);
    forEachItem(context_, count,
                SendValues<Real>{step, slopes_.as<Vec3<float>>(), toFaces_.as<Vec3<float>>(),
                                 twins_.as<std::uint32_t>(), plan.flows.template as<Real>(),
                                 FlowNetwork<Real>::viewOf(velocity_), Real(plan.step / plan.substeps),
                                 listIn<Inlet>(inlets), inflowRange, compresses_, volumes_.onCells(),
                                 values.as<Real>(), corners_.as<SimplexCorner>(),
                                 atVertices.as<Interpolated<Real>>()},
                {32});
    const Buffer solved =
        plan.stiff ? plan.stiff->solve(step, twins_.as<std::uint32_t>(), values.as<Real>()) : Buffer();
    Buffer result = device.allocate<Real>(count);
    forEachItem(context_, count,
                MixValues<Real>{step, compresses_, volumes_.ownCount(), values.as<Real>(), result.as<Real>()},
                {16});
    if (plan.stiff) plan.stiff->write(solved, result.as<Real>());
    return result;
  }

  Context& context_;
  const Grid& grid_;
  const ControlVolumes& volumes_;
  const Medium<Real>& medium_;
  const bool compresses_;
  FlowNetwork<Real> network_;
  const std::int64_t faceCount_;
  Buffer twins_;
  Buffer toFaces_;
  bool hasSlopes_ = false;
  Buffer slopes_;
  Buffer corners_;
  VertexValues<Real> atVertices_;
  double highestRate_ = 0;
  Velocity velocity_;
  Buffer inlets_;
  std::unique_ptr<Plan> whole_;
  std::unique_ptr<Plan> partial_;
  std::unique_ptr<Plan>* current_ = &whole_;
};

}  // namespace

template <class Real>
std::unique_ptr<Advector<Real>> makeFluxAdvector(Context& context, const Grid& grid,
                                                 const Medium<Real>& medium, bool compresses,
                                                 bool wantsHardware) {
  return std::make_unique<FluxAdvector<Real>>(context, grid, medium, compresses, wantsHardware);
}

template <class Real>
std::unique_ptr<Advector<Real>> makeMeshAdvector(Scheme scheme, Context& context, const Grid& grid,
                                                 const Medium<Real>& medium, bool wantsHardware) {
  // A path has no one way to go where lines meet, so there the flows solve the same equation.
  if (usesSweeps(scheme) || volumesOf(grid).cells().dimension() == 1)
    return makeFluxAdvector(context, grid, medium, scheme == Scheme::Conservative, wantsHardware);
  return makePathAdvector(context, grid, medium, scheme == Scheme::MacCormack, wantsHardware);
}

template std::unique_ptr<Advector<float>> makeMeshAdvector(Scheme, Context&, const Grid&,
                                                           const Medium<float>&, bool);
template std::unique_ptr<Advector<double>> makeMeshAdvector(Scheme, Context&, const Grid&,
                                                            const Medium<double>&, bool);

}  // namespace kinema
