#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "filters/bodies/body_input.h"
#include "filters/pipeline/run.h"
#include "filters/pipeline/trails.h"
#include "gravity/nbody.h"
#include "vtkDataSet.h"

namespace kinema {

/// Shows an N-body simulation on two ports: the bodies and their trails.
class BodyRun final : public Run {
public:
  /// `bodies` were read from these `arrays` of `input`. Every frame has `inputWarnings`. `trailLength` is
  /// called at each frame.
  BodyRun(Context& context, vtkDataSet* input, const BodyArrays& arrays,
          std::vector<std::string> inputWarnings, const Bodies& bodies, const NBodySettings& settings,
          std::size_t trailBudgetBytes, std::function<int()> trailLength);

  Simulation& simulation() override { return *solver_; }
  bool stepsDependOnDuration() const override { return false; }
  bool writesFramesAhead() const override { return true; }
  State writeFrame(Frame& frame) override;

private:
  /// Returns the positions, on the host.
  Buffer writeBodies(const BodyOutput& bodies, vtkPolyData* output) const;
  void writeMergers(const BodyOutput& bodies, vtkPolyData* output) const;

  vtkSmartPointer<vtkDataSet> input_;
  BodyArrays arrays_;
  std::vector<std::string> inputWarnings_;
  NBodySettings settings_;
  std::unique_ptr<NBody> solver_;
  vtkSmartPointer<vtkCellArray> vertices_;
  Trails trails_;
  std::function<int()> trailLength_;
};

}  // namespace kinema
