/**
 * @class vtkKinemaNBody
 * @brief Moves a dataset's points under each other's gravity.
 *
 * Port 0 has the bodies, in the input's order and with its point arrays, and port 1 their trails. The
 * arrays MASS and VELOCITY default to those whose names say so, such as "Mass (kg)" or "vx", "vy" and "vz",
 * else unit masses at rest.
 */
#pragma once

#include "vtkKinemaTemporalFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaNBody : public vtkKinemaTemporalFilter {
public:
  static vtkKinemaNBody* New();
  vtkTypeMacro(vtkKinemaNBody, vtkKinemaTemporalFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// In the data's units. The default is 1.
  vtkSetMacro(GravitationalConstant, double);
  vtkGetMacro(GravitationalConstant, double);

  /// The Plummer softening length. The default is 0.
  vtkSetMacro(Softening, double);
  vtkGetMacro(Softening, double);

  enum Methods { METHOD_AUTO, METHOD_DIRECT, METHOD_TREE };

  /// How forces are summed. Auto is Tree where that is quicker, unless the integrator is Hermite.
  vtkSetMacro(Method, int);
  vtkGetMacro(Method, int);

  /// Tree treats a group of bodies as one where its radius is under this fraction of its distance. The
  /// default is 0.5.
  vtkSetMacro(OpeningAngle, double);
  vtkGetMacro(OpeningAngle, double);

  enum Integrators { INTEGRATOR_LEAPFROG, INTEGRATOR_HERMITE };

  vtkSetMacro(Integrator, int);
  vtkGetMacro(Integrator, int);

  /// Hermite's step, as a fraction of the time that the quickest encounter takes. The default is 0.02.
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
  void CheckSettings() const;
  double SuggestSoftening(vtkDataObject* input);

  double GravitationalConstant = 1;
  double Softening = 0;
  int Method = METHOD_AUTO;
  double OpeningAngle;
  int Integrator = INTEGRATOR_LEAPFROG;
  double Accuracy = 0.02;
  int TrailLength = 0;
};
