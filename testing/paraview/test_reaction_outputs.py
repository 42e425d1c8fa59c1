"""Outputs, means and totals."""

import itertools

import domains
import numpy as np
from domains import carrying, places, samples, sizes, skewed
from grids import faces, image, mesh, noise, point_volumes, rectilinear, series, values
from harness import Case, field, field_list, main, result
from reactions import blank, reacted, reaction

AXES = [0, 1, 3, 7, 8], [5, 4, 2, 1.5], [-1, 0, 2]
STEPPINGS = [{}, {"Stepping": "Stiff"}, {"Stepping": "Euler", "TimeStep": 2e-4}]


def forms():
    """By name: a source whose array u is random, whether that is on cells, the volumes, and the settings."""
    shape, is_open = (5, 4, 3), noise((5, 4, 3), 1).ravel() > 0.3
    on_points = point_volumes(*AXES).ravel("F")
    on_cells = np.abs(np.einsum("i,j,k", *map(np.diff, AXES))).ravel("F")
    walled = carrying(rectilinear(*AXES), open=lambda *_: is_open.astype(np.uint8))
    ring = np.full(60, 0.25)
    repeated = point_volumes(*[np.arange(n) / 2 for n in shape]).ravel("F")
    globe, block = domains.sphere(90, shift=(0, 0, 0.5)), skewed("tetrahedra", 2)
    cases = {
        "points": (rectilinear(*AXES), False, on_points, {}),
        "cells": (rectilinear(*AXES), True, on_cells, {}),
        "solids": (walled, False, on_points * is_open, {"Mask": "open"}),
        "periodic": (blank(shape, spacing=(0.5, 0.25, 2)), False, ring, faces("Periodic")),
        "image": (blank(shape, spacing=(0.5,) * 3), False, repeated, {}),
        "surface": (globe, False, sizes(globe), {}),
        "tetrahedra": (block, True, sizes(block, True), {}),
    }
    for source, is_on_cells, volumes, _ in cases.values():
        carrying(source, is_on_cells, u=lambda *_, count=volumes.size: noise(count))
    return cases


class Outputs(Case):
    def test_each_frame_has_its_own(self):
        text = (
            'u\' = -u; u(0) = x; output(twice) = 2*u + t; output("the rest") = x - twice/2; output(one) = 1'
        )
        x = mesh(range(3), range(2), [0])[0]
        for stepping in STEPPINGS:
            run = reaction(text, StartTime=5, **stepping)
            for time in 6, 5, 5.37:
                with self.subTest(time=time, **stepping):
                    data = result(run, time)
                    u, twice = values(data, "u"), values(data, "twice")
                    self.assert_close(u, x * np.exp(5 - time), 1e-3)
                    self.assert_close([twice, values(data, "the rest")], [2 * u + time, x - twice / 2], 1e-5)
                    self.assert_same(values(data, "one"), np.ones(x.shape))
                    self.assertEqual(
                        [field(data, "twice_Min"), field(data, "twice_Max")], [twice.min(), twice.max()]
                    )
                    self.assertEqual(data.GetPointData().GetScalars().GetName(), "u")

    def test_they_lie_where_the_fields_do(self):
        for name, (source, on_cells, volumes, settings) in forms().items():
            with self.subTest(name):
                text = "u' = 0.01*laplacian(u); output(f) = 5 + u^2 + x"
                data, fluid = result(reaction(text, source, **settings), 1), volumes > 0
                u, f = (samples(data, each, on_cells)[fluid] for each in "uf")
                self.assert_close(f, 5 + u**2 + places(source, on_cells)[fluid, 0], 1e-5)
                self.assertEqual([field(data, "f_Min"), field(data, "f_Max")], [f.min(), f.max()])

    def test_they_change_no_field(self):
        text = "u' = laplacian(u) + u*(1 - u); u(0) = x < 4"
        more = "; output(a) = laplacian(laplacian(u))*sin(1e3*t); output(b) = mean(u > 0.5); output(c) = -u"
        for stepping in STEPPINGS:
            plain, full = (reacted(each, blank((12, 1, 1)), **stepping) for each in (text, text + more))
            self.assert_same(full, plain)

    def test_a_rate_and_a_start_may_use_one(self):
        text = "output(loss) = k*u; output(k) = 2; u' = -loss; u(0) = k; v' = loss; v(0) = loss"
        data = result(reaction(text), 1)
        for name, expected in {"u": 2 * np.exp(-2), "loss": 4 * np.exp(-2), "v": 6 - 2 * np.exp(-2)}.items():
            self.assert_close(values(data, name), expected, 1e-3)

    def test_a_derivative_obeys_the_boundary(self):
        # At rest, the Laplacian cancels the source in every cell, the outer ones too.
        rod = image((0.1, 1, 1), cells={"u": np.zeros((10, 1, 1))})
        for settings in (
            {**faces("Fixed Value"), "BoundaryValues": [1, 3, 0, 0, 0, 0]},
            {"Conditions": "u = 1 on XMin; u = 3 on XMax"},
        ):
            with self.subTest(**settings):
                text = "u' = laplacian(u) + 2; output(bend) = laplacian(u)"
                self.assert_close(reacted(text, rod, "bend", Duration=5, **settings), -2, 1e-2)

    def test_a_second_derivative_is_not_known_where_a_flux_enters(self):
        rod = image((0.1, 1, 1), u=np.zeros((11, 1, 1)))
        text, ends = (
            "u' = laplacian(u) + 2; output(bend) = laplacian(u)",
            "flux(u) = 1 on XMin; u = 0 on XMax",
        )
        data = result(reaction(text, rod, Conditions=ends, Duration=9), 9)
        self.assert_warned("'bend' has a second derivative of 'u'", "u_BoundaryFlux")
        self.assert_close(values(data, "bend")[1:-1], -2, 1e-2)
        self.assert_close(field_list(data, "u_BoundaryFlux")[:2], [1, -3], 1e-3)

    def test_an_array_that_only_an_output_reads_follows_the_inputs_time(self):
        source, _ = series([0, 1, 2], lambda t: image(rain=np.full((3, 2, 1), t * t, np.float32)))
        run = reaction(
            "u' = 1; u(0) = 0; output(wet) = rain + u; output(sum) = total(rain)", source, Duration=2
        )
        for time, rain in (0, 0), (1.5, 2.5), (0.5, 0.5), (2, 4):
            data = result(run, time)
            self.assert_close([values(data, "wet") - time, values(data, "sum") / 2], rain, 1e-5)

    def test_one_may_replace_an_input_array(self):
        source = image(rain=np.full((3, 2, 1), 730, np.float32))
        data = result(reaction('output(rain) = "rain"/365; u\' = rain; u(0) = 0', source), 1)
        self.assert_close([values(data, "rain"), values(data, "u")], 2, 1e-5)
        self.assert_same(values(source, "rain"), 730)

    def test_a_value_that_a_float_cannot_hold(self):
        text = "u' = 0; u(0) = 1e20*(x > -1); output(f) = u*u"
        self.assert_same(reacted(text, name="f"), np.inf)
        self.assert_warned("The output 'f' is not finite", "Double")
        self.assert_close(reacted(text, name="f", Precision="Double") / 1e40, 1, 1e-12)

    def test_a_run_may_go_on_from_a_frame_that_has_them(self):
        text, start = "u' = -loss; output(loss) = 2*u", image(u=np.ones((3, 2, 1), np.float32))
        self.assert_close(reacted(text, result(reaction(text, start), 1)), np.exp(-4), 1e-4)


class Means(Case):
    def test_they_weigh_the_fluid_by_its_volume(self):
        text = """
        u' = 0
        a' = 0; a(0) = u - mean(u)
        b' = total(u^2); b(0) = total(1)
        output(spread) = sqrt(mean((u - mean(u))^2))
        output(centre) = total(x*u)/total(u)
        """
        for name, (source, on_cells, volumes, settings) in forms().items():
            with self.subTest(name):
                data = result(reaction(text, source, **settings), 1)
                u, x = samples(source, "u", on_cells).astype(float), places(source, on_cells)[:, 0]
                mean = np.average(u, weights=volumes)
                for array, expected in {
                    "a": u - mean,
                    "b": volumes @ (1 + u**2),
                    "spread": np.sqrt(np.average((u - mean) ** 2, weights=volumes)),
                    "centre": np.average(x, weights=u * volumes),
                }.items():
                    errors = (samples(data, array, on_cells) - expected) / np.abs(expected).max()
                    self.verify("means and totals", errors[volumes > 0], 0, 1e-5)

    def test_a_rate_sees_the_mean_of_the_moment(self):
        # The mean is logistic, and each sample keeps its share of it.
        for (name, (source, on_cells, volumes, settings)), stepping in itertools.product(
            forms().items(), STEPPINGS
        ):
            with self.subTest(name, **stepping):
                data = result(reaction("u' = 2*u*(1 - mean(u))", source, **settings, **stepping), 1)
                start = samples(source, "u", on_cells)
                mean = np.average(start, weights=volumes)
                expected = np.where(volumes > 0, start / (mean + (1 - mean) * np.exp(-2)), start)
                self.verify("a mean in a rate", samples(data, "u", on_cells), expected, 1e-3)

    def test_a_mean_that_pulls_hard(self):
        start = noise((6, 5, 1))
        for stepping, (rate, expected) in itertools.product(
            ({}, {"Stepping": "Stiff"}, {"Stepping": "Euler"}),
            (
                ("1e4*(2 - mean(u))", start + 2 - start.mean()),
                ("1e3*(60 - total(u))", start + 2 - start.mean()),
                ("1e4*(mean(u) - u)", start.mean()),
            ),
        ):
            with self.subTest(rate, **stepping):
                self.allow_warnings("Euler's automatic steps")
                u = reacted(f"u' = {rate}", image(u=start), **faces("Periodic"), **stepping)
                self.assert_close(u, expected, 1e-3)

    def test_a_constraint_keeps_the_total(self):
        text = "f = u - u^3; u' = laplacian(u) + f - mean(f)"
        for stepping in STEPPINGS[:2]:
            run = reaction(text, image(u=noise((20, 20, 1)) - 0.3), Duration=20, **stepping)
            self.assert_close(field(result(run, 20), "u_Total") / field(result(run, 0), "u_Total"), 1, 1e-3)

    def test_of_derivatives_and_inside_them(self):
        x = np.arange(32) * np.pi / 16
        ring, h = image((np.pi / 16, 1, 1), u=2 + np.sin(x)[:, None, None]), np.pi / 16
        text = """
        u' = 0
        output(a) = mean(ddx(u)^2)
        output(b) = laplacian(u*mean(u))
        output(c) = total(u*laplacian(laplacian(u)))
        output(d) = diffuse(mean(ddx(u)^2), u)
        """
        data = result(reaction(text, ring, **faces("Periodic")), 1)
        slope, bend = np.sin(h) / h, (2 - 2 * np.cos(h)) / h**2
        expected = slope**2 / 2, -2 * bend * np.sin(x), np.pi * bend**2, -(slope**2) / 2 * bend * np.sin(x)
        for name, wanted in zip("abcd", expected, strict=True):
            self.assert_close(values(data, name).ravel(), wanted, 1e-9)

    def test_a_total_has_no_capacity_and_counts_held_points_and_repeated_ends_once(self):
        text = "u' = 0; u(0) = 3; output(sum) = total(u)"
        for settings, expected in (
            ({"Capacity": 5}, 12),
            ({"XMinBoundary": "Fixed Value", "BoundaryValues": [7] * 6}, 14),
            ({"Conditions": "u = 7 on XMax"}, 14),
            ({**faces("Periodic"), "PeriodicEndsRepeat": 1}, 12),
        ):
            with self.subTest(**settings):
                self.assert_close(reacted(text, blank((5, 1, 1)), "sum", **settings), expected, 1e-5)

    def test_on_a_globe(self):
        globe = image((5, 5, 1), (0, -90, 0), cells={"u": np.zeros((72, 36, 1), np.float32)})
        text = "u' = 0; output(tropics) = mean(abs(y) < 30)"
        self.assert_close(reacted(text, globe, "tropics", Coordinates="Longitude Latitude"), 0.5, 1e-3)

    def test_what_a_solid_holds_does_not_count(self):
        u = np.full((4, 3, 1), 2, np.float32)
        u[1, 1], u[2, 1] = np.nan, 1e20
        found = reacted("u' = mean(1/u) + mean(ln(3 - u/100))*0; output(m) = mean(u)", image(u=u), "m")
        self.assert_close(found[u == 2], np.sqrt(6), 1e-3)

    def test_a_million_floats_are_summed_without_loss(self):
        text = "u' = 0; u(0) = 0.1*(x > -1); output(m) = mean(u)"
        self.assert_close(reacted(text, blank((1000, 1000, 1)), "m", Duration=0), 0.1, 1e-7)

    def test_a_frame_does_not_depend_on_those_before(self):
        text = "u' = laplacian(u) + u*(1 - mean(u^2)); output(m) = total(u)"
        for stepping in *STEPPINGS[:2], {"Stepping": "Euler", "TimeStep": 0.03}:
            played, scrubbed = (reaction(text, image(u=noise((150, 40, 1))), **stepping) for _ in "ab")
            frames = {time: result(played, time) for time in (0, 0.1, 0.5, 0.7, 1)}
            for time, name in itertools.product((1, 0.1, 0.7), "um"):
                self.assert_same(values(result(scrubbed, time), name), values(frames[time], name))


main()
