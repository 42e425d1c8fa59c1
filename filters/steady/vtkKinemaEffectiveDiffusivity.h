/**
 * @class vtkKinemaEffectiveDiffusivity
 * @brief The volume fraction, effective diffusivity and tortuosity of a segmented image.
 *
 * Each sample is one voxel. Two opposite faces are held at 1 and 0, and the rest are closed, so Conditions
 * and the boundaries are not used. docs/effective-diffusivity.md has the outputs.
 */
#pragma once

#include "vtkKinemaSteadyFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaEffectiveDiffusivity : public vtkKinemaSteadyFilter {
public:
  static vtkKinemaEffectiveDiffusivity* New();
  vtkTypeMacro(vtkKinemaEffectiveDiffusivity, vtkKinemaSteadyFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// The index for SetInputArrayToProcess. Until it is set: the active scalars, else the first array. If
  /// DIFFUSIVITY_ARRAY is set, it takes the labels' place.
  enum OwnArrays { LABELS = CAPACITY_ARRAY + 1 };

  ///@{
  /// The labels that conduct. The default is 1.
  void AddLabelValue(double value);
  void ClearLabelValues();
  const std::vector<double>& GetLabelValues() const { return this->LabelValues; }
  ///@}

  ///@{
  /// One number, or one for each label. The default is 1.
  void AddLabelDiffusivity(double value);
  void ClearLabelDiffusivities();
  const std::vector<double>& GetLabelDiffusivities() const { return this->LabelDiffusivities; }
  ///@}

  enum Axes { AXIS_ALL, AXIS_X, AXIS_Y, AXIS_Z };
  vtkSetMacro(Axis, int);
  vtkGetMacro(Axis, int);

protected:
  vtkKinemaEffectiveDiffusivity();
  ~vtkKinemaEffectiveDiffusivity() override = default;

  bool IsMeshAt(double) override { return false; }
  bool UsesVelocity() const override { return false; }
  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;

private:
  std::vector<double> LabelValues{1};
  std::vector<double> LabelDiffusivities{1};
  int Axis = AXIS_ALL;
};
