"""NBody on tables as people write them, with default settings."""

import tempfile
from pathlib import Path

import numpy as np
from bodies import cloud, newton, random_bodies
from harness import Case, add_array, main, make, point_array, positions, producer, result
from paraview import simple

POINTS, VELOCITY, MASS = random_bodies(30)


class Tables(Case):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "bodies.csv")

    def write(self, columns, points=POINTS):
        columns = dict(zip("xyz", points.T, strict=True)) | columns
        rows = [columns, *zip(*columns.values(), strict=True)]
        self.path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")

    def run_on(self, columns, points=POINTS, **properties):
        self.write(columns, points)
        self.reader = simple.CSVReader(FileName=[str(self.path)])
        if self.reader.GetProperty("CommentCharacters") is not None:
            self.reader.CommentCharacters = ""  # from ParaView 6 on, the reader drops what follows a #
        table = simple.TableToPoints(Input=self.reader, XColumn="x", YColumn="y", ZColumn="z")
        return make("NBody", table, **{"Duration": 0, **properties})

    def assert_bodies(self, run, mass=None, velocity=0 * VELOCITY, points=POINTS):
        data = result(run)
        mass = np.ones(len(points)) if mass is None else mass
        self.assert_close(point_array(data, "Potential"), newton(points, mass, run.Softening)[1], 1e-10)
        self.assert_close(point_array(data, "Velocity"), velocity, 1e-15)


def components(*names, velocity=VELOCITY):
    return dict(zip(names, velocity.T, strict=False))


class Names(Tables):
    def test_masses(self):
        for name in (
            "m",
            "M",
            " mass",
            "mass ",
            "Mass (kg)",
            "# mass",
            "#m",
            "MASS [M☉]",
            "masses",
            "'mass'",
        ):
            with self.subTest(name):
                run = self.run_on({name: MASS})
                self.assertEqual(run.Mass[1], name)
                self.assert_bodies(run, MASS)

    def test_velocities(self):
        for names in (
            *(
                [form.format(axis) for axis in "xyz"]
                for form in ("v{}", " v_{} (km/s)", "vel{}", "{}dot", "u{}")
            ),
            *(
                [form.format(axis) for axis in "XYZ"]
                for form in ("V{}", "Velocity_{}", "{} Velocity [m s^-1]")
            ),
            *(
                [form.format(axis) for axis in "012"]
                for form in ("U:{}", "Velocity:{}", "v[{}]", "velocity_{}")
            ),
            ("v1", "v2", "v3"),
            ("u", "v", "w"),
            ("uvel", "vvel", "wvel"),
            ("vx (km/s)", "vy", "VZ"),
        ):
            with self.subTest(names):
                columns = dict(reversed(components(*names).items()))
                self.assert_bodies(self.run_on(columns | {"mass": MASS}), MASS, VELOCITY)

    def test_vectors(self):
        for name in ("velocity (m/s)", "Velocities", "vel", "V", "U"):
            source = cloud(POINTS, dtype=float)
            add_array(source.GetPointData(), name, VELOCITY)
            self.assert_bodies(make("NBody", source, Duration=0), None, VELOCITY)

    def test_two_components_in_a_plane(self):
        for names, kept in ((("vx", "vy"), [1, 1, 0]), (("u", "v"), [1, 1, 0]), (("vx", "vz"), [1, 0, 1])):
            columns = components(*names, velocity=VELOCITY[:, np.flatnonzero(kept)])
            self.assert_bodies(self.run_on(columns, POINTS * kept), None, VELOCITY * kept, POINTS * kept)

    def test_other_columns_are_left_alone(self):
        for names in (
            ("id", "depth_m", "radius (m)", "Δm", "time", "level"),
            ("V1", "V2", "V3", "V4"),
            ("uu", "uv", "uw", "xu", "yu", "zu", "u'", "v'", "w'"),
            ("v", "w"),
        ):
            run = self.run_on(dict.fromkeys(names, MASS) | {"name": ["star"] * 30})
            self.assertEqual((run.Mass[1], run.Velocity[1]), ("None", "None"))
            self.assert_bodies(run)

    def test_a_plain_name_beats_a_vague_one(self):
        columns = {
            "m": 2 * MASS,
            "mass_error": MASS / 9,
            "mass": MASS,
            "velocity": MASS,
            "u": MASS,
            "v": MASS,
        }
        self.assert_bodies(self.run_on(columns | components("vx", "vy", "vz")), MASS, VELOCITY)

    def test_a_choice_wins(self):
        columns = {"mass": MASS} | components("vx", "vy", "vz")
        self.assert_bodies(self.run_on(columns, Mass="None", Velocity="None"))
        self.assert_bodies(self.run_on(columns, VelocityY="vx"), MASS, np.outer(VELOCITY[:, 0], [0, 1, 0]))

    def test_a_second_run_takes_the_new_velocities_and_not_the_columns(self):
        first = self.run_on({"m": MASS} | components("vx", "vy", "vz"), Duration=0.3, Animate=0)
        end = result(first)
        self.assert_bodies(
            make("NBody", first, Duration=0), MASS, point_array(end, "Velocity"), positions(end)
        )

    def test_a_state_file_keeps_the_columns(self):
        self.run_on({"m": MASS} | components("vx", "vy", "vz"), registrationName="run")
        state = str(self.path.with_suffix(".pvsm"))
        simple.SaveState(state)
        simple.Delete(simple.FindSource("run"))
        simple.LoadState(state)
        self.assert_bodies(simple.FindSource("run"), MASS, VELOCITY)


class Doubts(Tables):
    """Each warning ends when the property that it names is set, even to what was taken."""

    def test_masses_that_tie(self):
        for names in (("mass", "Mass (kg)"), ("mass (kg)", "mass (Msun)"), ("m", "M"), ("m", "stellar_mass")):
            for chosen in (0, 1):
                run = self.run_on({names[0]: MASS, names[1]: 2 * MASS})
                self.assert_bodies(run, MASS)
                self.assert_warned(f"from '{names[0]}', but '{names[1]}'", "Set Mass")
                run.Mass = names[chosen]
                self.assert_bodies(run, (1 + chosen) * MASS)

    def test_a_likely_mass_that_is_not_taken(self):
        for name in ("mass_kg", "StarMass", "m_sun", "GM", "weight", "log mass"):
            for choice, mass in ((name, MASS), ("None", None)):
                run = self.run_on({name: MASS})
                self.assert_bodies(run)
                self.assert_warned("mass of 1", f"'{name}'", "Set Mass to it", "Mass to None")
                run.Mass = choice
                self.assert_bodies(run, mass)

    def test_velocities_that_tie(self):
        run = self.run_on(components("u", "v", "w", velocity=-VELOCITY) | components("vx", "vy", "vz"))
        self.assert_bodies(run, None, VELOCITY)
        self.assert_warned("'vx', 'vy', 'vz', but 'u', 'v', 'w'", "VelocityX, VelocityY and VelocityZ")
        run.VelocityX, run.VelocityY, run.VelocityZ = "u", "v", "w"
        self.assert_bodies(run, None, -VELOCITY)

        source = cloud(POINTS, dtype=float)
        add_array(source.GetPointData(), "velocity (m/s)", VELOCITY)
        add_array(source.GetPointData(), "velocity (km/s)", VELOCITY / 1000)
        run = make("NBody", source, Duration=0)
        self.assert_bodies(run, None, VELOCITY)
        self.assert_warned("'velocity (km/s)'", "Set Velocity")
        run.Velocity = "velocity (km/s)"
        self.assert_bodies(run, None, VELOCITY / 1000)

    def test_likely_velocities_that_are_not_taken(self):
        for names in (("vx_kms", "vy_kms", "vz_kms"), ("StarVelocityX", "StarVelocityY", "StarVelocityZ")):
            run = self.run_on(components(*names))
            self.assert_bodies(run)
            self.assert_warned("at rest", f"'{names[0]}'", "VelocityX, VelocityY and VelocityZ")
            run.VelocityX, run.VelocityY, run.VelocityZ = names
            self.assert_bodies(run, None, VELOCITY)
        for name in ("radial velocity", "vx"):
            run = self.run_on({name: MASS})
            result(run)
            self.assert_warned(f"'{name}'", "Velocity to None")
            run.Velocity = "None"
            self.assert_bodies(run)

    def test_a_missing_component(self):
        for third, kept in (("vzz", 1), ("None", [1, 1, 0])):
            run = self.run_on(components("vx", "vy", "vzz"))
            self.assert_bodies(run, None, VELOCITY * [1, 1, 0])
            self.assert_warned("0 along z", "VelocityZ")
            run.VelocityX, run.VelocityY, run.VelocityZ = "vx", "vy", third
            self.assert_bodies(run, None, VELOCITY * kept)

    def test_masses_on_cells(self):
        source = result(
            simple.ConvertToPointCloud(
                Input=producer(cloud(POINTS, dtype=float)), CellGenerationMode="Vertex cells"
            )
        )
        add_array(source.GetCellData(), "mass", MASS)
        run = make("NBody", source, Duration=0)
        self.assert_bodies(run)
        self.assert_warned("cell array 'mass'", "Cell Data To Point Data")
        self.assert_bodies(make("NBody", simple.CellDatatoPointData(Input=run.Input), Duration=0), MASS)


class Text(Tables):
    def test_a_value_that_is_no_number(self):
        good = {"Mass (kg)": MASS} | components("vx", "vy", "vz")
        for name, text in (("Mass (kg)", "NA"), ("Mass (kg)", "1.5d-3"), ("vy", "#N/A"), ("vz", "-")):
            run = self.run_on(good | {name: [*good[name][:7], text, *good[name][8:]]})
            self.assert_refused(run, f"'{name}'", f"'{text}' for body 7", "Write a number there")
            self.write(good)
            simple.ReloadFiles(self.reader)
            self.assert_bodies(run, MASS, VELOCITY)

    def test_a_column_of_words(self):
        for choice, mass in (("kg", MASS), ("None", None)):
            run = self.run_on({"M": ["M31"] * 30, "kg": MASS})
            self.assert_refused(run, "'M'", "'M31'", "set Mass to another array or None")
            run.Mass = choice
            self.assert_bodies(run, mass)

    def test_numbers_that_were_read_as_text(self):
        self.run_on({"mass": MASS})
        self.reader.DetectNumericColumns = 0
        source = cloud(POINTS, dtype=float)
        source.GetPointData().AddArray(result(self.reader).GetColumnByName("mass"))
        self.assert_refused(make("NBody", source), "'mass'", "Detect Numeric Columns")
        self.reader.DetectNumericColumns = 1
        source.GetPointData().AddArray(result(self.reader).GetColumnByName("mass"))
        self.assert_bodies(make("NBody", source, Duration=0), MASS)


main()
