"""An unsteady input that takes no time to read."""

from typing import Any

from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from . import output


class Series(VTKPythonAlgorithmBase):  # type: ignore[misc]
    def __init__(self, grids: dict[float, Any]) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType="vtkImageData")
        self.grids = grids
        self.given: set[float] = set()

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        port, times = outputs.GetInformationObject(0), list(self.grids)
        port.Set(Pipeline.TIME_STEPS(), times, len(times))
        port.Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)
        port.Set(Pipeline.WHOLE_EXTENT(), self.grids[times[0]].GetExtent(), 6)
        return 1

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        asked = outputs.GetInformationObject(0).Get(Pipeline.UPDATE_TIME_STEP())
        nearest = min(self.grids, key=lambda time: abs(time - asked))
        self.given.add(nearest)
        grid = self.grids[nearest]
        velocity = grid.GetPointData().GetArray("Velocity")
        velocity.Modified()  # as a reader's would be new, so that no copy on the device serves again
        self.GetOutputData(outputs, 0).ShallowCopy(grid)
        return 1


def swelling(flow: Any, times: list[float]) -> tuple[Any, Series]:
    """A proxy for the flow, with a velocity that grows from 0.8 of its own to all of it, and its source."""
    grids = {}
    for time in times:
        grid = grids[time] = output(flow).NewInstance()
        grid.ShallowCopy(output(flow))
        scaled = vtk_to_numpy(grid.GetPointData().GetArray("Velocity")) * (0.8 + 0.2 * time / times[-1])
        velocity = numpy_to_vtk(scaled)
        velocity.SetName("Velocity")
        grid.GetPointData().AddArray(velocity)
    # Debian's ParaView cannot load Python plugins, so an ordinary proxy stands in front of the source.
    proxy = simple.PassThrough(Input=flow)
    source = Series(grids)
    proxy.GetClientSideObject().SetInputConnection(source.GetOutputPort())
    return proxy, source
