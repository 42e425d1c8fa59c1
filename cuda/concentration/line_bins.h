#pragma once

#include "concentration/listed_bins.h"

namespace kinema {

/// The cells of lines, such as a coast.
class LineBins final : public ListedBins {
public:
  /// Each of `segments` has two points, in the survey's coordinates.
  LineBins(ListedCells cells, CellList segments) : ListedBins(std::move(cells)), list_(std::move(segments)) {}

  double bytesOn(const Device& device, double points) const override;
  Buffer place(Context& context, const Cloud& cloud) const override;

private:
  Buffer prepare(Context& context) override;

  CellList list_;
  Buffer segments_;
  Bvh tree_;
};

}  // namespace kinema
