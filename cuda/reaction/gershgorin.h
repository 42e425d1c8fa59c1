// Gershgorin's bound on a Jacobian's eigenvalues holds however the fields are scaled, but it is tight only if
// their scales are in proportion.
#pragma once

#include <vector>

namespace kinema {

/// The bound, from the rates' sensitivities to a disturbance of these scales.
double gershgorinBound(const std::vector<double>& sensitivities, const std::vector<double>& scales);

/// Scales, no smaller than `sizes` in proportion, that bring the bound close to its least, or else under
/// `goodEnough`. `slopes[f][g]` is the magnitude of the slope of rate f in field g. The scales lie between
/// 1 / `widest` and `widest`.
std::vector<double> balancedScales(const std::vector<std::vector<double>>& slopes,
                                   const std::vector<double>& sizes, double goodEnough, double widest);

}  // namespace kinema
