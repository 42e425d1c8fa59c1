#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/devices/device_choice.h"
#include "filters/pipeline/schedule.h"
#include "grid/windows/halo.h"
#include "time/timeline.h"

class vtkDataObject;

namespace kinema {

class MediumSeries;

enum class Precision { Auto, Single, Double };

struct RunSettings {
  double startTime = 0;
  double duration = 0;
  double timeStep = 0;  ///< 0 lets the solver choose
  Precision precision = Precision::Auto;
  int leastHalo = 0;  ///< the halo width that an earlier attempt found its steps to need

  bool usesDouble(bool inputIsDouble) const {
    return precision == Precision::Double || (precision == Precision::Auto && inputIsDouble);
  }
};

/// Calls `attempt(settings)` until its steps stay within the halo.
template <class Attempt>
void withHaloThatFits(RunSettings settings, const Attempt& attempt) {
  while (true) {
    try {
      return attempt(settings);
    } catch (const HaloTooNarrow& shortfall) {
      // With room to spare, so that a flow that speeds up does not restart the run at every time step.
      settings.leastHalo = shortfall.widthNeeded + shortfall.widthNeeded / 4;
    }
  }
}

/// Chooses the device, given a function that states the job's memory need on each device.
using StartOnDevice = std::function<Context&(const std::function<MemoryNeed(const Device&)>&)>;

/// One request for output.
struct Frame {
  const Schedule& schedule;
  Timeline& timeline;
  double time;
  std::vector<vtkDataObject*> outputs{};
  std::vector<std::string> warnings{};
  std::string deviceNote{};  ///< what has changed since the device was chosen

  double elapsed() const { return schedule.elapsedAt(time); }
  /// Whether the whole of a run that takes some time lies behind it.
  bool isLast() const { return time == schedule.end() && elapsed() > 0; }
};

/// Joins one solver to VTK for as long as the input and the settings stay the same.
class Run {
public:
  virtual ~Run() = default;

  virtual Simulation& simulation() = 0;

  /// Null if the run reads no time steps as it goes.
  virtual MediumSeries* series() { return nullptr; }

  /// Whether writeFrame reads no input, and changes no VTK object but new ones, so that a SideThread may call
  /// it.
  virtual bool writesFramesAhead() const { return false; }

  /// If false, the run is reused when Duration changes but keeps its sign.
  virtual bool stepsDependOnDuration() const = 0;

  /// Fills the frame's outputs, and returns the state that they show.
  virtual State writeFrame(Frame& frame) = 0;
};

}  // namespace kinema
