/**
 * @class vtkKinemaSeededFilter
 * @brief What the filters that show where seeds go share: the seeds, and the arrays that are sampled on the
 * way.
 *
 * The seeds are the points of input port 1. Without that input, SeedType says where they are made.
 */
#pragma once

#include <string>
#include <vector>

#include "vtkKinemaParticleFilter.h"

namespace kinema {
struct SeedShape;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaSeededFilter : public vtkKinemaParticleFilter {
public:
  vtkTypeMacro(vtkKinemaSeededFilter, vtkKinemaParticleFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// How many seeds are made when there is no seed source.
  vtkSetMacro(NumberOfSeeds, int);
  vtkGetMacro(NumberOfSeeds, int);

  enum SeedTypes { SEED_TYPE_FLUID, SEED_TYPE_LINE, SEED_TYPE_SPHERE, SEED_TYPE_PLANE, SEED_TYPE_PATCH };

  /// Seeds are evenly spaced on a line. Otherwise they are at random, evenly over the fluid that the shape
  /// holds, or over a patch in proportion to the flow that enters.
  vtkSetMacro(SeedType, int);
  vtkGetMacro(SeedType, int);

  ///@{
  /// The ends of the line.
  vtkSetVector3Macro(SeedPoint1, double);
  vtkGetVector3Macro(SeedPoint1, double);
  vtkSetVector3Macro(SeedPoint2, double);
  vtkGetVector3Macro(SeedPoint2, double);
  ///@}

  ///@{
  /// The sphere.
  vtkSetVector3Macro(SeedCenter, double);
  vtkGetVector3Macro(SeedCenter, double);
  vtkSetMacro(SeedRadius, double);
  vtkGetMacro(SeedRadius, double);
  ///@}

  ///@{
  /// The plane.
  vtkSetVector3Macro(SeedOrigin, double);
  vtkGetVector3Macro(SeedOrigin, double);
  vtkSetVector3Macro(SeedNormal, double);
  vtkGetVector3Macro(SeedNormal, double);
  ///@}

  /// The patch's name. Empty, the default, means every opening.
  void SetSeedPatch(const char* name);
  const char* GetSeedPatch() const { return this->SeedPatch.c_str(); }

  /// The seed of the random numbers.
  vtkSetMacro(Seed, int);
  vtkGetMacro(Seed, int);

  ///@{
  /// The input's arrays to interpolate on the way.
  void AddSampledArray(const char* name);
  void ClearSampledArrays();
  const std::vector<std::string>& GetSampledArrays() const { return this->SampledArrays; }
  ///@}

protected:
  explicit vtkKinemaSeededFilter(int numberOfSeeds) : NumberOfSeeds(numberOfSeeds) {}
  ~vtkKinemaSeededFilter() override = default;

  /// As MakeRequest, with the seeds and the sampled arrays. A run that goes backward is seeded where flow
  /// leaves.
  kinema::ParticleRequest MakeSeededRequest(vtkDataObject* input, const kinema::RunSettings& settings,
                                            bool goesBackward);

  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;

private:
  kinema::SeedShape GetSeedShape(const kinema::FlowInput& flow) const;

  int NumberOfSeeds;
  int SeedType = SEED_TYPE_FLUID;
  double SeedPoint1[3] = {0, 0, 0};
  double SeedPoint2[3] = {1, 1, 1};
  double SeedCenter[3] = {0, 0, 0};
  double SeedRadius = 1;
  double SeedOrigin[3] = {0, 0, 0};
  double SeedNormal[3] = {1, 0, 0};
  std::string SeedPatch;
  int Seed = 0;
  std::vector<std::string> SampledArrays;
};
