#include "filters/grid/distributed_grid.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/field_data.h"
#include "filters/grid/grid_shape.h"
#include "filters/grid/piece_description.h"
#include "filters/grid/plain_grid.h"
#include "filters/parallel/box_fetch.h"
#include "vtkDataSetAttributes.h"
#include "vtkImageData.h"
#include "vtkInformation.h"
#include "vtkInformationObjectBaseKey.h"
#include "vtkMatrix3x3.h"
#include "vtkRectilinearGrid.h"

namespace kinema {
namespace {

using Pieces = std::vector<std::optional<PieceDescription>>;

/// Which rank has which of the grid's points, or of its cells.
struct PieceBoxes {
  Ranks* ranks = nullptr;
  std::vector<IndexBox> offered;
  IndexBox stored;
};

struct DistributedArray {
  PieceBoxes spread;
  vtkSmartPointer<vtkDataArray> own;  ///< null if this rank's piece lacks it
  std::weak_ptr<const ArrayPart> fetched{};
};

/// Carries a value in a vtkInformation.
template <class T>
struct Attachment final : vtkObject {
  explicit Attachment(T attached) : value(std::move(attached)) { InitializeObjectBase(); }
  T value;
};

template <class T>
void attach(vtkInformation* information, T value) {
  information->Set(distributionKey(), vtk::TakeSmartPointer(new Attachment<T>(std::move(value))));
}

template <class T>
T& attachedTo(vtkInformation* information) {
  return static_cast<Attachment<T>*>(information->Get(distributionKey()))->value;
}

[[noreturn]] void refuseMisfit(std::size_t rank) {
  throw Error("The piece on rank ", rank,
              " does not lie on the same grid as the others. Apply Resample To Image first.");
}

void shift(PieceDescription& piece, int axis, int by) {
  for (IndexBox* box : {&piece.points, &piece.ownPoints}) {
    box->begin[axis] += by;
    box->end[axis] += by;
  }
}

/// Pieces that each have an origin of their own are renumbered from the first one's.
vtkSmartPointer<vtkImageData> imageOf(Pieces& pieces, const std::vector<double>& placement) {
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetOrigin(placement.data());
  image->SetSpacing(placement.data() + 3);
  image->SetDirectionMatrix(placement.data() + 6);
  for (std::size_t rank = 0; rank < pieces.size(); ++rank) {
    std::optional<PieceDescription>& piece = pieces[rank];
    if (!piece || piece->imagePlacement == placement) continue;
    const std::vector<double>& own = piece->imagePlacement;
    const auto isClose = [](double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(a) + 1e-300; };
    if (own.empty() || !std::equal(own.begin() + 3, own.end(), placement.begin() + 3, isClose))
      refuseMisfit(rank);
    std::array<double, 3> index{};
    image->TransformPhysicalPointToContinuousIndex(own.data(), index.data());
    for (int a = 0; a < 3; ++a) {
      if (!(std::abs(index[a] - std::round(index[a])) < 1e-3 && std::abs(index[a]) < 1 << 29))
        refuseMisfit(rank);
      shift(*piece, a, int(std::round(index[a])));
    }
  }
  return image;
}

vtkSmartPointer<vtkDataArray> coordinatesOf(const Pieces& pieces, const IndexBox& whole, int axis,
                                            int dataType) {
  auto joined =
      vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(dataType == VTK_FLOAT ? VTK_FLOAT : VTK_DOUBLE));
  joined->SetNumberOfTuples(whole.size(axis));
  joined->Fill(std::nan(""));
  for (std::size_t rank = 0; rank < pieces.size(); ++rank) {
    const std::optional<PieceDescription>& piece = pieces[rank];
    if (!piece) continue;
    if (!piece->imagePlacement.empty()) refuseMisfit(rank);
    vtkIdType index = piece->points.begin[axis] - whole.begin[axis];
    for (const double coordinate : piece->coordinates[axis]) {
      const double known = joined->GetComponent(index, 0);
      if (std::abs(known - coordinate) > 1e-6 * std::abs(coordinate)) refuseMisfit(rank);
      joined->SetComponent(index++, 0, coordinate);
    }
  }
  return joined;
}

IndexBox boundsOf(const Pieces& pieces, IndexBox bounds) {
  for (const std::optional<PieceDescription>& piece : pieces) {
    for (int a = 0; a < 3 && piece; ++a) {
      bounds.begin[a] = std::min(bounds.begin[a], piece->points.begin[a]);
      bounds.end[a] = std::max(bounds.end[a], piece->points.end[a]);
    }
  }
  return bounds;
}

/// The points or the cells of a box of points, counted from the whole grid's first.
IndexBox samplesOf(IndexBox points, const IndexBox& whole, bool onCells) {
  for (int a = 0; a < 3; ++a) {
    points.begin[a] -= whole.begin[a];
    points.end[a] -= whole.begin[a] + (onCells && whole.size(a) > 1 ? 1 : 0);
  }
  return points;
}

PieceBoxes pieceBoxesOf(Ranks& ranks, const Pieces& pieces, const IndexBox& whole, bool onCells) {
  PieceBoxes spread{&ranks, {}, {}};
  for (const std::optional<PieceDescription>& piece : pieces)
    spread.offered.push_back(piece ? samplesOf(piece->ownPoints, whole, onCells) : IndexBox());
  const std::optional<PieceDescription>& own = pieces[ranks.rank()];
  if (!own) return spread;
  spread.stored = samplesOf(own->points, whole, onCells);
  // VTK gives a piece that is one point thick a layer of flat cells. They take their neighbours' values.
  for (int a = 0; a < 3; ++a) {
    if (spread.stored.size(a) > 0) continue;
    spread.stored.begin[a] = std::max(0, spread.stored.begin[a] - 1);
    spread.stored.end[a] = spread.stored.begin[a] + 1;
  }
  return spread;
}

void addArray(vtkDataSet* distributedGrid, const ArrayDescription& description, vtkDataSet* piece,
              const PieceBoxes& spread) {
  const vtkSmartPointer<vtkAbstractArray> array = description.makeArray();
  vtkDataArray* own = nullptr;
  if (piece != nullptr) {
    vtkDataSetAttributes* attributes = attributesOf(piece, description.onCells);
    own =
        description.name.empty() ? attributes->GetScalars() : attributes->GetArray(description.name.c_str());
  }
  attach(array->GetInformation(), DistributedArray{spread, own});
  vtkDataSetAttributes* distributed = attributesOf(distributedGrid, description.onCells);
  const int index = distributed->AddArray(array);
  if (description.attribute >= 0) distributed->SetActiveAttribute(index, description.attribute);
}

/// This rank's tuples, packed and of the distributed array's type.
vtkSmartPointer<vtkDataArray> packedPiece(vtkDataArray* distributed, const DistributedArray& source) {
  const std::string name = textOf(distributed->GetName());
  auto packed = vtk::TakeSmartPointer(distributed->NewInstance());
  const std::int64_t count = source.spread.stored.count();
  vtkDataArray* own = source.own;
  if (own == nullptr && (count == 0 || name == vtkDataSetAttributes::GhostArrayName())) {
    packed->SetNumberOfTuples(count);
    packed->Fill(0);
    return packed;
  }
  if (own == nullptr || own->GetNumberOfTuples() != count ||
      own->GetNumberOfComponents() != distributed->GetNumberOfComponents()) {
    throw Error("The array '", name, "' is missing or has the wrong size in the piece on rank ",
                source.spread.ranks->rank(), ". Check that the file is complete.");
  }
  if (own->GetDataType() == distributed->GetDataType() && own->HasStandardMemoryLayout()) return own;
  packed->DeepCopy(own);
  return packed;
}

}  // namespace

bool piecesMakeOneGrid(Ranks& ranks, vtkDataObject* piece) {
  struct Shape {
    std::array<double, 6> bounds{HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
    std::array<double, 3> spacing{};  ///< 0 unless it is an image
    bool isPiece = false;
  } own;
  const std::vector<vtkDataSet*> blocks = isEmpty(piece) ? std::vector<vtkDataSet*>() : blocksOf(piece);
  own.isPiece = blocks.size() == 1 &&
                (blocks[0]->IsA("vtkImageData") != 0 || blocks[0]->IsA("vtkRectilinearGrid") != 0);
  if (ranks.any(!own.isPiece && !isEmpty(piece))) return false;
  // A source that is no composite is one grid, whether or not its pieces fit.
  if (ranks.isAlone() || !ranks.any(vtkDataSet::SafeDownCast(piece) == nullptr)) return true;

  if (own.isPiece) blocks[0]->GetBounds(own.bounds.data());
  if (auto* image = own.isPiece ? vtkImageData::SafeDownCast(blocks[0]) : nullptr)
    image->GetSpacing(own.spacing.data());
  std::vector<Shape> shapes = ranks.gather(own);
  shapes.erase(
      std::remove_if(shapes.begin(), shapes.end(), [](const Shape& shape) { return !shape.isPiece; }),
      shapes.end());
  Shape whole;
  for (const Shape& shape : shapes) {
    for (int n = 0; n < 6; ++n)
      whole.bounds[n] = n % 2 == 0 ? std::min(whole.bounds[n], shape.bounds[n])
                                   : std::max(whole.bounds[n], shape.bounds[n]);
  }
  double filled = 0;
  for (const Shape& shape : shapes) {
    double share = 1;
    for (int a = 0; a < 3; ++a) {
      if (std::abs(shape.spacing[a] - shapes[0].spacing[a]) > 1e-6 * std::abs(shape.spacing[a])) return false;
      const double length = whole.bounds[2 * a + 1] - whole.bounds[2 * a];
      if (length > 0) share *= (shape.bounds[2 * a + 1] - shape.bounds[2 * a]) / length;
    }
    filled += share;
  }
  return filled > 1 - 1e-6;
}

vtkSmartPointer<vtkDataSet> distributedGridOf(Ranks& ranks, vtkDataObject* piece) {
  vtkDataSet* grid = isEmpty(piece) ? nullptr : gridIn(piece);
  Pieces pieces = describePieces(ranks, grid);
  const PieceDescription first =
      std::find_if(pieces.begin(), pieces.end(), [](const auto& p) { return p.has_value(); })->value();

  const auto image = first.imagePlacement.empty() ? nullptr : imageOf(pieces, first.imagePlacement);
  const IndexBox whole = boundsOf(pieces, first.points);
  std::array extent{whole.begin[0],   whole.end[0] - 1, whole.begin[1],
                    whole.end[1] - 1, whole.begin[2],   whole.end[2] - 1};
  vtkSmartPointer<vtkDataSet> distributedGrid = image;
  if (image != nullptr) {
    image->SetExtent(extent.data());
  } else {
    const vtkNew<vtkRectilinearGrid> rectilinear;
    rectilinear->SetExtent(extent.data());
    rectilinear->SetXCoordinates(coordinatesOf(pieces, whole, 0, first.coordinateTypes[0]));
    rectilinear->SetYCoordinates(coordinatesOf(pieces, whole, 1, first.coordinateTypes[1]));
    rectilinear->SetZCoordinates(coordinatesOf(pieces, whole, 2, first.coordinateTypes[2]));
    distributedGrid = rectilinear;
  }
  const std::array spreads{pieceBoxesOf(ranks, pieces, whole, false),
                           pieceBoxesOf(ranks, pieces, whole, true)};
  for (const ArrayDescription& array : arraysOfAll(pieces))
    addArray(distributedGrid, array, grid, spreads[array.onCells ? 1 : 0]);
  attach(distributedGrid->GetInformation(), std::array{spreads[0].stored, spreads[1].stored});
  for (std::size_t n = 0; n < first.texts.size(); n += 2)
    setFieldText(distributedGrid, first.texts[n].c_str(), first.texts[n + 1]);
  if (grid != nullptr && worldAxesOf(grid) != worldAxesOf(distributedGrid)) refuseMisfit(ranks.rank());
  return distributedGrid;
}

IndexBox pieceIn(vtkDataSet* distributedGrid, bool onCells) {
  return attachedTo<std::array<IndexBox, 2>>(distributedGrid->GetInformation())[onCells ? 1 : 0];
}

std::shared_ptr<const ArrayPart> fetchPart(vtkDataArray* distributed, const IndexBox& wanted) {
  auto& source = attachedTo<DistributedArray>(distributed->GetInformation());
  const PieceBoxes& spread = source.spread;
  std::shared_ptr<const ArrayPart> held = source.fetched.lock();
  if (!spread.ranks->any(!held || !held->box.contains(wanted))) return held;

  ArrayPart part{packedPiece(distributed, source), spread.stored};
  const int components = distributed->GetNumberOfComponents();
  const bool hasItAll = spread.offered[spread.ranks->rank()].contains(wanted);
  const DistributedValues values{spread.offered, part.array->GetVoidPointer(0), spread.stored,
                                 std::size_t(components) * distributed->GetDataTypeSize()};
  const Buffer fetched = fetchBox(*spread.ranks, values, hasItAll ? IndexBox() : wanted);
  if (!hasItAll) {
    part = {vtk::TakeSmartPointer(distributed->NewInstance()), wanted, fetched};
    part.array->SetNumberOfComponents(components);
    part.array->SetVoidArray(fetched.as<void>(), wanted.count() * components, 1);
  }
  source.fetched = held = std::make_shared<const ArrayPart>(std::move(part));
  return held;
}

}  // namespace kinema
