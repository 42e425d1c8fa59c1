// The names by which ParaView's animation knows a model's constants.
#pragma once

#include <string_view>

namespace kinema {

/// With a constant's name after it, names a property of vtkSMKinemaModelProxy. ParaView's Python drops spaces
/// and Greek letters from a label, so no real property may begin with these words.
inline constexpr std::string_view trackPrefix = "Value of ";

/// The constant that a property of that name stands for; empty if it is an ordinary property.
inline std::string_view constantOfTrack(const char* property) {
  const std::string_view name = property != nullptr ? property : "";
  return name.substr(0, trackPrefix.size()) == trackPrefix ? name.substr(trackPrefix.size()) : "";
}

}  // namespace kinema
