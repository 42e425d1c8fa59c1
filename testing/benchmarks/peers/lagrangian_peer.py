"""Times vtkLagrangianParticleTracker on the droplets, on all cores, with its quickest accurate integrator.

Takes the grid's size, the number of seeds, their diameter, the allowed error in cells, and a file for the
true ends, which come from SciPy. Prints the seconds, the error, the integrator's order, its step factor and
VTK's major and minor version, or "missing".
"""

import sys
import time
from pathlib import Path
from typing import Any

try:
    import numpy as np
    from scipy.integrate import solve_ivp
    from scipy.ndimage import map_coordinates
    from vtkmodules import vtkCommonMath, vtkFiltersFlowPaths
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion
except ImportError:
    print("missing")
    sys.exit()
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support import droplets  # noqa: E402

SIZE, COUNT = map(int, sys.argv[1:3])
DIAMETER, ALLOWED = map(float, sys.argv[3:5])
COMPONENTS = np.ascontiguousarray(np.moveaxis(droplets.velocities(SIZE), -1, 0), float)


def air_at(points: Any) -> Any:
    indices = points.T * (SIZE - 1)
    return np.stack([map_coordinates(each, indices, order=1, mode="nearest") for each in COMPONENTS], axis=1)


class Truth:
    """The first seeds' paths under Schiller and Naumann's drag, through the same samples of the flow."""

    def __init__(self) -> None:
        starts = droplets.starts(droplets.CHECKED).astype(float)
        state = np.ravel([starts, air_at(starts)])
        span = (0, droplets.DURATION)
        self.solution = solve_ivp(self.rates, span, state, rtol=1e-8, atol=1e-9, dense_output=True)
        paths = self.solution.y[: starts.size].reshape(*starts.shape, -1)
        self.stays = ((paths > 0) & (paths < 1)).all(axis=(1, 2))

    @staticmethod
    def rates(_: float, state: Any) -> Any:
        places, velocities = state.reshape(2, -1, 3)
        slips = air_at(places) - velocities
        speeds = np.linalg.norm(slips, axis=1, keepdims=True)
        reynolds = droplets.AIR_DENSITY * DIAMETER * speeds / droplets.AIR_VISCOSITY
        relaxation = droplets.WATER_DENSITY * DIAMETER**2 / (18 * droplets.AIR_VISCOSITY)
        gains = (1 + 0.15 * reynolds**0.687) / relaxation * slips
        gains[:, 2] -= droplets.GRAVITY * (1 - droplets.AIR_DENSITY / droplets.WATER_DENSITY)
        return np.ravel([velocities, gains])

    def at(self, times: Any) -> Any:
        """Each seed's place at its own time."""
        places = [self.solution.sol(moment)[3 * n : 3 * n + 3] for n, moment in enumerate(times)]
        return np.where(self.stays[:, None], places, np.nan)


class Tracker:
    def __init__(self, truth: Truth) -> None:
        self.truth = truth
        air = droplets.air(SIZE)
        for name, value in ("density", droplets.AIR_DENSITY), ("viscosity", droplets.AIR_VISCOSITY):
            droplets.add_array(air.GetCellData(), name, np.full(air.GetNumberOfCells(), value))
        model = vtkFiltersFlowPaths.vtkLagrangianMatidaIntegrationModel()
        # The model's index for the array, the port, and whether it is on cells.
        for index, port, on_cells, name in (
            (0, 1, 0, "velocity"),
            (3, 0, 0, "U"),
            (4, 0, 1, "density"),
            (5, 0, 1, "viscosity"),
            (6, 1, 0, "diameter"),
            (7, 1, 0, "density"),
        ):
            model.SetInputArrayToProcess(index, port, 0, on_cells, name)
        self.filter = vtkFiltersFlowPaths.vtkLagrangianParticleTracker()
        self.filter.SetIntegrationModel(model)
        self.filter.SetInputData(air)
        self.filter.SetMaximumNumberOfSteps(10**5)
        self.filter.SetMaximumIntegrationTime(droplets.DURATION)

    def seconds(self, count: int, order: int, factor: float, keeps_paths: bool = False) -> float:
        seeds = droplets.seeds(count)
        droplets.add_array(seeds.GetPointData(), "velocity", air_at(droplets.starts(count)))
        droplets.add_array(seeds.GetPointData(), "diameter", np.full(count, DIAMETER))
        droplets.add_array(seeds.GetPointData(), "density", np.full(count, droplets.WATER_DENSITY))
        self.filter.SetSourceData(seeds)
        self.filter.SetIntegrator(getattr(vtkCommonMath, f"vtkRungeKutta{order}")())
        self.filter.SetStepFactor(factor)
        self.filter.SetStepFactorMin(factor / 100)
        self.filter.SetStepFactorMax(factor)
        self.filter.SetGenerateParticlePathsOutput(keeps_paths)
        began = time.perf_counter()
        self.filter.Update()
        return time.perf_counter() - began

    def error(self, order: int, factor: float) -> float:
        """A path ends up to a step early, so it is judged at its own last time. One cut shorter is wrong."""
        self.seconds(droplets.CHECKED, order, factor, keeps_paths=True)
        paths = self.filter.GetOutput()
        lines = paths.GetLines()
        last = vtk_to_numpy(lines.GetConnectivityArray())[vtk_to_numpy(lines.GetOffsetsArray())[1:] - 1]
        owners = vtk_to_numpy(paths.GetCellData().GetArray("SeedId"))
        ends, times = np.zeros((droplets.CHECKED, 3)), np.zeros(droplets.CHECKED)
        ends[owners] = vtk_to_numpy(paths.GetPoints().GetData())[last]
        times[owners] = vtk_to_numpy(paths.GetPointData().GetArray("IntegrationTime"))[last]
        ends[times < 0.9 * droplets.DURATION] = np.nan
        return droplets.median_error(ends, self.truth.at(times), SIZE)

    def longest_factor(self, order: int) -> float:
        """Within 5%."""
        low = 4.0
        while self.error(order, low) > ALLOWED:
            low /= 2
            if low < 1e-3:
                raise RuntimeError(f"No step of order {order} is accurate enough.")
        high = 2 * low
        for _ in range(4):
            middle = (low * high) ** 0.5
            low, high = (middle, high) if self.error(order, middle) <= ALLOWED else (low, middle)
        return low


def main() -> None:
    version = vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion()
    if version < (9, 7):  # Debian's 9.1 crashes on this job
        print("missing")
        return
    vtkSMPTools.SetBackend("STDThread")
    truth = Truth()
    np.save(sys.argv[5], truth.at([droplets.DURATION] * droplets.CHECKED))
    tracker = Tracker(truth)
    choices = [(order, tracker.longest_factor(order)) for order in (2, 4, 45)]
    choice = min(choices, key=lambda each: tracker.seconds(droplets.CHECKED, *each))
    took = min(tracker.seconds(COUNT, *choice) for _ in range(3))
    print(took, tracker.error(*choice), *choice, *version)


main()
