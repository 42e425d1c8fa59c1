"""Loads the compiled classes, unless the VTK at hand is not the one that they were built for."""

import importlib

from ._build import IS_WHEEL, VTK_VERSION

_REMEDY = (
    f"Run: pip install --force-reinstall vtk=={VTK_VERSION}"
    if IS_WHEEL
    else "Use the Python of the VTK or ParaView that it was built against, or build it again."
)


def load() -> None:
    try:
        from vtkmodules.vtkCommonCore import vtkVersion

        found = vtkVersion.GetVTKVersion()
        if found != VTK_VERSION:
            raise ImportError(f"this is VTK {found}")
        # These bring in VTK's libraries, wherever they are installed.
        for module in "vtkmodules.vtkCommonExecutionModel", "vtkmodules.vtkParallelCore", ".vtkKinemaFilters":
            importlib.import_module(module, __package__)
    except ImportError as failure:
        whose = "PyPI's VTK" if IS_WHEEL else "VTK"
        raise ImportError(f"Kinema needs {whose} {VTK_VERSION} ({failure}). {_REMEDY}") from None
