"""Writes the type stubs of the package kinema, into the folder that it was built in."""

import inspect
import subprocess
import sys
import textwrap
from pathlib import Path

HEAD = """\
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, ParamSpec, TypeAlias

import pyvista
from numpy.typing import ArrayLike
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm, vtkAlgorithmOutput

from ._errors import ChoiceError as ChoiceError
from ._errors import Error as Error
from ._errors import KeywordError as KeywordError
from ._errors import KinemaWarning as KinemaWarning
from .vtkKinemaFilters import *

__version__: str
_Step: TypeAlias = vtkDataObject | vtkAlgorithm | pyvista.BaseReader[Any]
_Input: TypeAlias = _Step | vtkAlgorithmOutput | Mapping[Any, _Step] | Iterator[tuple[float, Any]]
_Own = ParamSpec("_Own")
"""


def stub(name: str, parameters: str, result: str, docstring: str | None) -> str:
    text = (docstring or "").replace("\\", "\\\\").replace('"""', '\\"""')
    return (
        f'\ndef {name}({parameters}) -> {result}:\n    """{textwrap.indent(text, "    ").strip()}\n    """\n'
    )


def main(package: Path) -> None:
    sys.path.insert(0, str(package.parent))
    from kinema._functions import FUNCTIONS, frames

    own = "function: Callable[_Own, Any], /, *inputs: _Own.args, **keywords: _Own.kwargs"
    stubs = [HEAD, stub("frames", own, "Iterator[tuple[float, Any]]", inspect.getdoc(frames))]
    for name, function in FUNCTIONS.items():
        parameters = []
        for parameter in inspect.signature(function).parameters.values():
            if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parameters:
                parameters.append("*")
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            parameters.append(f"{parameter.name}: {parameter.annotation.replace('Input', '_Input')}{default}")
        stubs.append(
            stub(name, "".join(f"\n    {line}," for line in parameters) + "\n", "Any", function.__doc__)
        )
    (package / "__init__.pyi").write_text("".join(stubs), encoding="utf-8")

    classes = ["vtkmodules.generate_pyi", "-p", "kinema", "-o", str(package), "vtkKinemaFilters"]
    subprocess.run([sys.executable, "-B", "-m", *classes], cwd=package.parent, check=True)
    (package / "py.typed").touch()


main(Path(sys.argv[1]))
