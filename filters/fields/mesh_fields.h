#pragma once

#include "filters/fields/field_input.h"
#include "filters/mesh/mesh_output.h"
#include "filters/pipeline/mesh_series.h"
#include "vtkDataSet.h"

namespace kinema {

class MeshFields final : public FieldInput {
public:
  /// What the filter does for its input.
  struct Owner {
    std::function<MeshSelection(vtkDataSet* prototype, const MediumSelection&)> select;
    std::function<std::unique_ptr<MeshSeries>(const MeshBlocks&, const MeshMedium&, const RunSettings&,
                                              int haloWidth)>
        openSeries;
    std::function<void(MeshSeries&, const MeshBlocks&, const std::vector<FoundArray>& evolved,
                       bool masksLargeValues)>
        review;
    std::function<void(std::shared_ptr<PreparedMesh>)> hold;
    /// For the work that comes before a device is chosen. It may be empty.
    Context::Observer observer;
  };

  /// `leastHalo` is as in RunSettings. Throws Error if `start` is AMR, or has no cells but points.
  MeshFields(Ranks& ranks, vtkDataObject* start, int leastHalo, Owner owner);

  bool isMesh() const override { return true; }
  vtkDataSet* arrays() const override { return prototype_; }
  bool isNoField(const vtkDataArray* array) const override;
  std::vector<FoundArray> arraysOf(const MediumSelection& selection) const override;
  std::vector<std::string> patchNames() const override { return blocks_.patchNames; }
  double spacing(const GridOptions& options) override;
  double visibleLength(const GridOptions& options) override;
  double typicalValueOf(const FoundArray& found, const GridOptions& options) override;

  void open(const MediumSelection& selection, const GridOptions& options,
            const RunSettings& settings) override;
  MeshSeries& series() const override { return *series_; }
  void review(const std::vector<FoundArray>& evolved, bool masksLargeValues) override {
    owner_.review(*series_, blocks_, evolved, masksLargeValues);
  }
  std::array<std::array<double, 2>, 3> bounds() const override;
  std::shared_ptr<FieldSamples> samples(bool onCells) override;
  double bytesOn(const Device& device, bool usesDouble, const std::optional<Scheme>& scheme) const override;
  void forgetStart() override;
  ShownInput passInput(Frame& frame, double elapsed) override;

  const GridOptions& options() const { return options_; }
  /// Each component of one of `arrays()`.
  std::vector<MeshValues> read(Context& context, const FoundArray& found) const;
  /// For the output that `passInput` gave last.
  const MeshOutput& outputOf(Context& context, const ControlVolumes& volumes, const ShownInput& output);

private:
  PreparedMesh& prepare(const GridOptions& options);
  Context hostContext() const { return Context(cpuDevice(), owner_.observer, ranks_); }
  void reviewFixedFaces(const JoinedCells& cells) const;

  Ranks& ranks_;
  vtkSmartPointer<vtkDataObject> start_;
  MeshBlocks blocks_;
  const vtkSmartPointer<vtkDataSet> prototype_;
  const int haloWidth_;
  const Owner owner_;
  std::shared_ptr<PreparedMesh> mesh_;
  std::array<bool, 3> isPeriodic_{};  ///< in `mesh_`
  GridOptions options_;
  std::unique_ptr<MeshSeries> series_;

  /// Of the piece that was shown last: when it was made, its blocks' places in the output with the domain's
  /// first, and the geometry of the rest, which may change from step to step.
  vtkMTimeType shownTime_ = 0;
  std::vector<std::size_t> order_;
  MeshDigest digestOfRest_;
  std::array<std::optional<MeshOutput>, 2> outputs_;  ///< for the points, and for the cells
};

}  // namespace kinema
