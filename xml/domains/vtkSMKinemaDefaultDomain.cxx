#include "vtkSMKinemaDefaultDomain.h"

#include <locale>
#include <sstream>
#include <string>

#include "vtkClientServerStream.h"
#include "vtkObjectFactory.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMProxy.h"
#include "vtkSMSession.h"
#include "vtkSMSourceProxy.h"
#include "vtkSMStringVectorProperty.h"

vtkStandardNewMacro(vtkSMKinemaDefaultDomain);

namespace {

std::string askFilter(vtkSMProxy* proxy, const char* propertyName) {
  proxy->UpdateVTKObjects();
  vtkClientServerStream question;
  question << vtkClientServerStream::Invoke << VTKOBJECT(proxy) << "SuggestDefault" << propertyName
           << vtkClientServerStream::End;
  vtkSMSession* session = proxy->GetSession();
  session->ExecuteStream(proxy->GetLocation(), question);
  const char* answer = nullptr;
  session->GetLastResult(proxy->GetLocation()).GetArgument(0, 0, &answer);
  return answer != nullptr ? answer : "";
}

}  // namespace

int vtkSMKinemaDefaultDomain::SetDefaultValues(vtkSMProperty* property, bool useUncheckedValues) {
  if (property->GetParent() == nullptr) return 0;
  std::istringstream answer(askFilter(property->GetParent(), property->GetXMLName()));
  answer.imbue(std::locale::classic());
  double number = 0;
  if (!(answer >> number)) return 0;

  vtkSMPropertyHelper value(property);
  value.SetUseUnchecked(useUncheckedValues);
  if (vtkSMStringVectorProperty::SafeDownCast(property) == nullptr) {
    value.Set(number);
    for (unsigned component = 1; answer >> number; ++component) value.Set(component, number);
    // Otherwise a script would still see the frame times of the old Duration.
    auto* source = vtkSMSourceProxy::SafeDownCast(property->GetParent());
    if (source != nullptr && !useUncheckedValues) {
      source->UpdateVTKObjects();
      source->UpdatePipelineInformation();
    }
    return 1;
  }
  std::string name;
  std::getline(answer.ignore(), name, '\0');
  if (property->GetRepeatable() != 0) {
    value.SetNumberOfElements(1);
    value.Set(0, name.c_str());
  } else {
    value.Set(3, std::to_string(int(number)).c_str());
    value.Set(4, name.c_str());
  }
  return 1;
}
