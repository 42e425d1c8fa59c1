#include "filters/tracking/wind_input.h"

#include <algorithm>

#include "filters/arrays/composite.h"
#include "filters/arrays/field_data.h"
#include "filters/grid/fill_review.h"
#include "filters/grid/grid_velocity.h"
#include "filters/mesh/mesh_defaults.h"
#include "filters/particles/grid_input.h"
#include "filters/particles/mesh_input.h"
#include "vtkDataSet.h"
#include "vtksys/SystemTools.hxx"

namespace kinema {
namespace {

std::unique_ptr<FlowInput> windOnGrid(InputSeries& input, const MeshSelection& selection, double time,
                                      const OpenGridSeries& openGrid) {
  vtkDataObject* whole = input.wholeGridAt(time);
  std::unique_ptr<GridSeries> series = openGrid(whole, {selection.velocity, {}, {}});
  const GridMedium medium(gridIn(whole), series->shape(), series->selection());
  GridLayout layout(series->shape(), medium.velocity().value().isOnCells(), selection.options);
  series->addWarnings(
      reviewFillValues(subsample(input.ranks(), series->shape(), selection.options, medium, {}), false));
  return std::make_unique<GridInput>(std::move(series), std::move(layout), std::nullopt,
                                     selection.options.isLongitudeLatitude, BoundaryNames());
}

std::unique_ptr<FlowInput> windOnMesh(InputSeries& input, const MeshSelection& selection,
                                      const RunSettings& settings, BeyondData beyondData,
                                      const MediumSeries::OriginOf& originOf) {
  const MeshBlocks blocks = meshBlocksOf(input.ranks(), input.at(settings.startTime));
  const MeshMedium medium(input.ranks(), blocks, selection);
  auto series =
      std::make_unique<MeshSeries>(input, blocks, medium, meshOptionsOf(selection.options, MeshHalo::whole),
                                   settings, beyondData, originOf);
  if (const std::vector<SubsampledComponent> columns = medium.subsample(); !columns.empty())
    series->addWarnings(reviewFillValues(columns, false));
  return std::make_unique<MeshInput>(std::move(series), blocks, BoundaryNames());
}

std::string reviewTimes(const std::vector<double>& times, const RunSettings& settings) {
  const double first = std::min(settings.startTime, settings.startTime + settings.duration);
  const double last = std::max(settings.startTime, settings.startTime + settings.duration);
  const double slack = 1e-6 * (times.back() - times.front());
  if (first >= times.front() - slack && last <= times.back() + slack) return "";
  const std::string both = concat("Its time steps go from ", times.front(), " to ", times.back(),
                                  ", and the run from ", first, " to ", last, ". ");
  if (last < times.front() + slack || first > times.back() - slack) {
    throw Error("The wind covers none of the run's times. ", both,
                "Move the run, or give WindSource the input's clock with Temporal Shift Scale.");
  }
  return concat("The wind covers only part of the run's times, so its nearest time step is held. ", both,
                "Shorten or move the run, or set BeyondData to Hold or Loop.");
}

std::string reviewPlaces(const FlowInput& wind, const FlowInput& flow) {
  std::string warning;
  for (int w = 0; w < 3; ++w) {
    // Along an axis that it lacks, a wind is the same everywhere. Along one that the flow lacks, the seeds
    // decide.
    if (!wind.spans(w) || !flow.spans(w)) continue;
    const double low = flow.bounds().low[w];
    const double high = flow.bounds().high[w];
    double shift = 0;
    if (w == 0 && flow.isInDegrees()) {
      if (!wind.middleLongitude() && wind.bounds().extent().x > 270) continue;
      shift = 360 * std::round((flow.bounds().middle().x - wind.bounds().middle().x) / 360);
    }
    const double from = wind.bounds().low[w] + shift;
    const double to = wind.bounds().high[w] + shift;
    const std::string both = concat("Along ", "XYZ"[w], " it goes from ", wind.bounds().low[w], " to ",
                                    wind.bounds().high[w], ", and the input from ", low, " to ", high, ". ");
    if (to <= low || from >= high) {
      throw Error("The wind covers none of the input. ", both, "Give a WindSource in the input's coordinates",
                  w == 2 ? ", or one level of it with Slice or Extract Subset."
                         : ". In the NetCDF reader, turn off Spherical Coordinates.");
    }
    const double slack = (high - low) / 100;
    if (warning.empty() && (from > low + slack || to < high - slack))
      warning = concat("The wind covers only part of the input, and is 0 elsewhere. ", both,
                       "Give a larger WindSource.");
  }
  return warning;
}

}  // namespace

std::string reviewClocks(vtkDataObject* wind, vtkDataObject* flow) {
  const auto unitsOf = [](vtkDataObject* data) {
    const std::vector<vtkDataSet*> blocks = isEmpty(data) ? std::vector<vtkDataSet*>() : blocksOf(data);
    return blocks.empty() ? "" : fieldText(blocks.front(), "time_units");
  };
  const std::string ofWind = unitsOf(wind);
  const std::string ofFlow = unitsOf(flow);
  // One may give the time of day where the other leaves it out.
  const auto [shorter, longer] = std::minmax(ofWind, ofFlow);
  const bool isMidnight = longer.find_first_not_of(" 0:.TZUC", shorter.size()) == std::string::npos;
  if (shorter.empty() || (longer.rfind(shorter, 0) == 0 && isMidnight)) return "";
  return concat(
      "The wind's times are in '", ofWind, "', and the input's in '", ofFlow,
      "', but they are taken as they are. Give WindSource the input's clock with Temporal Shift Scale.");
}

std::string aboutWind(const std::string& message) {
  std::string text = message;
  vtksys::SystemTools::ReplaceString(text, "Velocity", "WindVelocity");
  vtksys::SystemTools::ReplaceString(text, "WindVelocityX, WindVelocityY and WindVelocityZ",
                                     "WindVelocityX and WindVelocityY");
  return "In the wind: " + text;
}

std::unique_ptr<FlowInput> openWind(InputSeries& input, const MeshSelection& selection,
                                    const RunSettings& settings, BeyondData beyondData,
                                    const MediumSeries::OriginOf& originOf, const OpenGridSeries& openGrid) {
  try {
    std::unique_ptr<FlowInput> wind = !selection.isAlongGrid && input.isGridAt(settings.startTime)
                                          ? windOnGrid(input, selection, settings.startTime, openGrid)
                                          : windOnMesh(input, selection, settings, beyondData, originOf);
    wind->series().allowStillness();
    return wind;
  } catch (const Error& error) {
    throw Error("", aboutWind(error.what()));
  }
}

std::vector<std::string> reviewCoverage(const FlowInput& wind, const std::vector<double>& times,
                                        const FlowInput& flow, const RunSettings& settings,
                                        BeyondData beyondData) {
  return {reviewPlaces(wind, flow),
          times.size() > 1 && beyondData == BeyondData::Warn ? reviewTimes(times, settings) : ""};
}

}  // namespace kinema
