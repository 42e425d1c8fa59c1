#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/ranks.h"
#include "vtkDataObject.h"
#include "vtkSmartPointer.h"

class vtkAlgorithm;
class vtkInformation;

namespace kinema {

/// A filter's input at any time, read on demand. It holds two neighbouring time steps at most.
///
/// This class updates the upstream pipeline itself. The usual way, CONTINUE_EXECUTING, loops forever inside
/// VTK when a reader fails midway, since the filter is then never called to clear the flag. Other branches
/// share that pipeline, so `restore` must follow, to put it back at the time that was asked for.
class InputSeries {
public:
  InputSeries(vtkAlgorithm* filter, int port) : filter_(filter), port_(port) {}

  /// Takes the time steps from upstream's information, and lets go of data that an edit has outdated.
  void readInformation();
  /// Does what readInformation does, from outside a pipeline pass.
  void refresh();

  /// Ascending and distinct; fewer than two if the input is steady.
  const std::vector<double>& times() const { return times_; }
  double firstTime() const { return times_.empty() ? 0 : times_.front(); }
  /// When anything upstream was last edited.
  vtkMTimeType editTime() const { return editTime_; }

  /// The ranks that the input is distributed over.
  Ranks& ranks() const;
  /// Outside a pipeline pass, asks for this rank's piece from now on.
  void askForPieceOf(const Ranks& ranks);

  // The next three are collective, and throw Error if upstream fails. The result lasts until another time is
  // asked for.
  /// This rank's piece, which may be empty unless it is the only one.
  vtkDataObject* at(double time) { return hold(time).piece; }
  /// The input as plainGridOf gives it; on several ranks, the distributed grid that their pieces make.
  vtkDataObject* wholeGridAt(double time);
  /// Whether the pieces make one grid, as wholeGridAt needs.
  bool isGridAt(double time);

  double timeOfStep(int index) const;

  /// Notes the time that downstream has asked for, and asks the pipeline's own pass for as little as it can:
  /// the input at `needed`, or else whatever upstream already holds.
  void passRequest(std::optional<double> needed = std::nullopt);
  /// The part of passRequest that takes no memory.
  void askForWholeExtent();
  /// Outside a pipeline pass, notes the time that upstream was last asked for.
  void noteRequest();
  const std::optional<double>& askedTime() const { return askedTime_; }
  /// Collective. Leaves upstream at this time or, with none, as if it had never been asked for one.
  void restore(const std::optional<double>& time);
  bool hasMovedUpstream() const { return hasMoved_; }

  void forget() { held_.clear(); }

private:
  struct Held {
    double time;
    vtkSmartPointer<vtkDataObject> piece;
    vtkSmartPointer<vtkDataObject> grid{};
    vtkSmartPointer<vtkDataObject> plain{};  ///< the piece, as plainGridOf gives it
  };

  vtkInformation* information() const;
  Held& hold(double time);
  static vtkDataObject* plainPieceOf(Held& held);
  double snapped(double time) const;
  void request(double time);
  bool updateUpstream();
  std::optional<double> timeOfUpstream() const;
  bool upstreamHoldsDataFor(double time) const;
  std::pair<std::ptrdiff_t, std::ptrdiff_t> placeAmongSteps(double time) const;
  vtkSmartPointer<vtkDataObject> read(double time);

  vtkAlgorithm* filter_;
  int port_;
  std::vector<double> times_;
  bool timesAreFinite_ = true;
  vtkMTimeType editTime_ = 0;
  std::array<int, 3> heldFor_{};  ///< the piece, the number of pieces and the ghost levels
  std::vector<Held> held_;        ///< in the order read
  std::optional<double> askedTime_;
  bool hasMoved_ = false;
  /// The time that `restore` last asked upstream for, and the DATA_TIME_STEP of the data that came back.
  std::optional<std::array<double, 2>> restored_;
};

}  // namespace kinema
