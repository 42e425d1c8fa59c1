// Recognises what arrays hold from their names, as people and programs spell them.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace kinema {

using Names = std::vector<std::string>;

/// In lower case, and without spaces, separators, a comment sign or a unit in brackets: "# Mass (kg)" gives
/// "mass", and "U:0" and "u[0]" give "u0".
std::string plainName(const std::string& name);

/// The names whose plainName is one of `stems`, shortest first.
Names namesMeaning(const Names& names, const Names& stems);

/// Whether a word is part of a name: "mass" of "StarMass", "vx" of "vx_kms". A word of under four letters
/// must be a whole word of the name, and a single letter must come first, since "depth_m" ends in its unit.
bool mentions(const std::string& name, const std::string& word);

/// The arrays of a vector's x, y and z; empty where there is none.
using ComponentNames = std::array<std::string, 3>;

/// The vectors whose components are named by a stem and an axis: vx, U:0, v1, velocity_u, "X Velocity". The
/// stem "" stands for u, v and w. Returns the vectors with three components or, failing that, with two, in
/// the order of the stems. More than one result means that the choice is ambiguous.
std::vector<ComponentNames> namesOfComponents(const Names& names, const Names& stems);

inline Names velocityStems() {
  return {"velocity", "velocities", "vel", "v", "u", "dot", ""};
}

}  // namespace kinema
