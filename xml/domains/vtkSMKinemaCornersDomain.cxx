#include "vtkSMKinemaCornersDomain.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "input_bounds.h"
#include "vtkObjectFactory.h"
#include "vtkSMProperty.h"

vtkStandardNewMacro(vtkSMKinemaCornersDomain);

namespace {

/// Rounds `side` at the margin's first digit, so that three numbers fit across the panel.
double shortened(double side, double margin) {
  const double place = std::floor(std::log10(margin));
  // Negative powers of ten are not exact in binary, so only positive ones are used.
  const double power = std::pow(10, std::abs(place));
  if (!std::isfinite(power)) return side;
  const double rounded = place < 0 ? std::round(side * power) / power : std::round(side / power) * power;
  return rounded == 0 ? 0 : rounded;  // not -0
}

}  // namespace

int vtkSMKinemaCornersDomain::SetDefaultValues(vtkSMProperty* property, bool useUncheckedValues) {
  if (property->GetParent() == nullptr) return 0;
  vtkBoundingBox bounds = kinema::inputBounds(property->GetParent());
  if (bounds.IsValid() == 0) bounds.SetBounds(-1, 1, -1, 1, -1, 1);

  std::array<double, 6> box{};
  bounds.GetBounds(box.data());
  double margin = bounds.GetMaxLength() > 0 ? bounds.GetMaxLength() / 20 : 1;
  for (const double side : box) margin = std::max(margin, 1e-12 * std::abs(side));
  int longest = 0;
  for (int a = 0; a < 3; ++a) {
    if (bounds.GetLength(a) > bounds.GetLength(longest)) longest = a;
    box[2 * a] -= margin;
    box[2 * a + 1] += margin;
  }
  if (bounds.GetMaxLength() > 0) box[2 * longest + 1] = (box[2 * longest] + box[2 * longest + 1]) / 2;
  for (double& side : box) side = shortened(side, margin);

  // As seen from +z, where ParaView's camera starts.
  std::array<double, 24> corners{};
  for (int c = 0; c < 8; ++c) {
    corners[3 * c] = box[c / 4];
    corners[3 * c + 1] = box[2 + c / 2 % 2];
    corners[3 * c + 2] = box[5 - c % 2];
  }
  vtkSMPropertyHelper value(property);
  value.SetUseUnchecked(useUncheckedValues);
  value.Set(corners.data(), corners.size());
  return 1;
}
