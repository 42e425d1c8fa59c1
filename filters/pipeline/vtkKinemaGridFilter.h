/**
 * @class vtkKinemaGridFilter
 * @brief What every filter that runs on a grid or a mesh has: boundaries, coordinates, a mask and unsteady
 * input.
 *
 * A grid is a vtkImageData, a vtkRectilinearGrid or a vtkStructuredGrid along the axes, or a composite
 * dataset that wraps one. Any other input is a mesh. Faces are named for the world's axes, whatever the order
 * and direction of a grid's own.
 */
#pragma once

#include <memory>
#include <vector>

#include "vtkKinemaTemporalFilter.h"

class vtkDataSet;

namespace kinema {
class GridSeries;
class MediumSeries;
class MeshMedium;
class MeshSeries;
class PreparedMesh;
enum class BeyondData;
struct FoundArray;
struct GridOptions;
struct MediumSelection;
struct MeshBlocks;
struct MeshSelection;
struct SolidMarker;
}  // namespace kinema

class VTKKINEMAFILTERS_EXPORT vtkKinemaGridFilter : public vtkKinemaTemporalFilter {
public:
  vtkTypeMacro(vtkKinemaGridFilter, vtkKinemaTemporalFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Boundaries { BOUNDARY_ZERO_GRADIENT, BOUNDARY_FIXED_VALUE, BOUNDARY_PERIODIC };

  ///@{
  /// Both faces of an axis are BOUNDARY_PERIODIC, or neither is.
  vtkSetMacro(XMinBoundary, int);
  vtkGetMacro(XMinBoundary, int);
  vtkSetMacro(XMaxBoundary, int);
  vtkGetMacro(XMaxBoundary, int);
  vtkSetMacro(YMinBoundary, int);
  vtkGetMacro(YMinBoundary, int);
  vtkSetMacro(YMaxBoundary, int);
  vtkGetMacro(YMaxBoundary, int);
  vtkSetMacro(ZMinBoundary, int);
  vtkGetMacro(ZMinBoundary, int);
  vtkSetMacro(ZMaxBoundary, int);
  vtkGetMacro(ZMaxBoundary, int);
  ///@}

  /// Whether the last point of a periodic axis is the first one again.
  vtkSetMacro(PeriodicEndsRepeat, vtkTypeBool);
  vtkGetMacro(PeriodicEndsRepeat, vtkTypeBool);
  vtkBooleanMacro(PeriodicEndsRepeat, vtkTypeBool);

  enum CoordinateSystems { COORDINATES_CARTESIAN, COORDINATES_LONGITUDE_LATITUDE };

  /// COORDINATES_LONGITUDE_LATITUDE takes X and Y in degrees, velocity in m/s and time in seconds.
  vtkSetMacro(Coordinates, int);
  vtkGetMacro(Coordinates, int);

  /// How many of the velocity's time units make one of the input's: 86400 for m/s in a file that counts days.
  vtkSetMacro(TimeScale, double);
  vtkGetMacro(TimeScale, double);
  /// How many of the velocity's length units make one of the coordinates': 1000 for m/s on axes in km.
  vtkSetMacro(LengthScale, double);
  vtkGetMacro(LengthScale, double);

  ///@{
  /// Further numbers that mark a solid, in a velocity or an evolved array.
  void AddFillValue(double value);
  void ClearFillValues();
  const std::vector<double>& GetFillValues() const { return this->FillValues; }
  ///@}

  enum VelocityFrames { VELOCITY_FRAME_WORLD, VELOCITY_FRAME_GRID };

  /// VELOCITY_FRAME_GRID takes the velocity's components along a structured grid's own axes.
  vtkSetMacro(VelocityFrame, int);
  vtkGetMacro(VelocityFrame, int);

  enum BeyondDataChoices { BEYOND_DATA_WARN, BEYOND_DATA_HOLD, BEYOND_DATA_LOOP };

  /// What a run does outside the input's time steps. The default holds the nearest time step, with a warning.
  vtkSetMacro(BeyondData, int);
  vtkGetMacro(BeyondData, int);

protected:
  vtkKinemaGridFilter();
  ~vtkKinemaGridFilter() override = default;

  /// Whether the filter has a velocity. If so, its defaults come from the flow.
  virtual bool UsesVelocity() const = 0;

  /// Whether the output has the input's geometry, and passes the input's array of this name through
  /// unchanged.
  virtual bool PassesOn(const std::string& vtkNotUsed(name)) const { return false; }

  kinema::GridOptions GetGridOptions() const;
  kinema::MediumSelection GetMediumSelection() const;
  std::unique_ptr<kinema::GridSeries> OpenSeries(vtkDataObject* input, const kinema::RunSettings& settings);
  std::unique_ptr<kinema::GridSeries> OpenSeries(vtkDataObject* input, const kinema::RunSettings& settings,
                                                 kinema::MediumSelection selection);

  /// What `selection` means on a mesh.
  kinema::MeshSelection GetMeshSelection(const kinema::MediumSelection& selection) const;
  /// `medium` is of these blocks.
  std::unique_ptr<kinema::MeshSeries> OpenSeries(const kinema::MeshBlocks& blocks,
                                                 const kinema::MeshMedium& medium,
                                                 const kinema::RunSettings& settings, int haloWidth);
  /// Adds the solid markers of a grid filter upstream, if `arrays` has the mask that it wrote.
  void InheritSolids(vtkDataSet* arrays, kinema::MediumSelection& selection) const;
  /// The series that supplies these arrays: the input, or one further upstream.
  kinema::InputSeries& OriginOf(const std::vector<kinema::FoundArray>& arrays);
  /// A warning, or nothing, about `arrays` that are read from `series` although their origin is further
  /// upstream.
  std::string ReviewOrigin(const std::string& label, const std::vector<kinema::FoundArray>& arrays,
                           const kinema::InputSeries& series);
  /// Keeps a mesh between runs, so that a changed setting or another time does not prepare it again.
  void HoldMesh(std::shared_ptr<kinema::PreparedMesh> mesh) { this->Mesh = std::move(mesh); }

  kinema::BeyondData GetBeyondDataChoice() const;
  void WarnAtEveryFrame(kinema::MediumSeries& series, const std::vector<std::string>& warnings);
  /// Warns at every frame of signs in the data that a setting, such as a fill value or a unit, is wrong.
  void ReviewInput(kinema::GridSeries& series, vtkDataObject* input,
                   const std::vector<kinema::FoundArray>& evolved, bool masksLargeValues);
  /// On a mesh, the `evolved` arrays are those of its prototype.
  void ReviewInput(kinema::MeshSeries& series, const kinema::MeshBlocks& blocks,
                   const std::vector<kinema::FoundArray>& evolved, bool masksLargeValues);
  /// The time steps of the velocity and the mask, which may come from further upstream than the input does.
  const std::vector<double>& GetTimesOfMedium(double time);
  ///@{
  /// For a filter that has no frames, and starts from whichever of the input's times is requested.
  /// `readAlso` is called, on all ranks, with the input at that time. It returns false if anything fails.
  bool PublishInputTimes(vtkInformation* output, const std::function<void(vtkDataObject*)>& readAlso = {});
  double GetRequestedInputTime();
  void RunAtRequestedTime(double duration, vtkInformationVector* outputs);
  ///@}
  /// Collective. Runs `read` outside a request for data, and then puts the pipeline upstream back. Returns
  /// false if it fails, which is reported when the data is asked for.
  bool TryReading(const std::function<void()>& read);
  /// Collective. Whether the input at this time is taken as a mesh, and not as a grid.
  virtual bool IsMeshAt(double time);

  void RestoreInputs() override;
  void DropState() override;

  /// A mesh as its reader gives it, or the whole grid; on several ranks, the distributed grid.
  vtkDataObject* InputAt(double time) override;
  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  /// The time left in the input's time steps, or else the time that the flow takes to cross half the input.
  double SuggestDuration(vtkDataObject* input) override;

private:
  /// Null unless another grid filter feeds this one directly.
  vtkKinemaGridFilter* GetUpstreamGridFilter() const;

  int XMinBoundary = BOUNDARY_ZERO_GRADIENT;
  int XMaxBoundary = BOUNDARY_ZERO_GRADIENT;
  int YMinBoundary = BOUNDARY_ZERO_GRADIENT;
  int YMaxBoundary = BOUNDARY_ZERO_GRADIENT;
  int ZMinBoundary = BOUNDARY_ZERO_GRADIENT;
  int ZMaxBoundary = BOUNDARY_ZERO_GRADIENT;
  vtkTypeBool PeriodicEndsRepeat = 0;
  int Coordinates = COORDINATES_CARTESIAN;
  int VelocityFrame = VELOCITY_FRAME_WORLD;
  int BeyondData = BEYOND_DATA_WARN;
  double TimeScale = 1;
  double LengthScale = 1;
  std::vector<double> FillValues;
  std::vector<double> Times;  ///< that PublishInputTimes published
  /// The arrays that marked solids in the latest run, for a grid filter downstream to inherit.
  std::shared_ptr<std::vector<kinema::SolidMarker>> SolidMarkers;
  std::shared_ptr<kinema::PreparedMesh> Mesh;
};
