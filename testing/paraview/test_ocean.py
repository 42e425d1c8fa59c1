"""An ocean-current series as models save it, read by ParaView's own NetCDF reader."""

import tempfile
import unittest

import numpy as np
from grids import SCHEMES, mesh, values
from harness import Case, field, main, make, output, result
from paraview import simple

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


class Ocean(Case):
    def test_oil_drifts_east_and_stops_at_the_coast(self):
        for fill, to_nan in [(1e20, 0), (9.96921e36, 0), (-9999, 1)]:
            with tempfile.TemporaryDirectory() as folder:
                write_ocean(f"{folder}/ocean.nc", fill)
                ocean = simple.NetCDFReader(FileName=[f"{folder}/ocean.nc"], ReplaceFillValueWithNan=to_nan)
                ocean.Dimensions = "(lat, lon)"
                settings = {
                    "Scalars": ["oil"],
                    "VelocityX": "u",
                    "VelocityY": "v",
                    "Coordinates": "Longitude Latitude",
                }
                self.assertIn(
                    "Spherical Coordinates",
                    field(output(make("AdvectField", ocean, **settings)), "KinemaError"),
                )
                self.take_messages()
                ocean.SphericalCoordinates = 0
                for scheme in SCHEMES:
                    drift = make("AdvectField", ocean, Scheme=scheme, **settings)
                    self.assertEqual(drift.Duration, 10 * DAY)
                    self.check_drift(drift, np.nan if to_nan else np.float32(fill))

    def test_a_file_timed_in_days(self):
        with tempfile.TemporaryDirectory() as folder:
            write_ocean(f"{folder}/ocean.nc", 1e20, "days")
            ocean = simple.NetCDFReader(FileName=[f"{folder}/ocean.nc"], SphericalCoordinates=0)
            settings = {
                "Scalars": ["oil"],
                "VelocityX": "u",
                "VelocityY": "v",
                "Coordinates": "Longitude Latitude",
            }
            result(make("AdvectField", ocean, **settings))
            self.assert_warned("days since", "Temporal Shift Scale")
            self.check_drift(
                make("AdvectField", simple.TemporalShiftScale(Input=ocean, Scale=DAY), **settings),
                np.float32(1e20),
            )

    def check_drift(self, drift, on_land):
        row = list(LATITUDES).index(60)
        oil = np.where(LAND, 0, values(result(drift, 2 * DAY), "oil"))[:, row, 0]
        self.assert_close(np.sum(oil * LONGITUDES) / np.sum(oil), -30 + 2 * 1.5540, 5e-3)
        oil = values(result(drift, 10 * DAY), "oil")
        self.assert_same(oil[LAND], on_land)
        self.assertLess(oil[LON > -20].max(), 1e-20)


main()
