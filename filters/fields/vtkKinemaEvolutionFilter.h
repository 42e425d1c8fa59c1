/**
 * @class vtkKinemaEvolutionFilter
 * @brief What the filters that evolve arrays on the input's own grid share.
 *
 * The output has the input's type and geometry. Evolved arrays keep their names and their association,
 * and the others pass through without a copy.
 */
#pragma once

#include <array>
#include <string>
#include <vector>

#include "vtkKinemaGridFilter.h"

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

protected:
  vtkKinemaEvolutionFilter() = default;
  ~vtkKinemaEvolutionFilter() override = default;

  /// Expands BoundaryValues to six values for each of `arrays` arrays. Throws if BoundaryValues does not suit
  /// them.
  std::vector<std::array<double, 6>> ShareBoundaryValues(size_t arrays, bool usesDouble) const;

  bool PassesOn(const std::string& name) const override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;

  /// The arrays that the latest run evolves.
  std::vector<std::string> EvolvedNames;

private:
  std::vector<double> BoundaryValues;
  vtkTypeBool MaskFillValues = 1;
};
