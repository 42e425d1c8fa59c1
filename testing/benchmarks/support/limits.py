"""The least time that a filter's run could take: that of copying the bytes which it has to read and write."""

import os
from typing import Any

from vtkmodules.util.numpy_support import vtk_to_numpy

from . import field, output, seconds
from .copies import HostMemory, device_memory

LARGEST_COPY = 16 << 20
# What a step or an iteration reads and writes for each sample, in Single.
SAMPLE_BYTES = {
    "AdvectField": 20,
    "DiffuseField": 8,
    "ReactionDiffusion": 16,
    # Conjugate gradients read and write four vectors.
    "SteadyState": 32,
    "EffectiveDiffusivity": 32,
    "RemoveDivergence": 32,
}


class Copier:
    def __init__(self) -> None:
        self._memory = device_memory()
        self._host = self._memory.allocate_pinned(LARGEST_COPY)
        self._blocks = [self._memory.allocate(LARGEST_COPY) for _ in range(2)]
        self._memory.copy(self._host, self._blocks[0], LARGEST_COPY)  # so that its pages exist
        self._threads = len(os.sched_getaffinity(0)) if isinstance(self._memory, HostMemory) else 1

    def _time(self, to: int, source: int, size: float) -> float:
        """The CPU's threads each copy a share, and are taken not to slow each other."""
        share = size / self._threads
        part = int(min(share, LARGEST_COPY))
        if part == 0:
            return 0
        return share / part * min(seconds(lambda: self._memory.copy(to, source, part)) for _ in range(5))

    def across(self, size: float) -> float:
        """Between the host and the device."""
        return self._time(self._blocks[0], self._host, size)

    def within(self, traffic: float) -> float:
        """To read half of these bytes and write the other half."""
        return self._time(self._blocks[1], self._blocks[0], traffic / 2)


def arrays_of(data: Any) -> dict[int, int]:
    """The bytes of its arrays on points and cells, and of its points, by their addresses."""
    arrays = [
        attributes.GetArray(n)
        for attributes in (data.GetPointData(), data.GetCellData())
        for n in range(attributes.GetNumberOfArrays())
    ]
    if data.IsA("vtkPointSet") and data.GetPoints():
        arrays.append(data.GetPoints().GetData())
    return {values.ctypes.data: values.nbytes for values in map(vtk_to_numpy, filter(None, arrays))}


def corners_of(data: Any) -> int:
    """Of its first cell, which stands for them all."""
    return int(data.GetCell(0).GetNumberOfPoints()) if data.GetNumberOfCells() else 0


def cell_bytes(data: Any) -> int:
    """The lists of corners, as 32-bit numbers. A grid needs none."""
    return 4 * corners_of(data) * int(data.GetNumberOfCells()) if data.IsA("vtkPointSet") else 0


def samples_of(data: Any) -> int:
    return int(
        data.GetNumberOfPoints() if data.GetPointData().GetNumberOfArrays() else data.GetNumberOfCells()
    )


def passes_of(run: Any) -> int:
    return int(field(run, "KinemaSteps") or field(run, "KinemaIterations") or 0)


def transfers(copier: Copier, run: Any, data: Any) -> float:
    """One array of the input and its geometry go to the device, and the output's new arrays come back."""
    given = arrays_of(data) if data else {}
    made = sum(size for address, size in arrays_of(output(run)).items() if address not in given)
    read = 4 * samples_of(data) + cell_bytes(data) if data else 0
    if data and data.IsA("vtkPointSet"):
        read += 12 * data.GetNumberOfPoints()
    return copier.across(read) + copier.across(made)


def steps(copier: Copier, name: str, run: Any, data: Any) -> float:
    """The passes that the run reports. Each of RK4's four stages reads the velocity at a cell's corners."""
    if name in SAMPLE_BYTES:
        return passes_of(run) * copier.within(SAMPLE_BYTES[name] * samples_of(data) + cell_bytes(data))
    points = output(run).GetNumberOfPoints()
    if name in ("AdvectParticles", "FTLE"):
        return copier.within(passes_of(run) * points * 4 * 12 * corners_of(data))
    if name == "Streamlines":
        return copier.within(points * 4 * 12 * corners_of(data))
    if name == "ParticleConcentration":
        return copier.across(12 * output(run.Particles).GetNumberOfPoints())
    return 0
