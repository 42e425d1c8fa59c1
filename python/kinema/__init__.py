"""Carry dye, heat, particles and bodies through time, on a GPU or the CPU.

Each filter and source is a function, such as `advect_particles`, and a VTK class. `frames` plays one in time.
"""

import sys as _sys
import typing as _typing

from . import _vtk
from ._build import VERSION as __version__  # noqa: F401

_vtk.load()

from ._errors import ChoiceError, Error, KeywordError, KinemaWarning  # noqa: E402, F401
from ._functions import FUNCTIONS as _FUNCTIONS  # noqa: E402
from ._functions import frames  # noqa: E402, F401
from .vtkKinemaFilters import *  # noqa: E402, F403

globals().update(_FUNCTIONS)

if _typing.TYPE_CHECKING:
    # For checking this source. The built package has stubs.
    def __getattr__(name: str) -> _typing.Any: ...


# Only an installer such as pip gives PyVista the entry point that would do this.
if hasattr(_sys.modules.get("pyvista"), "register_dataset_accessor"):
    from . import _accessor  # noqa: F401
