// One update, held to the rules that every update must keep.
#pragma once

#include <string>

#include "faults.h"
#include "subjects.h"
#include "unit/support/each_device.h"
#include "vtkKinemaFilter.h"

namespace kinema {

struct Request {
  double time = 0.5;
  int piece = 0;
  int pieces = 1;
  int ghostLevels = 0;
  /// Abort at this progress event; 0 lets the update finish.
  int abortAt = 0;
  /// Whether this update follows another with nothing changed, so that its error may have been told already.
  bool isRepeat = false;
  /// Whether NaN may mark what the input or the settings leave undefined.
  bool allowsNaN = false;
  Call faultyCall = Call::PoolAllocation;
  std::int64_t faultyIndex = Fault::never;
};

struct Outcome {
  enum Kind { Valid, Failed, Aborted };
  Kind kind = Valid;
  std::string error;
  std::string device;
  /// Of every output's points, cells, arrays and answers in field data.
  std::size_t digest = 0;
  /// Without the field data, whose sums the host and a card add in different orders.
  std::size_t digestOfArrays = 0;
};

/// Fails the test unless the input is untouched and the output is valid, or else empty after one error or
/// an abort.
Outcome update(Subject& subject, const Request& request = {});

class Robust : public EachDevice {
protected:
  int deviceSetting() {
    return device().isGpu() ? vtkKinemaFilter::DEVICE_CUDA : vtkKinemaFilter::DEVICE_CPU;
  }
  Subject makeSubject(int index) { return {index, deviceSetting()}; }
};

/// The environment variable, if it is set. scripts/sanitize asks for more than ctest has time for.
int settingOr(const char* variable, int usual);

}  // namespace kinema
