#include "vtkSMKinemaParameterDomain.h"

#include <array>
#include <charconv>
#include <string>
#include <vector>

#include "parameter_tracks.h"
#include "vtkObjectFactory.h"
#include "vtkSMProxy.h"
#include "vtkSMStringVectorProperty.h"

vtkStandardNewMacro(vtkSMKinemaParameterDomain);

namespace {

std::string shortestText(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

void vtkSMKinemaParameterDomain::SetAnimationValue(vtkSMProperty* property, int index, double value) {
  auto* parameters =
      vtkSMStringVectorProperty::SafeDownCast(property->GetParent()->GetProperty("Parameters"));
  std::vector<std::string> words = parameters->GetElements();
  std::size_t row = 0;
  if (const std::string_view name = kinema::constantOfTrack(property->GetXMLName()); !name.empty()) {
    while (row < words.size() && words[row] != name) row += 2;
    if (row == words.size()) words.insert(words.end(), {std::string(name), ""});
  } else if (index >= 0 && std::size_t(index) < words.size()) {
    row = index - index % 2;
  } else {
    vtkErrorMacro("A track animates item "
                  << index << " of Parameters, which has " << words.size()
                  << ". Set Parameters first, or animate a name, as in \"Value of F\".");
    return;
  }
  words[row + 1] = shortestText(value);
  parameters->SetElements(words);
}
