// What the runs that carry particles share.
#pragma once

#include "filters/particles/flow_input.h"
#include "filters/particles/seed_points.h"
#include "particles/output/fates.h"
#include "particles/particle_solver.h"

namespace kinema {

struct ParticleRequest {
  std::unique_ptr<FlowInput> flow;
  ParticleMethod method;
  bool usesDouble = false;
  StartOnDevice startOnDevice;
  std::function<std::size_t()> spareBytes;  ///< on the device, once it is chosen

  std::optional<SeedPoints> seeds{};  ///< if none, they come from the shape
  SeedShape seedShape{};
  SeedStar star{};
  std::int64_t seedCount = 0;  ///< on all ranks
  std::vector<std::string> sampledArrays{};
  std::unique_ptr<FlowInput> wind{};  ///< must outlive the physics
  PhysicsProblem physics{};

  std::int64_t ownSeeds() const;
  /// Of all the sampled arrays together. Throws Error if the input lacks one.
  double sampledComponents() const;

  /// Chooses the device, with room for `extraValues` more numbers on it and `extraHostBytes` on the host.
  Context& start(double extraValues, double extraHostBytes) const;
};

class ParticleRun : public Run {
public:
  ParticleRun(Context& context, ParticleRequest request);

  Simulation& simulation() override { return solver_; }
  bool stepsDependOnDuration() const override { return true; }
  MediumSeries* series() override { return &request_.flow->series(); }

protected:
  /// An array of the run's precision over a host buffer.
  vtkSmartPointer<vtkDataArray> wrap(const Buffer& tuples, int components, const char* name) const;

  /// Collective. Writes the field data PatchNames and StatusCounts, from this rank's statuses.
  void describeFates(vtkDataObject* output, const ParticleStatus* statuses, std::int64_t count) const;
  void describeFates(vtkDataObject* output, const Fates& own) const;
  /// Collective. Warns of particles that have left through a patch that is named as a wall.
  void reportLeaks(const std::int16_t* exitPatches, std::int64_t count, Frame& frame) const;
  /// Collective. Warns of the seeds, of this rank's, that are outside the domain or in solids.
  void reportStuckSeeds(std::int64_t outside, std::int64_t inSolids, Frame& frame) const;
  /// Warns of sampled arrays that have the name of one of these, or of a seed's array.
  void reportNameClashes(const std::vector<std::string>& ownNames, vtkFieldData* ofSeeds, Frame& frame) const;

  Context& context_;
  const ParticleRequest request_;
  ParticleSolver solver_;
};

/// Throws Error unless all three are finite.
Vec3d checkedVector(const char* property, const double* values);

/// A copy, called ExitPatch.
vtkSmartPointer<vtkDataArray> exitPatchArray(const std::int16_t* patches, std::int64_t count);

}  // namespace kinema
