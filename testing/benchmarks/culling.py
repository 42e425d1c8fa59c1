"""Times FrustumCull on the CPU beside vtkExtractSelection as the frustum moves, in kinema_bench's rows."""

import os
import statistics
import time

from paraview import simple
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
    simple.LoadPlugin(os.environ["KINEMA_PLUGIN"], ns=vars(simple))
    sphere = simple.Sphere(ThetaResolution=1000, PhiResolution=1002)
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
    job = f"cull {kept.GetNumberOfCells() / 2e6:.1%} of 2 M triangles, frustum moved"
    rate, peer_rate = 1 / statistics.median(ours), 1 / statistics.median(theirs)
    peer_columns = f"vtkExtractSelection\t{peer_rate:.4g}\t{rate / peer_rate:.2f}\t100"
    print(f"{device}\t{job}\tculls/s\t{rate:.4g}\t{peer_columns}")


main()
