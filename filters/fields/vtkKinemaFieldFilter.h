/**
 * @class vtkKinemaFieldFilter
 * @brief What the filters that carry and diffuse the arrays in Scalars share.
 */
#pragma once

#include <string>
#include <vector>

#include "vtkKinemaEvolutionFilter.h"

namespace kinema {
struct FieldMethod;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaFieldFilter : public vtkKinemaEvolutionFilter {
public:
  vtkTypeMacro(vtkKinemaFieldFilter, vtkKinemaEvolutionFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// The point or cell arrays to evolve. Until one is added: those that Conditions names, else the active
  /// scalars, else the first array.
  void AddScalars(const char* name);
  void ClearScalars();
  const std::vector<std::string>& GetScalars() const { return this->Scalars; }
  ///@}

  ///@{
  /// One number, or one for each array.
  void SetDiffusivity(double value);
  void AddDiffusivity(double value);
  void ClearDiffusivity();
  const std::vector<double>& GetDiffusivity() const { return this->Diffusivity; }
  ///@}

protected:
  vtkKinemaFieldFilter();
  ~vtkKinemaFieldFilter() override = default;

  /// Adds the subclass's own settings.
  virtual void CompleteMethod(kinema::FieldMethod& method) const = 0;

  double GetLargestDiffusivity() const;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;
  std::string Suggest(const std::string& property, vtkDataObject* input) override;

private:
  /// Whether Conditions names any.
  bool NamesFields(kinema::FieldInput& input) const;
  kinema::MediumSelection GetMediumWithCapacity() const;

  std::vector<std::string> Scalars;
  std::vector<double> Diffusivity;
};
