#include "filters/grid/sample_reader.h"

#include <algorithm>

#include "core/simd.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/grid/distributed_grid.h"
#include "grid/kernels/pointwise.h"

namespace kinema {

namespace {

IndexBox allSamples(const GridShape& shape, bool onCells) {
  return {{},
          {shape.axes[0].samples(onCells), shape.axes[1].samples(onCells), shape.axes[2].samples(onCells)}};
}

}  // namespace

SampleReader::SampleReader(const GridShape& shape, const GridLayout& layout, FoundArray found, int component,
                           Prepare prepare)
    : shape_(shape),
      onCells_(layout.onCells),
      found_(found),
      component_(component),
      prepare_(std::move(prepare)) {
  if (!isDistributedArray(found.array)) return;
  const IndexBox needed =
      layout.toIndexAxes(layout.grid.ownedBox()).grownBy(found.onCells == onCells_ ? 0 : 1);
  part_ = fetchPart(found.array, needed.overlap(allSamples(shape, found.onCells)));
  found_.array = part_->array;
}

void SampleReader::readStored(std::int64_t first, int count, double* values) const {
  if (part_) first = part_->box.indexOf(allSamples(shape_, found_.onCells).sampleAt(first));
  readComponent(found_.array, component_, first, count, values);
  if (prepare_ != nullptr) prepare_(values, count);
}

void SampleReader::read(std::int64_t first, int count, double* values) const {
  if (found_.onCells == onCells_) return readStored(first, count, values);
  const int width = shape_.axes[0].samples(onCells_);
  const int height = shape_.axes[1].samples(onCells_);
  for (int done = 0; done < count;) {
    const std::int64_t row = (first + done) / width;
    const std::array start{int((first + done) % width), int(row % height), int(row / height)};
    const int length = std::min(count - done, width - start[0]);
    interpolateRow(start, length, values + done);
    done += length;
  }
}

SampleReader::Neighbours SampleReader::neighboursOf(int a, int at) const {
  const GridShape::IndexAxis& axis = shape_.axes[a];
  const int last = axis.samples(found_.onCells) - 1;
  if (a == faceAxis_) {
    const int layer = std::min(onCells_ ? at + 1 : at, last);
    return {layer, layer, 0.5};
  }
  if (onCells_) return {at, std::min(at + 1, last), 0.5};
  if (at == 0 || at > last) return {std::min(at, last), std::min(at, last), 0.5};
  const double lowFraction = (axis.node(at) - axis.node(at - 1)) / (axis.node(at + 1) - axis.node(at - 1));
  // A mean favours the wider cell; interpolation, the nearer centre.
  return {at - 1, at, faceAxis_ >= 0 ? 1 - lowFraction : lowFraction};
}

void SampleReader::interpolateRow(const std::array<int, 3>& first, int count, double* values) const {
  const int begin = neighboursOf(0, first[0]).low;
  const int length = neighboursOf(0, first[0] + count - 1).high - begin + 1;
  const std::int64_t width = shape_.axes[0].samples(found_.onCells);
  const std::int64_t height = shape_.axes[1].samples(found_.onCells);
  const Neighbours y = neighboursOf(1, first[1]);
  const Neighbours z = neighboursOf(2, first[2]);

  std::array<double, block + 1> stored{};
  std::array<double, block + 1> row{};
  for (int corner = 0; corner < 4; ++corner) {
    const bool highY = (corner & 1) != 0;
    const bool highZ = (corner & 2) != 0;
    readStored(begin + width * ((highY ? y.high : y.low) + height * (highZ ? z.high : z.low)), length,
               stored.data());
    const double weight =
        (highY ? y.weightOfHigh : 1 - y.weightOfHigh) * (highZ ? z.weightOfHigh : 1 - z.weightOfHigh);
    for (int i = 0; i < length; ++i) row[i] += weight * stored[i];
  }
  for (int i = 0; i < count; ++i) {
    const Neighbours x = neighboursOf(0, first[0] + i);
    values[i] = (1 - x.weightOfHigh) * row[x.low - begin] + x.weightOfHigh * row[x.high - begin];
  }
}

SampleReader::Prepare fillValuesToNan(const FillValues& fills) {
  return [fills](double* values, int count) {
    const double fillFrom = fills.areLarge ? smallestFillValue : infinity<double>;
    host::withBestSimd([=] {
      for (int i = 0; i < count; ++i)
        values[i] = choose(isMissing(values[i], fillFrom), notANumber<double>, values[i]);
    });
    for (const double typed : fills.typed) {
      for (int i = 0; i < count; ++i)
        values[i] = choose(isFillValue(values[i], typed), notANumber<double>, values[i]);
    }
  };
}

std::vector<double> withoutZero(std::vector<double> fillValues) {
  fillValues.erase(std::remove(fillValues.begin(), fillValues.end(), 0), fillValues.end());
  return fillValues;
}

template <class Real>
std::vector<Buffer> uploadSamples(Context& context, const GridLayout& layout,
                                  const std::vector<SampleReader>& readers) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    for (std::size_t p = 0; p < readers.size(); ++p) {
      readers[p].readInBlocks(first, count, [&](std::int64_t place, const double* values, int length) {
        std::copy_n(values, length, static_cast<Real*>(planes[p]) + place);
      });
    }
  };
  return uploadWindow(context, layout.grid, int(readers.size()), sizeof(Real), fill);
}

template <class Real>
std::vector<Buffer> uploadSamples(Context& context, const GridShape& shape, const GridLayout& layout,
                                  const FoundArray& found, const SampleReader::Prepare& prepare) {
  std::vector<SampleReader> readers;
  readers.reserve(found.array->GetNumberOfComponents());
  for (int c = 0; c < found.array->GetNumberOfComponents(); ++c)
    readers.emplace_back(shape, layout, found, c, prepare);
  return uploadSamples<Real>(context, layout, readers);
}

template std::vector<Buffer> uploadSamples<float>(Context&, const GridLayout&,
                                                  const std::vector<SampleReader>&);
template std::vector<Buffer> uploadSamples<double>(Context&, const GridLayout&,
                                                   const std::vector<SampleReader>&);
template std::vector<Buffer> uploadSamples<float>(Context&, const GridShape&, const GridLayout&,
                                                  const FoundArray&, const SampleReader::Prepare&);
template std::vector<Buffer> uploadSamples<double>(Context&, const GridShape&, const GridLayout&,
                                                   const FoundArray&, const SampleReader::Prepare&);

void forEachOwnedRun(const Ranks& ranks, const GridLayout& layout, std::int64_t first, int count,
                     const std::function<void(std::int64_t, int)>& visit) {
  const Grid& grid = layout.grid;
  if (!grid.halo) return visit(first, count);
  if (ranks.rank() >= grid.halo->partition().parts()) return;
  const IndexBox whole = grid.wholeBox();
  for (int done = 0; done < count;) {
    const std::array<int, 3> at = whole.sampleAt(first + done);
    const int length = std::min(count - done, whole.end[0] - at[0]);
    const IndexBox run = grid.ownedBox().overlap({at, {at[0] + length, at[1] + 1, at[2] + 1}});
    if (!run.isEmpty()) visit(whole.indexOf(run.begin), run.size(0));
    done += length;
  }
}

}  // namespace kinema
