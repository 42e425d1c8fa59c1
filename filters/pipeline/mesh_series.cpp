#include "filters/pipeline/mesh_series.h"

#include "advection/mesh/mesh_tracing.h"
#include "core/devices/side_thread.h"
#include "filters/mesh/mesh_prototype.h"
#include "volumes/mesh_medium.h"
#include "vtkDataSet.h"

namespace kinema {

MeshSeries::MeshSeries(InputSeries& input, const MeshBlocks& blocks, const MeshMedium& medium,
                       const MeshOptions& options, const RunSettings& settings, BeyondData beyondData,
                       const OriginOf& originOf)
    : MediumSeries(input, settings, beyondData),
      selection_(medium.selection()),
      velocityIsOnCells_(medium.isOnCells()),
      mesh_(PreparedMesh::of(input.ranks(), blocks, options)) {
  if (input.times().size() < 2) checked_[{&input, 0}] = input.at(settings.startTime)->GetMTime();
  const vtkSmartPointer<vtkDataSet> prototype = prototypeOf(ranks(), blocks);
  const std::vector<FoundArray> arrays = medium.arraysIn(prototype);
  const auto quoted = [&](const ArraySelection& array) {
    return "'" + findArray(prototype, array, "", 1, 1).name() + "'";
  };
  names_.velocityName = medium.label();
  if (selection_.diffusivity.isSet()) names_.diffusivityName = quoted(selection_.diffusivity);
  for (const MapSelection& map : selection_.maps) names_.mapNames.push_back(quoted(map.array));
  if (arrays.empty()) return;
  const std::string still =
      concat("The velocity ", medium.label(),
             " is 0 everywhere, so it moves nothing. Check Velocity, or VelocityX, VelocityY and VelocityZ");
  setMediumInput(originOf(arrays), selection_.hasVelocity ? still : "");
}

double MeshSeries::bytesToTraceOn(const Device& device, bool usesDouble) const {
  // Preparing the mesh is over before the flow is read.
  const double flow = meshFlowBytes(mesh_->size(), mediumClock().isSteady(), velocityIsOnCells_, usesDouble,
                                    !ranks().isAlone());
  return std::max(mesh_->bytesOn(device, usesDouble), mesh_->size().keptBytes(usesDouble) + flow);
}

// A source may give other data when it is asked again, so each read is checked.
MeshBlocks MeshSeries::checkedStep(InputSeries& series, int step) {
  vtkDataObject* piece = series.at(series.timeOfStep(step));
  MeshBlocks blocks = meshBlocksOf(ranks(), piece, true);
  vtkMTimeType& checked = checked_[{&series, step}];
  if (checked != piece->GetMTime()) mesh_->requireSame(blocks, series.timeOfStep(step));
  checked = piece->GetMTime();
  return blocks;
}

vtkDataObject* MeshSeries::shownAt(double elapsed) {
  const int step = inputClock_.stepShownAt(elapsed);
  vtkDataObject* piece = input_.at(input_.timeOfStep(step));
  if (ranks().any(checked_[{&input_, step}] != piece->GetMTime())) checkedStep(input_, step);
  return piece;
}

template <class Real>
MeshProblem MeshSeries::problem(Context& context) {
  MeshProblem problem;
  const auto load = [this](Context& loading, int step) {
    const MeshBlocks blocks = checkedStep(*mediumInput_, step);
    const MeshStep loaded =
        loadStep(step, [&] { return MeshMedium(ranks(), blocks, selection_).upload<Real>(loading, *mesh_); });
    return LoadedStep(loaded,
                      loaded.velocities.bytes() + loaded.solidPoints.bytes() + loaded.solidCells.bytes());
  };
  problem.load = loaderOf<MeshStep>(context, load, {concat(sizeof(Real)), mesh_}, false);
  problem.noteMotion = [this] { noteMotion(); };
  problem.velocityName = names_.velocityName;
  problem.periods = mesh_->periods();
  problem.speedUnit = 1 / selection_.options.velocityScale();
  problem.halo = mesh_->halo();
  return problem;
}

MeshArrays MeshSeries::arraysAt(Context& context, int step, bool samplesAreCells) {
  if (mediumInput_ == nullptr) return {};
  const MeshBlocks blocks = checkedStep(*mediumInput_, step);
  Context host = hostContextOf(context);
  return loadStep(
      step, [&] { return MeshMedium(ranks(), blocks, selection_).readAll(host, *mesh_, samplesAreCells); });
}

template <class Real>
MediumSource MeshSeries::mediumSource(Context& context, const ControlVolumes& volumes) {
  MediumSource source = names_;
  source.load = [this, &context, &volumes](int step) {
    const MeshArrays arrays = arraysAt(context, step, volumes.onCells());
    return loadStep(step, [&] { return mediumStepOf<Real>(context, volumes, arrays); });
  };
  listenTo(source);
  if (!selection_.hasVelocity) return source;
  const auto openerIn = [&](auto zero) {
    using Traced = decltype(zero);
    return [this, &context] {
      SideThread::leaveToMainThread();
      return MeshTracing::Flow<Traced>{mesh_->on<Traced>(context), problem<Traced>(context)};
    };
  };
  source.tracing = std::make_shared<MeshTracing>(MeshTracing{{openerIn(0.0F), openerIn(0.0)}});
  return source;
}

template MeshProblem MeshSeries::problem<float>(Context&);
template MeshProblem MeshSeries::problem<double>(Context&);
template MediumSource MeshSeries::mediumSource<float>(Context&, const ControlVolumes&);
template MediumSource MeshSeries::mediumSource<double>(Context&, const ControlVolumes&);

}  // namespace kinema
