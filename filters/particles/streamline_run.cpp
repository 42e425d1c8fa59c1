#include "filters/particles/streamline_run.h"

#include <algorithm>
#include <numeric>

#include "core/thread_pool.h"
#include "filters/arrays/points.h"
#include "filters/pipeline/trails.h"
#include "vtkCellData.h"
#include "vtkIdTypeArray.h"
#include "vtkPolyData.h"
#include "vtkUnsignedCharArray.h"

namespace kinema {
namespace {

template <class Byte>
vtkSmartPointer<vtkDataArray> arrayOfBytes(const std::vector<Byte>& values, const char* name) {
  const vtkNew<vtkUnsignedCharArray> array;
  array->SetName(name);
  std::transform(values.begin(), values.end(), array->WritePointer(0, vtkIdType(values.size())),
                 [](Byte value) { return std::uint8_t(value); });
  return array.Get();
}

vtkSmartPointer<vtkCellArray> cellsOf(const std::vector<std::int64_t>& starts) {
  const vtkNew<vtkIdTypeArray> offsets;
  const vtkNew<vtkIdTypeArray> connectivity;
  std::copy(starts.begin(), starts.end(), offsets->WritePointer(0, vtkIdType(starts.size())));
  vtkIdType* ids = connectivity->WritePointer(0, starts.back());
  parallelForRanges(starts.back(), 1 << 18,
                    [&](std::int64_t begin, std::int64_t end) { std::iota(ids + begin, ids + end, begin); });
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(offsets, connectivity);
  return cells;
}

class StreamlineRun final : public ParticleRun {
public:
  StreamlineRun(Context& context, ParticleRequest request, const LineSettings& settings,
                LineDirection direction)
      : ParticleRun(context, std::move(request)), settings_(settings), direction_(direction) {
    settings_.isInDegrees = request_.flow->isInDegrees();
    settings_.budgetBytes = double(trailBudget(context, request_.spareBytes()));
  }

  State writeFrame(Frame& frame) override {
    State state = frame.timeline.stateAt(0);
    std::vector<SampledArray> sampled;
    sampled.reserve(request_.sampledArrays.size());
    for (const std::string& name : request_.sampledArrays)
      sampled.push_back(request_.flow->sampled(context_, request_.usesDouble, name, 0));
    const Streamlines lines =
        traceStreamlines(context_, solver_.domain(), solver_.owners(), settings_, direction_, sampled);
    const SeedRange own = solver_.ownSeeds();

    auto* output = vtkPolyData::SafeDownCast(frame.outputs[0]);
    output->Initialize();
    setCoordinates(output, wrap(lines.columns[0], 3, "Points"));
    output->SetLines(cellsOf(lines.starts));
    vtkPointData* onPoints = output->GetPointData();
    for (std::size_t n = 0; n < sampled.size(); ++n)
      onPoints->AddArray(
          wrap(lines.columns[3 + n], int(sampled[n].planes.size()), request_.sampledArrays[n].c_str()));
    onPoints->AddArray(wrap(lines.columns[1], 3, "Velocity"));
    onPoints->AddArray(wrap(lines.columns[2], 1, "IntegrationTime"));
    onPoints->SetActiveVectors("Velocity");

    vtkCellData* onCells = output->GetCellData();
    for (int n = 0; request_.seeds && n < request_.seeds->arrays->GetNumberOfArrays(); ++n)
      onCells->AddArray(request_.seeds->arrays->GetAbstractArray(n));
    onCells->RemoveArray(vtkDataSetAttributes::GhostArrayName());  // its flags mean other things on cells
    const vtkNew<vtkIdTypeArray> seedIds;
    seedIds->SetName("SeedIds");
    vtkIdType* ids = seedIds->WritePointer(0, own.count);
    std::iota(ids, ids + own.count, own.first);
    onCells->AddArray(seedIds);
    onCells->AddArray(arrayOfBytes(lines.statuses, "Status"));
    onCells->AddArray(exitPatchArray(lines.exitPatches.data(), own.count));
    onCells->AddArray(arrayOfBytes(lines.ends, "ReasonForTermination"));
    describeFates(output, lines.statuses.data(), own.count);

    reportEnds(lines, frame);
    reportLeaks(lines.exitPatches.data(), own.count, frame);
    reportNameClashes({"Velocity", "IntegrationTime"}, nullptr, frame);
    request_.flow->series().reportWarnings(frame);
    state.steps = std::int64_t(context_.ranks().sum(double(lines.starts.back() - own.count)));
    state.lastStep = 0;
    return state;
  }

private:
  void reportEnds(const Streamlines& lines, Frame& frame) const {
    std::int64_t inSolids = 0;
    for (std::size_t n = 0; n < lines.statuses.size(); ++n)
      inSolids += int(lines.statuses[n] == ParticleStatus::StoppedAtSolid &&
                      lines.starts[n + 1] - lines.starts[n] == 1);
    reportStuckSeeds(std::count(lines.statuses.begin(), lines.statuses.end(), ParticleStatus::SeededOutside),
                     inSolids, frame);
  }

  LineSettings settings_;
  const LineDirection direction_;
};

}  // namespace

std::unique_ptr<Run> startStreamlineRun(ParticleRequest request, const LineSettings& settings,
                                        LineDirection direction) {
  const double components = request.sampledComponents();
  const double value = request.usesDouble ? sizeof(double) : sizeof(float);
  // A sampled array needs the particle at each point.
  const double tupleBytes = (7 + components) * value + (components > 0 ? sizeof(Particle<double>) : 0);
  const double round = bytesPerRound(request.ownSeeds(), settings.maximumSteps, tupleBytes);
  Context& context = request.start(round / value + components * request.flow->samples(), 0);
  return std::make_unique<StreamlineRun>(context, std::move(request), settings, direction);
}

}  // namespace kinema
