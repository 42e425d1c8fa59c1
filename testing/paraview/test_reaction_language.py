"""What typed equations mean, and what is said when they mean nothing."""

import itertools
import random

import numpy as np
from grids import image, mesh, noise, values
from harness import Case, main, result
from reactions import blank, evaluated, reacted, reaction
from scipy.special import erf

# Each form is continuous, and defined for all arguments.
FORMS = {
    "({} + {})": np.add,
    "({} - {})": np.subtract,
    "({}*{})": np.multiply,
    "({}/(2 + sin({})))": lambda a, b: a / (2 + np.sin(b)),
    "(-{})": np.negative,
    "(1 + abs({}))^tanh({})": lambda a, b: (1 + abs(a)) ** np.tanh(b),
    "(cos({})**2 + sin({})^3 - cos({})^4)": lambda a, b, c: np.cos(a) ** 2 + np.sin(b) ** 3 - np.cos(c) ** 4,
    "sqrt(1 + abs({}))": lambda a: np.sqrt(1 + abs(a)),
    "exp(atan({}))": lambda a: np.exp(np.arctan(a)),
    "(ln(1 + abs({})) - log10(1 + abs({})))": lambda a, b: np.log(1 + abs(a)) - np.log10(1 + abs(b)),
    "tan(tanh({}))": lambda a: np.tan(np.tanh(a)),
    "(asin(sin({})/2)*acos(cos({})/2))": lambda a, b: np.arcsin(np.sin(a) / 2) * np.arccos(np.cos(b) / 2),
    "atan2({}, 1 + abs({}))": lambda a, b: np.arctan2(a, 1 + abs(b)),
    "(sinh(sin({})) + cosh(cos({})))": lambda a, b: np.sinh(np.sin(a)) + np.cosh(np.cos(b)),
    "erf({})": erf,
    "min({}, {})": np.minimum,
    "max({}, {})": np.maximum,
    "clamp({}, -0.5, 0.75)": lambda a: np.clip(a, -0.5, 0.75),
}


def random_expression(rng, depth, arrays):
    """Its text and its value. Only the arrays, which are exact, go through the functions that jump."""
    a, b = arrays["a"], arrays["b"]
    if depth == 0:
        number = round(rng.uniform(0, 3), 3)
        jumps = [("floor(4*a)", np.floor(4 * a)), ("ceil(4*b)", np.ceil(4 * b)), ("(a <= b)", 1.0 * (a <= b))]
        jumps += [("sign(a)", np.sign(a)), ("mod(b, -0.25)", np.mod(b, -0.25))]
        jumps += [("(a < 0 or not b < 0 and a < b)", 1.0 * ((a < 0) | ~(b < 0) & (a < b)))]
        return rng.choice([("a", a), ("b", b), (str(number), number), ("pi", np.pi), rng.choice(jumps)])
    form, function = rng.choice([*FORMS.items(), ("if(a > b, {}, {})", lambda p, q: np.where(a > b, p, q))])
    texts, parts = zip(
        *(random_expression(rng, depth - 1, arrays) for _ in range(form.count("{}"))), strict=True
    )
    return "(" + form.format(*texts) + ")", function(*parts)


class Meaning(Case):
    def test_random_expressions_agree_with_numpy(self):
        self.allow_warnings("the run is in Double")
        arrays = {name: 2 * noise((300, 3, 1), seed) - 1 for seed, name in enumerate("ab")}
        exact = {name: array.astype(float) for name, array in arrays.items()}
        for seed in range(3):
            rng = random.Random(seed)
            texts, expected = zip(*(random_expression(rng, 1 + n % 4, exact) for n in range(32)), strict=True)
            for precision, tolerance in (("Single", 2e-5), ("Double", 1e-12)):
                found = evaluated(texts, image(**arrays), Precision=precision)
                for text, actual, wanted in zip(texts, found, expected, strict=True):
                    with self.subTest(text, precision=precision):
                        self.assert_close(actual, wanted, tolerance * max(1, np.abs(wanted).max()))

    def test_precedence(self):
        cases = {"-2^2": -4, "2^3^2": 512, "2^-1": 0.5, "2**2**0": 2, "8/4/2": 1, "8-4-2": 2, "1+2*3": 7}
        cases |= {"1+1 == 2": 1, "2 != 2": 0, "3 >= 3": 1, "3 > 3": 0, "log(exp(2))": 2, "1.e1 + .5": 10.5}
        for (text, expected), actual in zip(cases.items(), evaluated(list(cases)), strict=True):
            self.assertEqual(actual[0, 0, 0], expected, text)

    def test_logic_is_pythons(self):
        texts = ["not a", "a and b", "a or b", "a or b and c", "not a and b", "not a or not b", "not not a"]
        texts += ["not a == b", "a + 1 and b", "not a - 1", "a < b or b < c and not c", "(a or b) and c"]
        a, b, c = (np.float32(each) for each in mesh(*[[-2, 0, 0.5, 1]] * 3))
        for text, actual in zip(texts, evaluated(texts, image(a=a, b=b, c=c)), strict=True):
            self.assert_same(actual, np.vectorize(eval(f"lambda a, b, c: bool({text})"))(a, b, c))
        inside = evaluated(["if(x > 0 and x < 2, 5, 6)", "2*(not x) + max(x or 0, 0)"])
        self.assert_same([each[:, 0, 0] for each in inside], [[6, 5, 6], [2, 1, 1]])

    def test_a_remainder_has_the_sign_of_the_divisor(self):
        a, b, _ = mesh([-7.5, -6, -0.25, 0, 0.25, 6, 7.5, 1e6 + 0.5], [-2, -0.75, 0.75, 2, 3], [0])
        for dtype in np.float32, np.float64:
            self.assert_same(evaluated(["mod(a, b)"], image(a=dtype(a), b=dtype(b)))[0], np.mod(a, b))
            # Beside a multiple, rounding must not take it out of its range.
            multiples = dtype(np.arange(-500, 500) * 0.1)[:, None, None]
            found = evaluated(["mod(a, b)"], image(a=multiples, b=np.full_like(multiples, 0.1)))[0]
            self.assertTrue(found.min() >= 0 and found.max() <= dtype(0.1), (found.min(), found.max()))
        self.assert_same(np.array(evaluated(["mod(-7, 3)", "mod(7, -3)"]))[:, 0, 0, 0], [2, -2])

    def test_sign_and_erf(self):
        a = np.r_[-30, np.linspace(-6, 6, 97), -1e-30, 1e-30, 1e-4, 1e19][:, None, None]
        for dtype, tolerance in (np.float32, 1e-6), (np.float64, 1e-14):
            signs, errors = evaluated(["sign(a)", "erf(a)"], image(a=dtype(a)))
            self.assert_same(signs, np.sign(a))
            np.testing.assert_allclose(errors, erf(a), rtol=tolerance)

    def test_rates_with_them(self):
        for stepping, (rate, expected) in itertools.product(
            ("Adaptive", "Stiff"),
            {
                "mod(t, 0.3)": 3 * 0.045 + 0.005,
                "sign(t - 0.3)": 0.4,
                "erf(t)": erf(1) + np.expm1(-1) / np.sqrt(np.pi),
                "t > 0.2 and t < 0.25 or not t < 0.9": 0.15,
                "1e4*(erf(0.7) - erf(u))": 0.7,
                "1 + (u > 0.25 and not u > 0.75)": 1.25,
                "1 + mod(u, 1/2)": 1 + np.expm1(1 - 2 * np.log(1.5)),
            }.items(),
        ):
            with self.subTest(rate, stepping=stepping):
                self.assert_close(reacted(f"u' = {rate}; u(0) = 0", Stepping=stepping), expected, 1e-3)

    def test_no_word_is_reserved(self):
        """These texts ran before the words had a meaning."""
        for word in ["mean", "total", "noise", "output", "and", "or", "not", "sign", "mod", "erf"]:
            source = image(**{word: np.full((3, 2, 1), 2, np.float32)})
            uses = "u(0) = W - 1; u' = -W + (W + 1)*W - W^2 + W/W + max(W, -W) + (W > 1) - 2*W + 3"
            for text, grid in (
                ("W = 2", None),
                ("W' = 0; W(0) = 2", None),
                ("dW/dt = 0", source),
                ("", source),
            ):
                with self.subTest(word, text=text):
                    self.assert_close(reacted(f"{text}\n{uses}".replace("W", word), grid), 4, 1e-5)

    def test_a_name_and_a_function_may_be_one_word(self):
        text = "mean = mean(x); sign = sign(-mean); output(output) = mod(mod, 4) + sign; mod = 7"
        self.assert_close(reacted(text + "; u' = output; u(0) = 0"), 2, 1e-5)

    def test_text_as_people_type_it(self):
        text = "\ufeff# decay\r\n\r\n\tu\u2032 = \u2212\u03b1*u**1  # slow\r\n"
        text += "\u03b1 = 10e\u22121\r\nu(0)\u00a0= 1"
        self.assert_close(reacted(text), np.exp(-1), 1e-3)

    def test_names(self):
        source = image(u=np.full((3, 2, 1), 3, np.float32), **{"soil depth": np.full((3, 2, 1), 5, np.uint8)})
        data = result(reaction("u' = 0\nx' = \"soil depth\"\nx(0) = half\nhalf = u/2\nu(0) = 2*u", source))
        self.assert_close(values(data, "u"), 6, 0)
        self.assert_close(values(data, "x"), 8, 1e-5)

    def test_a_quoted_name_is_the_input_array(self):
        source = image(**{name: np.full((3, 2, 1), 730.0) for name in ("rain", "u", "soil water")})
        self.assert_close(reacted("""rain = "rain"/365\nu' = rain\nu(0) = 0""", source), 2, 1e-5)
        self.assert_close(reacted("""u' = "u"\nu(0) = 1""", source), 731, 1e-3)
        water = reacted('"soil water"\' = -"soil water"', source, "soil water")
        self.assert_close(water, 730 / np.e, 0.2)

    def test_random(self):
        grid = blank((200, 200, 1))
        first, second = evaluated(["random()", "random()"], grid)
        self.assertTrue(first.min() >= 0 and first.max() < 1)
        self.assert_close([first.mean(), first.var()], [1 / 2, 1 / 12], 0.005)
        self.assertLess(abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]), 0.02)
        self.assert_same(evaluated(["random()"], grid)[0], first)
        self.assertGreater(np.mean(evaluated(["random()"], grid, Seed=1)[0] != first), 0.99)

    def test_long_chains_are_not_deep(self):
        chain = "".join(f"k{n} = k{n + 1} + 1\n" for n in range(3000))
        self.assert_close(reacted(f"u' = 0\nu(0) = k0{'+1' * 5000}\n{chain}k3000 = 0"), 8000, 0)
        self.assert_close(reacted(f"u' = 0\nu(0) = {'(' * 200}1{')' * 200}"), 1, 0)


class Mistakes(Case):
    def test_each_is_placed_and_explained(self):
        cases = {
            "u' = (1 + ": ["line 1, column 11", "the line ends"],
            "u(0) = 1\r\nu' = 2 u": ["line 2, column 8", "operator"],
            "rate = 1\nu\u2032 = \u2212rte*u\nu(0) = 1": ["line 2, column 7", "'rte'", "'rate'"],
            "u' = laplace(u)": ["column 6", "'laplacian'"],
            "u' = a\na = b\nb = a\nu(0) = 1": ["line 3, column 5", "circular", "a -> b -> a"],
            "unsed' = 1": ["line 1, column 1", "no initial value", "'unused'"],
            "u' = 1\nU(0) = 1": ["line 2", "no equation", "'u'"],
            "u' = 0,5*u": ["column 7", "decimal comma"],
            "u' = max(u, 0,5)": ["decimal comma"],
            "u' = max(u)": ["takes 2 arguments"],
            "u' = 1\nu' = 2": ["line 2", "already given on line 1"],
            "u' = random()\nu(0) = 1": ["initial values"],
            "u' = ddx(1 + ddx(ddy(u)))\nu(0) = 1": ["line 1, column 6", "two deep"],
            "a = laplacian(u)\nb = diffuse(a, u)\nu' = 2*laplacian(b)\nu(0) = 1": [
                "line 3, column 8",
                "two deep",
            ],
            "u' = 0; u(0) = 1\noutput(u) = 2": ["line 2, column 8", "'u' is a field"],
            "u' = 0; u(0) = 1\noutput(a) = 2\noutput(a) = 3": ["line 3", "already given on line 2"],
            "u' = 0; u(0) = 1\noutput(a) = b\noutput(b) = a": ["circular"],
            "u' = 0; u(0) = 1\noutput(a) = typo": ["line 2, column 13", "'typo'"],
            "u' = 0; u(0) = 1\noutput(a, b) = 1": ["line 2", "one name"],
            "u' = 0; u(0) = 1\noutput() = 1": ["line 2", "one name"],
            "u' = 0; u(0) = 1\noutput(u)": ["line 2", "output(sum) = u + v"],
            "u' = 0; u(0) = 1\noutput(a) = random()": ["line 2, column 13", "initial values"],
            "u' = 0; u(0) = 1\noutput(a) = noise()": ["line 2, column 13", "belongs in rates"],
            "r = noise()\nu' = r; u(0) = 1\noutput(a) = r": ["line 1, column 5", "belongs in rates"],
            "output(a) = 1": ["nothing to evolve"],
            "u' = 0; u(0) = 1\n" + "".join(f"output(f{n}) = 0\n" for n in range(33)): [
                "line 34",
                "32 outputs",
            ],
            "u' = 0\nu(0) = noise()": ["line 2, column 8", "random()"],
            "u' = noise(0.1)\nu(0) = 0": ["0.1*noise()"],
            **{
                f"u(0) = 1\nu' = {rate}": ["line 2", "'u'", "not linear in noise()"]
                for rate in (
                    "noise()^2",
                    "noise()*noise()",
                    "exp(noise())",
                    "1/noise()",
                    "noise() > 0",
                    "max(noise(), 0)",
                )
            },
            "u(0) = 1\nu' = " + "+".join(f"mean(u^{n})" for n in range(5, 70)): [
                "over 64 means",
                "mean(a + b)",
            ],
            "u' = mean(u, 1)\nu(0) = 1": ["(a + b)/2"],
            "u' = mod(u)\nu(0) = 1": ["takes 2 arguments"],
            "u' = u and\nu(0) = 1": ["line 1", "the line ends"],
            "u' = 0\nu(0) = mod(x, 0)": ["initial value of 'u'", "not finite"],
            "u' = mean(1/x)\nu(0) = 0": ["'u'", "finite"],
            "u' = 0 < u < 1": ["do not chain"],
            "u' = 1e999": ["out of range"],
            "u' = u }": ["column 8", "'}'"],
            "u' = 0\nu(0) = 1\nspare = typo": ["line 3", "'typo'"],
            "u' = 0\nu(0) = 1/x": ["initial value of 'u'", "not finite at point 0"],
            "# nothing": ["nothing to evolve"],
            "#" * 65537: ["64 KiB"],
            "u' = " + "(" * 201 + "1" + ")" * 201: ["nested over 200"],
            "".join(f"f{n}' = 0\n" for n in range(33)): ["line 33", "32 fields"],
        }
        run = reaction("")
        for text, phrases in cases.items():
            with self.subTest(text[:40]):
                run.Equations = text
                self.assert_refused(run, *phrases)
        run.Equations = "u' = 1\nu(0) = 1"
        self.assert_close(values(result(run), "u"), 2, 1e-5)

    def test_conditions_take_none_of_the_equations_own_forms(self):
        for text, phrase in (
            ("output(a) = 1", "Equations"),
            ("source(u) = noise()", "noise"),
            ("source(u) = mean(x)", "mean"),
            ("u = total(u) on XMin", "total"),
        ):
            with self.subTest(text):
                self.assert_refused(
                    reaction("u' = 0; u(0) = 1", Conditions=text), "Conditions", "line 1", phrase
                )

    def test_settings(self):
        for setting, phrase in (
            ({"Duration": -1}, "backward"),
            ({"Tolerance": 0}, "Tolerance"),
            ({"TimeStep": 1e-12}, "TimeStep"),
            ({"TimeStep": 1e-12, "Stepping": "Euler"}, "TimeStep"),
            ({"BoundaryValues": [1] * 7}, "BoundaryValues"),
            ({"MemoryLimit": 1}, "MiB"),
        ):
            self.assert_refused(reaction("u' = 1\nu(0) = 1", blank((300, 300, 1)), **setting), phrase)

    def test_arrays(self):
        ones = np.ones((3, 3, 1), np.float32)
        source = image(u=ones, gaps=ones * np.nan, flow=np.ones((3, 3, 1, 3)), cells={"v": ones[1:, 1:]})
        self.assert_refused(reaction("u' = gaps", source), "'gaps'", "not finite")
        self.assert_refused(reaction("u' = flow", source), "'flow'", "3 components")
        self.assert_refused(reaction("u' = v\nv' = u", source), "point array and a cell array")


main()
