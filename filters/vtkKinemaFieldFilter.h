/**
 * @class vtkKinemaFieldFilter
 * @brief What the filters that evolve a grid's own arrays share.
 *
 * The output has the input's type and geometry. Evolved arrays keep their names and their association,
 * and the others pass through without a copy.
 */
#pragma once

#include <string>
#include <vector>

#include "vtkKinemaGridFilter.h"

namespace kinema {
struct FieldMethod;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaFieldFilter : public vtkKinemaGridFilter {
public:
  vtkTypeMacro(vtkKinemaFieldFilter, vtkKinemaGridFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// The point or cell arrays to evolve. Until one is added: the active scalars, else the first array.
  void AddScalars(const char* name);
  void ClearScalars();
  ///@}

  ///@{
  /// One number, or one for each array.
  void SetDiffusivity(double value);
  void AddDiffusivity(double value);
  void ClearDiffusivity();
  ///@}

  ///@{
  /// What FIXED_VALUE faces hold: six numbers from XMin to ZMax, or six for each array. None means 0.
  void AddBoundaryValue(double value);
  void ClearBoundaryValues();
  ///@}

  /// Whether a magnitude of 1e20 or more in an evolved array marks a solid, as it does in the velocity.
  vtkSetMacro(MaskFillValues, vtkTypeBool);
  vtkGetMacro(MaskFillValues, vtkTypeBool);
  vtkBooleanMacro(MaskFillValues, vtkTypeBool);

protected:
  vtkKinemaFieldFilter();
  ~vtkKinemaFieldFilter() override = default;

  /// Adds the subclass's own settings.
  virtual void CompleteMethod(kinema::FieldMethod& method) const = 0;

  double GetLargestDiffusivity() const;

  bool PassesOn(const std::string& name) const override;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;
  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;

private:
  std::vector<std::string> Scalars;
  std::vector<std::string> EvolvedNames;
  std::vector<double> Diffusivity;
  std::vector<double> BoundaryValues;
  vtkTypeBool MaskFillValues = 0;
};
