"""A source that behaves like a reader of a time series, and records what it is asked for."""

from bisect import bisect_right

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline


class SeriesSource(VTKPythonAlgorithmBase):
    def __init__(self, output_type="vtkImageData"):
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType=output_type)
        self.times, self.grid_at, self.reads = [], None, []

    def configure(self, times, grid_at):
        """`grid_at(time)` gives an image, or None for a step that cannot be read."""
        self.times, self.grid_at = [float(time) for time in times], grid_at
        self.Modified()

    def RequestInformation(self, request, inputs, outputs):
        if self.times:
            output = outputs.GetInformationObject(0)
            output.Set(Pipeline.TIME_STEPS(), self.times, len(self.times))
            output.Set(Pipeline.TIME_RANGE(), [self.times[0], self.times[-1]], 2)
            if hasattr(first := self.grid_at(self.times[0]), "GetExtent"):
                output.Set(Pipeline.WHOLE_EXTENT(), first.GetExtent(), 6)
        return 1

    def RequestData(self, request, inputs, outputs):
        asked = outputs.GetInformationObject(0).Get(Pipeline.UPDATE_TIME_STEP())
        time = self.times[max(0, bisect_right(self.times, asked) - 1)]
        self.reads.append(time)
        grid = self.grid_at(time)
        if grid is None:
            return 0
        output = vtkDataObject.GetData(outputs)
        output.ShallowCopy(grid)
        output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), time)
        return 1
