"""A source that gives each rank a piece of the test's choosing."""

from ranks import proxy_of
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline


class PieceSource(VTKPythonAlgorithmBase):
    """`piece_of(piece, pieces)` gives the data, or None."""

    def __init__(self, piece_of, kind):
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType=kind)
        self.piece_of = piece_of

    def RequestInformation(self, request, inputs, outputs):
        outputs.GetInformationObject(0).Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)
        return 1

    def RequestData(self, request, inputs, outputs):
        asked = outputs.GetInformationObject(0)
        data = self.piece_of(
            asked.Get(Pipeline.UPDATE_PIECE_NUMBER()), asked.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())
        )
        if data is not None:
            vtkDataObject.GetData(outputs).ShallowCopy(data)
        return 1


def source_of(piece_of, kind="vtkPolyData"):
    return proxy_of(PieceSource(piece_of, kind))
