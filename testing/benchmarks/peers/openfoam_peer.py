"""openfoam_peer.py FOLDER SIZE SCHEME STEPS CORRECTORS runs scalarTransportFoam on support/plume.py.

It prints the seconds and the error. The case is made in the folder once. The time runs from when the mesh has
been read to the last solve, so it leaves out starting, reading, decomposing and writing.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

PROGRAMS = Path(sys.prefix, "bin")
if not (PROGRAMS / "scalarTransportFoam").exists():
    print("missing")
    sys.exit()

import numpy as np  # noqa: E402

sys.path.append(str(Path(__file__).resolve().parents[1]))
from support import plume  # noqa: E402

RANKS = max(2, len(os.sched_getaffinity(0)))
ENVIRONMENT = os.environ | {"WM_PROJECT_DIR": sys.prefix, "OMP_NUM_THREADS": "1"}
SCHEMES = {"linear": "linear", "linearUpwind": "linearUpwind grad(T)", "cubic": "cubic"}


def write(path: Path, *parts: Any, kind: str = "dictionary") -> None:
    """A part is text, or an array that becomes a list."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(f"FoamFile {{ version 2.0; format binary; class {kind}; object {path.name}; }}\n".encode())
        for part in parts:
            file.write(
                part.encode() if isinstance(part, str) else b"\n%d\n(%b)" % (len(part), part.tobytes())
            )


def read_list(path: Path, kind: type) -> Any:
    """The first in the file."""
    data = path.read_bytes()
    opening = re.search(rb"\n(\d+)\n\(", data)
    assert opening is not None
    return np.frombuffer(data, kind, int(opening[1]), opening.end())


def call(case: Path, program: str) -> None:
    subprocess.run([PROGRAMS / program], cwd=case, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)


def write_settings(case: Path, scheme: str, steps: int, correctors: int) -> None:
    write(
        case / "system/controlDict",
        f"""startFrom startTime; startTime 0; stopAt endTime; endTime 1; deltaT {1 / steps!r};
        writeControl timeStep; writeInterval {steps}; writeFormat binary; timePrecision 12;""",
    )
    write(
        case / "system/fvSchemes",
        f"""ddtSchemes {{ default CrankNicolson 1; }}
        gradSchemes {{ default Gauss linear; }}
        divSchemes {{ div(phi,T) Gauss {SCHEMES[scheme]}; }}
        laplacianSchemes {{ default Gauss linear corrected; }}
        interpolationSchemes {{ default linear; }}
        snGradSchemes {{ default corrected; }}""",
    )
    write(
        case / "system/fvSolution",
        """solvers { T { solver PBiCGStab; preconditioner DILU; tolerance 1e-12; relTol 1e-3; } }
        SIMPLE { nNonOrthogonalCorrectors """
        f"{correctors}; }}",
    )


def make_case(case: Path, size: int) -> None:
    corners = "".join(f"({x} {y} {z})" for x, y, z in plume.CORNERS)
    write(
        case / "system/blockMeshDict",
        f"""vertices ({corners}); defaultPatch {{ name sides; type patch; }}
        blocks (hex (0 1 2 3 4 5 6 7) ({size} {size} {size}) simpleGrading (1 1 1));""",
    )
    call(case, "blockMesh")
    write(case / "constant/polyMesh/points", plume.points(size), kind="vectorField")
    write(case / "constant/transportProperties", f"DT {plume.DIFFUSIVITY};")
    velocity = "uniform ({} {} {})".format(*plume.VELOCITY)
    write(
        case / "0/U",
        f"""dimensions [0 1 -1 0 0 0 0]; internalField {velocity};
        boundaryField {{ sides {{ type fixedValue; value {velocity}; }} }}""",
        kind="volVectorField",
    )
    write(
        case / "0/T",
        "dimensions [0 0 0 1 0 0 0]; internalField nonuniform List<scalar>",
        plume.exact(size, 0),
        "; boundaryField { sides { type inletOutlet; inletValue uniform 0; value uniform 0; } }",
        kind="volScalarField",
    )
    write(
        case / "system/decomposeParDict",
        f"numberOfSubdomains {RANKS}; method simple; coeffs {{ n (1 1 {RANKS}); }}",
    )
    call(case, "decomposePar")


def solve(case: Path, size: int) -> tuple[float, float]:
    command = [f"{PROGRAMS}/mpirun", "-n", str(RANKS), f"{PROGRAMS}/scalarTransportFoam", "-parallel"]
    began = ended = float("nan")
    with subprocess.Popen(command, cwd=case, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as solver:
        for line in solver.stdout or []:
            if line.startswith("Reading field T"):
                began = time.perf_counter()
            elif "Solving for T" in line:
                ended = time.perf_counter()
    if solver.returncode != 0:
        sys.exit(f"scalarTransportFoam ended with status {solver.returncode}.")
    values = np.full(size**3, np.nan)
    for part in case.glob("processor*"):
        cells = read_list(part / "constant/polyMesh/cellProcAddressing", np.int32)
        values[cells] = read_list(part / "1/T", np.float64)
        shutil.rmtree(part / "1")
    return ended - began, plume.error(values, plume.exact(size, 1))


def main() -> None:
    case, size = Path(sys.argv[1]), int(sys.argv[2])
    write_settings(case, sys.argv[3], int(sys.argv[4]), int(sys.argv[5]))
    if not (case / "processor0").exists():
        make_case(case, size)
    print(*solve(case, size))


main()
