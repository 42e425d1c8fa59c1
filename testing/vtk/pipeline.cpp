// A program that uses Kinema as any VTK module. It is also built outside the tree, against an installed copy.
#include <cmath>
#include <iostream>

#include "vtkDataArray.h"
#include "vtkDataSet.h"
#include "vtkKinemaFlowSource.h"
#include "vtkKinemaReactionDiffusion.h"
#include "vtkNew.h"
#include "vtkPointData.h"

int main() {
  const vtkNew<vtkKinemaFlowSource> grid;
  grid->SetDimensions(8, 8, 8);
  const vtkNew<vtkKinemaReactionDiffusion> growth;
  growth->SetInputConnection(grid->GetOutputPort());
  growth->SetEquations("u' = u*(1 - u)\nu(0) = 0.1");
  growth->SetDuration(2);
  growth->UpdateTimeStep(2);

  vtkDataArray* u = vtkDataSet::SafeDownCast(growth->GetOutputDataObject(0))->GetPointData()->GetArray("u");
  if (u == nullptr) return 1;
  const double logistic = 1 / (1 + 9 * std::exp(-2));
  std::cout << "u is " << u->GetTuple1(0) << ", and should be " << logistic << "\n";
  return std::abs(u->GetTuple1(0) - logistic) < 1e-4 ? 0 : 1;
}
