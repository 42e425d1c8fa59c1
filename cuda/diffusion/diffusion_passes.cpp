#include "diffusion/diffusion_passes.h"

#include <cmath>

#include "balance/mesh/mesh_geometry.h"
#include "core/algorithms/for_each.h"
#include "diffusion/diffusion_terms.h"
#include "diffusion/fused_diffusion_cpu.h"
#include "diffusion/fused_diffusion_gpu.h"
#include "diffusion/mesh_diffusion.h"
#include "grid/kernels/launch.h"
#include "grid/windows/halo.h"

namespace kinema {
namespace {

template <class Entry>
double largestOver(const Axis& axis, const Entry& entry) {
  double largest = 0;
  for (int i = 0; i < axis.size; ++i) largest = std::max(largest, entry(i));
  return largest;
}

/// The factor on the weights of axis 0 at sample i of another axis.
double across(const Grid& grid, const Axis& axis, int i) {
  return grid.startsWithLongitude ? std::pow(axis.shrinkage(i), -2) : 1;
}

/// Planned from the whole grid, so that every window rounds as the whole grid would.
Fusion fusionOn(const Device& where, const Grid& grid) {
  if (grid.startsWithLongitude || grid.mesh) return {};
  return withCuda(
      where, [&] { return device::planFusion(grid.wholeBox()); },
      [&] { return host::planFusion(grid.wholeBox()); });
}

/// The owned samples in the lattice's indices, with the axes renumbered.
IndexBox ownedAlong(const Grid& grid, const std::array<int, 3>& axes) {
  IndexBox owned;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[axes[a]];
    owned.begin[a] = axis.halo[0];
    owned.end[a] = axis.size - axis.halo[1];
  }
  return owned;
}

/// The CPU writes only the `needed` samples; a card writes them all.
template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job, const IndexBox& needed) {
  const int* size = job.lattice.size;
  withCuda(
      context.device(), [&] { device::diffuseFused(context, job); },
      [&] {
        host::diffuseFused(context, job, needed.overlap({{}, {size[0], size[1], size[2]}}));
      });
}

/// `standIn` is any array that the pass reads.
template <class Real>
PassSources<Real> sourcesOf(const PassTerms& pass, double rate, const Real* standIn) {
  const Buffer& capacity = pass.geometry().medium().capacity;
  const Coefficient& gain = pass.earlier != nullptr ? pass.change : pass.terms.gain;

  const auto plane = [&](const Coefficient& part, double weight) {
    return part.values ? ScaledPlane<Real>{part.values.as<Real>(), Real(weight), 0}
                       : ScaledPlane<Real>{standIn, 0, Real(weight * part.uniform)};
  };
  const double length = rate * pass.stableStep / pass.geometry().volumes().capacityScale;
  return PassSources<Real>{plane(gain, pass.earlier != nullptr ? length * pass.changeWeight : length),
                           plane(pass.terms.loss, length), plane({1, capacity}, 1),
                           pass.geometry().medium().links ? 0 : allLinksOpen};
}

template <class Real>
void applyFeeds(Context& context, const PassTerms& pass, double rate, bool isPlain, const Real* in,
                Real* out) {
  const VolumeView& volumes = pass.geometry().volumes();
  const double length = rate * pass.stableStep;
  for (int list = 0; list < 2; ++list) {
    const Buffer feeds = pass.terms.feeds()[list];
    const Buffer earlier = pass.earlier != nullptr ? pass.earlier->feeds()[list] : Buffer();
    const bool changes = pass.earlier != nullptr && feeds != earlier;
    if (pass.earlier != nullptr && !changes && pass.terms.stiffness == 0) continue;
    forEachItem(context, listIn<Feed>(feeds ? feeds : earlier).count,
                ApplyFeeds<Real>{feeds.as<Feed>(), pass.earlier == nullptr ? 1.0 : 0.0, earlier.as<Feed>(),
                                 pass.start.as<Real>(), changes ? pass.changeWeight : 0, length,
                                 pass.terms.loss.view(), volumes.capacityFactor,
                                 isPlain ? length / volumes.capacityScale : 0, in, out});
  }
}

}  // namespace

template <class Real>
void keepWithinBounds(const Geometry& geometry, const Buffer& before, const Buffer& after, double low,
                      double high) {
  if (!std::isfinite(low) && !std::isfinite(high)) return;
  Context& context = geometry.context();
  const VolumeView& volumes = geometry.volumes();
  const MeasureOvershoot<Real> measure{volumes.axes[0].width,
                                       volumes.capacityFactor,
                                       volumes.links,
                                       before.as<Real>(),
                                       after.as<Real>(),
                                       Real(low),
                                       Real(high)};
  const Overshoot found = geometry.overRanks(reduceItems(context, volumes.axes[0].ownedEnd, measure));
  if (found.count == 0) return;
  const auto shareOf = [](double amount, double whole) {
    return Real(amount > 0 ? std::min(amount / whole, 1.0) : 0);
  };
  forEachItem(
      context, geometry.grid().count(),
      RemoveOvershoot<Real>{measure, shareOf(found.added, found.gains), shareOf(-found.added, found.losses)});
}

template void keepWithinBounds<float>(const Geometry&, const Buffer&, const Buffer&, double, double);
template void keepWithinBounds<double>(const Geometry&, const Buffer&, const Buffer&, double, double);

double exchangeRate(const Axis& axis, int i, int side) {
  if (axis.cutFrom) return exchangeRate(axis.whole(), axis.first + i, side);
  const int face = i + side - 1;
  double distance = axis.gap(face);
  if (!axis.isPeriodic() && (face < 0 || face >= axis.size - 1)) {
    if (!axis.hasGhost(side)) return 0;
    distance /= 2;  // the value is on the face itself
  }
  return axis.anisotropy * axis.area(face) / (distance * axis.volume(i) * axis.unitLength * axis.unitLength);
}

double diffusionStiffness(const Grid& grid) {
  if (grid.mesh) return 0;
  double mostAcross = 1;
  for (int a = 1; a < 3; ++a) {
    const Axis& axis = grid.axes[a].whole();
    mostAcross *= largestOver(axis, [&](int i) { return across(grid, axis, i); });
  }
  double stiffness = 0;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[a].whole();
    stiffness += (a == 0 ? mostAcross : 1) * largestOver(axis, [&](int i) {
                   return exchangeRate(axis, i, 0) + exchangeRate(axis, i, 1);
                 });
  }
  return stiffness;
}

template <class Real>
DiffusionPasses<Real>::DiffusionPasses(Context& context, const Grid& grid, double stiffness)
    : context_(context),
      lattice_(grid.lattice()),
      count_(grid.count()),
      stiffness_(stiffness),
      fusion_(fusionOn(context.device(), grid)),
      owned_(ownedAlong(grid, fusion_.axes)),
      tables_(context.device()) {
  for (int a = 0; a < 3 && !grid.mesh; ++a) {
    const Axis& axis = grid.axes[a];
    if (a > 0) weights_.across[a] = tables_.add(axis, [&](int i) { return across(grid, axis, i); });
    weights_.fraction[a] = tables_.add(axis, [&](int i) { return axis.fraction(i); });
    for (int side = 0; side < 2; ++side) {
      weights_.toward[a][side] = tables_.add(
          axis, [&](int i) { return stiffness > 0 ? exchangeRate(axis, i, side) / stiffness : 0; });
    }
  }
}

template <class Real>
Buffer DiffusionPasses<Real>::plainSteps(Buffer values, const Conductor& conductor,
                                         const FaceValues<Real>& faces, double rate, int count) {
  const int most = stepsPerPass(bool(conductor.resistivity));
  for (int left = count; left > 0; left -= most) {
    Buffer next = allocate();
    // Fused and unfused passes round differently, so a lone step is fused too: how steps are grouped must
    // change no bit.
    if (most > 1) {
      const FusedDiffusion<Real> job{lattice_,
                                     weights_,
                                     conductor.links.template as<Links>(),
                                     faces,
                                     values.as<Real>(),
                                     next.as<Real>(),
                                     Real(rate),
                                     std::min(left, most)};
      diffuseFused(context_, job.withAxes(fusion_.axes), owned_.grownBy(left - job.steps));
    } else {
      pass<false>(next, conductor, faces, rate, {values, 1}, {values, 0}, {values, 0});
    }
    values = std::move(next);
  }
  return values;
}

template <class Real>
void DiffusionPasses<Real>::stage(const Buffer& out, const Conductor& conductor,
                                  const FaceValues<Real>& faces, double rate, Term in, Term older, Term first,
                                  const PassTerms* terms) {
  pass<true>(out, conductor, faces, rate, in, older, first, terms);
}

template <class Real>
Buffer DiffusionPasses<Real>::plainStep(const Buffer& values, const Conductor& conductor, double rate,
                                        const PassTerms& terms) {
  Buffer next = allocate();
  pass<false>(next, conductor, {}, rate, {values, 1}, {values, 0}, {values, 0}, &terms);
  return next;
}

template <class Real>
void DiffusionPasses<Real>::addIncrement(const Buffer& out, const Buffer& start, const Buffer& increment,
                                         double low, double high) {
  run(context_,
      AddIncrement<Real>{
          {lattice_, out.as<Real>()}, start.as<Real>(), increment.as<Real>(), Real(low), Real(high)});
}

template <class Real>
template <bool IsStage>
void DiffusionPasses<Real>::pass(const Buffer& out, const Conductor& conductor, const FaceValues<Real>& faces,
                                 double rate, Term in, Term older, Term first, const PassTerms* terms) {
  const bool isOnFaces = conductor.resistivity.isOnFaces();
  const Material material = conductor.resistivity ? Material::Varying
                            : conductor.links     ? Material::Masked
                                                  : Material::Uniform;
  const auto* input = in.values.template as<Real>();
  const PassSources<Real> sources = terms != nullptr ? sourcesOf(*terms, rate, input) : PassSources<Real>{};
  if (terms != nullptr && terms->geometry().grid().mesh) {
    const MeshOperator<Real>& diffusion = asMesh(terms->geometry()).template diffusionOperator<Real>();
    const double scale =
        terms->diffusivity > 0 ? terms->diffusivity / terms->geometry().medium().largestDiffusivity : 0;
    refreshHalos(context_, terms->geometry().grid(), {in.values});
    diffusion.apply(input, DiffuseOnMesh<Real, IsStage>{
                               sources, (conductor.links ? conductor.links : in.values).template as<Links>(),
                               Real(rate * terms->stableStep * scale * diffusion.unit()), Real(in.weight),
                               older.values.template as<Real>(), Real(older.weight),
                               first.values.template as<Real>(), Real(first.weight), out.as<Real>()});
    terms->source.balance.addFaceSlopes(terms->source.field, terms->terms, input, rate * terms->stableStep,
                                        true, out.as<Real>());
    return applyFeeds(context_, *terms, rate, !IsStage, input, out.as<Real>());
  }
  // A stage can take an even loss as part of its input's weight, unless a sample may be insulated all round.
  const bool foldsLoss = IsStage && material != Material::Varying;
  const bool needsSources = sources.gain.weight != 0 || sources.gain.base != 0 || sources.loss.weight != 0 ||
                            sources.capacity.weight != 0 || (sources.loss.base != 0 && !foldsLoss) ||
                            (terms != nullptr && material == Material::Varying);
  const auto runPass = [&](auto kind, auto hasSources) {
    Diffuse<Real, kind, IsStage, hasSources> diffuse{};
    diffuse.sources = sources;
    diffuse.lattice = lattice_;
    diffuse.out = out.as<Real>();
    diffuse.weights = weights_;
    diffuse.links = (conductor.links ? conductor.links : in.values).template as<Links>();
    for (int axis = 0; axis < 3; ++axis)
      diffuse.resistivity[axis] = conductor.resistivity.planes[isOnFaces ? axis : 0].template as<Real>();
    diffuse.resistorsApart = isOnFaces ? 0 : 1;
    diffuse.faces = faces;
    diffuse.rate = Real(terms != nullptr ? rate * terms->stableStep * terms->diffusivity * stiffness_ : rate);
    diffuse.in = input;
    diffuse.inWeight = Real(in.weight) - (hasSources ? 0 : sources.loss.base);
    diffuse.older = older.values.template as<Real>();
    diffuse.olderWeight = Real(older.weight);
    diffuse.first = first.values.template as<Real>();
    diffuse.firstWeight = Real(first.weight);
    run(context_, diffuse);
  };
  if (!IsStage && terms != nullptr && terms->diffusivity == 0) {
    if constexpr (!IsStage)
      runPass(std::integral_constant<Material, Material::Insulating>(), std::true_type());
  } else {
    withConstant<Material::Uniform, Material::Masked, Material::Varying>(material, [&](auto kind) {
      withFlag(needsSources, [&](auto hasSources) { runPass(kind, hasSources); });
    });
  }
  if (terms != nullptr) applyFeeds(context_, *terms, rate, !IsStage, input, out.as<Real>());
}

template class DiffusionPasses<float>;
template class DiffusionPasses<double>;

}  // namespace kinema
