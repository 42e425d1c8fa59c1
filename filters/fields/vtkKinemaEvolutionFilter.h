/**
 * @class vtkKinemaEvolutionFilter
 * @brief What the filters that evolve arrays on the input's own grid or mesh share.
 *
 * The output has the input's type, blocks and geometry. Evolved arrays keep their names and their
 * association, and the others pass through without a copy.
 */
#pragma once

#include <array>
#include <string>
#include <vector>

#include "vtkKinemaGridFilter.h"

namespace kinema {
class FieldInput;
class GridFields;
class MeshFields;
struct ConditionsRequest;
namespace equations {
struct Parameter;
}
}  // namespace kinema

class VTKKINEMAFILTERS_EXPORT vtkKinemaEvolutionFilter : public vtkKinemaGridFilter {
public:
  vtkTypeMacro(vtkKinemaEvolutionFilter, vtkKinemaGridFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// The values on BOUNDARY_FIXED_VALUE faces: six numbers from XMin to ZMax, or six for each array. None
  /// means 0.
  void AddBoundaryValue(double value);
  void ClearBoundaryValues();
  const std::vector<double>& GetBoundaryValues() const { return this->BoundaryValues; }
  ///@}

  /// Whether a magnitude of 1e20 or more in an evolved array marks a solid, as it does in the velocity. On by
  /// default.
  vtkSetMacro(MaskFillValues, vtkTypeBool);
  vtkGetMacro(MaskFillValues, vtkTypeBool);
  vtkBooleanMacro(MaskFillValues, vtkTypeBool);

  ///@{
  /// Values and fluxes on the boundary, sources and initial values, as docs/conditions.md describes them.
  void SetConditions(const char* text);
  const char* GetConditions() const { return this->Conditions.c_str(); }
  ///@}

  /// C, in C (dc/dt + u.grad c) = div(D grad c) + source. The optional array CAPACITY_ARRAY multiplies it.
  vtkSetMacro(Capacity, double);
  vtkGetMacro(Capacity, double);
  /// The index for SetInputArrayToProcess.
  enum ConditionArrays { CAPACITY_ARRAY = MASS + 1 };

  /// The factors on the diffusivity along X, Y and Z.
  vtkSetVector3Macro(Anisotropy, double);
  vtkGetVector3Macro(Anisotropy, double);

protected:
  vtkKinemaEvolutionFilter() { this->DeclareArray(CAPACITY_ARRAY); }
  ~vtkKinemaEvolutionFilter() override = default;

  /// Expands BoundaryValues to six values for each of `arrays` arrays. Throws if BoundaryValues does not suit
  /// them.
  std::vector<std::array<double, 6>> ShareBoundaryValues(size_t arrays, bool usesDouble) const;

  ///@{
  /// Collective. `input` is what InputAt gives at the start time of the settings or, with none, for defaults.
  std::unique_ptr<kinema::FieldInput> Inspect(vtkDataObject* input, const kinema::RunSettings* settings);
  std::unique_ptr<kinema::GridFields> InspectGrid(vtkDataObject* input);
  std::unique_ptr<kinema::MeshFields> InspectMesh(vtkDataObject* input, const kinema::RunSettings* settings);
  ///@}

  /// With the anisotropy.
  kinema::GridOptions GetOptionsOfFields() const;
  /// Checks Conditions and Capacity. `evolved` are the fields that evolve whether or not the text names them.
  kinema::ConditionsRequest PoseConditions(
      kinema::FieldInput& input, const std::vector<std::string>& evolved, const kinema::RunSettings& settings,
      const std::vector<kinema::equations::Parameter>* parameters = nullptr) const;

  bool PassesOn(const std::string& name) const override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;

  /// The arrays that the latest run evolves.
  std::vector<std::string> EvolvedNames;

private:
  std::vector<double> BoundaryValues;
  vtkTypeBool MaskFillValues = 1;
  std::string Conditions;
  double Capacity = 1;
  double Anisotropy[3] = {1, 1, 1};
};
