/**
 * @class vtkKinemaSteadyState
 * @brief Solves C u.grad(c) = div(D grad c) + source for each field that Conditions names.
 *
 * D is Diffusivity times the optional array DIFFUSIVITY_ARRAY. VELOCITY is optional, and unset by default.
 * Beside each field `T`, the output has its diffusive flux `T_Flux`. docs/steady-state.md has the rest.
 */
#pragma once

#include "vtkKinemaSteadyFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaSteadyState : public vtkKinemaSteadyFilter {
public:
  static vtkKinemaSteadyState* New();
  vtkTypeMacro(vtkKinemaSteadyState, vtkKinemaSteadyFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// One number, or one for each field. The default is 1.
  void SetDiffusivity(double value);
  void AddDiffusivity(double value);
  void ClearDiffusivity();
  const std::vector<double>& GetDiffusivity() const { return this->Diffusivity; }
  ///@}

  enum Associations { ASSOCIATION_AUTO, ASSOCIATION_POINTS, ASSOCIATION_CELLS };
  /// Auto follows an input array of the field's name, or else the arrays that the problem reads.
  vtkSetMacro(Association, int);
  vtkGetMacro(Association, int);

protected:
  vtkKinemaSteadyState();
  ~vtkKinemaSteadyState() override = default;

  bool UsesVelocity() const override;
  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;

private:
  std::vector<double> Diffusivity{1};
  int Association = ASSOCIATION_AUTO;
};
