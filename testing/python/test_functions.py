"""The package's functions on VTK's datasets, with or without PyVista."""

import contextlib
import functools
import gc
import importlib.util
import inspect
import io
import os
import signal
import subprocess
import sys
import threading
import unittest
import warnings

import kinema
import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkPoints, vtkStringOutputWindow
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData, vtkUnstructuredGrid
from vtkmodules.vtkFiltersSources import vtkPlaneSource

DEVICE = os.environ.get("KINEMA_TEST_DEVICE", "CPU")
X = np.linspace(0, 1, 65)
ENDLESS = {"duration": 1.0, "time_step": 2e-7}


def add(attributes, **arrays):
    for name, values in arrays.items():
        array = numpy_to_vtk(np.ascontiguousarray(values, float), deep=True)
        array.SetName(name)
        attributes.AddArray(array)


def line(**arrays):
    image = vtkImageData()
    image.SetDimensions(len(X), 1, 1)
    image.SetSpacing(X[1], 1, 1)
    add(image.GetPointData(), **arrays)
    return image


def cloud(points, kind=vtkPolyData):
    data, store = kind(), vtkPoints()
    store.SetData(numpy_to_vtk(np.array(points, float), deep=True))
    data.SetPoints(store)
    return data


def block(velocity, reach=2.0):
    """One hexahedron about the origin. `velocity` is a function of its corners."""
    corners = reach * np.array([[x, y, z] for z in (-1, 1) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
    mesh = cloud(corners, vtkUnstructuredGrid)
    mesh.InsertNextCell(12, 8, range(8))
    add(mesh.GetPointData(), U=velocity(corners))
    return mesh


def turning_block():
    """A rotation about z at one radian in a unit of time."""
    return block(lambda corners: np.cross([0, 0, 1], corners))


def northward(speed):
    return block(lambda _: [[0, speed, 0]] * 8)


def values(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name))


def positions(data):
    return vtk_to_numpy(data.GetPoints().GetData())


def device_of(data):
    return data.GetFieldData().GetAbstractArray("KinemaDevice").GetValue(0)


class Case(unittest.TestCase):
    def setUp(self):
        self.window = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(self.window)
        quiet = warnings.catch_warnings()
        quiet.__enter__()
        self.addCleanup(quiet.__exit__, None, None, None)
        warnings.simplefilter("error", kinema.KinemaWarning)

    def tearDown(self):
        self.assertEqual(self.window.GetOutput(), "")

    def assert_close(self, actual, expected, tolerance):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


class Results(Case):
    turn = functools.partial(
        kinema.advect_particles, turning_block(), seed_source=cloud([[1, 0, 0]]), device=DEVICE
    )

    def test_a_function_gives_the_end_or_the_time_that_is_asked_for(self):
        for keywords, angle in ({}, 2), ({"time": 0.5}, 0.5), ({"animate": False}, 2), ({"duration": -1}, -1):
            end = self.turn(**{"duration": 2.0, "time_step": 0.01, **keywords})
            self.assert_close(positions(end), [[np.cos(angle), np.sin(angle), 0]], 1e-6)
            self.assertEqual(device_of(end).startswith("CPU"), DEVICE == "CPU")

    def test_trails(self):
        trail = self.turn(duration=1, time_step=0.01, number_of_frames=5, trail_length=4, port="Trails")
        angles = np.sort(np.arctan2(*positions(trail).T[1::-1]))
        self.assert_close(angles, np.linspace(0, 1, 5), 1e-6)
        with self.assertWarnsRegex(kinema.KinemaWarning, "Trails is empty unless trail_length"):
            self.turn(port="Trails")

    def test_frames_last_and_come_in_the_order_of_the_run(self):
        wave = np.cos(np.pi * X)
        found = list(
            kinema.frames(kinema.diffuse_field, line(u=wave), duration=0.1, number_of_frames=5, device=DEVICE)
        )
        self.assert_close([time for time, _ in found], np.linspace(0, 0.1, 5), 1e-15)
        for time, frame in found:
            self.assert_close(values(frame, "u"), np.exp(-(np.pi**2) * time) * wave, 2e-4)
        back = kinema.frames(
            kinema.advect_particles, turning_block(), duration=-1, number_of_frames=3, device=DEVICE
        )
        self.assertEqual([time for time, _ in back], [0, -0.5, -1])
        self.assertEqual([time for time, _ in kinema.frames(kinema.galaxy, number_of_bodies=10)], [0])

    def test_changing_a_frame_changes_no_later_one(self):
        decay = {"equations": "du/dt = -u", "duration": 1, "tolerance": 1e-7, "number_of_frames": 4}
        for time, frame in kinema.frames(kinema.reaction_diffusion, line(u=1 + X), device=DEVICE, **decay):
            self.assert_close(values(frame, "u"), (1 + X) * np.exp(-time), 1e-4)
            values(frame, "u")[:] = 0

    def test_a_typed_model(self):
        end = kinema.reaction_diffusion(
            line(u=1 + X), equations="du/dt = -u", duration=1, tolerance=1e-7, device=DEVICE
        )
        self.assert_close(values(end, "u"), (1 + X) / np.e, 1e-4)

    def test_parameters_in_each_form(self):
        model = functools.partial(
            kinema.reaction_diffusion, line(u=X), equations="k = 1; u' = k + c", duration=1, device=DEVICE
        )
        for parameters in (
            {"k": np.float32(0.5), "c": 1 / 3},
            ["k", "0.5", "c", 1 / 3],
            [("k", 0.5), ("c", str(1 / 3))],
        ):
            self.assert_close(values(model(parameters=parameters), "u"), X + 5 / 6, 1e-12)
        for parameters in ["c"], {"c": None}, {1: 1}, {"c": [1, 2]}:
            with self.assertRaisesRegex(kinema.KeywordError, "parameters takes"):
                model(parameters=parameters)
        for parameters, phrase in ({"c": np.nan}, "not a finite number"), ({"K": 1}, "constants are k, c"):
            with self.assertRaisesRegex(kinema.Error, phrase):
                model(parameters=parameters)

    def test_a_steady_state_for_each_time_of_a_series(self):
        steps = {time: line(Q=np.full(len(X), 8.0 * time)) for time in (1, 3)}
        rod = {
            "conditions": "T = 0 on XMin or XMax\nsource(T) = Q",
            "anisotropy": (2, 1, 1),
            "device": DEVICE,
        }
        found = dict(kinema.frames(kinema.steady_state, steps, **rod))
        self.assertEqual(list(found), [1, 3])
        for time, frame in found.items():
            self.assert_close(values(frame, "T"), 2 * time * X * (1 - X), 1e-5)

    def test_an_algorithm_gives_a_flow_that_changes_in_time(self):
        gyre = kinema.vtkKinemaFlowSource()
        gyre.SetFlow(gyre.FLOW_DOUBLE_GYRE)
        for source in gyre, gyre.GetOutputPort(), kinema.frames(kinema.analytic_flow, flow="Double Gyre"):
            lines = kinema.streamlines(
                source, seed_source=cloud([[1, 0.25, 0]]), time=2.5, maximum_steps=1, device=DEVICE
            )
            self.assertGreater(abs(values(lines, "Velocity")[0, 0]), 0.05)  # at time 0, u is 0 on x = 1

    def test_a_dict_is_a_series(self):
        steps = {time: line(u=np.full(len(X), time / 4)) for time in (2, 0, 1)}
        end = kinema.advect_particles(
            steps, seed_source=cloud([[0.25, 0, 0]]), velocity_x="u", duration=2, device=DEVICE
        )
        self.assert_close(positions(end), [[0.75, 0, 0]], 1e-9)

    def test_an_array_on_the_cells_with_the_name_of_one_on_the_points(self):
        mesh = turning_block()
        add(mesh.GetCellData(), U=[[0, 0, 1]])
        end = kinema.advect_particles(
            mesh, seed_source=cloud([[1, 0, 0]]), velocity=("cells", "U"), duration=1, device=DEVICE
        )
        self.assert_close(positions(end), [[1, 0, 1]], 1e-9)

    def test_arrays_are_shared_and_the_input_is_untouched(self):
        rod = line(u=X, other=X)
        end = kinema.diffuse_field(rod, scalars="u", duration=0.01, device=DEVICE)
        self.assertTrue(np.shares_memory(values(end, "other"), values(rod, "other")))
        self.assert_close(values(rod, "u"), X, 0)
        self.assertEqual(rod.GetFieldData().GetNumberOfArrays(), 0)

    def test_an_input_that_numpy_changed_is_read_again(self):
        gc.disable()
        self.addCleanup(gc.enable)
        rod = line(u=np.ones(len(X)))
        for level in 1, 2:
            values(rod, "u")[:] = level
            self.assert_close(
                values(kinema.diffuse_field(rod, duration=0.01, device=DEVICE), "u"), level, 1e-12
            )

    def test_signatures_and_docstrings(self):
        parameters = inspect.signature(kinema.advect_field).parameters
        self.assertEqual(parameters["scheme"].default, "MacCormack")
        self.assertEqual(parameters["number_of_frames"].default, 101)
        self.assertIn("Conservative keeps the integral", " ".join(kinema.advect_field.__doc__.split()))

    def test_the_concentration_follows_frames_of_particles(self):
        steps = {0.0: cloud([[0.001, 0, 0]]), 1.0: cloud([[0.999, 0, 0]] * 2)}
        frames = kinema.frames(kinema.particle_concentration, line(), particles=steps, device=DEVICE)
        ends = [vtk_to_numpy(frame.GetCellData().GetArray("Concentration"))[[0, -1]] for _, frame in frames]
        np.testing.assert_array_equal(ends, [[64, 0], [0, 128]])
        with self.assertRaisesRegex(kinema.Error, "needs particles"):
            kinema.particle_concentration(line())


class Physics(Case):
    drift = functools.partial(
        kinema.advect_particles,
        block(lambda _: [[1, 0, 0]] * 8),
        seed_source=cloud([[-1, 0, 0]]),
        duration=2,
        device=DEVICE,
    )

    def test_seed_arrays(self):
        seeds = cloud([[-1, 0, 0]] * 2)
        add(seeds.GetPointData(), d=[1e-4, 2e-4], rho=[1800, 900], v=[[1, 3, 0]] * 2, t=[0, 1], kg=[4, 6])
        end = self.drift(
            seed_source=seeds,
            diameter_array="d",
            particle_density_array="rho",
            initial_velocity_array=("points", "v"),
            release_time_array="t",
            weight_array="kg",
            half_life=1,
            fluid_density=0,
            fluid_viscosity=1e-5,
        )
        relaxation, age = np.array([0.1, 0.2]), np.array([2, 1])
        self.assert_close(positions(end)[:, 0], age - 1, 1e-5)
        self.assert_close(positions(end)[:, 1], 3 * relaxation * (1 - np.exp(-age / relaxation)), 1e-5)
        self.assert_close(values(end, "Weight"), [1, 3], 1e-6)

    def test_a_wind_is_a_dataset_a_series_or_frames(self):
        turning = kinema.frames(kinema.analytic_flow, flow="Rotation", dimensions=(3, 3, 1))
        for wind, y in (northward(3), 0.6), ({0: northward(0), 1: northward(4), 2: northward(0)}, 0.4):
            self.assert_close(positions(self.drift(wind_source=wind, windage=0.1)), [[1, y, 0]], 1e-5)
        calm = block(np.zeros_like, 1)
        end = kinema.advect_particles(
            calm,
            seed_source=cloud([[0.5, 0, 0]]),
            wind_source=turning,
            windage=0.5,
            duration=2,
            device=DEVICE,
        )
        self.assert_close(positions(end), [[0.5 * np.cos(1), 0.5 * np.sin(1), 0]], 1e-4)

    def test_crossings_at_the_end_and_by_frame(self):
        gate = vtkPlaneSource()
        gate.SetNormal(1, 0, 0)
        gate.SetCenter(0.25, 0, 0)
        self.assert_close(values(self.drift(surfaces=gate, port="Crossings"), "Time"), [1.25], 1e-5)
        keywords = {**self.drift.keywords, "surfaces": gate, "port": "Crossings", "number_of_frames": 5}
        frames = kinema.frames(kinema.advect_particles, *self.drift.args, **keywords)
        self.assertEqual([frame.GetNumberOfPoints() for _, frame in frames], [0, 0, 0, 1, 1])
        with self.assertWarnsRegex(kinema.KinemaWarning, "Crossings is empty unless surfaces"):
            self.drift(port="Crossings")

    def test_mistakes_are_told_in_pythons_terms(self):
        late = {5: northward(1), 6: northward(1)}
        for keywords, pattern in [
            ({"diameter_array": "d"}, "^seed_source: diameter_array names 'd'"),
            ({"windage": 0.1}, "Give a wind_source, or set wind_velocity"),
            ({"windage": 0.1, "wind_source": late}, "give wind_source the input's clock.*a dict"),
            ({"windage": 0.1, "wind_source": {0: northward(1), 1: "b.vtu"}}, "time step of the wind_source"),
            ({"surfaces": turning_block()}, r"^surfaces: .*extract_surface\(\)"),
        ]:
            with self.assertRaisesRegex(kinema.Error, pattern):
                self.drift(**keywords)
        sized = cloud([[0, 0, 0]])
        add(sized.GetPointData(), d=[1e-5])
        with self.assertWarnsRegex(kinema.KinemaWarning, "diameter has no effect when diameter_array"):
            self.drift(seed_source=sized, diameter=1e-4, diameter_array="d")
        with self.assertWarnsRegex(kinema.KinemaWarning, "unless wall_behavior is 'Reflect'"):
            self.drift(restitution=0.5)

    def test_the_further_inputs_are_optional_and_their_help_is_not_about_the_window(self):
        parameters = inspect.signature(kinema.advect_particles).parameters
        for keyword in "wind_source", "surfaces":
            self.assertEqual(
                (parameters[keyword].annotation, parameters[keyword].default), ("Input | None", None)
            )
        self.assertIn("'Crossings'", parameters["port"].annotation)
        self.assertNotIn("Pipeline", kinema.advect_particles.__doc__)


class Mistakes(Case):
    def assert_refused(self, kind, pattern, **keywords):
        with self.assertRaisesRegex(kinema.Error, pattern) as caught:
            kinema.advect_particles(**{"input": turning_block(), "device": DEVICE, **keywords})
        self.assertIsInstance(caught.exception, kind)

    def test_keywords(self):
        self.assert_refused(TypeError, "Did you mean 'number_of_seeds'.*'duration'", NumberOfSeeds=3)
        self.assert_refused(ValueError, "'RK4', 'RK45', 'RK2'", integrator="Euler")
        self.assert_refused(ValueError, "'RK4', 'RK45', 'RK2'", integrator=1)
        self.assert_refused(ValueError, "'Output', 'Trails'", port=1)
        self.assert_refused(TypeError, "whole numbers", number_of_seeds=1.5)
        self.assert_refused(TypeError, "whole numbers", number_of_seeds=2**31)
        self.assert_refused(TypeError, "True or False", animate="no")
        self.assert_refused(TypeError, "duration takes numbers", duration="2")
        self.assert_refused(TypeError, "3 numbers", seed_center=[0, 0])
        self.assert_refused(TypeError, "velocity takes a name", velocity=np.zeros((8, 3)))
        self.assert_refused(TypeError, "dataset or reader.*not str", input="pipe.vtu")
        self.assert_refused(TypeError, "needs input", input=None)
        self.assert_refused(TypeError, "finite", time=np.nan)

    def test_values_as_people_type_them(self):
        end = kinema.advect_particles(
            turning_block(),
            number_of_seeds=1e2,
            integrator="rk45",
            duration=np.float32(0),
            seed=np.int64(3),
            device=DEVICE,
        )
        self.assertEqual(end.GetNumberOfPoints(), 100)

    def test_a_filter_s_error_is_raised(self):
        self.assert_refused(RuntimeError, "no such array. Choose from 'U'", velocity="V")
        self.assert_refused(RuntimeError, "^number_of_frames is 0", number_of_frames=0)
        self.assert_refused(RuntimeError, "velocity names 'Velocity'", velocity="Velocity")
        upstream = kinema.frames(kinema.analytic_flow, dimensions=(0, 0, 0))
        self.assert_refused(RuntimeError, "^dimensions", input=upstream)
        with self.assertRaisesRegex(kinema.Error, "In PyVista, Resample To Image is"):
            kinema.effective_diffusivity(turning_block(), device=DEVICE)

    def test_a_mistake_in_conditions_gives_its_place(self):
        with self.assertRaisesRegex(kinema.Error, "^conditions, line 2, column 11: .*not linear"):
            kinema.steady_state(line(u=X), conditions="T = 0 on XMin\nflux(T) = T*T on XMax", device=DEVICE)

    def test_one_step_of_a_flow_that_changes_warns(self):
        with self.assertWarnsRegex(kinema.KinemaWarning, "only its first time step"):
            kinema.analytic_flow(flow="Double Gyre")
        kinema.analytic_flow(flow="Double Gyre", time=0)

    def test_an_input_that_changes_between_frames_warns(self):
        with self.assertWarnsRegex(kinema.KinemaWarning, "changed between frames"):
            for _, frame in kinema.frames(kinema.diffuse_field, line(u=X, v=X), scalars="u", device=DEVICE):
                frame.GetPointData().GetArray("v").Modified()

    def test_a_warning_points_at_the_caller(self):
        with self.assertWarnsRegex(kinema.KinemaWarning, "1 of 2 seeds are outside") as caught:
            kinema.advect_particles(turning_block(), seed_source=cloud([[1, 0, 0], [9, 0, 0]]), device=DEVICE)
        self.assertEqual(caught.filename, __file__)

    def test_a_keyword_that_would_do_nothing_warns(self):
        for keywords, phrase in [
            ({"seed_radius": 1}, "seed_radius has no effect unless seed_type is 'Sphere'"),
            ({"tolerance": 1e-3}, "tolerance has no effect unless integrator is 'RK45'"),
            ({"seed_source": cloud([[0, 0, 0]]), "number_of_seeds": 5}, "unless seed_source is None"),
            ({"time": 0, "animate": False}, "unless animate is True"),
            ({"duration": 1, "time": 2}, "outside 0.0 to 1.0"),
        ]:
            with self.assertWarnsRegex(kinema.KinemaWarning, phrase):
                kinema.advect_particles(turning_block(), device=DEVICE, **keywords)


class LongRuns(Case):
    def interrupted_after(self, seconds, **keywords):
        """A run of hours, unless Ctrl-C ends it."""
        flow = kinema.analytic_flow(dimensions=(128, 128, 128))
        usual = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, usual)
        # Not a thread, which could not run while VTK holds Python's lock.
        press = f"sleep {seconds}; kill -INT {os.getpid()}"
        with subprocess.Popen(["sh", "-c", press]), self.assertRaises(KeyboardInterrupt):
            kinema.advect_field(flow, device=DEVICE, **ENDLESS, **keywords)
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)

    def test_ctrl_c(self):
        self.interrupted_after(1)
        self.assert_close(values(kinema.diffuse_field(line(u=X), duration=0, device=DEVICE), "u"), X, 0)

    @unittest.skipUnless(importlib.util.find_spec("tqdm"), "tqdm is not installed")
    def test_the_progress_bar(self):
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            kinema.diffuse_field(line(u=X), duration=0, progress_bar=True, device=DEVICE)
            self.assertEqual(printed.getvalue(), "")
            self.interrupted_after(4, progress_bar=True)
        self.assertRegex(printed.getvalue(), r"advect_field: +\d+%")

    def test_a_timeout_by_signal(self):
        def expire(*_):
            raise TimeoutError

        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, expire))
        flow = kinema.analytic_flow(dimensions=(128, 128, 128))
        signal.alarm(1)
        with self.assertRaises(TimeoutError):
            kinema.advect_field(flow, device=DEVICE, **ENDLESS)

    def test_another_thread(self):
        ends = []
        thread = threading.Thread(
            target=lambda: ends.append(kinema.diffuse_field(line(u=X), duration=0, device=DEVICE))
        )
        thread.start()
        thread.join()
        self.assert_close(values(ends[0], "u"), X, 0)


if __name__ == "__main__":
    if DEVICE == "CUDA" and (found := device_of(kinema.diffuse_field(line(u=X), duration=0))).startswith(
        "CPU"
    ):
        print("Cannot test CUDA:", found)
        sys.exit(1 if os.environ.get("KINEMA_REQUIRE_GPU") == "1" else 77)
    unittest.main()
