#include "filters/steady/steady_run.h"

#include "filters/arrays/field_data.h"

namespace kinema {

State SteadyRun::writeFrame(Frame& frame) {
  const ShownInput output = input_->passInput(frame, 0);
  const SolveReport report = solve_(*input_, frame, output);
  setFieldCount(frame.outputs[0], "KinemaIterations", report.iterations);
  setFieldNumbers(frame.outputs[0], "KinemaResidual", {report.residual});
  input_->series().reportWarnings(frame);
  return {};
}

InputInterval intervalOfStart(const MediumSeries& series) {
  InputInterval interval = series.mediumClock().intervalAfter(0);
  if (interval.weightAt(0) == 0) interval.second = interval.first;
  return interval;
}

void writeField(Context& context, bool usesDouble, const FieldSamples& samples, const SteadyField& field,
                const std::string& name, const std::string& fluxName, const ShownInput& output) {
  samples.write(context, usesDouble, {name, samples.onCells()}, &field.values, output);
  samples.write(context, usesDouble, {fluxName, samples.onCells(), 3}, field.flux.data(), output);
}

}  // namespace kinema
