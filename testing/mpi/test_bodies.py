"""NBody and Galaxy give on several ranks what they give on one."""

import itertools

import numpy as np
from bodies import cloud, figure_eight, nbody, newton, random_bodies
from harness import add_array, field, make, vtk_to_numpy
from paraview import simple
from ranks import RANK, SIZE, Case, gathered, main, succeeded
from sources import source_of
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet, vtkPolyData, vtkTable

SPREADS = ["even", "last rank", "uneven", "copies", "seams", "ghosts"]
ARRAYS = ["Points", "Velocity", "Acceleration", "Potential"]
TOTALS = ["KineticEnergy", "PotentialEnergy", "Momentum", "AngularMomentum", "RelativeEnergyError"]


def own_range(spread, count, piece, pieces):
    if spread in ("last rank", "copies"):
        return 0, count * (piece == (0 if spread == "copies" else pieces - 1))
    power = 3 if spread == "uneven" else 1
    return tuple(count * end**power // pieces**power for end in (piece, piece + 1))


def in_pieces(arrays, spread="even", dtype=float):
    """Bodies with their index in `Label`. Ghosts come before a piece, with wrong masses; a seam, after it."""
    count = len(arrays[0])

    def piece_of(piece, pieces):
        begin, end = (0, count) if spread == "copies" else own_range(spread, count, piece, pieces)
        labels = np.arange(count)[max(0, begin - 5 * (spread == "ghosts")) : end]
        if spread == "seams":
            labels = np.append(labels, np.arange(max(0, begin - 2), begin))
        if len(labels) == 0:
            return None
        points, velocity, mass = (values[labels] for values in arrays)
        is_ghost = (labels < begin) & (spread == "ghosts")
        data = cloud(points, velocity, mass + is_ghost, dtype)
        add_array(data.GetPointData(), "Label", labels)
        if is_ghost.any():
            add_array(data.GetPointData(), "vtkGhostType", is_ghost.astype(np.uint8))
        return data

    return source_of(piece_of)


def own(data, name):
    array = data.GetPoints().GetData() if name == "Points" else data.GetPointData().GetArray(name)
    return vtk_to_numpy(array).ravel() if array.GetNumberOfTuples() else np.empty(0)


def joined(data, name):
    return gathered(own(data, name))


def names(attributes):
    return sorted(map(attributes.GetArrayName, range(attributes.GetNumberOfArrays())))


def in_columns(points, columns, spread):
    """As Table To Points gives them. A column holds text on the ranks whose rows have an "NA"."""

    def piece_of(piece, pieces):
        rows = slice(*own_range(spread, len(points), piece, pieces))
        data = cloud(points[rows], dtype=float)
        for name, values in columns.items():
            if "NA" in list(values[rows]):
                text = vtkStringArray()
                text.SetName(name)
                for value in values[rows]:
                    text.InsertNextValue(str(value))
                data.GetPointData().AddArray(text)
            else:
                add_array(data.GetPointData(), name, np.array(values[rows], float))
        return data if data.GetNumberOfPoints() else None

    return source_of(piece_of)


def with_tracers(count):
    points, velocity, mass = random_bodies(count)
    mass[::3] = 0
    return points, velocity, mass


class Bodies(Case):
    def assert_as_on_one_rank(self, filter_of, time, tolerance=1e-12):
        whole, piece = succeeded(filter_of(), time, alone=True), succeeded(filter_of(), time)
        self.assertEqual(names(piece.GetPointData()), names(whole.GetPointData()))
        self.assertEqual(piece.GetNumberOfVerts(), piece.GetNumberOfPoints())
        for name in ARRAYS:
            self.assert_close(
                joined(piece, name), own(whole, name), tolerance * np.abs(own(whole, name)).max()
            )
        for name in (*TOTALS, "KinemaTimeStep"):
            np.testing.assert_allclose(field(piece, name), field(whole, name), tolerance, tolerance)
        for name in ("KinemaSteps", "ForceMethod"):
            self.assertEqual(field(piece, name), field(whole, name))
        return piece

    def test_direct_however_the_input_is_spread(self):
        arrays = with_tracers(101)
        for spread, integrator in zip(SPREADS, itertools.cycle(("Leapfrog", "Hermite"))):
            settings = {"Duration": 0.02, "Softening": 0.1, "Integrator": integrator}
            with self.subTest(spread=spread, integrator=integrator):
                piece = self.assert_as_on_one_rank(
                    lambda s=spread, p=settings: nbody(in_pieces(arrays, s), **p), 0.02
                )
                self.assert_same(own(piece, "Label"), np.arange(*own_range(spread, 101, RANK, SIZE)))
                self.assert_merged(piece, 2 * (SIZE - 1) * (spread == "seams"))

    def test_runs_that_use_one_rank_say_so_and_return_each_body(self):
        arrays = with_tracers(41)
        merging = {"Collisions": "Merge", "BodyRadius": 0.08}
        cases = [
            {"Stepping": "Individual"},
            {"SofteningArray": "Mass"},
            merging,
            merging | {"Stepping": "Individual"},
        ]
        for spread, case in zip(("even", "ghosts", "uneven", "last rank"), cases, strict=True):
            with self.subTest(spread=spread, **case):
                settings = {"Duration": 0.3, "Softening": 0.1, **case}
                whole = succeeded(nbody(in_pieces(arrays, spread), **settings), 0.3, alone=True)
                merges = "Collisions" in case
                if merges:
                    self.assert_warned("overlap in the input")
                self.assertEqual(self.take_messages(), "")
                piece = succeeded(nbody(in_pieces(arrays, spread), **settings), 0.3)
                self.assertEqual(
                    self.take_messages().count("computed on one of"), int(RANK == 0 and SIZE > 1)
                )
                self.assert_same(own(piece, "Label"), np.arange(*own_range(spread, 41, RANK, SIZE)))
                for name in ARRAYS + ["Mass", "Radius", "MergedInto"] * merges:
                    self.assert_same(joined(piece, name), own(whole, name))
                for name in (*TOTALS, "EnergyLostInMergers", "KinemaSteps"):
                    self.assertEqual(field(piece, name), field(whole, name))
                self.assertEqual(merges, field(piece, "EnergyLostInMergers") not in (None, 0))

    def test_a_failure_on_the_one_rank_reaches_all(self):
        falling = np.array([[-1.0, 0, 0], [1, 0, 0]]), np.zeros((2, 3)), np.ones(2)
        self.allow_warnings("computed on one of")
        self.assert_all_refuse(
            nbody(in_pieces(falling), Stepping="Individual", Duration=5), "0 and 1", time=5
        )

    def test_fewer_bodies_than_ranks(self):
        for method in ("Direct", "Tree"):
            settings = {"Duration": -0.01, "Method": method, "OpeningAngle": 0.1}
            self.assert_as_on_one_rank(lambda p=settings: nbody(in_pieces(figure_eight()), **p), -1)
            self.assert_as_on_one_rank(lambda p=settings: nbody(in_pieces(random_bodies(1)), **p), -1)

    def test_a_grid_whose_pieces_share_their_faces(self):
        grid = simple.Wavelet(WholeExtent=[0, 6, 0, 5, 0, 4])
        settings = {"Mass": "RTData", "Duration": 0, "Softening": 0.5}
        whole = succeeded(nbody(grid, **settings), alone=True)
        for ghosts in (0, 1):
            piece = succeeded(nbody(grid, **settings), ghosts=ghosts)
            self.assertEqual(len(joined(piece, "Potential")), 210)
            self.assert_close(field(piece, "PotentialEnergy") / field(whole, "PotentialEnergy"), 1, 1e-6)

    def test_a_sphere_whose_pieces_close_a_circle(self):
        piece = succeeded(nbody(simple.Sphere(ThetaResolution=12, PhiResolution=8), Duration=0))
        self.assertEqual(len(joined(piece, "Potential")), 12 * 6 + 2)
        self.assert_merged(piece, 8 * SIZE - 2 if SIZE > 1 else 0)

    def test_tree_is_within_its_force_error(self):
        arrays = with_tracers(3100)
        for spread, dtype in (("even", np.float32), ("last rank", float)):
            settings = {"Duration": 0.1, "TimeStep": 0.01, "Softening": 0.05}
            whole = succeeded(nbody(in_pieces(arrays, spread, dtype), **settings), 0.1, alone=True)
            piece = succeeded(nbody(in_pieces(arrays, spread, dtype), **settings), 0.1)
            self.assertEqual(field(piece, "ForceMethod"), field(whole, "ForceMethod"))
            settings["Method"] = "Tree"
            piece = succeeded(nbody(in_pieces(arrays, spread, dtype), **settings), 0.1)
            self.assert_close(joined(piece, "Points"), own(whole, "Points"), 1e-4)
            exact, potential = newton(joined(piece, "Points").reshape(-1, 3), arrays[2], 0.05)
            errors = np.linalg.norm(joined(piece, "Acceleration").reshape(-1, 3) - exact, axis=1)
            errors /= np.linalg.norm(exact, axis=1)
            self.assertLess(np.median(errors), 1e-3)
            self.assertLess(np.percentile(errors, 99), 1e-2)
            self.assert_close(field(piece, "RelativeForceError") / np.median(errors), 1, 0.2)
            self.assert_close(2 * field(piece, "PotentialEnergy") / (arrays[2] @ potential), 1, 1e-4)

    def test_outliers_and_far_groups_in_single(self):
        points, velocity, mass = random_bodies(600)
        points[0] = 1e12
        exact = newton(points, mass, 0.01)[0][1:]
        for method, limit in (("Direct", 1e-6), ("Tree", 2e-3)):
            settings = {"Duration": 0, "Softening": 0.01, "Method": method, "Precision": "Single"}
            piece = succeeded(nbody(in_pieces((points, velocity, mass), "uneven"), **settings))
            errors = np.linalg.norm(joined(piece, "Acceleration").reshape(-1, 3)[1:] - exact, axis=1)
            self.assertLess(np.median(errors / np.linalg.norm(exact, axis=1)), limit)
        points[-20:] += 1e7
        piece = succeeded(nbody(in_pieces((points, velocity, mass)), **settings))
        self.assertIn("Precision to Double", field(piece, "KinemaWarning"))
        self.assertEqual(self.take_messages().count("Warning:"), int(RANK == 0))

    def test_defaults_are_those_of_the_whole(self):
        arrays = random_bodies(20000)
        whole = make("NBody", source_of(lambda piece, _: cloud(*arrays) if piece == 0 else None))
        middle = np.linalg.norm(np.ptp(np.percentile(arrays[0], [25, 75], axis=0), axis=0))
        self.assert_close(whole.Softening / (middle / 4 / 20000 ** (1 / 3)), 1, 0.08)
        for spread in ("uneven", "copies", "ghosts"):
            run = make("NBody", in_pieces(arrays, spread))
            self.assertEqual((run.Softening, run.Duration), (whole.Softening, whole.Duration))
            self.assertEqual((run.Mass[1], run.Velocity[1]), ("Mass", "Velocity"))

    def test_columns_are_chosen_and_doubted_as_on_one_rank(self):
        points, velocity, mass = random_bodies(40)
        columns = {"# m": mass, "vx": velocity[:, 0], "vy": velocity[:, 1]}
        for spread in ("uneven", "last rank"):
            piece = succeeded(make("NBody", in_columns(points, columns, spread)), 0)
            self.assert_close(field(piece, "KineticEnergy"), mass @ (velocity[:, :2] ** 2).sum(1) / 2, 1e-12)
            self.assertIn("0 along z", field(piece, "KinemaWarning"))
            self.assertEqual(self.take_messages().count("Warning:"), int(RANK == 0))
            run = make("NBody", in_columns(points, {"mass": [*mass[:33], "NA", *mass[34:]]}, spread))
            self.assert_all_refuse(run, "'mass'", "'NA' for body 33")

    def test_point_masses_are_judged_from_the_whole(self):
        points, velocity, mass = random_bodies(30)
        self.assertGreater(make("NBody", in_pieces((points, velocity, mass))).Softening, 0)
        mass[-1] = 2
        self.assertEqual(make("NBody", in_pieces((points, velocity, mass))).Softening, 0)

    def test_a_moon_and_a_plunging_tracer_whose_attractors_are_on_other_ranks(self):
        points = np.array([[5.001, 0, 0], [0, -1, 0], [5, 0, 0], [0, 0, 0]])
        velocity = np.array([[0, 0.4472 + 0.01, 0], [0.2, 0, 0], [0, 0.4472, 0], [0, 0, 0]])
        arrays = points, velocity, np.array([0, 0, 1e-7, 1])
        for method in ("Direct", "Tree"):
            settings = {"Duration": 1.5, "TimeStep": 0.05, "Method": method, "OpeningAngle": 0.01}
            whole = succeeded(nbody(in_pieces(arrays), **settings), 1.5, alone=True)
            self.take_messages()
            piece = succeeded(nbody(in_pieces(arrays), **settings), 1.5)
            self.assertEqual(self.take_messages().count("Warning:"), int(RANK == 0))
            self.assertIn("orbit of body 1", field(piece, "KinemaWarning"))
            self.assertEqual(field(piece, "KinemaSteps"), field(whole, "KinemaSteps"))
            self.assert_close(joined(piece, "Points"), own(whole, "Points"), 1e-9)

    def test_one_rank_in_double_makes_all_double(self):
        def piece_of(piece, pieces):
            return cloud(*random_bodies(4, piece), float if piece == pieces - 1 else np.float32)

        self.assertEqual(own(succeeded(nbody(source_of(piece_of), Duration=0)), "Potential").dtype, float)

    def test_the_input_does_not_look_newer_afterwards(self):
        """That would restart the run at every frame."""
        piece = cloud(*random_bodies(4, RANK))
        before = piece.GetPoints().GetData().GetMTime()
        succeeded(nbody(source_of(lambda *_: piece), Duration=0))
        self.assertEqual(piece.GetPoints().GetData().GetMTime(), before)

    def test_frames_and_trails_in_any_order(self):
        for method, spread in (("Direct", "last rank"), ("Tree", "uneven")):
            settings = {
                "Duration": 0.25,
                "TimeStep": 0.025,
                "NumberOfFrames": 5,
                "Softening": 0.2,
                "Method": method,
            }
            run, fresh = (
                nbody(in_pieces(with_tracers(300), spread), TrailLength=2, **settings) for _ in range(2)
            )
            frames = [own(succeeded(run, frame / 16), "Points") for frame in (4, 2, 3)]
            self.assert_same(own(succeeded(fresh, 3 / 16), "Points"), frames[2])
            trails = succeeded(run, 0.25, port=1)
            self.assert_same(own(trails, "Points"), np.concatenate(frames[1:] + frames[:1]))
            self.assertEqual(3 * trails.GetNumberOfLines(), len(frames[0]))
            self.assertIn("Label", names(trails.GetCellData()))

    def test_a_table_on_one_rank(self):
        table = vtkTable()
        for name, values in zip(
            ("x", "y", "z", "mass"), np.random.default_rng(0).random((4, 30)), strict=True
        ):
            add_array(table.GetRowData(), name, values)

        def rows():
            return source_of(lambda piece, _: table if piece == 0 else None, "vtkTable")

        def run():
            points = simple.TableToPoints(Input=rows(), XColumn="x", YColumn="y", ZColumn="z")
            return nbody(points, Duration=0.002, Softening=0.1)

        self.assert_as_on_one_rank(run, 0.002)
        self.assert_all_refuse(nbody(rows()), "Table To Points")

    def test_a_composite_that_is_empty_on_most_ranks(self):
        blocks = vtkMultiBlockDataSet()
        blocks.SetBlock(0, cloud(*random_bodies(20), float))

        def run():
            source = source_of(lambda piece, _: blocks if piece == 0 else None, "vtkMultiBlockDataSet")
            return nbody(source, Duration=0)

        self.assert_as_on_one_rank(run, 0)
        self.assert_all_refuse(nbody(source_of(lambda *_: vtkPolyData())), "empty")

    def test_errors_count_through_the_whole_input(self):
        for spread in ("even", "ghosts"):
            points, velocity, mass = with_tracers(100)
            mass[[61, 90]] = -1
            self.assert_all_refuse(nbody(in_pieces((points, velocity, mass), spread)), "body 61", "negative")
        points, velocity, mass = with_tracers(100)
        points[[95, 70]] = points[[40, 55]]
        for method in ("Direct", "Tree"):
            run = nbody(in_pieces((points, velocity, mass)), Method=method, Duration=0)
            self.assert_all_refuse(run, "Bodies 40 and 95", "same place")
            run.Softening = 0.1
            self.assertEqual(len(joined(succeeded(run), "Label")), 100)
        run = nbody(in_pieces((points, velocity, mass), "last rank"), Mass="weight")
        self.assert_all_refuse(run, "'weight'", "'Label'")

    def test_masses_that_one_rank_lacks(self):
        if SIZE > 1:
            source = source_of(lambda piece, _: cloud([[piece, 0, 0]], mass=[2] if piece else None))
            self.assert_all_refuse(nbody(source), "'Mass'", "no such array")

    def test_an_abort_on_one_rank_stops_all(self):
        run = nbody(in_pieces(random_bodies(200)), Duration=1e4, Softening=0.2, Method="Tree")
        self.assert_last_rank_aborts_all(run, 1e4)
        self.assertEqual(len(joined(succeeded(run, 0.1), "Label")), 200)


class Galaxy(Case):
    def test_the_ranks_make_the_same_whole(self):
        for model, count in itertools.product(("Plummer", "Disc", "Collision"), (2, 40001)):
            whole = succeeded(simple.Galaxy(Model=model, NumberOfBodies=count), alone=True)
            piece = succeeded(simple.Galaxy(Model=model, NumberOfBodies=count))
            self.assertLess(abs(piece.GetNumberOfVerts() - count / SIZE), 1)
            for name in ("Points", "Velocity", "Mass", "Component"):
                self.assert_same(joined(piece, name), own(whole, name))

    def test_pieces_one_after_another(self):
        galaxy = simple.Galaxy(Model="Collision", NumberOfBodies=20001)
        whole = own(succeeded(galaxy, alone=True), "Points")
        algorithm, pieces = galaxy.GetClientSideObject(), []
        for piece in range(5):
            algorithm.UpdatePiece(piece, 5, 0)
            pieces.append(own(algorithm.GetOutputDataObject(0), "Points").copy())
        self.assert_same(np.concatenate(pieces), whole)


main()
