"""Fields on meshes with the awkward shapes of real ones: thin, far off, tilted, skewed or in degrees."""

import domains
import meshes
import numpy as np
from balances import fluxes, steady
from domains import PLACE, carrying, filled, moved, places, samples
from grids import vectors
from harness import Case, add_array, field, field_list, main, make, result
from meshes import blocks, lattice
from test_mesh_runs import COMPONENTS, METRES_PER_DEGREE, ocean, rotated_pole

BOTH = False, True


def measure_of(mesh):
    data = result(make("DiffuseField", mesh, Conditions="c(0) = 1", Duration=0))
    return field_list(data, "c_Total")[0]


def two_materials():
    """Whose discrete solution passes the held values."""
    dice = np.random.default_rng(3)
    mesh = domains.delaunay(30, 2)
    add_array(mesh.GetCellData(), "k", np.where(dice.random(mesh.GetNumberOfCells()) < 0.5, 1, 1e-4))
    return mesh


class Geometry(Case):
    def test_thin_layers_far_from_the_origin_keep_their_volume(self):
        points = lattice(4, (5e5, 7e6, 0), (5e5 + 40, 7e6 + 40, 0.5))
        self.assert_close(measure_of(meshes.volume(points, "tetrahedra")), 800, 1e-3)

    def test_the_top_and_the_bed_of_a_shallow_sea_do_not_touch(self):
        points = lattice((8, 8, 4), (0, 0, 0), (4e4, 4e4, 2))
        points[..., 2] += np.sin(points[..., 1] / 1e4)
        self.assert_close(measure_of(meshes.structured(points, float)) / 3.2e9, 1, 1e-6)

    def test_a_cap_that_is_slightly_tilted_is_a_side(self):
        for tilt in 0.002, 0.03:
            mesh = moved(
                filled(lattice(8, (0, 0, 0)), "hexahedra"), lambda p, t=tilt: p + t * p[:, [0]] * [0, 0, 1]
            )
            data = steady(mesh, "flux(T) = 1 on ZMin; T = 0 on z > 0.5")
            if tilt < 0.01:
                self.assert_close(fluxes(data)["ZMin"], 1, 1e-4)
            else:
                self.assert_warned("tilted or curved at ZMin")

    def test_parts_that_overlap_get_a_warning(self):
        for counts, kind in ((4, 4, 4), "hexahedra"), ((4, 4, 0), "quads"):
            points = lattice(counts, (0, 0, 0))
            shift = np.multiply([0.55, 0.31, 0.31], np.sign(counts))
            measure_of(blocks(one=filled(points, kind), other=filled(points + shift, kind)))
            self.assert_warned("overlap", "Resample To Image")


class Fluxes(Case):
    def test_a_steady_state_balances_and_keeps_its_bounds(self):
        for on_cells in BOTH:
            settings = {"DiffusivityArray": ["CELLS", "k"], "Association": PLACE[on_cells].title()}
            data = steady(two_materials(), "T = 0 on boundary; source(T) = 1 at (0.5, 0.5, 0)", **settings)
            self.assert_close(sum(fluxes(data).values()), -1, 1e-3)
            self.assertGreaterEqual(samples(data, "T", on_cells).min(), 0)

    def test_fluxes_that_the_bounds_spoil_get_a_warning(self):
        text = "T(0) = 0; T = 0 on XMin; T = 1 on XMax"
        run = make(
            "DiffuseField", two_materials(), Conditions=text, DiffusivityArray=["CELLS", "k"], Duration=1e6
        )
        found = fluxes(result(run, 1e6))
        self.assertGreater(abs(found["XMin"] + found["XMax"]), 0.05 * abs(found["XMax"]))
        self.assert_warned("T_BoundaryFlux", "Steady State")


class Flows(Case):
    def test_a_field_that_piles_up_gets_a_warning(self):
        self.allow_warnings("divergence")
        mesh = carrying(filled(lattice(8), "hexahedra"), u=lambda x, y, z: vectors(x, -x, 0, 0))
        data = result(make("AdvectField", mesh, Conditions="c(0) = 1", Scheme="Conservative", Duration=1), 1)
        self.assertGreater(samples(data, "c").max(), 2)
        self.assertIn("piled 'c' up", field(data, "KinemaWarning"))

    def test_typed_fields_lie_with_the_velocity(self):
        mesh = carrying(filled(lattice(3), "wedges"), True, u=lambda x, y, z: vectors(x, 1, 0, 0))
        run = make(
            "ReactionDiffusion", mesh, Equations="c' = 0; c(0) = 1", Velocity=["CELLS", "u"], Duration=1
        )
        self.assert_close(samples(result(run, 1), "c", True), 1, 1e-6)

    def test_a_day_east_at_60_north(self):
        lon, lat, angle = rotated_pole(np.linspace(5, 15, 41), np.linspace(5, 20, 61))
        shift = 86400 / METRES_PER_DEGREE / 0.5
        for depths in (0,), (-50, -5, 0):
            for frame, u, v in ("World", 1.0, 0.0), ("Grid", np.cos(angle), -np.sin(angle)):
                mesh = ocean(lon, lat, u, v, depths)
                timed = {"Duration": 86400, "VelocityFrame": frame, **COMPONENTS}
                dye = samples(result(make("AdvectField", mesh, Conditions="c(0) = x", **timed), 86400), "c")
                at = places(mesh)
                n = np.hypot(at[:, 0] - 21, at[:, 1] - 60).argmin()
                self.assert_close(at[n, 0] - dye[n], shift * 0.5 / np.cos(np.radians(at[n, 1])), 0.01)

    def test_a_mended_velocity_points_east_and_north(self):
        lon, lat, angle = rotated_pole(np.linspace(5, 15, 21), np.linspace(5, 20, 31))
        mesh = ocean(lon, lat, np.cos(angle), -np.sin(angle))
        data = result(make("RemoveDivergence", mesh, VelocityFrame="Grid", **COMPONENTS))
        self.assert_warned("leave VelocityFrame at World")
        self.assert_close([samples(data, "u").mean(), samples(data, "v").mean()], [1, 0], 1e-3)

    def test_thin_layers_in_degrees_do_not_mix(self):
        self.allow_warnings("divergence")
        lon, lat = np.meshgrid(np.linspace(0, 20, 11), np.linspace(40, 60, 11), indexing="ij")
        mesh = ocean(lon, lat, 1.0, 0.0, (-20, -10, -5, 0))
        timed = {"Duration": 5e5, "Scheme": "Conservative", **COMPONENTS}
        dye = samples(result(make("AdvectField", mesh, Conditions="c(0) = z > -1", **timed), 5e5), "c")
        self.assert_close(dye[places(mesh)[:, 2] < -1], 0, 1e-5)


main()
