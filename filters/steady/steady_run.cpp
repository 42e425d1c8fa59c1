#include "filters/steady/steady_run.h"

#include "filters/arrays/field_data.h"

namespace kinema {

State SteadyRun::writeFrame(Frame& frame) {
  const ShownGrid output = series_->passInput(frame, 0);
  const SolveReport report = solve_(*series_, frame, output);
  setFieldCount(frame.outputs[0], "KinemaIterations", report.iterations);
  setFieldNumbers(frame.outputs[0], "KinemaResidual", {report.residual});
  series_->reportWarnings(frame);
  return {};
}

template <class Real>
void writeField(Context& context, const GridLayout& layout, const SteadyField& field, const std::string& name,
                const std::string& fluxName, const ShownGrid& output) {
  EvolvedArray(name, layout.onCells).writeToOutput<Real>(context, layout, &field.values, output);
  EvolvedArray(fluxName, layout.onCells, 3).writeToOutput<Real>(context, layout, field.flux.data(), output);
}

template void writeField<float>(Context&, const GridLayout&, const SteadyField&, const std::string&,
                                const std::string&, const ShownGrid&);
template void writeField<double>(Context&, const GridLayout&, const SteadyField&, const std::string&,
                                 const std::string&, const ShownGrid&);

}  // namespace kinema
