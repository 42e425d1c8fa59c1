"""Times FrustumCull on the CPU beside vtkExtractSelection as the frustum moves, in kinema_bench's rows."""

import statistics
import time

from paraview import simple
from support import report, sized
from support.filters import load_plugin
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkCommonDataModel import vtkSelection, vtkSelectionNode
from vtkmodules.vtkFiltersExtraction import vtkExtractSelection


def corners_at(step: int) -> list[list[float]]:
    """From the sphere's centre, towards a part of its equator that differs at each step."""
    shift, half = 0.05 * step - 0.25, 0.225
    return [
        [depth, depth * (shift + right * half), depth * top * half]
        for right in (1, -1)
        for top in (-1, 1)
        for depth in (0.05, 1.0)
    ]


def selection_of(corners: list[list[float]]) -> vtkSelection:
    points = vtkDoubleArray()
    points.SetNumberOfComponents(4)
    for corner in corners:
        points.InsertNextTuple([*corner, 1.0])
    node = vtkSelectionNode()
    node.SetContentType(vtkSelectionNode.FRUSTUM)
    node.SetFieldType(vtkSelectionNode.CELL)
    node.SetSelectionList(points)
    selection = vtkSelection()
    selection.AddNode(node)
    return selection


def main() -> None:
    load_plugin()
    side = sized(1000, 100)
    sphere = simple.Sphere(ThetaResolution=side, PhiResolution=side + 2)
    cull = simple.FrustumCull(Input=sphere, Device="CPU")
    cull.UpdatePipeline()
    peer = vtkExtractSelection()
    peer.SetInputData(0, sphere.GetClientSideObject().GetOutput())

    ours, theirs = [], []
    for step in range(11):
        corners = corners_at(step)
        began = time.perf_counter()
        cull.Corners = [number for corner in corners for number in corner]
        cull.UpdatePipeline()
        ours.append(time.perf_counter() - began)
        kept = cull.GetClientSideObject().GetOutputDataObject(0)
        if step % 5 == 0:
            peer.SetInputData(1, selection_of(corners))
            began = time.perf_counter()
            peer.Update()
            theirs.append(time.perf_counter() - began)
            assert abs(peer.GetOutput().GetNumberOfCells() / kept.GetNumberOfCells() - 1) < 1e-3

    device = kept.GetFieldData().GetAbstractArray("KinemaDevice").GetValue(0)
    job = (
        f"cull {kept.GetNumberOfCells() / (2 * side**2):.1%} of {2e-6 * side**2:g} M triangles, frustum moved"
    )
    rate, peer_rate = 1 / statistics.median(ours), 1 / statistics.median(theirs)
    report(device, job, "culls/s", rate, "vtkExtractSelection", peer_rate)


main()
