"""Seeded random small models beside SciPy's Radau: at one sample in random units, and along a rod."""

import os

import numpy as np
from grids import values
from harness import Case, field, main, output, result
from paraview import simple
from reactions import blank, reaction
from rods import CLOSED, FIXED, PERIODIC, Rod
from scipy.integrate import solve_ivp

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
        names = ", ".join(f"y{n}" for n in range(len(self.rates)))
        rates = eval(f"lambda s, {names}: [{', '.join(self.rates)}]", FUNCTIONS)
        solved = solve_ivp(
            lambda s, y: rates(s, *y), (0, 1), self.starts, "Radau", rtol=1e-7, atol=1e-12, max_step=0.02
        )
        assert solved.success
        return solved.y


class RodModel:
    """Fields y0, y1, ... of order 1 over a time of 1, in every form that the language has but noise."""

    def __init__(self, seed):
        self.random = random = np.random.default_rng([21, seed])
        ends, as_mesh = self.among(CLOSED, PERIODIC, FIXED), random.random() < 0.3
        ends = CLOSED if as_mesh and ends == PERIODIC else ends
        # diffuse() interpolates its coefficient, which is the plain mean between points or even cells.
        self.is_even = ends == PERIODIC or random.random() < 0.5
        widths = np.ones(random.integers(4, 10)) if self.is_even else random.uniform(0.6, 1.4, 6)
        self.rod = Rod(np.r_[0, np.cumsum(widths)] / 4, ends, random.random() < 0.5, 0.5, as_mesh)
        self.constants, self.parameters = {}, {}
        self.fields = [f"y{n}" for n in range(random.integers(1, 4))]
        rates = {y: [self.spreading(y), self.reacting(y), self.reacting(y)] for y in self.fields}
        if random.random() < 0.5:
            self.add_fast_reaction(rates)
        first, last = self.fields[0], self.fields[-1]
        lines = [f"{name} = {value}" for name, value in self.constants.items()]
        lines += [f"output(level) = mean({first}^2)", f"output(share) = erf({last}) + t*x - level"]
        lines += [f"{y}' = {' + '.join(terms)}; {y}(0) = {self.start()}" for y, terms in rates.items()]
        self.text = "\n".join(lines)

    def among(self, *choices):
        return choices[self.random.integers(len(choices))]

    def number(self, low, high):
        """Some are named, and some of those have their value only in Parameters."""
        value, name = float(f"{10 ** self.random.uniform(low, high):.3g}"), f"k{len(self.constants)}"
        if self.random.random() < 0.6:
            return value
        self.constants[name] = self.among(value, 1)
        if self.constants[name] != value:
            self.parameters[name] = value
        return name

    def start(self):
        wave = f"{self.random.uniform(0.2, 1):.2f}*cos({self.random.uniform(1, 6):.2f}*x)"
        return self.among("0", f"1 + {wave}", f"1 + {wave} - mean(x)/3", "x > 0.27 and not x > 0.93")

    def spreading(self, y):
        choices = [
            f"laplacian({y})",
            f"laplacian({y} + {y}^3)",
            f"(1 + level)*laplacian({y})",
            f"-0.1*laplacian(laplacian({y}))",
            f"laplacian({y}^3 - {y} - 0.05*laplacian({y}))",
            f"-laplacian({y} + 0.1*laplacian({y}))",
            f"-0.1*laplacian((1 + {y}^2)*laplacian({y}))",
            "0",
        ]
        if self.rod.ends != FIXED and self.is_even:
            choices.append(f"-0.1*diffuse(1 + {y}^2, laplacian({y}))")
        if self.rod.ends == PERIODIC:
            choices.append(f"(laplacian({y}) - 0.1*ddx(laplacian({y})) - {y}*ddx({y}))")
        return f"{self.number(-2, 0)}*{self.among(*choices)}"

    def reacting(self, y):
        other, at = self.among(*self.fields), f"{self.random.uniform(0.1, 0.9):.3f}1"
        term = self.among(
            f"{y}*(1 - abs({y}))",
            f"(erf({other} - {at}) - {y})",
            f"-sign({y})*{y}^2",
            f"sign(t - {at})",
            f"mod(x - 2*t, 1 + {at})",
            f"(t > {at} and x < {at} or not t < 0.95)",
            f"(mean({other}) - {y})",
            f"(1 - total({y}))",
            f"{y}*(1 - mean({y}^2))",
            f"(sin(5*t + x) - tanh(level)*{y})",
            f"-pow(1 + {other}^2, {at})*{y}",
            "sin(share)",
        )
        return f"{self.number(-1, 0.4)}*{term}"

    def add_fast_reaction(self, rates):
        k, a, b = self.number(4, 10), self.fields[0], self.fields[-1]
        if a == b:
            rates[a].append(f"{k}*({self.among('1 + sin(3*t + x)', '0.5 + x')} - {a} - {a}^3)")
            return
        net = self.among(
            f"{a} - 2*{b}", f"{a}*abs({a}) - {b}", f"{a} + {a}^3 - erf({b})", f"{a} - (1 + t*x)*{b}"
        )
        rates[b].append(f"{k}*({net})")
        if self.random.random() < 0.7:
            rates[a].append(f"-{k}*({net})")


class RandomModels(Case):
    def test_each_along_a_rod_is_right(self):
        times = [0.37, 1]
        for seed in range(FIRST_SEED, FIRST_SEED + CASES // 5):
            model = RodModel(seed)
            rod, pairs = model.rod, [str(each) for pair in model.parameters.items() for each in pair]
            expected = rod.solve(model.text, times, model.parameters, rtol=1e-5, atol=1e-7, max_step=0.04)
            run = rod.reaction(model.text, Parameters=pairs)
            for stepping in "Adaptive", "Stiff":
                with self.subTest(seed=seed, stepping=stepping, equations=model.text):
                    run.Stepping = stepping
                    for n, time in enumerate(times):
                        data = result(run, time)
                        for name in *model.fields, "level", "share":
                            size = max(np.abs(expected[name]).max(), 0.1)
                            self.assert_close(rod.values(data, name), expected[name][:, n], 5e-3 * size)
            simple.Delete(run)

    def test_each_is_right_or_says_that_it_is_not(self):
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
