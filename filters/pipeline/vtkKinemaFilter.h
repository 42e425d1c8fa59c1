/**
 * @class vtkKinemaFilter
 * @brief What every Kinema filter has: a device, a memory limit, named arrays and defaults from the data.
 */
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "vtkKinemaAlgorithm.h"

namespace kinema {
class Context;
class Device;
class InputSeries;
struct ArraySelection;
struct MemoryNeed;
struct VectorSelection;
}  // namespace kinema

class VTKKINEMAFILTERS_EXPORT vtkKinemaFilter : public vtkKinemaAlgorithm {
public:
  vtkTypeMacro(vtkKinemaFilter, vtkKinemaAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Devices { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA };

  /// Auto takes the GPU when one is usable and the job fits. CUDA never falls back.
  vtkSetMacro(Device, int);
  vtkGetMacro(Device, int);

  /// MiB of working memory on the chosen device; 0, the default, means what is free.
  vtkSetMacro(MemoryLimit, int);
  vtkGetMacro(MemoryLimit, int);

  /// Indices for SetInputArrayToProcess. This list does not grow: a filter that reads another array gives it
  /// a constant of its own, greater than these.
  enum Arrays { VELOCITY, VELOCITY_X, VELOCITY_Y, VELOCITY_Z, MASK, DIFFUSIVITY_ARRAY, MASS };

  ///@{
  /**
   * Names an array. "None" and "" mean unset, and "(automatic)", the default for VELOCITY and MASS, lets
   * the filter choose. The choice is kept out of the pipeline's information, where ParaView would see it
   * and interpolate a cell array to the points unasked.
   */
  using vtkKinemaAlgorithm::SetInputArrayToProcess;
  void SetInputArrayToProcess(int index, int port, int connection, int association,
                              const char* name) override;
  void SetInputArrayToProcess(int index, int port, int connection, int association, int attribute) override;
  ///@}

  /**
   * The default that suits the input for the property of this name: numbers, or an association and an
   * array's name after a space. Updates the input, so under MPI every rank must call it.
   */
  const char* SuggestDefault(const char* property);

  int ModifyRequest(vtkInformation* request, int when) override;
  void Modified() override;
  void SetAbortExecute(vtkTypeBool abort) override;
  void SetAbortOutput(bool abort) override;

protected:
  vtkKinemaFilter();
  ~vtkKinemaFilter() override;

  /// The answer for SuggestDefault. `input` is null if there is none, and on the second call that follows if
  /// the first throws.
  virtual std::string Suggest(const std::string& property, vtkDataObject* input);

  /// The input that defaults are taken from.
  virtual vtkDataObject* InputForDefaults() = 0;

  ///@{
  /// For a constructor: the filter reads the array with this index. The array starts unset, or "(automatic)".
  void DeclareArray(int index, bool isAutomatic = false);
  void DeclareVelocity();
  ///@}

  const kinema::ArraySelection& GetSelection(int index) const;
  kinema::VectorSelection GetVelocitySelection() const;

  /// An input over time.
  kinema::InputSeries& Input(int port = 0);
  void RestoreInputs() override;

  /// Whether a setting or anything upstream has changed since the last call.
  bool TakeChange();

  /// For a setting that leaves computed states valid: the output is remade, but TakeChange stays false.
  void OutputModified();

  /// Chooses the device, or throws if the job fits nowhere. It replaces the context, so destroy whatever uses
  /// the old one first.
  kinema::Context& StartOnDevice(const std::function<kinema::MemoryNeed(const kinema::Device&)>& needOn);
  kinema::Context& GetContext();
  /// The bytes left under the memory limit after the need given to StartOnDevice.
  size_t GetSpareBytes() const;
  /// The most that the device's pool should hold, idle blocks included.
  size_t GetCeilingBytes() const;
  /// Writes the field data `KinemaDevice` and `KinemaMemory`.
  void DescribeDevice(vtkDataObject* output, const std::string& note = "") const;

  int FillInputPortInformation(int port, vtkInformation* info) override;

private:
  int Device = DEVICE_AUTO;
  int MemoryLimit = 0;

  struct Internals;
  std::unique_ptr<Internals> Internal;
};
