/**
 * @class vtkKinemaRemoveDivergence
 * @brief Replaces a grid's or a mesh's velocity with the nearest one that has no divergence and crosses no
 * wall.
 *
 * The divergence is the one that the Conservative scheme and vtkKinemaSteadyState see. The output has the
 * field data `DivergenceBefore` and `DivergenceAfter`. Conditions are not used.
 */
#pragma once

#include "vtkKinemaSteadyFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaRemoveDivergence : public vtkKinemaSteadyFilter {
public:
  static vtkKinemaRemoveDivergence* New();
  vtkTypeMacro(vtkKinemaRemoveDivergence, vtkKinemaSteadyFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// Patches, or faces from XMin to ZMax, that are all wall or all opening. On any other, a sample is an
  /// opening if the input's flow crosses the face there.
  void AddWall(const char* patch);
  void ClearWalls();
  const std::vector<std::string>& GetWalls() const { return this->Walls; }
  void AddOpening(const char* patch);
  void ClearOpenings();
  const std::vector<std::string>& GetOpenings() const { return this->Openings; }
  ///@}

  /// Flow that crosses a face no faster than this does not make an opening. The default is 0.
  vtkSetMacro(WallSpeed, double);
  vtkGetMacro(WallSpeed, double);

protected:
  vtkKinemaRemoveDivergence() : vtkKinemaSteadyFilter(1e-6) {}
  ~vtkKinemaRemoveDivergence() override = default;

  bool UsesVelocity() const override { return true; }
  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;

private:
  double WallSpeed = 0;
  std::vector<std::string> Walls;
  std::vector<std::string> Openings;
};
