"""Hands out a grid in pieces, in each of the ways that readers and filters do."""

from bisect import bisect_right

import numpy as np
from grids import flat, values
from harness import add_array, point_set, positions, vtk_to_numpy
from ranks import proxy_of
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkExtentTranslator
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

SPREADS = ["blocks", "last rank", "copies", "uneven"]


def extent_of(spread, whole, piece, pieces, ghosts):
    """None for an empty piece."""
    if spread == "copies" or pieces == 1:
        return whole
    if spread == "last rank":
        return whole if piece == pieces - 1 else None
    if spread == "uneven":  # a cell each along x, and the rest on the first rank
        low = whole[0] + pieces - 1 - piece
        return (low, whole[1] if piece == 0 else low + 1, *whole[2:])
    translator = vtkExtentTranslator()
    translator.SetWholeExtent(whole)
    translator.SetPiece(piece)
    translator.SetNumberOfPieces(pieces)
    translator.SetGhostLevel(ghosts)
    return translator.GetExtent() if translator.PieceToExtent() else None


def slices(extent, whole, on_cells):
    bounds = [(extent[2 * a] - whole[2 * a], extent[2 * a + 1] - whole[2 * a]) for a in range(3)]
    return tuple(slice(low, high + (not on_cells or low == high)) for low, high in bounds)


def part_of(whole, extent, name):
    """The values that a piece with this extent should have."""
    return values(whole, name)[slices(extent, whole.GetExtent(), not whole.GetPointData().HasArray(name))]


def cut(grid, extent):
    piece = grid.NewInstance()
    piece.CopyStructure(grid)
    piece.SetExtent(extent)
    if grid.IsA("vtkRectilinearGrid"):
        for axis, part in zip("XYZ", slices(extent, grid.GetExtent(), False), strict=True):
            coordinates = vtk_to_numpy(getattr(grid, f"Get{axis}Coordinates")())[part]
            getattr(piece, f"Set{axis}Coordinates")(numpy_to_vtk(coordinates, deep=True))
    if grid.IsA("vtkStructuredGrid"):
        points = np.swapaxes(positions(grid).reshape(*grid.GetDimensions()[::-1], 3), 0, 2)
        piece.SetPoints(point_set(flat(points[slices(extent, grid.GetExtent(), False)])).GetPoints())
    for source, target in (
        (grid.GetPointData(), piece.GetPointData()),
        (grid.GetCellData(), piece.GetCellData()),
    ):
        for name in map(source.GetArrayName, range(source.GetNumberOfArrays())):
            add_array(target, name, flat(part_of(grid, extent, name)))
    return piece


class PieceSource(VTKPythonAlgorithmBase):
    def __init__(self, grid_at, times, spread, edit):
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType=grid_at(0).GetClassName())
        self.grid_at, self.times, self.spread, self.edit = grid_at, [float(t) for t in times], spread, edit
        self.reads = []

    def RequestInformation(self, request, inputs, outputs):
        output = outputs.GetInformationObject(0)
        output.Set(Pipeline.WHOLE_EXTENT(), self.grid_at(0).GetExtent(), 6)
        output.Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)
        if self.times:
            output.Set(Pipeline.TIME_STEPS(), self.times, len(self.times))
            output.Set(Pipeline.TIME_RANGE(), [self.times[0], self.times[-1]], 2)
        return 1

    def RequestData(self, request, inputs, outputs):
        asked = outputs.GetInformationObject(0)
        time = (
            self.times[max(0, bisect_right(self.times, asked.Get(Pipeline.UPDATE_TIME_STEP())) - 1)]
            if self.times
            else 0
        )
        self.reads.append(time)
        grid, output = self.grid_at(time), vtkDataObject.GetData(outputs)
        piece = asked.Get(Pipeline.UPDATE_PIECE_NUMBER()), asked.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())
        ghosts = asked.Get(Pipeline.UPDATE_NUMBER_OF_GHOST_LEVELS())
        extent = extent_of(self.spread, grid.GetExtent(), *piece, ghosts)
        if extent is not None:
            output.ShallowCopy(cut(grid, extent))
            if ghosts:
                output.GenerateGhostArray(list(extent_of(self.spread, grid.GetExtent(), *piece, 0)))
            if self.edit(output, time) is False:
                return 0
        output.GetInformation().Set(vtkDataObject.ALL_PIECES_EXTENT(), grid.GetExtent(), 6)
        if self.times:
            output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), time)
        return 1


def in_pieces(grid, spread="blocks", times=(), edit=lambda piece, time: None):
    """A proxy, and the source behind it. With `times`, `grid` is a function of the time.

    `edit` may change each piece, or return False for one that cannot be read.
    """
    source = PieceSource(grid if times else lambda _: grid, times, spread, edit)
    return proxy_of(source), source


def swirl(shape, speed=1.0):
    """A smooth flow with no symmetry, and no part along an axis of one sample."""
    i, j, k = np.indices(shape)
    parts = [
        np.sin(0.4 * j + 0.3 * k + 0.2 * i) + 0.3,
        np.cos(0.3 * i + 0.5 * k) - 0.2,
        np.sin(0.35 * (i - j)) + 0.4,
    ]
    return (speed * np.stack(parts, axis=-1) * (np.array(shape) > 1)).astype(np.float32)
