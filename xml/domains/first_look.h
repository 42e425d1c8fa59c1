// How a filter is first shown. ParaView would show a 3D grid as an outline, coloured as its input was. The
// XML hint `KinemaDisplay` overrides that, with these attributes:
// - `array`, or `array_property`, a property whose first element names one: what to colour by. With neither,
//   the active scalars. A field that Conditions starts comes before any of these.
// - `image`: the representation for a 3D image. Any other 3D grid, and a line, is shown as a surface.
// - `flat`: the representation for a 2D grid, in place of ParaView's choice.
#pragma once

#include <string>

class vtkPVDataInformation;
class vtkSMProxy;

namespace kinema {

/// Sets up a display whose input is a Kinema filter. If the filter has failed there is no data to go by, and
/// the display is only marked as postponed.
void giveFirstLook(vtkSMProxy* display);

/// Whether the display was marked as postponed, and its filter has since succeeded.
bool firstLookIsDue(vtkSMProxy* display);

/// The filter's Conditions, or "" if it has none.
std::string conditionsOf(vtkSMProxy* filter);

/// The first of the output's arrays that has a (0) line in the filter's Conditions, or "".
std::string fieldStartedBy(vtkSMProxy* filter, vtkPVDataInformation* output);

}  // namespace kinema
