#pragma once

#include "filters/fields/field_input.h"
#include "filters/pipeline/grid_series.h"
#include "vtkDataSet.h"

namespace kinema {

class SamplesOfGrid final : public FieldSamples {
public:
  SamplesOfGrid(GridSeries& series, GridLayout layout) : series_(series), layout_(std::move(layout)) {}

  const GridLayout& layout() const { return layout_; }

  bool onCells() const override { return layout_.onCells; }
  const Grid& grid() const override { return layout_.grid; }
  GridPlacement placement() const override;
  std::array<std::array<double, 3>, 3> toGrid() const override { return layout_.toGrid; }
  FaceValues<double> toEngineFaces(const std::array<double, 6>& values) const override {
    return layout_.toEngineFaces(values);
  }
  int addField(BalanceSetup& setup, int field, const std::string& name,
               const std::array<double, 6>& values) const override;
  void settle(bool facesAreTaken, int haloWidth) override;

  MediumSource mediumSource(Context& context, bool usesDouble) const override;
  std::vector<Buffer> upload(Context& context, bool usesDouble, const FoundArray& found) const override;
  std::vector<Buffer> uploadEvolved(Context& context, bool usesDouble,
                                    const FoundArray& found) const override;
  Buffer uploadCoordinate(Context& context, bool usesDouble, int worldAxis) const override;
  Buffer uploadRandom(Context& context, bool usesDouble, std::uint64_t stream, int bits) const override;
  Buffer write(Context& context, bool usesDouble, const EvolvedArray& array, const Buffer* planes,
               const ShownInput& output) const override;
  void writeValidMask(Context& context, const Buffer& links, const ShownInput& output) const override;

private:
  GridSeries& series_;
  GridLayout layout_;
};

class GridFields final : public FieldInput {
public:
  /// What the filter does for its input.
  struct Owner {
    std::function<std::unique_ptr<GridSeries>(vtkDataSet*, const MediumSelection&, const RunSettings&)>
        openSeries;
    std::function<void(GridSeries&, vtkDataSet*, const std::vector<FoundArray>& evolved,
                       bool masksLargeValues)>
        review;
  };

  /// Throws Error if `start` is no grid.
  GridFields(Ranks& ranks, vtkDataObject* start, Owner owner);

  const GridShape& shape() const { return shape_; }

  vtkDataSet* arrays() const override { return grid_; }
  std::vector<FoundArray> arraysOf(const MediumSelection& selection) const override;
  void requireRightAngles(const char* process) const override { shape_.requireRightAngles(process); }
  double spacing(const GridOptions& options) override;
  double visibleLength(const GridOptions& options) override;
  double typicalValueOf(const FoundArray& found, const GridOptions& options) override;

  void open(const MediumSelection& selection, const GridOptions& options,
            const RunSettings& settings) override;
  GridSeries& series() const override { return *series_; }
  void review(const std::vector<FoundArray>& evolved, bool masksLargeValues) override {
    owner_.review(*series_, grid_, evolved, masksLargeValues);
  }
  std::array<std::array<double, 2>, 3> bounds() const override { return shape_.bounds(); }
  std::shared_ptr<FieldSamples> samples(bool onCells) override;
  void forgetStart() override { grid_ = nullptr; }
  ShownInput passInput(Frame& frame, double elapsed) override;

private:
  Ranks& ranks_;
  vtkSmartPointer<vtkDataSet> grid_;
  const GridShape shape_;
  const Owner owner_;
  GridOptions options_;
  std::unique_ptr<GridSeries> series_;
};

}  // namespace kinema
