#include "filters/grid/subsample.h"

#include <algorithm>

#include "core/counter_random.h"
#include "vtkDataArray.h"

namespace kinema {
namespace {

/// Every sample of a small grid; of a large one, short runs from all over it.
std::vector<double> readSpread(Ranks& ranks, const GridLayout& layout, const SampleReader& reader) {
  constexpr int run = 16;
  const std::int64_t count = layout.wholeGrid().count();
  const std::int64_t allRuns = divideRoundingUp<std::int64_t>(count, run);
  const std::int64_t runs = std::min(allRuns, std::clamp<std::int64_t>(allRuns / 64, 512, 2048));
  std::vector<double> own;
  for (std::int64_t n = 0; n < runs; ++n) {
    const std::int64_t begin = n * allRuns / runs;
    const std::int64_t end = (n + 1) * allRuns / runs;
    const auto choices = double(end - begin);
    const std::int64_t first = run * (begin + std::int64_t(choices * CounterRandom(0, n).uniform()));
    forEachOwnedRun(ranks, layout, first, int(std::min<std::int64_t>(run, count - first)),
                    [&](std::int64_t from, int length) {
                      own.resize(own.size() + length);
                      reader.read(from, length, &own[own.size() - length]);
                    });
  }
  if (ranks.isAlone()) return own;
  std::string bytes;
  for (const std::string& part :
       ranks.gatherBytes({reinterpret_cast<char*>(own.data()), own.size() * sizeof(double)}))
    bytes += part;
  std::vector<double> all(bytes.size() / sizeof(double));
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(all.data()));
  return all;
}

}  // namespace

std::vector<SubsampledComponent> subsample(Ranks& ranks, const GridShape& shape, const GridOptions& options,
                                           const GridMedium& medium, const std::vector<FoundArray>& evolved) {
  std::vector<SubsampledComponent> columns;
  for (int w = 0; w < 3 && medium.velocity(); ++w) {
    const VectorSource::Component& component = medium.velocity()->components[w];
    if (component.found) columns.push_back({component, true});
  }
  for (const FoundArray& found : evolved) columns.push_back({{found, 0}});

  for (const bool onCells : {false, true}) {
    const auto isHere = [&](const SubsampledComponent& column) {
      return column.source.found.onCells == onCells;
    };
    if (std::none_of(columns.begin(), columns.end(), isHere)) continue;
    GridLayout layout(shape, onCells, options);
    layout.distribute(ranks, 1);
    std::vector<bool> isSolid;
    const auto read = [&](const SampleReader& reader) {
      std::vector<double> values = readSpread(ranks, layout, reader);
      isSolid.resize(values.size());
      for (std::size_t n = 0; n < values.size(); ++n) isSolid[n] = isSolid[n] || std::isnan(values[n]);
      return values;
    };
    for (const SampleReader& reader : medium.solidReaders(layout)) read(reader);
    for (SubsampledComponent& column : columns) {
      if (!isHere(column)) continue;
      const FillValues fills{column.isVelocity,
                             column.isVelocity ? withoutZero(options.fillValues) : options.fillValues};
      column.values = read({shape, layout, column.source.found, column.source.index, fillValuesToNan(fills)});
    }
    for (SubsampledComponent& column : columns) {
      for (std::size_t n = 0; n < isSolid.size() && isHere(column); ++n) {
        if (isSolid[n]) column.values[n] = notANumber<double>;
      }
    }
  }
  return columns;
}

}  // namespace kinema
