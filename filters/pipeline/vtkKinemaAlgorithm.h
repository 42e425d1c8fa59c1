/**
 * @class vtkKinemaAlgorithm
 * @brief What every Kinema source and filter does about failure, progress and Abort.
 *
 * After a failure there is one error message, and the outputs are empty but for the field data
 * `KinemaError`, which holds it. The next update starts afresh. Under MPI, a failure or an abort on one rank
 * ends the update on all.
 */
#pragma once

#include <memory>
#include <string>

#include "vtkDataObjectAlgorithm.h"
#include "vtkKinemaFiltersModule.h"
#include "vtkVersionMacros.h"

namespace kinema {
class Ranks;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaAlgorithm : public vtkDataObjectAlgorithm {
public:
  vtkTypeMacro(vtkKinemaAlgorithm, vtkDataObjectAlgorithm);
  vtkKinemaAlgorithm(const vtkKinemaAlgorithm&) = delete;
  void operator=(const vtkKinemaAlgorithm&) = delete;

  /// A failure in a pass before REQUEST_DATA is kept, and reported when the data is asked for.
  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 2, 20220000)
  ///@{
  /// Stand-ins for methods that vtkAlgorithm has from VTK 9.3 and ParaView 5.11 on. With these, an abort does
  /// not reach other filters.
  bool CheckAbort() const {
    return this->AbortExecute != 0;
  }
  bool GetAbortOutput() const {
    return false;
  }
  virtual void SetAbortOutput(bool abort);
  ///@}
#endif

  ///@{
  /// The last output's `KinemaDevice`, `KinemaSteps` and `KinemaMemory` (MiB); empty or 0 if it has none.
  const char* GetDeviceInUse();
  vtkIdType GetStepsTaken();
  int GetMemoryInUse();
  ///@}

protected:
  vtkKinemaAlgorithm();
  ~vtkKinemaAlgorithm() override;

  /// Fills the outputs, or throws kinema::Error.
  virtual void Execute(vtkInformationVector* outputs) = 0;

  /// Called before Execute, while work that was begun for a likely next update may still be running.
  virtual void AwaitWorkAhead() {}

  /// Called after Execute failed, to let go of anything half made.
  virtual void DropState() {}
  /// Called after Execute, unless it was aborted, to undo what Execute did to the pipeline upstream.
  virtual void RestoreInputs() {}

  /// During Execute, the information of the output port that is being updated.
  vtkInformation* GetRequest() const;

  /// During Execute, all ranks if each is asked for its own piece; otherwise this rank alone.
  kinema::Ranks& GetRanks() const;
  /// Throws unless the request has one piece for each rank, so that all the pieces are computed at once.
  void RequireEveryPiece() const;

  /// Reports progress, and returns false if the user asked to abort.
  bool KeepGoing(double fraction);

  /// Warns once, however many frames repeat the cause, and puts the text in the field data `KinemaWarning`.
  void Warn(const std::string& message);
  /// For a text that changes from frame to frame, as a count does. Only the first for each cause is printed.
  void WarnOnceOf(const std::string& cause, const std::string& message);

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

private:
  void ExecuteAndReport(vtkInformationVector* outputs);
  vtkDataObject* LastOutput();
  bool IsNews(const std::string& message);
  void Fail(const std::string& message, vtkInformationVector* outputs);

  struct Internals;
  std::unique_ptr<Internals> Internal;
};
