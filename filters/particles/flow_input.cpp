#include "filters/particles/flow_input.h"

#include <algorithm>

namespace kinema {

bool FlowInput::spans(int axis) const {
  const std::vector<Vec3d> arms = star().arms;
  return std::any_of(arms.begin(), arms.end(),
                     [&](const Vec3d& arm) { return std::abs(arm[axis]) > 1e-9 * lengthOf(arm); });
}

int FlowInput::flatAxis() const {
  for (int w = 0; w < 3; ++w) {
    if (!spans(w) && spans((w + 1) % 3) && spans((w + 2) % 3)) return w;
  }
  return -1;
}

BoundaryPart FlowInput::partNamed(const std::string& name, const char* property) const {
  if (const auto patch = std::find(patchNames_.begin(), patchNames_.end(), name); patch != patchNames_.end())
    return {int(patch - patchNames_.begin()), -1};
  if (const auto* side = std::find(sideNames.begin(), sideNames.end(), name); side != sideNames.end())
    return {-1, int(side - sideNames.begin())};
  constexpr std::size_t mostListed = 20;
  std::string listed;
  for (std::size_t n = 0; n < std::min(patchNames_.size(), mostListed); ++n)
    listed += concat(n == 0 ? "'" : ", '", patchNames_[n], "'");
  throw Error(property, " names '", name, "', but the input has no such patch. ",
              listed.empty()
                  ? "It has none: turn on its patches or side sets in the reader, or name a side of its "
                    "bounds, from XMin to ZMax."
                  : concat("Choose from ", listed, patchNames_.size() > mostListed ? " and more." : "."));
}

void FlowInput::forEachNamed(const BoundaryNames& names,
                             const std::function<void(const BoundaryPart&, bool)>& take) const {
  for (const std::string& name : names.walls) {
    if (std::count(names.openings.begin(), names.openings.end(), name) > 0)
      throw Error("The patch '", name, "' is in both Walls and Openings. Take it out of one of them.");
    take(partNamed(name, "Walls"), true);
  }
  for (const std::string& name : names.openings) take(partNamed(name, "Openings"), false);
}

}  // namespace kinema
