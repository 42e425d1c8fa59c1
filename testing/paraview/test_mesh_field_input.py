"""What the field filters make of each form of mesh, sound or not."""

import itertools
import tempfile
from pathlib import Path

import domains
import meshes
import numpy as np
from balances import FACES, fluxes, steady
from domains import PLACE, carrying, filled, moved, places, samples
from grids import SCHEMES, series, vectors
from harness import Case, add_array, field, field_list, main, make, point_set, producer, result
from meshes import blocks, lattice, sheet
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkOverlappingAMR, vtkPartitionedDataSet, vtkUniformGrid
from vtkmodules.vtkIOGeometry import vtkSTLReader

BOTH = False, True
IN_TIME = {"Duration": 0.25, "Animate": 0}
FILTERS = {
    "DiffuseField": {"Scalars": ["c"], "Diffusivity": 0.1, **IN_TIME},
    "AdvectField": {"Scalars": ["c"], **IN_TIME},
    "ReactionDiffusion": {"Equations": "c' = 0.1*laplacian(c) - c", **IN_TIME},
    "SteadyState": {"Conditions": "source(c) = 1 + x - 9*c"},
    "RemoveDivergence": {},
}
CUBE = lattice(4, (0, 0, 0), jitter=0.2)
SQUARE = lattice((4, 4, 0), (0, 0, 0), jitter=0.2)


def dyed(mesh, on_cells=False):
    return carrying(
        mesh, on_cells, c=lambda x, y, z: 1 + x * x + y, u=lambda x, y, z: vectors(x, 1 + x / 4, 0, 0)
    )


def filter_of(name, source, on_cells=False, **changed):
    flow = {"Velocity": [PLACE[on_cells], "u"]} if name in ("AdvectField", "RemoveDivergence") else {}
    return make(name, source, **FILTERS[name] | flow | changed)


def answer(name, data, on_cells=False):
    return samples(data, "u" if name == "RemoveDivergence" else "c", on_cells)


class Forms(Case):
    def test_the_output_has_the_inputs_type_and_arrays(self):
        self.allow_warnings("has divergence")  # the flow speeds up along the line
        builders = [
            lambda: filled(CUBE, "mixture"),
            lambda: meshes.structured(CUBE),
            lambda: filled(SQUARE, "quads"),
            lambda: domains.line(np.outer([0, 0.1, 0.4, 0.5, 1], [1, 0.2, 0])),
        ]
        for build, name, on_cells in itertools.product(builders, FILTERS, BOTH):
            mesh = carrying(dyed(build(), on_cells), not on_cells, other=lambda x, y, z: x)
            with self.subTest(type=mesh.GetClassName(), name=name, on_cells=on_cells):
                before = answer(name, mesh, on_cells)
                data = result(filter_of(name, mesh, on_cells))
                self.assertEqual(data.GetClassName(), mesh.GetClassName())
                self.assert_same(places(data, True), places(mesh, True))
                self.assert_same(samples(data, "other", not on_cells), samples(mesh, "other", not on_cells))
                self.assertEqual(answer(name, data, on_cells).dtype, before.dtype)
                self.assertGreater(abs(answer(name, data, on_cells) - before).max(), 0.02)
                self.assert_same(answer(name, mesh, on_cells), before)

    def test_blocks_and_partitions_give_the_answer_of_the_whole(self):
        for name, on_cells in itertools.product(FILTERS, BOTH):
            whole = result(filter_of(name, dyed(filled(CUBE, "tetrahedra"), on_cells), on_cells))
            left, right = (dyed(filled(part, "tetrahedra"), on_cells) for part in (CUBE[:3], CUBE[2:]))
            nested = blocks(left=left, nothing=None, more=blocks(right=right))
            partitions = vtkPartitionedDataSet()
            partitions.SetPartition(0, left)
            partitions.SetPartition(1, right)
            with self.subTest(name=name, on_cells=on_cells):
                data, parts = (result(filter_of(name, source, on_cells)) for source in (nested, partitions))
                self.assertEqual(
                    [data.GetMetaData(n).Get(data.NAME()) for n in range(3)], ["left", "nothing", "more"]
                )
                self.assertIsNone(data.GetBlock(1))
                expected = answer(name, whole, on_cells)
                for first, last in (
                    (data.GetBlock(0), data.GetBlock(2).GetBlock(0)),
                    map(parts.GetPartition, (0, 1)),
                ):
                    first, last = answer(name, first, on_cells), answer(name, last, on_cells)
                    self.assert_close(first, expected[: len(first)], 1e-4)
                    self.assert_close(last, expected[-len(last) :], 1e-4)

    def test_several_images_are_one_domain(self):
        pair = blocks(**{f"at{x}": meshes.image((3, 3, 1), (x, 0, 0)) for x in (0, 2)})
        data = steady(pair, "T = 0 on XMin; T = 4 on XMax")
        for image in map(data.GetBlock, (0, 1)):
            self.assertEqual(image.GetClassName(), "vtkImageData")
            self.assert_close(samples(image), places(image)[:, 0], 1e-4)

    def test_the_repeated_points_of_an_stl_file_are_joined(self):
        globe = domains.sphere(200)
        corners = domains.simplices(globe).ravel()
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveData(path := str(Path(folder, "globe.stl")), producer(globe))
            reader = vtkSTLReader()
            reader.SetFileName(path)
            reader.MergingOff()
            reader.Update()
        soup = reader.GetOutput()
        self.assertEqual(soup.GetNumberOfPoints(), corners.size)
        for name in "DiffuseField", "ReactionDiffusion", "SteadyState":
            joined, loose = (result(filter_of(name, dyed(mesh))) for mesh in (globe, soup))
            self.assert_close(samples(loose, "c"), samples(joined, "c")[corners], 1e-5)

    def test_blanked_cells_are_left_out(self):
        rod = filled(lattice((4, 1, 1), (0, 0, 0), (4, 1, 1)), "hexahedra")
        add_array(rod.GetCellData(), "vtkGhostType", np.array([0, 0, 0, 32], np.uint8))
        data = steady(rod, "source(T) = 1 - T", Association="Cells")
        self.assert_close(field(data, "T_Total"), 3, 1e-5)


def part(on_cells=False):
    """A cube with patches at both ends, one of them in two halves. The sides are in no patch."""
    body = carrying(
        filled(CUBE, "hexahedra"), on_cells, u=lambda x, y, z: vectors(x, 2, 0, 0), T=lambda x, y, z: 0 * x
    )
    ends = {"cold end": CUBE[-1], "heater": CUBE[0, :3], "guard": CUBE[0, 2:]}
    return blocks(body=body, **{name: sheet(points, False, float) for name, points in ends.items()})


class Patches(Case):
    def test_conditions_and_fluxes_name_them(self):
        text = 'flux(T) = 3 on "heater" or "guard"; T = 1 on "cold end"'
        heater = domains.sizes(sheet(CUBE[0, :3], True, float)).sum()
        runs = {"SteadyState": {}, "DiffuseField": {"Duration": 20, "Animate": 0}}
        runs["ReactionDiffusion"] = runs["DiffuseField"] | {"Equations": "T' = laplacian(T)"}
        for (name, own), on_cells in itertools.product(runs.items(), BOTH):
            with self.subTest(name=name, on_cells=on_cells):
                data = result(make(name, part(on_cells), Conditions=text, **own))
                self.assertEqual(field_list(data, "PatchNames"), ["cold end", "heater", "guard"])
                self.assert_close(
                    field_list(data, "T_BoundaryFlux"), [-3, 3 * heater, 3 * (1 - heater), 0], 1e-3
                )
                self.assert_close(field(data, "T_Total"), 2.5, 0.01)
                self.assertEqual([data.GetBlock(n).GetNumberOfCells() for n in range(4)], [64, 16, 8, 8])

    def test_they_combine_with_other_places(self):
        text = 'flux(T) = 1 on walls; flux(T) = 0 on ZMax; T = 5 on inflow and not "guard"; T = 5 on "guard"'
        found = fluxes(steady(part(), text, Velocity=["POINTS", "u"]))
        self.assert_close([found["rest"], sum(found.values())], [3, 0], 1e-3)
        self.assertLess(found["cold end"], -10)
        self.assertEqual(field_list(steady(filled(CUBE, "wedges"), "T = 1 on XMin"), "PatchNames"), FACES)

    def test_walls_overrule_the_flow(self):
        self.allow_warnings("of the mean speed")
        fit = make("RemoveDivergence", part(True), Velocity=["CELLS", "u"], Walls=["guard"])
        found = fluxes(steady(fit, "T = 1 on inflow", Velocity=["CELLS", "u"]))
        self.assertGreater(found["heater"], 0.3)
        self.assert_close([found["guard"], found["heater"] + found["cold end"]], 0, 1e-4)

    def test_a_name_that_is_no_patch(self):
        self.assert_refused(make("SteadyState", part(), Conditions='T = 1 on "Heater"'), "no patch", "heater")
        self.assert_refused(make("RemoveDivergence", part(), Walls=["lid"]), "'lid'", "heater")
        bare = make("SteadyState", filled(CUBE, "wedges"), Conditions='T = 1 on "heater"')
        self.assert_refused(bare, "no patch")
        bare.Input = producer(part())
        self.assert_close(samples(result(bare).GetBlock(0)), 1, 1e-5)


class BadInput(Case):
    def assert_resampling_mends(self, source, *phrases, **settings):
        source = source if hasattr(source, "SMProxy") else producer(source)
        grid = simple.ResampleToImage(Input=source, SamplingDimensions=[6] * 3, UseInputBounds=0)
        grid.SamplingBounds = [0.2, 0.9] * 3
        sound = producer(dyed(filled(CUBE, "wedges")))
        for name in settings.pop("names", FILTERS):
            with self.subTest(name):
                fresh = answer(name, result(filter_of(name, sound, **settings)))
                run = filter_of(name, source, **settings)
                self.assert_refused(run, *phrases, "Resample To Image")
                run.Input = grid
                self.assert_close(samples(result(run), "u")[:, 0].mean(), 1.14, 0.05)
                run.Input = sound
                self.assert_same(answer(name, result(run)), fresh)

    def test_blocks_that_touch_without_sharing_faces(self):
        coarse = filled(lattice((2, 3, 3), (0, 0, 0), (0.5, 1, 1)), "hexahedra")
        fine = filled(lattice((3, 5, 4), (0.5, 0, 0), jitter=0.2), "tetrahedra")
        self.assert_resampling_mends(blocks(coarse=dyed(coarse), fine=dyed(fine)), "touch")

    def test_blocks_with_hanging_points(self):
        coarse = filled(lattice(2, (0, 0, 0), (0.5, 1, 1)), "hexahedra")
        fine = filled(lattice(4, (0.5, 0, 0)), "hexahedra")
        self.assert_resampling_mends(
            blocks(coarse=dyed(coarse), fine=dyed(fine)), "touch", names=["SteadyState"]
        )

    def test_amr(self):
        amr = vtkOverlappingAMR()
        amr.Initialize(2, [1, 1])
        for level in 0, 1:
            grid = vtkUniformGrid()
            grid.CopyStructure(meshes.image((5, 5, 5), [level / 4] * 3, [0.25 / (1 + level)] * 3))
            amr.SetDataSet(level, 0, dyed(grid))
        self.assert_resampling_mends(amr, "AMR")

    def test_a_mesh_that_moves(self):
        source, _ = series(
            [0, 1, 2], lambda t: dyed(filled(CUBE + 0.05 * t, "wedges")), "vtkUnstructuredGrid"
        )
        self.assert_resampling_mends(source, "The mesh moves", names=["AdvectField"])
        # A steady state needs one time alone.
        solver = make("SteadyState", source, Conditions="T = x on boundary")
        for time in 1, 0, 2:
            self.assert_close(samples(result(solver, time)), CUBE[..., 0].ravel() + 0.05 * time, 1e-4)

    def test_faults_do_no_harm_and_are_counted_in_one_warning(self):
        points, cells = SQUARE.reshape(-1, 3), list(domains.simplices(filled(SQUARE, "triangles")))
        # Three points in no cell, a triangle with a point twice, and one whose corners lie in a line.
        loose = [[9, 9, 9], [0.5, 0.5, 1], [np.nan, 0, 0]]
        for name, on_cells in itertools.product(FILTERS, BOTH):
            with self.subTest(name=name, on_cells=on_cells):
                sound = dyed(meshes.polygons(points, cells, float), on_cells)
                faulty = dyed(
                    meshes.polygons([*points, *loose], [*cells, [6, 6, 7], [0, 1, 2]], float), on_cells
                )
                expected = answer(name, result(filter_of(name, sound, on_cells)), on_cells)
                data = result(filter_of(name, faulty, on_cells))
                self.assert_warned()
                self.assertRegex(field(data, "KinemaWarning"), r"\b3 [a-z ]*points")
                self.assertRegex(field(data, "KinemaWarning"), r"\b2 [a-z ']*cells")
                self.assert_close(answer(name, data, on_cells)[: len(expected)], expected, 0.02)

    def test_three_sheets_that_share_an_edge_conduct_as_three_lines(self):
        ends = np.array([[-1, 0, 0], [1.2, 0, 1.6], [2.4, 0, -3.2]])
        along, y, _ = np.moveaxis(lattice((4, 3, 0), (0, 0, 0))[:, :, 0], -1, 0)
        fins = [sheet(along[..., None] * end + y[..., None] * [0, 1, 0], True, float) for end in ends]
        tee = simple.AppendGeometry(Input=[producer(fin) for fin in fins])
        for association in "Points", "Cells":
            data = steady(tee, "T = 1 on XMin; T = 0 on ZMin or ZMax", Association=association)
            self.assert_warned("3 ", "edges")
            self.assert_close(fluxes(data)["XMin"], 3 / 7, 1e-4)

    def test_a_surface_with_holes_keeps_its_integral(self):
        globe = domains.sphere(200)
        torn = meshes.polygons(places(globe), np.delete(domains.simplices(globe), [5, 300], 0), float)
        for on_cells in BOTH:
            data = result(filter_of("DiffuseField", dyed(torn, on_cells), on_cells))
            self.assert_warned("2 holes")
            before, after = (
                domains.sizes(torn, on_cells) @ samples(each, "c", on_cells) for each in (torn, data)
            )
            self.assert_close(after / before, 1, 1e-6)
            torn.GetPointData().Initialize()

    def test_other_mistakes(self):
        def cube(**arrays):
            return carrying(dyed(filled(CUBE, "tetrahedra")), **arrays)

        damaged = meshes.unstructured(np.eye(4, 3), [(10, [0, 1, 2, 3]), (10, [0, 1, 2, 4])])
        add_array(damaged.GetPointData(), "c", np.ones(4))
        add_array(damaged.GetPointData(), "u", np.ones((4, 3)))
        bare = moved(filled(CUBE, "tetrahedra"), lambda p: p + 2)
        for name, (source, settings, *phrases) in itertools.product(
            FILTERS,
            [
                (dyed(point_set(CUBE)), {}, "only points"),
                (damaged, {}, "has 4 points, and its cell 1"),
                (cube(m=lambda x, y, z: 0 * x), {"Mask": ["POINTS", "m"]}, "solid"),
                (cube(), {"XMinBoundary": "Periodic"}, "XMaxBoundary is not"),
            ],
        ):
            with self.subTest(name=name, phrases=phrases):
                self.assert_refused(filter_of(name, source, **settings), *phrases)
        for scheme in SCHEMES:
            infinite = cube(u=lambda x, y, z: vectors(x, np.where(x == 1, np.inf, 1), 0, 0))
            self.assert_refused(filter_of("AdvectField", infinite, Scheme=scheme), "'u'", "finite")
        negative = filter_of(
            "DiffuseField", cube(k=lambda x, y, z: x - 0.5), DiffusivityArray=["POINTS", "k"]
        )
        self.assert_refused(negative, "DiffusivityArray 'k'", "negative")
        outside = make("SteadyState", cube(), Conditions="source(T) = 1 at (2, 0, 0); T = 0 on XMin")
        self.assert_refused(outside, "matches nothing", "outside")
        two = producer(blocks(air=cube(), steel=bare))
        run = filter_of("DiffuseField", two)
        self.assert_refused(run, "'steel'", "'c'", "Extract Block")
        run.Input = simple.ExtractBlock(Input=two, Selectors=["/Root/air"])
        result(run)

    def test_a_mesh_that_is_too_large(self):
        mesh = producer(dyed(meshes.structured(lattice(20, (0, 0, 0), jitter=0.1))))
        for name in FILTERS:
            with self.subTest(name):
                self.assert_refused(
                    filter_of(name, mesh, MemoryLimit=1), "Not enough memory", "1 MiB is available"
                )


main()
