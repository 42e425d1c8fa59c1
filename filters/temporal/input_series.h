#pragma once

#include <array>
#include <vector>

#include "runtime/ranks.h"
#include "vtkDataObject.h"
#include "vtkSmartPointer.h"

class vtkAlgorithm;
class vtkInformation;

namespace kinema {

/// A filter's input at any time, read on demand. It holds two neighbouring time steps at most.
///
/// It updates the upstream pipeline itself. The usual way, CONTINUE_EXECUTING, loops forever inside VTK
/// when a reader fails midway, since the filter is then never called to clear the flag.
class InputSeries {
public:
  InputSeries(vtkAlgorithm* filter, int port) : filter_(filter), port_(port) {}

  /// Takes the time steps from upstream's information, and lets go of data that an edit has outdated.
  void readInformation();
  /// The same from outside a pipeline pass.
  void refresh();

  /// Ascending and distinct; fewer than two if the input is steady.
  const std::vector<double>& times() const { return times_; }
  double firstTime() const { return times_.empty() ? 0 : times_.front(); }
  /// When anything upstream was last edited.
  vtkMTimeType editTime() const { return editTime_; }

  /// Those that share the input.
  Ranks& ranks() const;
  /// Outside a pipeline pass, asks for this rank's piece from now on.
  void askForPieceOf(const Ranks& ranks);

  // These are collective, and throw Error if upstream fails. The result lasts until another time is asked
  // for.
  /// This rank's piece, which may be empty unless it is the only one.
  vtkDataObject* at(double time) { return hold(time).piece; }
  /// The same on one rank; on several, the outline of the grid that their pieces make.
  vtkDataObject* wholeGridAt(double time);

  double timeOfStep(int index) const { return times_.empty() ? 0 : times_[index]; }

  /// Asks the pipeline's own pass for the input at a time.
  void request(double time);
  /// Asks it for whatever upstream already holds, so that nothing is read needlessly.
  void requestNothingNew();

  void forget() { held_.clear(); }

private:
  struct Held {
    double time;
    vtkSmartPointer<vtkDataObject> piece;
    vtkSmartPointer<vtkDataObject> outline{};
  };

  vtkInformation* information() const;
  Held& hold(double time);
  double snapped(double time) const;
  vtkSmartPointer<vtkDataObject> read(double time);

  vtkAlgorithm* filter_;
  int port_;
  std::vector<double> times_;
  bool timesAreFinite_ = true;
  vtkMTimeType editTime_ = 0;
  std::array<int, 3> heldFor_{};  ///< the piece, the number of pieces and the ghost levels
  std::vector<Held> held_;        ///< in the order read
};

}  // namespace kinema
