/**
 * @class vtkKinemaParticleAdvection
 * @brief Carries particles along the flow on a grid or a mesh.
 *
 * Output port 0 has the particles, in the seeds' order and with their arrays, port 1 their trails, and port 2
 * their crossings of the surfaces. It makes 10,000 seeds by default. docs/particle-physics.md has the
 * physics.
 */
#pragma once

#include "vtkKinemaSeededFilter.h"

namespace kinema {
struct TrackingRequest;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaParticleAdvection : public vtkKinemaSeededFilter {
public:
  static vtkKinemaParticleAdvection* New();
  vtkTypeMacro(vtkKinemaParticleAdvection, vtkKinemaSeededFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Interpolations { INTERPOLATION_EXACT, INTERPOLATION_HARDWARE };

  vtkSetMacro(Interpolation, int);
  vtkGetMacro(Interpolation, int);

  /// The random walk's diffusivity, in length squared over time. The default, 0, makes none.
  vtkSetMacro(Diffusivity, double);
  vtkGetMacro(Diffusivity, double);

  /// The time between releases of the seeds. The default, 0, releases them once.
  vtkSetMacro(InjectionInterval, double);
  vtkGetMacro(InjectionInterval, double);

  /// How many frames back the trails reach. The default, 0, makes none.
  void SetTrailLength(int frames);
  vtkGetMacro(TrailLength, int);

  /// Indices for SetInputArrayToProcess. The first five are the seeds' arrays, and the rest the wind's.
  enum OwnArrays {
    DIAMETER_ARRAY = MASS + 1,
    PARTICLE_DENSITY_ARRAY,
    INITIAL_VELOCITY_ARRAY,
    RELEASE_TIME_ARRAY,
    WEIGHT_ARRAY,
    WIND_VELOCITY,
    WIND_VELOCITY_X,
    WIND_VELOCITY_Y
  };

  enum WallBehaviors { WALL_BEHAVIOR_STOP, WALL_BEHAVIOR_REFLECT, WALL_BEHAVIOR_SLIDE };

  vtkSetMacro(WallBehavior, int);
  vtkGetMacro(WallBehavior, int);

  /// The share of its speed into a wall that a sphere rebounds with. The default is 1.
  vtkSetMacro(Restitution, double);
  vtkGetMacro(Restitution, double);

  ///@{
  /// In the velocity's units. The defaults are a tracer, and water in air in SI units.
  vtkSetMacro(Diameter, double);
  vtkGetMacro(Diameter, double);
  vtkSetMacro(ParticleDensity, double);
  vtkGetMacro(ParticleDensity, double);
  vtkSetMacro(FluidDensity, double);
  vtkGetMacro(FluidDensity, double);
  vtkSetMacro(FluidViscosity, double);
  vtkGetMacro(FluidViscosity, double);
  vtkSetVector3Macro(Gravity, double);
  vtkGetVector3Macro(Gravity, double);
  ///@}

  /// Added to the flow.
  vtkSetVector3Macro(DriftVelocity, double);
  vtkGetVector3Macro(DriftVelocity, double);

  ///@{
  /// Input port 2, which is optional. Without it, the wind is an array of the input.
  void SetWindSourceConnection(vtkAlgorithmOutput* wind) { this->SetInputConnection(2, wind); }
  void SetWindSourceData(vtkDataObject* wind) { this->SetInputDataObject(2, wind); }
  ///@}

  /// The share of the wind that is added to the flow. The default is 0.
  vtkSetMacro(Windage, double);
  vtkGetMacro(Windage, double);

  /// Factors on the diffusivity along X, Y and Z.
  vtkSetVector3Macro(Anisotropy, double);
  vtkGetVector3Macro(Anisotropy, double);

  ///@{
  /// For each of these the default, 0, means that there is none.
  vtkSetMacro(InjectionDuration, double);
  vtkGetMacro(InjectionDuration, double);
  vtkSetMacro(MaximumAge, double);
  vtkGetMacro(MaximumAge, double);
  vtkSetMacro(HalfLife, double);
  vtkGetMacro(HalfLife, double);
  ///@}

  ///@{
  /// The input's arrays to integrate over time along each path.
  void AddIntegratedArray(const char* name);
  void ClearIntegratedArrays();
  const std::vector<std::string>& GetIntegratedArrays() const { return this->IntegratedArrays; }
  ///@}

  ///@{
  /// Input port 3, which is optional.
  void SetSurfacesConnection(vtkAlgorithmOutput* surfaces) { this->SetInputConnection(3, surfaces); }
  void SetSurfacesData(vtkDataObject* surfaces) { this->SetInputDataObject(3, surfaces); }
  ///@}

protected:
  vtkKinemaParticleAdvection();
  ~vtkKinemaParticleAdvection() override = default;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;

private:
  void PoseWalls(kinema::ParticleRequest& request) const;
  void PoseDispersion(kinema::ParticleRequest& request, kinema::TrackingRequest& tracking) const;
  void PoseIntegrals(kinema::ParticleRequest& request, kinema::TrackingRequest& tracking);
  void PoseWind(const kinema::RunSettings& settings, kinema::ParticleRequest& request,
                kinema::TrackingRequest& tracking);
  void PoseSurfaces(double time, kinema::ParticleRequest& request);

  int Interpolation = INTERPOLATION_EXACT;
  double Diffusivity = 0;
  double InjectionInterval = 0;
  int TrailLength = 0;
  int WallBehavior = WALL_BEHAVIOR_STOP;
  double Restitution = 1;
  double Diameter = 0;
  double ParticleDensity = 1000;
  double FluidDensity = 1.2;
  double FluidViscosity = 1.8e-5;
  double Gravity[3] = {0, 0, 0};
  double DriftVelocity[3] = {0, 0, 0};
  double Windage = 0;
  double Anisotropy[3] = {1, 1, 1};
  double InjectionDuration = 0;
  double MaximumAge = 0;
  double HalfLife = 0;
  std::vector<std::string> IntegratedArrays;
};
