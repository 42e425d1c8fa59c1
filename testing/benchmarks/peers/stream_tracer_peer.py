"""Times vtkStreamTracer in the box of tetrahedra, on all cores, once its locators are built.

Takes the box's size, the number of seeds, the lines' length and a file for their ends. Prints the seconds,
the steps and VTK's major and minor version, or "missing".
"""

import sys
import time
from pathlib import Path


def main() -> None:
    try:
        import numpy as np
        from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion
        from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer
    except ImportError:
        print("missing")
        return
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from support import tetrahedra

    size, count, length = int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
    vtkSMPTools.SetBackend("STDThread")
    tracer = vtkStreamTracer()
    tracer.SetInputData(tetrahedra.eddies(size))
    tracer.SetSourceData(tetrahedra.seeds(size, count))
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetMaximumPropagation(length)
    tracer.SetComputeVorticity(False)
    # Each way of finding cells gets a run that builds what it needs, and then one that is timed.
    best = float("inf")
    for choose in tracer.SetInterpolatorTypeToDataSetPointLocator, tracer.SetInterpolatorTypeToCellLocator:
        choose()
        tracer.Update()
        tracer.Modified()
        began = time.perf_counter()
        tracer.Update()
        took = time.perf_counter() - began
        if took < best:
            best, steps = took, tracer.GetOutput().GetNumberOfPoints()
            np.save(sys.argv[4], tetrahedra.line_ends(tracer.GetOutput(), count))
    print(best, steps, vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion())


main()
