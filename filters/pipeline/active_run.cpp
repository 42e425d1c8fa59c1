#include "filters/pipeline/active_run.h"

#include <cmath>

#include "filters/arrays/points.h"
#include "filters/pipeline/medium_series.h"
#include "filters/pipeline/work_ahead.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

/// The frame that follows `time`, if the step there from `last` was no longer than that between two frames.
std::optional<double> nextFrameAfter(const Schedule& schedule, double last, double time) {
  constexpr double slack = Schedule::frameSlack;
  const double spacing = schedule.frameSpacing();
  if (!schedule.animate || spacing == 0) return std::nullopt;
  const double place = schedule.elapsedAt(time) / spacing;
  const double move = place - schedule.elapsedAt(last) / spacing;
  if (move == 0 || std::abs(move) > 1 + slack) return std::nullopt;
  const double next = move > 0 ? std::floor(place + slack) + 1 : std::ceil(place - slack) - 1;
  if (next < 0 || next >= schedule.frameCount) return std::nullopt;
  return schedule.frameTime(int(next));
}

std::size_t outputBytes(const Frame& frame) {
  std::size_t kibibytes = 0;
  for (vtkDataObject* output : frame.outputs) kibibytes += output->GetActualMemorySize();
  return kibibytes << 10U;
}

/// The points were made before the last frame was drawn. They must look newer, or what VTK cached for that
/// frame, such as the cells' bounds, would be taken for this one's.
void handOver(vtkDataObject* written, vtkDataObject* output) {
  output->ShallowCopy(written);
  auto* shapes = vtkPolyData::SafeDownCast(output);
  if (shapes != nullptr && shapes->GetPoints() != nullptr)
    setCoordinates(shapes, shapes->GetPoints()->GetData());
}

}  // namespace

struct ActiveRun::NextFrame {
  Schedule schedule;
  double time;
  vtkMTimeType editTime;  ///< of the filter
  /// Empty if only the steps are taken ahead.
  std::vector<vtkSmartPointer<vtkDataObject>> outputs{};
  std::vector<std::string> warnings{};
  std::optional<State> written{};
};

ActiveRun::ActiveRun(vtkObject* filter, Context& context, std::unique_ptr<Run> run, double duration,
                     std::size_t spareBytes, std::size_t ceilingBytes)
    : filter_(filter),
      context_(context),
      run_(std::move(run)),
      timeline_(context, run_->simulation()),
      duration_(duration),
      spareBytes_(spareBytes),
      ceilingBytes_(ceilingBytes) {
  // On the CPU, loading and computing would only compete for the cores.
  MediumSeries* series = run_->series();
  if (series != nullptr && context.device().isGpu() && context.ranks().isAlone()) feedFrom(*series);
}

ActiveRun::~ActiveRun() {
  WorkAhead::drop(filter_);
}

bool ActiveRun::serves(double duration) const {
  return duration == duration_ || (duration * duration_ > 0 && !run_->stepsDependOnDuration());
}

void ActiveRun::feedFrom(MediumSeries& series) {
  if (series.mediumClock().isSteady()) return;
  const auto endOfInterval = [this, &series](double elapsed) {
    const std::size_t bytes = series.bytesToLoadAhead();
    return bytes > 0 && setAside(forNextTimeStep_, bytes) ? series.mediumClock().intervalAfter(elapsed).end
                                                          : infinity<double>;
  };
  timeline_.setFeed({endOfInterval, [&series](double elapsed) { series.loadAhead(elapsed); }});
}

bool ActiveRun::setAside(std::size_t& share, std::size_t bytes) {
  const bool fits = bytes <= spareBytes_ / 4;
  share = fits ? bytes : 0;
  timeline_.setCheckpoints(std::min(forCheckpoints_, spareBytes_ / 2 - forNextFrame_ - forNextTimeStep_),
                           frameSpacing_);
  return fits;
}

void ActiveRun::keepCheckpoints(const Schedule& schedule, std::size_t mostBytes) {
  forCheckpoints_ = schedule.animate ? mostBytes : 0;
  frameSpacing_ = schedule.frameSpacing();
  setAside(forNextFrame_, forNextFrame_);
}

bool ActiveRun::foresaw(double time) const {
  return next_ && next_->time == time && next_->editTime == filter_->GetMTime();
}

State ActiveRun::writeFrame(Frame& frame) {
  WorkAhead::drop(filter_);
  const MemoryPool::Ceiling ceiling(context_.device().pool(), ceilingBytes_);
  const bool isWritten = foresaw(frame.time) && next_->written;
  if (!isWritten) next_.reset();
  State state = isWritten ? *next_->written : run_->writeFrame(frame);
  if (const std::unique_ptr<NextFrame> ahead = std::move(next_)) {
    timeline_.settleGuess();
    for (std::size_t port = 0; port < frame.outputs.size(); ++port)
      handOver(ahead->outputs[port], frame.outputs[port]);
    frame.warnings = ahead->warnings;
  }
  stateBytes_ = state.bytes();
  return state;
}

void ActiveRun::lookAhead(const Frame& frame) {
  const std::optional<double> last = std::exchange(lastTime_, frame.time);
  // The ranks could not agree on when to stop without talking to each other on the side.
  if (!last || !context_.ranks().isAlone()) return;
  const std::optional<double> time = nextFrameAfter(frame.schedule, *last, frame.time);
  if (!time) return;
  // Times that lie closer than the frames do will not be asking for that frame next.
  const bool isLikely = std::abs(frame.time - *last) > 0.999 * frame.schedule.frameSpacing();
  const bool writes =
      isLikely && run_->writesFramesAhead() && setAside(forNextFrame_, 2 * stateBytes_ + outputBytes(frame));
  if (!writes && !setAside(forNextFrame_, 2 * stateBytes_)) return;
  next_ = std::make_unique<NextFrame>(NextFrame{frame.schedule, *time, filter_->GetMTime()});
  for (std::size_t port = 0; writes && port < frame.outputs.size(); ++port)
    next_->outputs.push_back(vtk::TakeSmartPointer(frame.outputs[port]->NewInstance()));
  WorkAhead::plan(filter_, context_.device(), [this] { prepare(*next_); });
}

void ActiveRun::prepare(NextFrame& next) {
  const MemoryPool::Ceiling ceiling(context_.device().pool(), ceilingBytes_);
  Frame frame{next.schedule, timeline_, next.time, {next.outputs.begin(), next.outputs.end()}};
  timeline_.prepare(frame.elapsed());
  if (next.outputs.empty()) return;
  State state = run_->writeFrame(frame);
  next.warnings = std::move(frame.warnings);
  next.written = std::move(state);
}

}  // namespace kinema
