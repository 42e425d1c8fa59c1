"""Each remedy that a message of NBody or Galaxy names, followed on the input that caused it."""

import os

import numpy as np
from bodies import binary, cloud, figure_eight, nbody, random_bodies
from harness import DEVICE, Case, add_array, field, main, output, point_array, positions, producer, result
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkMultiBlockDataSet, vtkTable


def as_table(points, velocity, mass):
    table = vtkTable()
    for name, values in zip(
        ("x", "y", "z", "vx", "vy", "vz", "m"), (*points.T, *velocity.T, mass), strict=True
    ):
        add_array(table.GetRowData(), name, values)
    return producer(table)


def from_table(*arrays):
    """Its points are all in one cell."""
    return simple.TableToPoints(Input=as_table(*arrays), XColumn="x", YColumn="y", ZColumn="z")


def without(source, point):
    selection = simple.IDSelectionSource(FieldType="POINT", IDs=[-1, point], InsideOut=1)
    return simple.ExtractSelection(Input=source, Selection=selection)


class Remedies(Case):
    def assert_mended(self, source, settings, cause, remedies):
        """`remedies` has the words of each, and the settings that follow them."""
        for words, change in remedies.items():
            run = nbody(source, **{"Duration": 1, "Animate": 0, **settings})
            data = output(run)
            message = field(data, "KinemaError") or field(data, "KinemaWarning") or ""
            self.assertIn(cause, message)
            self.assertIn(words, message)
            self.take_messages()
            for name, value in change.items():
                setattr(run, name, value)
            data = result(run)
            self.assertIsNone(field(data, "KinemaWarning"), words)
            self.assertTrue(np.isfinite(positions(data)).all())

    def assert_runs(self, source, count, **settings):
        data = result(nbody(source, **{"Duration": 0, **settings}))
        self.assertEqual(data.GetNumberOfPoints(), count)
        return data


class Settings(Remedies):
    def test_numbers_and_arrays(self):
        hermite = {"Integrator": "Hermite"}
        for settings, cause, remedies in (
            ({"Softening": -1}, "negative", {"0 or more": {"Softening": 0}}),
            ({"GravitationalConstant": np.inf}, "inf", {"finite": {"GravitationalConstant": 1}}),
            (
                {"GravitationalConstant": 1e300},
                "speeds",
                {"GravitationalConstant": {"GravitationalConstant": 1}},
            ),
            ({"Softening": 1e100}, "distances", {"Softening": {"Softening": 1}}),
            ({"OpeningAngle": 2}, "OpeningAngle", {"at most 1": {"OpeningAngle": 1}}),
            (hermite | {"Accuracy": 1, "Duration": 0.1}, "Accuracy", {"at most 0.5": {"Accuracy": 0.5}}),
            (
                hermite | {"Method": "Tree"},
                "Tree",
                {"Leapfrog": {"Integrator": "Leapfrog"}, "Direct": {"Method": "Direct"}},
            ),
            ({"Mass": "kg"}, "no such", {"'Mass'": {"Mass": "Mass"}}),
            ({"Mass": "Velocity"}, "3 components", {"1 component": {"Mass": "Mass"}}),
            ({"Velocity": "Mass"}, "1 component", {"2 or 3": {"Velocity": "Velocity"}}),
            ({"NumberOfFrames": 0}, "NumberOfFrames", {"between 1 and": {"NumberOfFrames": 1}}),
            *(
                ({name: -1}, name, {"0 or more": {name: 0}})
                for name in ("TimeStep", "TrailLength", "MemoryLimit")
            ),
            (
                {"StartTime": 1e15, "Animate": 1},
                "told apart",
                {
                    "lower NumberOfFrames": {"NumberOfFrames": 2},
                    "Lengthen": {"Duration": 40},
                    "nearer to 0": {"StartTime": 0},
                },
            ),
        ):
            with self.subTest(settings):
                self.assert_mended(cloud(*figure_eight()), settings, cause, remedies)

    def test_a_choice_that_does_not_exist(self):
        planet = cloud([[0, 0, 0], [1, 0, 0]], [[0, 0, 0], [0, 1, 0]], [1, 1e-3])
        bodies, galaxy = nbody(planet, Duration=0, BodyRadius=0.1), simple.Galaxy(NumberOfBodies=5)
        lasts = {"Method": 2, "Integrator": 2, "Stepping": 1, "Collisions": 1}
        for run, name, last in [*((bodies, *choice) for choice in lasts.items()), (galaxy, "Model", 2)]:
            for value in (7, last, 0):
                run.SMProxy.GetProperty(name).SetElement(0, value)
                run.SMProxy.UpdateVTKObjects()
                if value > last:
                    self.assert_refused(run, name, f"between 0 and {last}")
                else:
                    result(run)

    def test_a_missing_card(self):
        run = nbody(cloud(*figure_eight()), Duration=0, Device="CUDA")
        if DEVICE == "CUDA" or field(output(run), "KinemaError") is None:
            self.skipTest("there is a card")
        remedies = {"Auto": {"Device": "Auto"}, "CPU": {"Device": "CPU"}}
        self.assert_mended(cloud(*figure_eight()), {"Device": "CUDA"}, "Device is CUDA", remedies)

    def test_too_many_steps(self):
        tight = cloud(
            [[0, 0, 0], [1e-6, 0, 0], [1, 0, 0]], [[0, 0, 0], [0, 1e3, 0], [0, 1, 0]], [1, 0, 0], float
        )
        for source, settings, remedies in (
            (
                cloud(*figure_eight()),
                {"TimeStep": 1e-9},
                {"TimeStep": {"TimeStep": 0}, "Shorten": {"Duration": 1e-6}},
            ),
            (tight, {}, {"more Softening": {"Softening": 0.5}, "Shorten Duration": {"Duration": 1e-8}}),
            (
                cloud(*figure_eight()),
                {"Integrator": "Hermite", "Accuracy": 1e-9},
                {"larger Accuracy": {"Accuracy": 0.02}},
            ),
        ):
            self.assert_mended(source, settings, "10,000,000", remedies)

    def test_memory(self):
        source = producer(cloud(*random_bodies(10000)))
        limit = {"Duration": 0, "MemoryLimit": 1}
        self.assert_mended(source, limit, "memory", {"Raise MemoryLimit": {"MemoryLimit": 100}})
        self.assert_runs(cloud(*random_bodies(100)), 100, Device="CPU", **limit)
        trails = {"Duration": 1e-3, "Softening": 0.1, "NumberOfFrames": 10**6, "TrailLength": 10**6}
        self.assert_mended(source, trails, "trails need", {"Lower TrailLength": {"TrailLength": 2}})
        trails |= {"NumberOfFrames": 101, "TrailLength": 100, "Device": "CPU", "MemoryLimit": 40}
        self.assert_mended(source, trails, "trails need", {"raise MemoryLimit": {"MemoryLimit": 200}})

    def test_galaxy(self):
        cases = [
            ("Plummer", 0, "1 or more", 1),
            ("Disc", -1, "1 or more", 1),
            ("Collision", 1, "2 or more", 2),
        ]
        if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 96 << 30:
            cases.append(("Plummer", 2**31 - 1, "Lower NumberOfBodies", 1000))
        for model, count, words, mended in cases:
            galaxy = simple.Galaxy(Model=model, NumberOfBodies=count)
            self.assert_refused(galaxy, words)
            galaxy.NumberOfBodies = mended
            self.assertTrue(np.isfinite(positions(result(galaxy))).all())
            self.assertEqual(result(galaxy).GetNumberOfPoints(), mended)


class Inputs(Remedies):
    def test_a_bad_value(self):
        for make_source in (from_table, lambda *arrays: producer(cloud(*arrays))):
            for which, value in ((0, np.nan), (1, np.inf), (2, np.nan), (2, -1)):
                arrays = random_bodies(10)
                arrays[which][4] = value
                source = make_source(*arrays)
                self.assert_refused(nbody(source), "body 4", "Extract Selection")
                data = self.assert_runs(without(source, 4), 9)
                self.assert_close(point_array(data, "Velocity"), np.delete(arrays[1], 4, 0), 0)

    def test_a_table(self):
        self.assert_refused(nbody(as_table(*figure_eight())), "Table To Points")
        self.assert_runs(from_table(*figure_eight()), 3)

    def test_blocks(self):
        for make_block in (lambda *arrays: result(from_table(*arrays)), cloud):
            blocks = vtkMultiBlockDataSet()
            for index in range(2):
                blocks.SetBlock(index, make_block(*random_bodies(3, index)))
            source = producer(blocks)
            self.assert_refused(nbody(source), "Merge Blocks", "Extract Block")
            self.assert_runs(simple.MergeBlocks(Input=source), 6)
            self.assert_runs(simple.ExtractBlock(Input=source, Selectors=["/Root/Block1"]), 3)

    def test_an_array_that_is_too_short(self):
        data = cloud(*figure_eight())
        add_array(data.GetPointData(), "short", [1.0])
        source = producer(data)
        self.assert_refused(nbody(source), "'short'", "Pass Arrays")
        self.assert_runs(simple.PassArrays(Input=source, PointDataArrays=["Mass", "Velocity"]), 3)

    def test_a_cell_array(self):
        image = vtkImageData()
        image.SetDimensions(3, 2, 2)
        add_array(image.GetCellData(), "kg", [1.0, 2.0])
        source, mass = producer(image), {"Mass": ["CELLS", "kg"]}
        self.assert_refused(nbody(source, **mass), "Cell Data To Point Data", "Cell Centers")
        self.assert_runs(simple.CellDatatoPointData(Input=source), 12, **mass)
        self.assertEqual(
            field(self.assert_runs(simple.CellCenters(Input=source), 2, **mass), "PotentialEnergy"), -2
        )

    def test_only_ghosts(self):
        data = cloud(*figure_eight())
        add_array(data.GetPointData(), "vtkGhostType", np.ones(3, np.uint8))
        self.assert_refused(nbody(data), "only ghost points", "Remove")
        data.GetPointData().RemoveArray("vtkGhostType")
        self.assert_runs(data, 3)

    def test_a_fault_upstream(self):
        galaxy = simple.Galaxy(NumberOfBodies=0)
        run = nbody(galaxy, Duration=0)
        self.assertIn("upstream", field(output(run), "KinemaError"))
        self.take_messages()
        galaxy.NumberOfBodies = 4
        self.assertEqual(result(run).GetNumberOfPoints(), 4)

    def test_too_many_points(self):
        image = vtkImageData()
        image.SetDimensions(2048, 2048, 1024)
        source = producer(image)
        self.assert_refused(nbody(source, Duration=0), "2^32", "smaller input")
        self.assert_runs(simple.ExtractSubset(Input=source, VOI=[0, 2, 0, 2, 0, 2]), 27)

    def test_points_of_a_mesh_that_are_meant_to_coincide(self):
        box = simple.Box()
        self.assert_runs(box, 8)
        self.assert_warned("must be a cloud")
        self.assert_runs(simple.ConvertToPointCloud(Input=box), 24, Softening=0.1)

    def test_bodies_at_one_place(self):
        points, velocity, mass = random_bodies(10)
        points[6] = points[2]
        for source in (from_table(points, velocity, mass), producer(cloud(points, velocity, mass))):
            self.assert_mended(source, {}, "Bodies 2 and 6", {"Set Softening above 0": {"Softening": 0.1}})
            self.assert_refused(nbody(source), "Extract Selection")
            self.assert_runs(without(source, 6), 9)

    def test_scales(self):
        points, velocity, mass = figure_eight()
        for source, settings, cause in (
            (cloud(points * 1e100, velocity, mass, float), {}, "distances"),
            (cloud(points, velocity, mass * 1e-100, float), {}, "masses"),
            (cloud(points * 1e50, velocity, mass, float), {"Precision": "Single"}, "more than the precision"),
        ):
            self.assert_refused(nbody(source, Duration=0, **settings), cause, "other units")
            self.assert_runs(cloud(points, velocity, mass, float), 3, **settings)
        self.assert_mended(source, settings, cause, {"Double": {"Precision": "Double"}})

    def test_a_body_that_is_too_far(self):
        points = random_bodies(50)[0]
        points[9, 2] = 1e60
        source, single = (
            producer(cloud(points, mass=np.arange(50) != 9, dtype=float)),
            {"Precision": "Single"},
        )
        settings = single | {"Duration": 0, "Method": "Tree"}
        self.assert_mended(source, settings, "precision", {"Double": {"Precision": "Double"}})
        self.assert_runs(without(source, 9), 49, **settings)


class Runs(Remedies):
    def test_a_pair_that_single_cannot_part(self):
        source = cloud([[-1, 0, 0], [0, 1, 0], [1, 0, 0], [1 + 1e-10, 0, 0]], dtype=float)
        remedies = {"Softening above 0": {"Softening": 0.01}, "Double": {"Precision": "Double"}}
        self.assert_mended(source, {"Duration": 0, "Precision": "Single"}, "too close", remedies)

    def test_groups_that_single_blurs(self):
        points = random_bodies(60)[0]
        points[:30] += 1e7
        settings = {"Duration": 0, "Softening": 0.01, "Precision": "Single"}
        self.assert_mended(
            cloud(points, dtype=float), settings, "to resolve", {"Double": {"Precision": "Double"}}
        )

    def test_a_collision(self):
        source = cloud([[-1, 0, 0], [1, 0, 0]], dtype=float)
        remedies = {"Set Softening above 0": {"Softening": 0.1}, "shorten Duration": {"Duration": 2}}
        for integrator in ("Leapfrog", "Hermite"):
            self.assert_mended(source, {"Duration": 3, "Integrator": integrator}, "collide", remedies)
        self.assert_mended(
            source, {"Duration": 3, "Softening": 1e-12}, "collide", {"Raise Softening": {"Softening": 0.1}}
        )

    def test_lost_energy(self):
        hermite = {"Integrator": "Hermite"}
        for eccentricity, settings, remedies in (
            (
                0.95,
                {"TimeStep": 1},
                {"set Integrator to Hermite": hermite, "raise Softening": {"Softening": 3}},
            ),
            (0.9999, {}, {"set Integrator to Hermite": hermite, "raise Softening": {"Softening": 0.1}}),
            (0.95, hermite | {"Accuracy": 0.5}, {"lower Accuracy": {"Accuracy": 0.02}}),
            (
                0.999999,
                hermite | {"Precision": "Single", "Accuracy": 0.05},
                {"lower Accuracy and set Precision to Double": {"Accuracy": 0.01, "Precision": "Double"}},
            ),
        ):
            source = cloud(*binary(eccentricity), float)
            self.assert_mended(source, {"Duration": 2 * np.pi, **settings}, "energy has changed", remedies)

    def test_energy_that_a_tree_loses(self):
        """A thin strip, where near pulls cancel."""
        points = np.transpose(
            [np.arange(100) / 100, np.random.default_rng(0).random(100) / 100, np.zeros(100)]
        )
        settings = {"Method": "Tree", "OpeningAngle": 1, "Softening": 0.01, "Duration": 5, "TimeStep": 0.01}
        remedies = {"lower OpeningAngle and set a TimeStep": {"OpeningAngle": 0.3, "TimeStep": 2e-4}}
        remedies["raise Softening"] = {"Softening": 0.3}
        self.assert_mended(cloud(points, mass=np.full(100, 0.01)), settings, "energy has changed", remedies)


main()
