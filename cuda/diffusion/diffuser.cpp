#include "diffusion/diffuser.h"

#include "balance/mesh/mesh_geometry.h"
#include "core/algorithms/for_each.h"
#include "grid/windows/halo.h"

#include <cmath>

namespace kinema {
namespace {

/// Round-off grows with the square of the number of stages.
constexpr int mostStages = 501;
/// A mesh's implicit steps reuse their matrix, and so cost fewer passes. The corrections of skewed cells make
/// eigenvalues slightly complex, which many stages would not be stable for.
constexpr int mostStagesOnMesh = 121;
constexpr int mostStagesWithCorrections = 41;
/// In plain steps. Any grid has settled within a step this long, and a longer one would lose the integral.
constexpr double longestImplicitStep = 1e18;
/// After an implicit step that changes the field by less than this part of its range, the next is far longer.
constexpr double settledFraction = 1e-4;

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

/// A field's terms over one super-step, in which they change linearly.
template <class Real>
class StageTerms {
public:
  StageTerms(const TermSource& source, const Buffer& start, const std::array<double, 2>& times,
             double stableStep, double diffusivity)
      : begin_(source.at(times[0])),
        end_(source.at(times[1])),
        first_{source, *begin_, stableStep, diffusivity},
        later_{source, *end_, stableStep, diffusivity, begin_.get(), start} {
    if (begin_->gain == end_->gain && begin_->loss == end_->loss) return;
    later_.change.uniform = end_->gain.uniform - begin_->gain.uniform;
    if (!end_->gain.values && !begin_->gain.values && begin_->loss == end_->loss) return;
    Context& context = first_.geometry().context();
    const std::int64_t count = first_.geometry().grid().count();
    later_.change.values = context.device().allocate<Real>(count);
    forEachItem(context, count,
                FindSourceChange<Real>{{begin_->gain.view(), end_->gain.view()},
                                       {begin_->loss.view(), end_->loss.view()},
                                       start.as<Real>(),
                                       later_.change.values.template as<Real>()});
  }

  const Terms& atEnd() const { return *end_; }
  const PassTerms& ofFirstStage() const { return first_; }
  const PassTerms& ofLaterStage(double changeWeight) {
    later_.changeWeight = changeWeight;
    return later_;
  }

  /// Gives the held samples their increments at this fraction of the step.
  void hold(const Buffer& increments, double fraction) const {
    for (int list = 0; list < 2; ++list) {
      const EntryList<Hold> holds = listIn<Hold>(end_->holds()[list]);
      forEachItem(first_.geometry().context(), holds.count,
                  WriteHolds<Real>{holds.entries, increments.as<Real>(), fraction,
                                   begin_->holds()[list].template as<Hold>(), fraction});
    }
  }

private:
  const std::shared_ptr<const Terms> begin_;
  const std::shared_ptr<const Terms> end_;
  const PassTerms first_;
  PassTerms later_;
};

template <class Real>
void takeStage(DiffusionPasses<Real>& passes, const typename DiffusionPasses<Real>::Conductor& conductor,
               std::vector<Buffer>& arrays, int j, int stages, double stableSteps, StageTerms<Real>* terms) {
  const double scale = 1 / stableStepsCoveredBy(stages);
  const double firstMultiple = legendreWeight(1) * scale;
  const double mu = (2. * j - 1) / j * legendreWeight(j) / legendreWeight(j - 1);
  const double nu = -(j - 1.) / j * legendreWeight(j) / legendreWeight(j - 2);
  const double previousMultiple = j == 2 ? firstMultiple : 1;
  const double olderMultiple = j == 2 ? 0 : j == 3 ? firstMultiple : 1;
  // The fraction of the step that each stage has reached.
  const double previousTime = j == 2 ? firstMultiple : stableStepsCoveredBy(j - 1) * scale;
  if (j <= 3) arrays[j % 2] = passes.allocate();
  passes.stage(arrays[j % 2], conductor, {}, mu * scale * stableSteps * previousMultiple,
               {arrays[j == 2 ? plainChange : (j - 1) % 2], mu * previousMultiple},
               {arrays[j <= 3 ? plainChange : j % 2], nu * olderMultiple},
               {arrays[plainChange], mu * scale * legendreWeight(j - 1)},
               terms != nullptr ? &terms->ofLaterStage(previousTime / previousMultiple) : nullptr);
  if (terms != nullptr) terms->hold(arrays[j % 2], stableStepsCoveredBy(j) * scale);
}

}  // namespace

template <class Real>
Diffuser<Real>::Diffuser(Context& context, const Grid& grid, const PassExecutor& executor)
    : executor_(executor), stiffness_(diffusionStiffness(grid)), passes_(context, grid, stiffness_) {}

template <class Real>
double Diffuser<Real>::passesFor(double stableSteps, bool mayBeImplicit) {
  const double longest = stableStepsCoveredBy(mostStages);
  if (stableSteps > longest)
    return (mayBeImplicit && std::isfinite(stableSteps) ? 1 : stableSteps / longest) * mostStages;
  return stableSteps > 1 ? stagesFor(stableSteps) : 1;
}

template <class Real>
Buffer Diffuser<Real>::advance(Buffer values, const Job& job) {
  // Terms that only feed the field set no limit, and take one plain step.
  const double stable = job.stiffnessWithTerms ? std::min(1 / *job.stiffnessWithTerms, 100 * job.duration)
                                               : stableStep(job.diffusivity);
  if (!std::isfinite(stable)) return values;
  const double total = job.duration / stable;
  if (job.userChoseStep && !job.stiffnessWithTerms && isPlain(job.diffusivity, job.duration))
    return plainSteps(std::move(values), job, total, job.repeats);

  // A long super-step overshoots on sharp data, so none is longer than half the time already diffused. An
  // implicit step costs about as much as the longest super-step.
  const Geometry* mesh = job.source != nullptr && job.source->balance.geometry().grid().mesh
                             ? &job.source->balance.geometry()
                             : nullptr;
  const double longestExplicit =
      stableStepsCoveredBy(mesh == nullptr                  ? mostStages
                           : asMesh(*mesh).hasCorrections() ? mostStagesWithCorrections
                                                            : mostStagesOnMesh);
  Job unbounded = job;
  unbounded.low = -infinity<double>;
  unbounded.high = infinity<double>;
  double done = 0;
  double leap = 0;
  // An implicit step damps whatever it cannot follow, so the first need not be as short as the smallest
  // cell's.
  const double shortest =
      mesh != nullptr && job.rangeIfImplicit && total > 32 * longestExplicit ? total / 32 : 0.5;
  for (bool finished = false; !finished;) {
    double longest = std::max({(job.elapsed / stable + done) / 2, shortest, leap});
    if (!job.rangeIfImplicit) longest = std::min(longest, longestExplicit);
    const double pieces = std::ceil((total - done) / longest - 1e-6);
    finished = pieces <= 1;
    const Piece piece{stable, done, (total - done) / std::max(pieces, 1.0)};
    const Buffer before =
        std::exchange(values, take(values, mesh != nullptr ? unbounded : job, piece, longestExplicit, leap));
    if (mesh != nullptr) {
      keepWithinBounds<Real>(*mesh, before, values, job.low, job.high);
      job.source->balance.hold(*job.source->at(piece.timeAt(1)), values.as<Real>());
    }
    done += piece.length;
  }
  if (mesh != nullptr) refreshHalos(mesh->context(), mesh->grid(), {values});
  return values;
}

template <class Real>
Buffer Diffuser<Real>::take(const Buffer& values, const Job& job, const Piece& piece, double longestExplicit,
                            double& leap) {
  if (job.rangeIfImplicit && piece.length > longestExplicit) {
    const double length = std::min(piece.length, longestImplicitStep) * piece.stableStep;
    KeptSystem passing;
    KeptSystem& system =
        job.source->balance.geometry().grid().mesh ? systems_[job.source->field.index] : passing;
    double change = 0;
    Buffer result = stepImplicitly<Real>(
        *job.source, values, {piece.timeAt(1) - length, length, *job.rangeIfImplicit, job.low, job.high},
        system, change);
    leap = change <= settledFraction ? 32 * piece.length : 0;
    return result;
  }
  // A plain step is first order, which shows only until the shortest waves have died away.
  const double longestPlain = job.elapsed / piece.stableStep + piece.begin < 16 ? 0.03 : 0.5;
  if (piece.length > longestPlain) return superStep(values, job, piece);
  return job.stiffnessWithTerms ? plainStepWithTerms(values, job, piece)
                                : plainSteps(values, job, piece.length, 1);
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
Buffer Diffuser<Real>::plainStepWithTerms(const Buffer& values, const Job& job, const Piece& piece) {
  const std::shared_ptr<const Terms> middle = job.source->at(piece.timeAt(0.5));
  const std::shared_ptr<const Terms> end =
      middle->summary.hasHolds ? job.source->at(piece.timeAt(1)) : middle;
  Balance& balance = job.source->balance;
  return apply(1, {values}, job, [&](Passes& passes, const auto& conductor, Buffers arrays) {
    const Buffer next = passes.plainStep(arrays[0], conductor, piece.length,
                                         {*job.source, *middle, piece.stableStep, job.diffusivity});
    balance.hold(*end, next.as<Real>());
    return Buffers{next};
  })[0];
}

template <class Real>
Buffer Diffuser<Real>::superStep(const Buffer& values, const Job& job, const Piece& piece) {
  std::unique_ptr<StageTerms<Real>> terms;
  if (job.stiffnessWithTerms) {
    terms = std::make_unique<StageTerms<Real>>(
        *job.source, values, std::array{piece.timeAt(0), piece.timeAt(1)}, piece.stableStep, job.diffusivity);
  }
  const double stableSteps = piece.length;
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
                         {start, 0}, terms ? &terms->ofFirstStage() : nullptr);
            if (terms) terms->hold(arrays[plainChange], 1);
          }
          for (int j = std::max(2, done + 1); j <= last; ++j)
            takeStage(passes, conductor, arrays, j, stages, stableSteps, terms.get());
          if (last < stages)
            return Buffers(arrays.begin(), arrays.begin() + (done == 0 ? startValues : plainChange));
          const Buffer& sum = arrays[(stages + 1) % 2];
          passes.addIncrement(sum, start, arrays[stages % 2], job.low, job.high);
          if (terms) job.source->balance.hold(terms->atEnd(), sum.as<Real>());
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
