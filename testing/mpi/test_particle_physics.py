"""Spheres, walls, wind, releases and crossings on several ranks give what one rank would compute."""

import grids
import meshes
import numpy as np
from boxes import box, scattered
from grid_pieces import in_pieces
from harness import field, field_list, make, point_array, point_set, positions
from ranks import Case, gathered, main, succeeded
from sources import source_of

KINDS = ["grid", "mesh"]
CELLS, LOW, HIGH = (24, 3, 3), (0, -1, -1), (8, 1, 1)
STARTS = scattered(60, [0.2, -0.9, -0.9], [7.8, 0.9, 0.9])
SIDES = ["YMin", "YMax", "ZMin", "ZMax"]
EARTH = 6371000


def corkscrew(p):
    """It crosses only the duct's ends."""
    x, y, z = p.T
    return np.column_stack([1 + 0.3 * np.sin(2 * y + x), -z * (1 - y**2), y * (1 - z**2)])


def gusts(p):
    x, y, _ = p.T
    return np.column_stack([-8 + 3 * np.cos(x), np.sin(2 * x) + y, 0 * x])


ARRAYS = {
    "k": lambda p: 1 + 0.9 * np.sin(2 * p[:, 0]),
    "wind": gusts,
    "u10": lambda p: gusts(p)[:, 0],
    "v10": lambda p: gusts(p)[:, 1],
}
LATTICE = meshes.lattice(CELLS, LOW, HIGH, 0.2)


def slab(piece, pieces):
    first, end = CELLS[0] * piece // pieces, CELLS[0] * (piece + 1) // pieces
    mesh = meshes.structured(LATTICE[first : end + 1], float)
    for name, values in {"U": corkscrew, **ARRAYS}.items():
        meshes.flowing(mesh, values, name=name)
    return mesh


def duct(kind):
    if kind == "mesh":
        return source_of(slab, "vtkStructuredGrid")
    return in_pieces(box("image", CELLS, LOW, HIGH, corkscrew, **ARRAYS))[0]


def on_first_rank(data):
    return source_of(lambda piece, _: None if piece else data, data.GetClassName())


def seeds_in_parts(points, arrays):
    def piece_of(piece, pieces):
        own = np.array_split(np.arange(len(points)), pieces)[piece]
        return point_set(points[own], float, **{name: values[own] for name, values in arrays.items()})

    return source_of(piece_of)


def released(flow, points=STARTS, arrays=None, **properties):
    """Each of `arrays` is on the seeds, and named for the property that takes it."""
    arrays = arrays or {}
    settings = {"Velocity": ["POINTS", "U"], "Duration": 4, "NumberOfFrames": 3, "Precision": "Double"}
    settings |= {name: ["POINTS", name] for name in arrays}
    return make("AdvectParticles", flow, SeedSource=seeds_in_parts(points, arrays), **settings | properties)


def curtain(x, first=0, end=12):
    """Across the duct, and not flat."""
    points = meshes.lattice((0, 12, 2), (x, -1.5, -1.5), (x, 1.5, 1.5))[0]
    points[..., 0] += 0.4 * np.sin(3 * points[..., 1])
    return meshes.sheet(points[first : end + 1], dtype=float)


def names_in(data):
    arrays = data.GetPointData()
    return sorted(map(arrays.GetArrayName, range(arrays.GetNumberOfArrays())))


def table(data):
    """A row for each point, which begins with its ParticleId and Age."""
    columns = [point_array(data, name) for name in ["ParticleId", "Age", *names_in(data)]]
    return np.column_stack([*columns, positions(data)])


def in_order(rows):
    return rows[np.lexsort((rows[:, 1], rows[:, 0]))]


class PhysicsCase(Case):
    def assert_share_of(self, whole, piece):
        self.assertEqual(names_in(piece), names_in(whole))
        expected = in_order(table(whole))
        self.assert_close(in_order(gathered(table(piece)).reshape(-1, expected.shape[1])), expected, 1e-7)

    def as_on_one_rank(self, run, times=(4,), ports=(0,)):
        """One rank's output, at the last time and port."""
        requests = [{"time": time, "port": port} for time in times for port in ports]
        pieces = [succeeded(run, **request) for request in requests]
        for request, piece in zip(requests, pieces, strict=True):
            whole = succeeded(run, alone=True, **request)
            self.assert_share_of(whole, piece)
            self.assertEqual(field(piece, "KinemaWarning"), field(whole, "KinemaWarning"))
            if request["port"] == 0:
                self.assertEqual(field_list(piece, "StatusCounts"), field_list(whole, "StatusCounts"))
        return whole

    def in_each_duct(self, check, times=(4,), **settings):
        """`check` is given one rank's particles, or its crossings if there are surfaces."""
        ports = (0, 2) if "Surfaces" in settings else (0,)
        for kind in KINDS:
            with self.subTest(kind=kind, settings=sorted(settings)):
                check(self.as_on_one_rank(released(duct(kind), Walls=SIDES, **settings), times, ports))

    def has_statuses(self, *statuses):
        return lambda data: self.assertEqual(set(point_array(data, "Status")), set(statuses))

    def has_points(self, least):
        return lambda data: self.assertGreaterEqual(data.GetNumberOfPoints(), least)


class Motion(PhysicsCase):
    def test_spheres_of_their_own_sizes_and_speeds(self):
        arrays = {
            "DiameterArray": np.r_[0, np.geomspace(1e-6, 1e-3, 59)],
            "ParticleDensityArray": np.linspace(3000, 500, 60),
            "InitialVelocityArray": scattered(60, [-9, -2, -2], [9, 2, 2], 1),
        }
        for walls, statuses in ("Stop", (0, 1, 2)), ("Reflect", (0, 1)), ("Slide", (0, 1)):
            settings = {"Gravity": [0, 0, -1], "WallBehavior": walls, "Restitution": 0.6}
            self.in_each_duct(arrays=arrays, check=self.has_statuses(*statuses), **settings)

    def test_a_walk_of_varying_diffusivity_rebounds(self):
        walk = {"Diffusivity": 0.1, "DiffusivityArray": ["POINTS", "k"], "Anisotropy": [3, 1, 0.5]}
        self.in_each_duct(WallBehavior="Reflect", check=self.has_statuses(0, 1), **walk)

    def test_a_diffusivity_may_be_missing_at_solid_cells_beyond_the_halo(self):
        """A row of rocks, one in four cells, along a duct that is much longer than the halo is wide."""
        length = 120
        points = meshes.lattice((length, 3, 3), (0, 0, 0), (length, 3, 3))
        for offset in range(4):

            def rocky(piece, pieces, offset=offset):
                own = points[length * piece // pieces : length * (piece + 1) // pieces + 1]
                mesh = meshes.flowing(meshes.volume(own, "hexahedra"), meshes.uniform(0.1, 0, 0))

                def is_rock(p):
                    return ((p[:, 0] - offset) % 4 <= 1) & (p[:, 1:] <= 1).all(axis=1)

                meshes.flowing(mesh, lambda p: 1.0 - is_rock(p), True, "open")
                return meshes.flowing(
                    mesh, lambda p: np.where(is_rock(p) & (p[:, 0] % length > 0), np.nan, 1), name="k"
                )

            walk = {"Diffusivity": 0.01, "DiffusivityArray": ["POINTS", "k"], "WallBehavior": "Reflect"}
            flow, starts = source_of(rocky, "vtkUnstructuredGrid"), scattered(60, 1.5, (length - 1, 2.5, 2.5))
            self.as_on_one_rank(released(flow, starts, Mask=["CELLS", "open"], **walk))

    def test_a_walk_stops_at_walls(self):
        self.in_each_duct(Diffusivity=0.01, check=self.has_statuses(0, 1, 2))

    def test_a_walk_that_walls_swallow_warns(self):
        self.allow_warnings("WallBehavior")
        self.in_each_duct(
            Diffusivity=0.5, check=lambda data: self.assertIn("Reflect", field(data, "KinemaWarning"))
        )

    def test_paths_over_a_pole(self):
        """The globe makes half a turn about an axis through the equator."""
        lon, lat = np.arange(0, 360, 6.0), np.arange(-90, 91, 6.0)
        x, y, _ = np.radians(grids.mesh(lon, lat, [0]))
        speed = np.pi * EARTH / 4
        velocity = grids.vectors(x, speed * np.sin(y) * np.cos(x), -speed * np.sin(x), 0)
        globe = grids.rectilinear(lon, lat, [0], U=velocity)
        starts = np.array([(270, 0, 0), (270.2, 10, 0), (274, -20, 0), (90, 5, 0), (87, -40, 0)])
        ends = self.as_on_one_rank(released(in_pieces(globe)[0], starts, Coordinates="Longitude Latitude"))
        self.assert_close(positions(ends), [360, 0, 0] - starts, 1)


class Wind(PhysicsCase):
    def assert_blows(self, **wind):
        """The wind outdoes the flow, so particles leave by the inlet."""

        def check(data):
            self.assertEqual(set(point_array(data, "Status")), {0, 1})
            self.assert_close(positions(data)[point_array(data, "Status") == 1, 0], 0, 1e-6)

        self.in_each_duct(check=check, Windage=0.3, WallBehavior="Slide", **wind)

    def test_from_a_grid_of_its_own_in_pieces_and_in_time(self):
        def at(time):
            return box("rectilinear", (7, 19, 0), (-1, -2, 5), (9, 2, 5), lambda p: gusts(p) * (1 + time / 9))

        self.assert_blows(WindSource=in_pieces(at, times=[-1, 1.3, 5])[0])

    def test_from_a_mesh_on_the_first_rank(self):
        wind = box("triangles", (7, 5, 0), (-1, -2, 5), (9, 2, 5), gusts)
        self.assert_blows(WindSource=on_first_rank(wind))

    def test_from_a_mesh_in_pieces(self):
        self.assert_blows(WindSource=duct("mesh"), WindVelocity=["POINTS", "wind"])

    def test_from_the_inputs_arrays(self):
        self.assert_blows(WindVelocity=["POINTS", "wind"])
        self.assert_blows(WindVelocityX=["POINTS", "u10"], WindVelocityY=["POINTS", "v10"])


class Releases(PhysicsCase):
    def test_times_injection_and_weights(self):
        self.in_each_duct(
            times=(2, 4, 1.7, 4),
            arrays={"ReleaseTimeArray": scattered(60, 0, 5, 2)[:, 0], "WeightArray": np.arange(60.0)},
            InjectionInterval=0.7,
            InjectionDuration=2.5,
            MaximumAge=2,
            HalfLife=1.5,
            check=self.has_statuses(0, 1, 4, 5),
        )

    def test_integrals(self):
        def check(data):
            self.assert_close(point_array(data, "U_Integral"), positions(data) - STARTS, 0.02)

        self.in_each_duct(times=(2, 4), IntegratedArrays=["k", "U"], check=check)

    def test_one_seed_leaves_ranks_with_none(self):
        self.in_each_duct(
            points=np.array([(0.5, 0.2, 0.1)]),
            arrays={"DiameterArray": np.array([3e-4]), "WeightArray": np.array([2.0])},
            Surfaces=on_first_rank(curtain(3)),
            IntegratedArrays=["k"],
            WallBehavior="Reflect",
            check=self.has_points(1),
        )


class Crossings(PhysicsCase):
    def test_however_the_surface_is_spread(self):
        spreads = [
            lambda piece, pieces: curtain(4) if piece == pieces - 1 else None,
            lambda piece, pieces: curtain(4, 12 * piece // pieces, 12 * (piece + 1) // pieces),
            lambda piece, pieces: curtain(4),
        ]
        for piece_of in spreads:
            self.in_each_duct(Surfaces=source_of(piece_of), check=self.has_points(20))

    def test_blocks_on_different_ranks_keep_their_numbers(self):
        def piece_of(piece, pieces):
            return meshes.blocks(**{str(x): curtain(x) if x % pieces == piece else None for x in (2, 3, 7)})

        self.in_each_duct(
            times=(4, 2),
            Surfaces=source_of(piece_of, "vtkMultiBlockDataSet"),
            Diffusivity=0.2,
            WallBehavior="Reflect",
            InjectionInterval=1.5,
            HalfLife=1,
            check=lambda data: self.assertEqual(
                {*zip(point_array(data, "SurfaceId"), point_array(data, "Direction"), strict=True)},
                {(surface, direction) for surface in range(3) for direction in (-1, 1)},
            ),
        )

    def test_a_surface_where_the_ranks_meet_is_crossed_once(self):
        wall = meshes.polygons([(4, -5, -5), (4, 5, -5), (4, 5, 5), (4, -5, 5)], [(0, 1, 2, 3)])
        self.in_each_duct(
            times=(6,),
            Surfaces=on_first_rank(wall),
            Duration=6,
            check=lambda data: self.assert_same(
                np.sort(point_array(data, "ParticleId")), np.flatnonzero(STARTS[:, 0] < 4)
            ),
        )

    def test_a_flat_grid_whose_seeds_are_off_its_plane(self):
        flat = box("image", (24, 4, 0), (0, -1, 0), (8, 1, 0), meshes.uniform(2, 0, 0))
        found = self.as_on_one_rank(
            released(in_pieces(flat)[0], Surfaces=on_first_rank(curtain(7))), ports=(0, 2)
        )
        starts = STARTS[point_array(found, "ParticleId")]
        self.assertGreater(len(starts), 40)
        self.assert_close(point_array(found, "Time"), (positions(found) - starts)[:, 0] / 2, 1e-9)


class Errors(PhysicsCase):
    def test_a_bad_size_on_the_last_rank(self):
        for kind in KINDS:
            run = released(duct(kind), arrays={"DiameterArray": np.r_[np.full(59, 1e-5), -1]})
            self.assert_all_refuse(run, "DiameterArray", "seed 59")

    def test_a_seed_array_that_the_last_rank_lacks(self):
        def piece_of(piece, pieces):
            return point_set(
                STARTS[piece::pieces], **({"w": np.ones(60)[piece::pieces]} if piece < pieces - 1 else {})
            )

        run = make(
            "AdvectParticles", duct("grid"), SeedSource=source_of(piece_of), WeightArray=["POINTS", "w"]
        )
        self.assert_all_refuse(run, "WeightArray", "'w'")

    def test_a_bad_surface_on_the_first_rank(self):
        run = released(duct("grid"), Surfaces=on_first_rank(box("tetrahedra", 1, LOW, HIGH)))
        self.assert_all_refuse(run, "Surfaces", "Extract Surface")

    def test_a_wind_that_covers_nothing(self):
        far = box("image", (12, 4, 0), (20, -2, 0), (30, 2, 0), gusts)
        for kind in KINDS:
            self.assert_all_refuse(
                released(duct(kind), WindSource=in_pieces(far)[0], Windage=0.1), "covers none"
            )

    def test_too_many_crossings_on_one_rank(self):
        """The particles circle near the inlet, through twenty planes along the duct."""
        angles = np.linspace(0, np.pi, 20, endpoint=False)
        corners = [
            (x, r * np.cos(a), r * np.sin(a)) for a in angles for x, r in ((0, -1), (1, -1), (1, 1), (0, 1))
        ]
        planes = meshes.polygons(corners, np.arange(80).reshape(-1, 4))
        whirl = box("image", CELLS, LOW, HIGH, lambda p: corkscrew(p) * [0, 1, 1])
        starts = scattered(1000, [0.2, -0.5, -0.5], [0.6, 0.5, 0.5])
        run = released(
            in_pieces(whirl)[0], starts, Surfaces=on_first_rank(planes), Duration=100, MemoryLimit=8
        )
        self.assert_all_refuse(run, "crossings", "MiB", time=100)
        self.assertGreater(gathered(succeeded(run, 1, port=2).GetNumberOfPoints()).sum(), 1000)


main()
