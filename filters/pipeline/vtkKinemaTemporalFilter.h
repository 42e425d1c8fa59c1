/**
 * @class vtkKinemaTemporalFilter
 * @brief The time driver: publishes frames, and keeps a run's state on the device between them.
 *
 * The output at a time depends on the input and the settings alone, never on which frames were asked for
 * before. A subclass supplies a kinema::Run.
 */
#pragma once

#include <memory>
#include <string>

#include "vtkKinemaFilter.h"

namespace kinema {
class ActiveRun;
class Run;
struct Frame;
struct RunSettings;
struct Schedule;
}  // namespace kinema

class VTKKINEMAFILTERS_EXPORT vtkKinemaTemporalFilter : public vtkKinemaFilter {
public:
  vtkTypeMacro(vtkKinemaTemporalFilter, vtkKinemaFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// In the data's own time units; negative runs backward. The default is 1.
  void SetDuration(double duration);
  vtkGetMacro(Duration, double);

  /// Until it is set, the input's first time step, or 0.
  void SetStartTime(double time);
  double GetStartTime();

  /// On, the default, publishes frames. Off gives the end state whatever time is requested.
  void SetAnimate(vtkTypeBool animate);
  vtkGetMacro(Animate, vtkTypeBool);
  vtkBooleanMacro(Animate, vtkTypeBool);

  /// Evenly spaced, both ends included. The default is 101.
  void SetNumberOfFrames(int count);
  vtkGetMacro(NumberOfFrames, int);

  /// The longest internal step; 0, the default, chooses one automatically.
  vtkSetMacro(TimeStep, double);
  vtkGetMacro(TimeStep, double);

  enum Precisions { PRECISION_AUTO, PRECISION_SINGLE, PRECISION_DOUBLE };

  /// Auto is Double when an evolved array is double.
  vtkSetMacro(Precision, int);
  vtkGetMacro(Precision, int);

  /// MiB for saved states that make going back in time cheap. The default is 4096.
  void SetCheckpointMemory(int mebibytes);
  vtkGetMacro(CheckpointMemory, int);

protected:
  vtkKinemaTemporalFilter();
  ~vtkKinemaTemporalFilter() override;

  /// Checks `input`, which is the input at the start time, calls StartOnDevice and builds the run.
  virtual std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input,
                                                const kinema::RunSettings& settings) = 0;

  /// The input as StartRun and the defaults want it: unless overridden, this rank's piece.
  virtual vtkDataObject* InputAt(double time);

  /// A duration long enough to see motion. `input` is not null.
  virtual double SuggestDuration(vtkDataObject* input) = 0;

  /// Throws unless the settings and the request allow a run.
  kinema::RunSettings CheckRunSettings(const kinema::Schedule& schedule) const;
  /// Has the run write the frame, and adds its warnings and the field data that every run has.
  void FillFrame(kinema::Run& run, kinema::Frame& frame);

  /// For a filter that has no frames: runs the whole schedule, writes its end, and keeps nothing.
  void RunOnce(const kinema::Schedule& schedule, vtkInformationVector* outputs);

  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  vtkDataObject* InputForDefaults() override;
  void Execute(vtkInformationVector* outputs) override;
  void AwaitWorkAhead() override;
  void DropState() override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;

private:
  kinema::Schedule GetSchedule();
  void DropOutdatedState();
  void WriteFrame(const kinema::Schedule& schedule, const kinema::RunSettings& settings,
                  vtkInformationVector* outputs);

  double Duration = 1;
  double StartTime = 0;
  bool StartTimeIsSet = false;
  vtkTypeBool Animate = 1;
  int NumberOfFrames = 101;
  double TimeStep = 0;
  int Precision = PRECISION_AUTO;
  int CheckpointMemory = 4096;

  std::unique_ptr<kinema::ActiveRun> Active;
};
