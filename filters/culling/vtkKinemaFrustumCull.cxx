#include "vtkKinemaFrustumCull.h"

#include <algorithm>

#include "culling/frustum_corners.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/culling/block_trees.h"
#include "vtkDataObjectTree.h"
#include "vtkDemandDrivenPipeline.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkObjectFactory.h"
#include "vtkPolyData.h"

vtkStandardNewMacro(vtkKinemaFrustumCull);

struct vtkKinemaFrustumCull::Internals {
  kinema::Frustum frustum() const {
    if (!clientError.empty()) throw kinema::Error("", clientError);
    kinema::FrustumCorners eight{};
    if (corners.size() != eight.size()) {
      throw kinema::Error("Corners has ", corners.size(), " points. Give it 8.");
    }
    std::copy(corners.begin(), corners.end(), eight.begin());
    return kinema::frustumFrom(eight);
  }

  std::vector<kinema::Vec3d> corners;
  std::string clientError;
  kinema::BlockTrees trees;
  /// The Device and MemoryLimit that the trees were built under.
  std::pair<int, int> deviceSettings;
};

vtkKinemaFrustumCull::vtkKinemaFrustumCull() : Internal(std::make_unique<Internals>()) {}

vtkKinemaFrustumCull::~vtkKinemaFrustumCull() = default;

void vtkKinemaFrustumCull::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Corners:";
  for (const kinema::Vec3d& corner : this->Internal->corners) {
    os << " (" << corner.x << ", " << corner.y << ", " << corner.z << ")";
  }
  os << "\n" << indent << "Keep: " << this->Keep << "\n";
  os << indent << "Trees built: " << this->Internal->trees.treesBuilt() << "\n";
}

void vtkKinemaFrustumCull::SetCorners(const double corners[24]) {
  this->ClearCorners();
  for (int c = 0; c < 24; c += 3) this->AddCorner(corners[c], corners[c + 1], corners[c + 2]);
}

void vtkKinemaFrustumCull::ClearCorners() {
  this->Internal->corners.clear();
  this->Modified();
}

void vtkKinemaFrustumCull::AddCorner(double x, double y, double z) {
  this->Internal->corners.push_back({x, y, z});
  this->Modified();
}

std::vector<double> vtkKinemaFrustumCull::GetCorners() const {
  std::vector<double> numbers;
  for (const auto& [x, y, z] : this->Internal->corners) numbers.insert(numbers.end(), {x, y, z});
  return numbers;
}

void vtkKinemaFrustumCull::SetClientError(const char* message) {
  const std::string text = kinema::textOf(message);
  if (std::exchange(this->Internal->clientError, text) != text) this->Modified();
}

int vtkKinemaFrustumCull::RequestDataObject(vtkInformation*, vtkInformationVector** inputs,
                                            vtkInformationVector* outputs) {
  auto* composite = vtkDataObjectTree::GetData(inputs[0]);
  const int type = composite != nullptr ? composite->GetDataObjectType() : VTK_POLY_DATA;
  return int(SetOutputDataObject(type, outputs->GetInformationObject(0), /*exact=*/true));
}

void vtkKinemaFrustumCull::DropState() {
  // A frustum is often invalid while the user edits it, so that failure keeps the trees.
  try {
    this->Internal->frustum();
  } catch (const kinema::Error&) {
    return;
  }
  this->Internal->trees.clear();
}

void vtkKinemaFrustumCull::Execute(vtkInformationVector* outputs) {
  vtkDataObject* input = this->GetInputDataObject(0, 0);
  kinema::requireNoUpstreamError(input);
  const kinema::Frustum frustum = this->Internal->frustum();
  const auto keep = kinema::checkedChoice<kinema::Keep>("Keep", this->Keep, KEEP_OUTSIDE);

  kinema::BlockTrees& trees = this->Internal->trees;
  const std::pair settings{this->GetDevice(), this->GetMemoryLimit()};
  if (std::exchange(this->Internal->deviceSettings, settings) != settings) trees.clear();
  auto* upstream = vtkDemandDrivenPipeline::SafeDownCast(this->GetInputExecutive(0, 0));
  if (this->GetRanks().any(trees.syncWithInput(input, upstream->GetPipelineMTime()))) {
    const auto needOn = [&](const kinema::Device&) { return kinema::BlockTrees::needOf(input); };
    trees.build(this->StartOnDevice(needOn), input);
  }

  this->GetContext().beginUpdate();
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  trees.cull(this->GetContext(), frustum, keep, input, output);
  this->DescribeDevice(output);
}
