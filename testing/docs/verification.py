"""Renews the last two columns of docs/verification.md from the tests that call harness.Case.verify."""

import ast
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/verification.md"
ROW = re.compile(r"^(\| ([^|*]+) \|.*\|)[^|]*\|[^|]*\|$", re.MULTILINE)
SKIP_CODE = 77


class Figure(NamedTuple):
    kind: str
    value: float
    limit: float


def verifying_tests(script: Path) -> list[str]:
    return [
        f"{case.name}.{test.name}"
        for case in ast.parse(script.read_text(encoding="utf-8")).body
        if isinstance(case, ast.ClassDef)
        for test in case.body
        if isinstance(test, ast.FunctionDef)
        and test.name.startswith("test_")
        and "self.verif" in ast.unparse(test)
    ]


def measure() -> dict[str, list[Figure]]:
    figures = defaultdict(list)
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as records:
        settings = {"KINEMA_VERIFICATION": records.name, "KINEMA_TEST_DEVICE": "CPU"}
        environment = {**os.environ, **settings, "PYTHONDONTWRITEBYTECODE": "1"}
        for script in sorted(ROOT.glob("testing/paraview/test_*.py")):
            if tests := verifying_tests(script):
                run = subprocess.run(["pvpython", "--no-mpi", "--dr", str(script), *tests], env=environment)
                if run.returncode not in (0, SKIP_CODE):
                    sys.exit(f"{script.name} failed, so {PAGE.name} is unchanged.")
        for line in records:
            case, kind, value, limit = line.split("\t")
            figures[case].append(Figure(kind, float(value), float(limit)))
    return figures


def written(number: float, digits: int) -> str:
    if number >= 1000:
        return f"{number:,.0f}"
    if number == 0 or number >= 0.01:
        return f"{number:.{digits + 1}g}"
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    power = "10" + str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"


def cells(figures: list[Figure]) -> tuple[str, str]:
    """The limit, and the worst of the figures."""
    [(kind, limit)] = {(figure.kind, figure.limit) for figure in figures}
    values = [figure.value for figure in figures]
    if kind == "holds":
        return "exact", "holds"
    if kind == "over":
        return f"over {written(limit, 2)}", written(min(values), 2)
    return written(limit, 2), written(max(values), 2)


def main() -> None:
    figures = measure()

    def renewed(row: re.Match[str]) -> str:
        if row[2] in figures:
            limit, worst = cells(figures.pop(row[2]))
            return f"{row[1]} {limit} | {worst} |"
        if row[2] != "case":
            print(f"No test measured '{row[2]}', so its row is unchanged.")
        return row[0]

    PAGE.write_text(ROW.sub(renewed, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    if figures:
        sys.exit(f"Add rows to {PAGE.name} for: {'; '.join(figures)}")


main()
