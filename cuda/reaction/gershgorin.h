// Gershgorin's bound on a Jacobian's eigenvalues holds however the fields are scaled, but it is tight only if
// their scales are balanced.
#pragma once

#include <vector>

namespace kinema {

/// The bound, from the rates' sensitivities to a disturbance of these scales.
double gershgorinBound(const std::vector<double>& sensitivities, const std::vector<double>& scales);

/// Scales that bring the bound close to its minimum, or else under `acceptableStiffness`. Up to a common
/// factor they are no smaller than `sizes`. `slopes[f][g]` is the magnitude of ∂(rate f)/∂(field g). The
/// scales lie between 1 / `widest` and `widest`.
std::vector<double> balancedScales(const std::vector<std::vector<double>>& slopes,
                                   const std::vector<double>& sizes, double acceptableStiffness,
                                   double widest);

}  // namespace kinema
