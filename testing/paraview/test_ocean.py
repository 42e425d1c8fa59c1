"""An ocean-current series as models save it, read by ParaView's own NetCDF reader."""

import tempfile

import numpy as np
from grids import ROUGH_FLOW, SCHEMES, values
from harness import Case, field, main, make, output, result
from ocean import DAY, LAND, LATITUDES, LON, LONGITUDES, write_ocean
from paraview import simple


class Ocean(Case):
    def test_oil_drifts_east_and_stops_at_the_coast(self):
        self.allow_warnings(*ROUGH_FLOW)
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
