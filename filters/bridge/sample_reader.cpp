#include "bridge/sample_reader.h"

#include <algorithm>

#include "bridge/arrays.h"

namespace kinema {

void SampleReader::readStored(std::int64_t first, int count, double* values) const {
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
  const double lowShare = (axis.node(at) - axis.node(at - 1)) / (axis.node(at + 1) - axis.node(at - 1));
  // A mean favours the wider cell; interpolation, the nearer centre.
  return {at - 1, at, faceAxis_ >= 0 ? 1 - lowShare : lowShare};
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

}  // namespace kinema
