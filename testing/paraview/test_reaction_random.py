"""Seeded random small models, in random units, beside SciPy's Radau."""

import os
import unittest

import numpy as np
from grids import values
from harness import Case, field, main, output
from paraview import simple
from reactions import blank, reaction

FIRST_SEED = int(os.environ.get("KINEMA_FIRST_SEED", "0"))
CASES = int(os.environ.get("KINEMA_CASES", "150"))
FUNCTIONS = {"max": max, "min": min, "abs": abs, "exp": np.exp, "sin": np.sin, "tanh": np.tanh}


class Model:
    """Fields y0, y1, ... of order 1 over a time of 1. Each rate is a sum of terms, in Python's syntax."""

    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        count = random.integers(1, 6)
        self.starts = [0.0 if random.random() < 0.5 else random.uniform(0.2, 2) for _ in range(count)]
        self.rates = [" + ".join(self.term(n) for _ in range(random.integers(1, 4))) for n in range(count)]
        if count > 1 and random.random() < 0.3:  # feedback
            self.rates[0] += f" - {random.uniform(1, 8):.4g}*y{count - 1}"
        self.units = 10.0 ** (random.integers(-30, 31, count) * (random.random() < 0.7))
        self.levels = random.choice([0, 0, 0, 20, 293.15], count)
        self.duration = 10.0 ** (random.integers(-12, 13) * (random.random() < 0.7))
        self.start_time = self.duration * random.choice([0, 0, 3, 1e6])

    def term(self, n):
        random = self.random
        own, k, at = f"y{n}", f"{10 ** random.uniform(-1, 0.8):.4g}", f"{random.uniform(0.1, 0.9):.3g}"
        choices = [
            k,
            f"-{k}*{own}",
            f"-{10 ** random.uniform(1, 4):.4g}*({own} - {at})",
            f"{k}*{own}*(1 - abs({own}))",
            f"{k}*sin({random.uniform(1, 20):.3g}*s)",
            f"{k}*(s > {at})",
            f"{k}*exp(-((s - {at})/0.05)**2)",
        ]
        if n > 0:
            other = f"y{random.integers(n) if random.random() < 0.3 else n - 1}"
            choices += 2 * [
                f"{k}*({other} - {own})",
                f"{k}*{other}",
                f"{k}*max(0, {other} - {at})",
                f"{k}*tanh(20*({other} - {at}))",
                f"-{k}*abs({other})*{own}",
                f"{k}*{other}/({at} + abs({other}))",
            ]
        if n == 0 and random.random() < 0.2:  # it drains, and may run out
            choices = [f"-{k}*max({own}, 0)**{random.uniform(0.5, 0.9):.2g}"]
        return choices[random.integers(len(choices))]

    def equations(self):
        """In the units and about the levels of the fields F0, F1, ..."""
        text = f"s = (t - {float(self.start_time)!r})/{self.duration:g}\n"
        for n, (rate, start, unit, level) in enumerate(
            zip(self.rates, self.starts, self.units, self.levels, strict=True)
        ):
            text += f"y{n} = F{n}/{unit:g} - {level}\nF{n}' = {unit / self.duration:g}*({rate})\n"
            text += f"F{n}(0) = {unit:g}*{float(level + start)!r}\n"
        return text

    def solution(self):
        from scipy.integrate import solve_ivp

        names = ", ".join(f"y{n}" for n in range(len(self.rates)))
        rates = eval(f"lambda s, {names}: [{', '.join(self.rates)}]", FUNCTIONS)
        solved = solve_ivp(
            lambda s, y: rates(s, *y), (0, 1), self.starts, "Radau", rtol=1e-7, atol=1e-12, max_step=0.02
        )
        assert solved.success
        return solved.y


class RandomModels(Case):
    def test_each_is_right_or_says_that_it_is_not(self):
        try:
            import scipy  # noqa: F401
        except ImportError:
            raise unittest.SkipTest("SciPy is needed for the answers") from None
        refused = 0
        run = reaction("", blank((1, 1, 1)), Animate=0)
        for seed in range(FIRST_SEED, FIRST_SEED + CASES):
            model = Model(seed)
            path = model.solution()
            run.Equations, run.Duration, run.StartTime = model.equations(), model.duration, model.start_time
            for precision in ("Auto", "Single", "Double"):
                with self.subTest(seed=seed, precision=precision, equations=model.equations()):
                    run.Precision = precision
                    data = output(run)
                    messages = self.take_messages()
                    if field(data, "KinemaError"):
                        refused += 1
                        print(seed, precision, field(data, "KinemaError"))
                        continue
                    if precision != "Single":
                        self.assertEqual(messages, "")
                    ends = [
                        float(values(data, f"F{n}").item()) for n in range(len(path))
                    ] / model.units - model.levels
                    # A field's own level is rounded to the output's digits.
                    rounding = 4 * np.finfo(float if precision == "Double" else np.float32).eps * model.levels
                    errors = (np.abs(ends - path[:, -1]) - rounding) / (np.abs(path).max(axis=1) + 1e-6)
                    # Single is the user's choice, and holds once it has said what it costs.
                    refused += int("rounding in Single" in messages and errors.max() > 5e-3)
                    self.assertTrue(errors.max() < 5e-3 or "rounding in Single" in messages, errors)
        simple.Delete(run)
        self.assertLess(refused, 0.01 * 3 * CASES)


main()
