"""Runs one example, and compares its picture with the baseline of the same name."""

import os
import runpy
import sys
from pathlib import Path

import numpy as np
from paraview import servermanager
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader

BLOCK = 4  # averaging over blocks forgives a point that lands one pixel away on another processor
CHANGED_LEVELS = 16
MOST_CHANGED = 0.002


def blocks(path):
    assert path.exists(), f"{path} does not exist"
    reader = vtkPNGReader()
    reader.SetFileName(str(path))
    reader.Update()
    width, height, _ = reader.GetOutput().GetDimensions()
    pixels = vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())[:, :3]
    return pixels.reshape(height // BLOCK, BLOCK, width // BLOCK, BLOCK, 3).mean(axis=(1, 3))


example = Path(sys.argv[1])
picture = Path(os.environ["KINEMA_TEST_OUTPUT"], f"{example.stem}.png")
picture.unlink(missing_ok=True)
sys.path.insert(0, str(example.parent))
sys.argv = [str(example), str(picture.parent)]
runpy.run_path(str(example), run_name="__main__")

baseline = example.parents[1] / "data/baselines" / picture.name
# ParaView 6 draws faint splats and volumes a little differently.
if servermanager.vtkSMProxyManager.GetVersionMajor() >= 6:
    own = Path(__file__).with_name("baselines_paraview6") / picture.name
    baseline = own if own.exists() else baseline
changed = np.mean(np.abs(blocks(picture) - blocks(baseline)).max(axis=2) > CHANGED_LEVELS)
print(f"{changed:.2%} of {picture} differs from {baseline}")
# sys.exit(0) would close the display before the view, and X would then fail the process.
if changed > MOST_CHANGED:
    sys.exit(1)
