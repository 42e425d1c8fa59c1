/**
 * @class vtkKinemaReactionDiffusion
 * @brief Evolves up to 32 coupled fields by typed equations.
 *
 * docs/equations.md describes the language. Each field becomes an array of the output, and its
 * total and range go into the field data. VELOCITY is optional, and unset by default.
 */
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "vtkKinemaEvolutionFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaReactionDiffusion : public vtkKinemaEvolutionFilter {
public:
  static vtkKinemaReactionDiffusion* New();
  vtkTypeMacro(vtkKinemaReactionDiffusion, vtkKinemaEvolutionFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Presets {
    PRESET_CUSTOM,
    PRESET_GRAY_SCOTT,
    PRESET_FISHER_KPP,
    PRESET_FITZHUGH_NAGUMO,
    PRESET_KLAUSMEIER,
    PRESET_RIETKERK,
    PRESET_TEN_SPECIES,
    PRESET_CAHN_HILLIARD,
    PRESET_SWIFT_HOHENBERG,
    PRESET_BRUSSELATOR,
    PRESET_OREGONATOR
  };

  /// PRESET_CUSTOM, the default, runs Equations.
  vtkSetMacro(Preset, int);
  vtkGetMacro(Preset, int);

  ///@{
  /// Until it is set, the text of PRESET_GRAY_SCOTT.
  void SetEquations(const char* text);
  const char* GetEquations() const { return this->Equations.c_str(); }
  ///@}

  /// Replaces the text of the preset whose file in data/presets has this name, such as "gray_scott".
  void SetPresetEquations(const char* name, const char* text);

  ///@{
  /// Overrules a constant of the equations or of Conditions, or supplies a name that they leave undefined. A
  /// new value compiles nothing.
  void AddParameter(const char* name, const char* value);
  void AddParameter(const char* name, double value);
  void ClearParameters();
  ///@}

  /// What `spacing` stood for in the latest run, or 0 before the first.
  vtkGetMacro(SpacingInUse, double);

  /// Chooses the numbers that random() and noise() give.
  vtkSetMacro(Seed, int);
  vtkGetMacro(Seed, int);

  enum Steppings { STEPPING_ADAPTIVE, STEPPING_EULER, STEPPING_STIFF };

  /// STEPPING_ADAPTIVE, the default, controls the error. STEPPING_EULER takes plain steps of TimeStep.
  /// STEPPING_STIFF controls the error, and is always implicit in the reactions.
  vtkSetMacro(Stepping, int);
  vtkGetMacro(Stepping, int);

  /// The relative error allowed in one adaptive step. The default is 1e-5.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);

  ///@{
  /// The absolute error allowed as well as Tolerance: one number, or one for each field. 0, the default,
  /// follows the field's size.
  void SetAbsoluteTolerance(double value);
  void AddAbsoluteTolerance(double value);
  void ClearAbsoluteTolerance();
  const std::vector<double>& GetAbsoluteTolerance() const { return this->AbsoluteTolerance; }
  ///@}

  /// The values match those of vtkKinemaFieldAdvection::Schemes.
  enum Schemes { SCHEME_MACCORMACK, SCHEME_SEMI_LAGRANGIAN, SCHEME_CONSERVATIVE };
  /// How the velocity carries the fields. The default is SCHEME_CONSERVATIVE.
  vtkSetMacro(Scheme, int);
  vtkGetMacro(Scheme, int);

protected:
  vtkKinemaReactionDiffusion();
  ~vtkKinemaReactionDiffusion() override = default;

  bool UsesVelocity() const override;
  /// Every preset is tuned for this duration.
  double SuggestDuration(vtkDataObject*) override { return 1000; }
  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;

private:
  const std::string& GetChosenText() const;
  /// Expands AbsoluteTolerance to one value for each field. Empty if all are 0.
  std::vector<double> AbsoluteToleranceOfEach(size_t fields) const;

  int Preset = PRESET_CUSTOM;
  std::map<std::string, std::string> PresetEquations;
  std::string Equations;
  std::vector<std::pair<std::string, std::string>> Parameters;
  double SpacingInUse = 0;
  int Seed = 0;
  int Stepping = STEPPING_ADAPTIVE;
  double Tolerance = 1e-5;
  std::vector<double> AbsoluteTolerance{0};
  int Scheme = SCHEME_CONSERVATIVE;
};
