#include "diffusion/diffuser.h"

#include <cmath>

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

/// The coefficient b of Meyer, Balsara and Aslam (2014).
double legendreWeight(int stage) {
  return stage < 2 ? 1. / 3 : (double(stage) * stage + stage - 2) / (2. * stage * (stage + 1));
}

/// A super-step's arrays. The stages hold increments, not values: in Single, rounding the values would lose
/// the integral. The first increment is a multiple of the plain change, which every later stage needs too.
enum SuperStepArray { evenIncrement, oddIncrement, plainChange, startValues };

template <class Real>
void takeStage(DiffusionPasses<Real>& passes, const typename DiffusionPasses<Real>::Conductor& conductor,
               std::vector<Buffer>& arrays, int j, int stages, double stableSteps) {
  const double scale = 1 / stableStepsCoveredBy(stages);
  const double firstMultiple = legendreWeight(1) * scale;
  const double mu = (2. * j - 1) / j * legendreWeight(j) / legendreWeight(j - 1);
  const double nu = -(j - 1.) / j * legendreWeight(j) / legendreWeight(j - 2);
  const double previousMultiple = j == 2 ? firstMultiple : 1;
  const double olderMultiple = j == 2 ? 0 : j == 3 ? firstMultiple : 1;
  if (j <= 3) arrays[j % 2] = passes.allocate();
  passes.stage(arrays[j % 2], conductor, {}, mu * scale * stableSteps * previousMultiple,
               {arrays[j == 2 ? plainChange : (j - 1) % 2], mu * previousMultiple},
               {arrays[j <= 3 ? plainChange : j % 2], nu * olderMultiple},
               {arrays[plainChange], mu * scale * legendreWeight(j - 1)});
}

}  // namespace

template <class Real>
Diffuser<Real>::Diffuser(Context& context, const Grid& grid, const PassExecutor& executor)
    : executor_(executor), stiffness_(diffusionStiffness(grid)), passes_(context, grid, stiffness_) {}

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
  if (job.userChoseStep && isPlain(job.diffusivity, job.duration))
    return plainSteps(std::move(values), job, total, job.repeats);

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
    values = length <= longestPlain ? plainSteps(values, job, length, 1) : superStep(values, job, length);
    done += length;
  }
  return values;
}

template <class Real>
PassExecutor::Buffers Diffuser<Real>::apply(int reach, Buffers inputs, const Job& job, const Work& work) {
  const auto& [links, resistivity] = job.conductor;
  inputs.insert(inputs.end(), {links, resistivity.planes[0], resistivity.planes[1], resistivity.planes[2]});
  return executor_.apply(reach, std::move(inputs), [&](const PassRegion& region, Buffers arrays) {
    const auto last = arrays.end() - 4;
    const typename Passes::Conductor conductor{last[0], {{last[1], last[2], last[3]}}};
    arrays.erase(last, arrays.end());
    if (!region.isSlab) return work(passes_, conductor, std::move(arrays));
    Passes onSlab(region.context, region.grid, stiffness_);
    return work(onSlab, conductor, std::move(arrays));
  });
}

template <class Real>
Buffer Diffuser<Real>::plainSteps(Buffer values, const Job& job, double stableSteps, int count) {
  for (int left = count; left > 0;) {
    const int steps = std::min(left, executor_.bestReach());
    Buffers inputs(1);
    inputs[0] = std::move(values);
    values = apply(steps, std::move(inputs), job, [&](Passes& passes, const auto& conductor, Buffers arrays) {
      return Buffers{passes.plainSteps(std::move(arrays[0]), conductor, job.faces, stableSteps, steps)};
    })[0];
    left -= steps;
  }
  return values;
}

template <class Real>
Buffer Diffuser<Real>::superStep(const Buffer& values, const Job& job, double stableSteps) {
  const int stages = stagesFor(stableSteps);
  Buffers kept(startValues + 1);
  for (int done = 0; done < stages;) {
    const int last = done + std::min(stages - done, executor_.bestReach());
    kept[startValues] = done == 0 || last == stages ? values : Buffer();
    const Buffers changed =
        apply(last - done, kept, job, [&](Passes& passes, const auto& conductor, Buffers arrays) {
          const Buffer& start = arrays[startValues];
          if (done == 0) {
            arrays[plainChange] = passes.allocate();
            passes.stage(arrays[plainChange], conductor, job.faces, stableSteps, {start, 0}, {start, 0},
                         {start, 0});
          }
          for (int j = std::max(2, done + 1); j <= last; ++j)
            takeStage(passes, conductor, arrays, j, stages, stableSteps);
          if (last < stages)
            return Buffers(arrays.begin(), arrays.begin() + (done == 0 ? startValues : plainChange));
          const Buffer& sum = arrays[(stages + 1) % 2];
          passes.addIncrement(sum, start, arrays[stages % 2], job.low, job.high);
          return Buffers{sum};
        });
    std::copy(changed.begin(), changed.end(), kept.begin());
    done = last;
  }
  return kept.front();
}

template class Diffuser<float>;
template class Diffuser<double>;

}  // namespace kinema
