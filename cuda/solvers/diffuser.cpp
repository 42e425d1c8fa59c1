#include "solvers/diffuser.h"

#include <cmath>

#include "solvers/back_end.h"

namespace kinema {
namespace {

/// Round-off grows with the square of the number of stages.
constexpr int mostStages = 501;

double stableStepsCoveredBy(int stages) {
  return (double(stages) * stages + stages - 2) / 4;
}

/// An odd number, since an even one leaves the shortest wave undamped.
int stagesFor(double stableSteps) {
  const int stages = int(std::ceil((std::sqrt(9 + 16 * stableSteps) - 1) / 2));
  return std::max(3, stages | 1);
}

/// The coefficient b of the paper.
double legendreWeight(int stage) {
  return stage < 2 ? 1. / 3 : (double(stage) * stage + stage - 2) / (2. * stage * (stage + 1));
}

template <class Entry>
double largestOver(const Axis& axis, const Entry& entry) {
  double largest = 0;
  for (int i = 0; i < axis.size; ++i) largest = std::max(largest, entry(i));
  return largest;
}

}  // namespace

double exchangeRate(const Axis& axis, int i, int side) {
  const int face = i + side - 1;
  double distance = axis.gap(face);
  if (!axis.isPeriodic() && (face < 0 || face >= axis.size - 1)) {
    if (!axis.hasGhost(side)) return 0;
    distance /= 2;  // the value is on the face itself
  }
  return axis.area(face) / (distance * axis.volume(i) * axis.unitLength * axis.unitLength);
}

template <class Real>
Diffuser<Real>::Diffuser(Context& context, const Grid& grid)
    : context_(context), lattice_(grid.lattice()), count_(grid.count()), tables_(context.device()) {
  double mostAcross = 1;
  for (int a = 1; a < 3; ++a) {
    const Axis& axis = grid.axes[a];
    const auto across = [&](int i) { return grid.startsWithLongitude ? std::pow(axis.shrinkage(i), -2) : 1; };
    weights_.across[a] = tables_.add(axis, across);
    mostAcross *= largestOver(axis, across);
  }
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[a];
    stiffness_ += (a == 0 ? mostAcross : 1) * largestOver(axis, [&](int i) {
                    return exchangeRate(axis, i, 0) + exchangeRate(axis, i, 1);
                  });
  }
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[a];
    weights_.share[a] = tables_.add(axis, [&](int i) { return axis.share(i); });
    for (int side = 0; side < 2; ++side) {
      weights_.toward[a][side] = tables_.add(
          axis, [&](int i) { return stiffness_ > 0 ? exchangeRate(axis, i, side) / stiffness_ : 0; });
    }
  }
}

template <class Real>
double Diffuser<Real>::passesFor(double diffusivity, double step) const {
  const double stableSteps = step / stableStep(diffusivity);
  const double longest = stableStepsCoveredBy(mostStages);
  if (stableSteps > longest) return stableSteps / longest * mostStages;
  return stableSteps > 1 ? stagesFor(stableSteps) : 1;
}

template <class Real>
Buffer Diffuser<Real>::advance(Buffer values, const Job& job) {
  const double stable = stableStep(job.diffusivity);
  if (!std::isfinite(stable)) return values;
  const double total = job.duration / stable;
  if (job.userChoseStep && total <= 1 + 1e-6) return plainStep(values, job, total);

  // A long super-step overshoots on sharp data, so none is longer than half the time already diffused.
  double done = 0;
  for (bool finished = false; !finished;) {
    const double longest =
        std::clamp((job.elapsed / stable + done) / 2, 0.5, stableStepsCoveredBy(mostStages));
    const double pieces = std::ceil((total - done) / longest - 1e-6);
    finished = pieces <= 1;
    const double length = (total - done) / std::max(pieces, 1.0);
    // A plain step is first order, which shows only until the shortest waves have died away.
    const double longestPlain = job.elapsed / stable + done < 16 ? 0.03 : 0.5;
    values = length <= longestPlain ? plainStep(values, job, length) : superStep(values, job, length);
    done += length;
  }
  return values;
}

template <class Real>
Buffer Diffuser<Real>::plainStep(const Buffer& values, const Job& job, double stableSteps) {
  Buffer next = allocate();
  pass<false>(next, job, job.faces, stableSteps, {values, 1}, {values, 0}, {values, 0});
  return next;
}

// The stages hold increments, not values: in Single, rounding the values would lose the integral.
template <class Real>
Buffer Diffuser<Real>::superStep(const Buffer& values, const Job& job, double stableSteps) {
  const int stages = stagesFor(stableSteps);
  const double scale = 1 / stableStepsCoveredBy(stages);

  // The first increment is a multiple of the plain change, which every later stage needs too.
  const Buffer plainChange = allocate();
  pass<true>(plainChange, job, job.faces, stableSteps, {values, 0}, {values, 0}, {values, 0});
  const double firstMultiple = legendreWeight(1) * scale;

  const std::array<Buffer, 2> increments{allocate(), allocate()};
  for (int j = 2; j <= stages; ++j) {
    const double mu = (2. * j - 1) / j * legendreWeight(j) / legendreWeight(j - 1);
    const double nu = -(j - 1.) / j * legendreWeight(j) / legendreWeight(j - 2);
    const double previousMultiple = j == 2 ? firstMultiple : 1;
    const double olderMultiple = j == 2 ? 0 : j == 3 ? firstMultiple : 1;
    pass<true>(increments[j % 2], job, {}, mu * scale * stableSteps * previousMultiple,
               {j == 2 ? plainChange : increments[(j - 1) % 2], mu * previousMultiple},
               {j <= 3 ? plainChange : increments[j % 2], nu * olderMultiple},
               {plainChange, mu * scale * legendreWeight(j - 1)});
  }
  const Buffer& next = increments[(stages + 1) % 2];
  run(context_, AddIncrement<Real>{{lattice_, next.as<Real>()},
                                   values.as<Real>(),
                                   increments[stages % 2].as<Real>(),
                                   Real(job.low),
                                   Real(job.high)});
  return next;
}

template <class Real>
template <bool IsStage>
void Diffuser<Real>::pass(const Buffer& out, const Job& job, const FaceValues<Real>& faces, double rate,
                          Term in, Term older, Term first) {
  const Material material = job.resistivity ? Material::Varying
                            : job.links     ? Material::Masked
                                            : Material::Uniform;
  const auto resistivity = [&](int axis) {
    return job.resistivity.planes[job.resistivity.isOnFaces() ? axis : 0].template as<Real>();
  };
  withConstant<Material::Uniform, Material::Masked, Material::Varying>(material, [&](auto kind) {
    run(context_, Diffuse<Real, kind, IsStage>{{lattice_, out.as<Real>()},
                                               weights_,
                                               job.links.template as<Links>(),
                                               {resistivity(0), resistivity(1), resistivity(2)},
                                               job.resistivity.isOnFaces() ? 0 : 1,
                                               faces,
                                               in.values.template as<Real>(),
                                               Real(rate),
                                               Real(in.weight),
                                               older.values.template as<Real>(),
                                               Real(older.weight),
                                               first.values.template as<Real>(),
                                               Real(first.weight)});
  });
}

template class Diffuser<float>;
template class Diffuser<double>;

}  // namespace kinema
