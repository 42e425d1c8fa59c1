#include "filters/steady/voxel_image.h"

#include <algorithm>
#include <set>

#include "core/simd.h"
#include "filters/arrays/settings.h"
#include "filters/grid/subsample.h"

namespace kinema {
namespace {

/// Each label's diffusivity, and `otherwise` for any other value. A label such as 0.1 is typed in Double and
/// may be stored in Single.
SampleReader::Prepare lookUp(const std::vector<double>& labels, const std::vector<double>& diffusivities,
                             double otherwise) {
  return [=](double* values, int count) {
    host::withBestSimd([&] {
      std::array<double, SampleReader::block + 1> stored;
      std::copy_n(values, count, stored.data());
      std::fill_n(values, count, otherwise);
      for (std::size_t n = 0; n < labels.size(); ++n) {
        const double exact = labels[n];
        const double rounded = exact == std::floor(exact) ? exact : float(exact);
        const double diffusivity = diffusivities[n];
        for (int i = 0; i < count && diffusivity > 0; ++i)
          values[i] = choose(both(stored[i] != exact, stored[i] != rounded), values[i], diffusivity);
      }
    });
  };
}

std::string listed(const std::set<double>& values) {
  std::string text;
  for (const double value : values) text += concat(text.empty() ? "" : ", ", value);
  return text;
}

}  // namespace

GridLayout voxelLayout(const GridShape& shape, bool onCells) {
  GridLayout layout(shape, onCells, {});
  for (Axis& axis : layout.grid.axes) {
    if (std::exchange(axis.cellCentred, true) || axis.nodes.empty()) continue;
    // A voxel reaches halfway to its neighbours, and as far again at the ends.
    const std::vector<double> points = axis.nodes;
    const double margin = points[1] / 2;
    for (int i = 1; i < axis.size; ++i) axis.nodes[i] = margin + (points[i - 1] + points[i]) / 2;
    axis.nodes.push_back(2 * (margin + points.back()) - axis.nodes.back());
  }
  return layout;
}

Phases::Phases(const std::vector<double>& labels, const std::vector<double>& diffusivities)
    : labels_(labels), diffusivities_(diffusivities.empty() ? std::vector{1.0} : diffusivities) {
  if (labels.empty()) throw Error("LabelValues is empty, so nothing conducts. List the labels of the pores.");
  if (diffusivities_.size() != 1 && diffusivities_.size() != labels.size()) {
    throw Error("LabelDiffusivities has ", diffusivities.size(), " values for ", labels.size(),
                " in LabelValues. Give one value, or one for each label.");
  }
  diffusivities_.resize(labels.size(), diffusivities_.front());
  for (const double label : labels) {
    checkFinite("One of LabelValues", label);
    if (std::count(labels.begin(), labels.end(), label) > 1)
      throw Error("LabelValues has ", label, " twice. List each label once.");
  }
  for (const double value : diffusivities_) checkNotNegative("One of LabelDiffusivities", value);
  if (*std::max_element(diffusivities_.begin(), diffusivities_.end()) == 0)
    throw Error("LabelDiffusivities is 0, so nothing conducts. Make it above 0.");
}

double Phases::select(const ArraySelection& labels, MediumSelection& medium) const {
  const double largest = *std::max_element(diffusivities_.begin(), diffusivities_.end());
  medium.labels = labels;
  medium.labelSolidToNan = lookUp(labels_, diffusivities_, notANumber<double>);
  std::vector<double> relative = diffusivities_;
  for (double& value : relative) value /= largest;
  if (std::any_of(relative.begin(), relative.end(), [](double value) { return value != 0 && value != 1; })) {
    medium.diffusivity = labels;
    medium.toDiffusivity = lookUp(labels_, relative, 0);
  }
  return largest;
}

std::string Phases::review(Ranks& ranks, vtkDataSet* grid, const GridShape& shape, const FoundArray& labels,
                           std::string& whenNoneConducts) const {
  constexpr std::size_t mostListed = 12;
  constexpr std::size_t fewestInGreyImage = 48;
  std::set<double> seen;
  for (const SubsampledComponent& column : subsample(ranks, shape, {}, GridMedium(grid, shape, {}), {labels}))
    std::copy_if(column.values.begin(), column.values.end(), std::inserter(seen, seen.end()),
                 [](double value) { return isFinite(value); });
  const std::string held = seen.size() <= mostListed
                               ? "holds " + listed(seen)
                               : concat("runs from ", *seen.begin(), " to ", *seen.rbegin());
  whenNoneConducts = concat("No voxel has a label in LabelValues (", listed({labels_.begin(), labels_.end()}),
                            "), or every such voxel is masked. The array '", labels.name(), "' ", held,
                            ". Set LabelValues to the labels of the pores.");
  if (seen.size() < fewestInGreyImage * labels_.size()) return "";
  return concat(
      "The array '", labels.name(), "' has ", seen.size(), " or more different values, so it may not be ",
      "segmented. Only voxels equal to one of LabelValues conduct. Make labels with Calculator, as in \"",
      labels.name(), "\" < ", roundedEstimate(*seen.begin() / 2 + *seen.rbegin() / 2), ".");
}

}  // namespace kinema
