/**
 * @class vtkKinemaNBody
 * @brief Moves a dataset's points under each other's gravity.
 *
 * Port 0 has the bodies, in the input's order and with its point arrays, and port 1 their trails. The
 * arrays MASS and VELOCITY default to those whose names say so, such as "Mass (kg)" or "vx", "vy" and "vz",
 * else unit masses at rest.
 */
#pragma once

#include <string>

#include "vtkKinemaTemporalFilter.h"

namespace kinema {
struct BodySelections;
struct NBodySettings;
}  // namespace kinema

class VTKKINEMAFILTERS_EXPORT vtkKinemaNBody : public vtkKinemaTemporalFilter {
public:
  static vtkKinemaNBody* New();
  vtkTypeMacro(vtkKinemaNBody, vtkKinemaTemporalFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// Indices for SetInputArrayToProcess. SOFTENING_ARRAY takes the place of Softening, and a pair of bodies
  /// takes the larger of its two. RADIUS takes the place of BodyRadius; while that is 0, it defaults to the
  /// array with a name such as "radius".
  enum LengthArrays { SOFTENING_ARRAY = MASS + 1, RADIUS };

  /// In the data's units. The default is 1.
  vtkSetMacro(GravitationalConstant, double);
  vtkGetMacro(GravitationalConstant, double);

  /// The Plummer softening length. The default is 0.
  vtkSetMacro(Softening, double);
  vtkGetMacro(Softening, double);

  ///@{
  /// Equations whose last line is "phi = ...", in x, y, z and t. The default, no text, adds no potential.
  void SetExternalPotential(const char* text);
  const char* GetExternalPotential() const { return this->ExternalPotential.c_str(); }
  ///@}

  enum CollisionKinds { COLLISIONS_NONE, COLLISIONS_MERGE };

  /// With Merge, bodies that touch become one.
  vtkSetMacro(Collisions, int);
  vtkGetMacro(Collisions, int);

  /// Every body's radius, if RADIUS names no array. The default is 0.
  vtkSetMacro(BodyRadius, double);
  vtkGetMacro(BodyRadius, double);

  enum Methods { METHOD_AUTO, METHOD_DIRECT, METHOD_TREE };

  /// How forces are summed. Auto is Tree where that is quicker, unless the integrator is Hermite.
  vtkSetMacro(Method, int);
  vtkGetMacro(Method, int);

  /// Tree treats a group of bodies as one where its radius is under this fraction of its distance. The
  /// default is 0.5.
  vtkSetMacro(OpeningAngle, double);
  vtkGetMacro(OpeningAngle, double);

  enum Integrators { INTEGRATOR_LEAPFROG, INTEGRATOR_HERMITE, INTEGRATOR_WISDOM_HOLMAN };

  vtkSetMacro(Integrator, int);
  vtkGetMacro(Integrator, int);

  enum Steppings { STEPPING_SHARED, STEPPING_INDIVIDUAL };

  /// With Individual, each body takes its own power-of-two step.
  vtkSetMacro(Stepping, int);
  vtkGetMacro(Stepping, int);

  /// Hermite's step, as a fraction of the time that the quickest encounter takes. It also scales Leapfrog's
  /// Individual steps. The default is 0.02.
  vtkSetMacro(Accuracy, double);
  vtkGetMacro(Accuracy, double);

  /// How many frames back the trails reach. The default, 0, makes none.
  void SetTrailLength(int frames);
  vtkGetMacro(TrailLength, int);

protected:
  vtkKinemaNBody();
  ~vtkKinemaNBody() override = default;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;
  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  double SuggestDuration(vtkDataObject* input) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;

private:
  /// Throws Error for a bad setting.
  kinema::NBodySettings CheckedSettings() const;
  kinema::BodySelections GetSelections() const;
  double SuggestSoftening(vtkDataObject* input);

  double GravitationalConstant = 1;
  double Softening = 0;
  std::string ExternalPotential;
  int Collisions = COLLISIONS_NONE;
  double BodyRadius = 0;
  int Method = METHOD_AUTO;
  double OpeningAngle;
  int Integrator = INTEGRATOR_LEAPFROG;
  int Stepping = STEPPING_SHARED;
  double Accuracy = 0.02;
  int TrailLength = 0;
};
