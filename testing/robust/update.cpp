#include "update.h"

#include <cmath>
#include <cstring>

#include "filters/arrays/field_data.h"
#include "vtkCallbackCommand.h"
#include "vtkCellArray.h"
#include "vtkCellData.h"
#include "vtkCompositeDataSet.h"
#include "vtkDataArray.h"
#include "vtkDataArrayRange.h"
#include "vtkKinemaReactionDiffusion.h"
#include "vtkLogger.h"
#include "vtkOutputWindow.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

/// Takes in what any object reports, the pipeline included.
class ErrorLog : public vtkOutputWindow {
public:
  ErrorLog() { this->InitializeObjectBase(); }
  void DisplayText(const char*) override {}
  void DisplayErrorText(const char* text) override {
    const Fault::Pause pause;
    errors.emplace_back(text);
  }
  std::vector<std::string> errors;
};

struct Aborter {
  int eventsLeft;
  bool hasAborted = false;

  static void onProgress(vtkObject* caller, unsigned long, void* self, void* fraction) {
    auto& aborter = *static_cast<Aborter*>(self);
    // The pipeline reports 1 after the filter has returned, when an abort would hit the next update.
    if (--aborter.eventsLeft > 0 || *static_cast<double*>(fraction) >= 1) return;
    aborter.hasAborted = true;
    static_cast<vtkAlgorithm*>(caller)->SetAbortExecute(1);
  }
};

std::vector<vtkDataSet*> dataSetsIn(vtkDataObject* data) {
  return vtkCompositeDataSet::GetDataSets<vtkDataSet>(data);
}

std::vector<vtkCellArray*> cellsOf(vtkDataSet* data) {
  auto* polygons = vtkPolyData::SafeDownCast(data);
  if (polygons == nullptr) return {};
  return {polygons->GetVerts(), polygons->GetLines(), polygons->GetPolys(), polygons->GetStrips()};
}

vtkDataArray* coordinatesOf(vtkDataSet* data) {
  auto* set = vtkPointSet::SafeDownCast(data);
  return set != nullptr && set->GetPoints() != nullptr ? set->GetPoints()->GetData() : nullptr;
}

std::vector<vtkDataArray*> arraysOf(vtkDataSet* data) {
  std::vector<vtkDataArray*> arrays;
  for (vtkFieldData* field :
       std::initializer_list<vtkFieldData*>{data->GetPointData(), data->GetCellData()}) {
    for (int n = 0; n < field->GetNumberOfArrays(); ++n) {
      if (field->GetArray(n) != nullptr) arrays.push_back(field->GetArray(n));
    }
  }
  return arrays;
}

std::string nameOf(vtkAbstractArray* array) {
  return array->GetName() != nullptr ? array->GetName() : "";
}

std::size_t digestOf(vtkDataObject* data, bool withFieldData = true) {
  std::string bytes;
  for (vtkDataSet* set : dataSetsIn(data)) {
    std::vector<vtkDataArray*> arrays = arraysOf(set);
    if (coordinatesOf(set) != nullptr) arrays.push_back(coordinatesOf(set));
    for (vtkCellArray* cells : cellsOf(set)) arrays.push_back(cells->GetConnectivityArray());
    // Some answers are field data. What begins with Kinema tells of the run instead.
    for (int n = 0; withFieldData && n < set->GetFieldData()->GetNumberOfArrays(); ++n) {
      vtkDataArray* answer = set->GetFieldData()->GetArray(n);
      if (answer != nullptr && nameOf(answer).rfind("Kinema", 0) != 0) arrays.push_back(answer);
    }
    for (vtkDataArray* array : arrays) {
      const vtkIdType values = array->GetNumberOfValues();
      bytes += nameOf(array);
      bytes.append(static_cast<const char*>(array->GetVoidPointer(0)),
                   array->GetDataType() == VTK_BIT ? values / 8 : values * array->GetDataTypeSize());
    }
  }
  return std::hash<std::string>()(bytes);
}

std::vector<std::size_t> digestsOf(const std::vector<Input>& inputs) {
  std::vector<std::size_t> digests;
  for (const Input& input : inputs) {
    for (vtkDataObject* step : input.steps) {
      digests.push_back(digestOf(step));
      // Data that looks newer restarts the run at the next frame.
      for (vtkDataSet* set : dataSetsIn(step)) digests.push_back(set->GetMTime());
    }
  }
  return digests;
}

bool anyInputArray(const Subject& subject, const std::function<bool(vtkDataArray*)>& holds) {
  for (const Input& input : subject.inputs) {
    for (vtkDataObject* step : input.steps) {
      for (vtkDataSet* set : dataSetsIn(step)) {
        std::vector<vtkDataArray*> arrays = arraysOf(set);
        if (coordinatesOf(set) != nullptr) arrays.push_back(coordinatesOf(set));
        if (std::any_of(arrays.begin(), arrays.end(), holds)) return true;
      }
    }
  }
  return false;
}

template <class Real>
bool allFinite(vtkDataArray* array) {
  const auto* values = static_cast<const Real*>(array->GetVoidPointer(0));
  return std::all_of(values, values + array->GetNumberOfValues(), [](Real v) { return std::isfinite(v); });
}

bool isFinite(vtkDataArray* array) {
  if (array->GetDataType() == VTK_FLOAT) return allFinite<float>(array);
  return array->GetDataType() != VTK_DOUBLE || allFinite<double>(array);
}

/// Whether it has a NaN or a fill value.
bool hasGaps(vtkDataArray* array) {
  const auto values = vtk::DataArrayValueRange(array);
  return std::any_of(values.begin(), values.end(), [](double value) { return !(std::abs(value) < 1e20); });
}

bool isFiniteWhereValid(vtkDataArray* array, vtkDataArray* valid) {
  if (valid == nullptr || valid->GetNumberOfTuples() != array->GetNumberOfTuples()) return false;
  for (vtkIdType n = 0; n < array->GetNumberOfTuples(); ++n) {
    for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
      if (valid->GetComponent(n, 0) != 0 && !std::isfinite(array->GetComponent(n, component))) return false;
    }
  }
  return true;
}

bool isOutputOfEquations(const Subject& subject, vtkDataArray* array) {
  const auto* filter = vtkKinemaReactionDiffusion::SafeDownCast(subject.algorithm);
  const std::string statement = "output(" + nameOf(array) + ")";
  return filter != nullptr && std::strstr(filter->GetEquations(), statement.c_str()) != nullptr;
}

void expectValid(const Subject& subject, vtkDataSet* data, bool allowsNaN) {
  const auto check = [&](vtkDataArray* array, vtkIdType tuples, vtkFieldData* owner) {
    // An array that is passed on as it came keeps its faults.
    if (array == nullptr || anyInputArray(subject, [&](vtkDataArray* given) { return given == array; }))
      return;
    EXPECT_EQ(array->GetNumberOfTuples(), tuples) << nameOf(array);
    if ((allowsNaN && owner != nullptr) || isFinite(array)) return;
    if ((subject.makesFields || isOutputOfEquations(subject, array)) && owner != nullptr &&
        isFiniteWhereValid(array, owner->GetArray("vtkValidPointMask")))
      return;
    EXPECT_TRUE(anyInputArray(subject,
                              [&](vtkDataArray* given) {
                                if (nameOf(given) + "_Integral" == nameOf(array)) return hasGaps(given);
                                return nameOf(given) == nameOf(array) && !isFinite(given);
                              }))
        << nameOf(array) << " has a new NaN or infinity";
  };
  check(coordinatesOf(data), data->GetNumberOfPoints(), nullptr);
  for (int n = 0; n < data->GetPointData()->GetNumberOfArrays(); ++n)
    check(data->GetPointData()->GetArray(n), data->GetNumberOfPoints(), data->GetPointData());
  for (int n = 0; n < data->GetCellData()->GetNumberOfArrays(); ++n)
    check(data->GetCellData()->GetArray(n), data->GetNumberOfCells(), data->GetCellData());
  for (vtkCellArray* cells : cellsOf(data)) {
    EXPECT_TRUE(cells->IsValid());
    vtkDataArray* ids = cells->GetConnectivityArray();
    if (ids->GetNumberOfValues() == 0) continue;
    EXPECT_GE(ids->GetRange()[0], 0);
    EXPECT_LT(ids->GetRange()[1], data->GetNumberOfPoints());
  }
}

bool isEmpty(vtkDataObject* data) {
  const std::vector<vtkDataSet*> sets = dataSetsIn(data);
  return std::all_of(sets.begin(), sets.end(), [](vtkDataSet* set) { return set->GetNumberOfPoints() == 0; });
}

}  // namespace

Outcome update(Subject& subject, const Request& request) {
  vtkAlgorithm* algorithm = subject.algorithm;
  const std::vector<std::size_t> inputsBefore = digestsOf(subject.inputs);
  const auto log = vtk::TakeSmartPointer(new ErrorLog);
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  vtkOutputWindow::SetInstance(log);
  Aborter aborter{request.abortAt};
  const vtkNew<vtkCallbackCommand> onProgress;
  onProgress->SetClientData(&aborter);
  onProgress->SetCallback(Aborter::onProgress);
  if (request.abortAt > 0) algorithm->AddObserver(vtkCommand::ProgressEvent, onProgress);
  {
    const Fault fault(request.faultyCall, request.faultyIndex);
    algorithm->UpdateTimeStep(request.time, request.piece, request.pieces, request.ghostLevels);
  }
  algorithm->RemoveObserver(onProgress);
  EXPECT_EQ(digestsOf(subject.inputs), inputsBefore) << "the input was changed";

  Outcome outcome;
  vtkDataObject* first = algorithm->GetOutputDataObject(0);
  outcome.error = fieldText(first, "KinemaError");
  outcome.device = fieldText(first, "KinemaDevice");
  if (!outcome.error.empty()) {
    outcome.kind = Outcome::Failed;
    // Kinema speaks in sentences, and the standard library does not.
    EXPECT_TRUE(std::isupper(outcome.error.front()) && std::strchr(".?", outcome.error.back()) != nullptr)
        << outcome.error;
  } else if (aborter.hasAborted && outcome.device.empty() && isEmpty(first)) {
    outcome.kind = Outcome::Aborted;
  }
  const std::size_t errors = outcome.kind == Outcome::Failed ? 1 : 0;
  EXPECT_TRUE(log->errors.size() == errors || (request.isRepeat && log->errors.empty()))
      << outcome.error << testing::PrintToString(log->errors);
  for (int port = 0; port < algorithm->GetNumberOfOutputPorts(); ++port) {
    vtkDataObject* output = algorithm->GetOutputDataObject(port);
    if (outcome.kind != Outcome::Valid) {
      EXPECT_TRUE(isEmpty(output)) << "port " << port;
      continue;
    }
    for (vtkDataSet* data : dataSetsIn(output)) expectValid(subject, data, request.allowsNaN);
    outcome.digest = 31 * outcome.digest + digestOf(output);
    outcome.digestOfArrays = 31 * outcome.digestOfArrays + digestOf(output, false);
  }
  return outcome;
}

int settingOr(const char* variable, int usual) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : usual;
}

KINEMA_ON_EACH_DEVICE(Robust);

}  // namespace kinema
