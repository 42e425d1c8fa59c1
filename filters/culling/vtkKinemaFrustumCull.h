/**
 * @class vtkKinemaFrustumCull
 * @brief Keeps the cells of polygonal data that a frustum meets, holds or misses.
 *
 * A composite of polygonal data keeps its structure. Each piece of distributed data is culled on its own.
 * A tree over the cells is kept while the geometry is unchanged, so moving the frustum costs in proportion
 * to what is kept.
 */
#pragma once

#include <vector>

#include "vtkKinemaFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaFrustumCull : public vtkKinemaFilter {
public:
  static vtkKinemaFrustumCull* New();
  vtkTypeMacro(vtkKinemaFrustumCull, vtkKinemaFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * Eight points in vtkFrustumSelector's order: near lower left, far lower left, near upper left, far upper
   * left, and the same four on the right.
   */
  void SetCorners(const double corners[24]);
  void ClearCorners();
  void AddCorner(double x, double y, double z);
  std::vector<double> GetCorners() const;
  ///@}

  enum Keeps { KEEP_INTERSECTING, KEEP_INSIDE, KEEP_OUTSIDE };

  /// Outside keeps exactly what Intersecting, the default, drops.
  vtkSetMacro(Keep, int);
  vtkGetMacro(Keep, int);

  /// For ParaView's client, which alone sees the camera: updates fail with this message unless it is empty.
  void SetClientError(const char* message);

protected:
  vtkKinemaFrustumCull();
  ~vtkKinemaFrustumCull() override;

  void Execute(vtkInformationVector* outputs) override;
  void DropState() override;
  void RestoreInputs() override {}
  vtkDataObject* InputForDefaults() override { return nullptr; }
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;

private:
  int Keep = KEEP_INTERSECTING;

  struct Internals;
  std::unique_ptr<Internals> Internal;
};
