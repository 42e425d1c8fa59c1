"""Writes an ocean-current series as models save it."""

import unittest

import numpy as np
from grids import mesh

DAY = 86400
LONGITUDES = np.arange(-40, -10, 0.25)
LATITUDES = np.arange(70, 50, -0.5)
LON, LAT, _ = mesh(LONGITUDES, LATITUDES, [0])
LAND = (LON == -20) | ((LON < -36) & (LAT < 55))
PATCH = np.exp(-((LON + 30) ** 2 + (LAT - 60) ** 2) / 2)


def write_ocean(path, fill, unit="seconds"):
    """Separate u and v, fill values on land, latitude descending. The current is 1 m/s east a day."""
    try:
        from scipy.io import netcdf_file
    except ImportError:
        raise unittest.SkipTest("SciPy is needed to write the file") from None
    days = [0, 1, 3, 10]
    with netcdf_file(path, "w") as file:
        axes = {
            "time": np.multiply(days, DAY if unit == "seconds" else 1),
            "lat": LATITUDES,
            "lon": LONGITUDES,
        }
        units = {"time": f"{unit} since 2000-01-01", "lat": "degrees_north", "lon": "degrees_east"}
        for name, coordinates in axes.items():
            file.createDimension(name, len(coordinates))
            variable = file.createVariable(name, "d", [name])
            variable[:], variable.units = coordinates, units[name]
        for name, at in {"u": lambda day: day, "v": lambda _: 0, "oil": lambda _: PATCH}.items():
            variable = file.createVariable(name, "f", list(axes))
            variable[:] = [np.where(LAND, fill, at(day))[..., 0].T for day in days]
            variable._FillValue = np.float32(fill)
