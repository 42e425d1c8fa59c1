"""Equations as books and other programs spell them: read as meant, or refused with advice that works."""

import math
import re

import numpy as np
from grids import image, mesh, values
from harness import Case, field, main, output, result
from reactions import blank, evaluated, reacted, reaction

X = mesh(np.arange(5) * 0.5, [0, 0.5], [0])[0]
ARRAYS = {"rain": 7, "soil depth": 5, "Temp (K)": 300, "\u00b5m": 4}
# Here u = x², so its Laplacian is 2, and at the middle sample u is 1 and its slope is 2.
PRELUDE = "k = 2\nD = 3\nu' = 0\nu(0) = x^2\nv' = 0\nv(0) = 4\nf' = 0\nf(0) = "


def source():
    return image((0.5, 0.5, 1), **{name: np.full(X.shape, float(value)) for name, value in ARRAYS.items()})


def value_of(expression):
    return reacted(PRELUDE + expression, source(), "f", Duration=0, Precision="Double")[2, 0, 0]


class Spelling(Case):
    def refusal(self, text, grid=None):
        run = reaction(text, grid or source(), Duration=0)
        self.assert_refused(run, "Equations")
        return field(output(run), "KinemaError")


class ReadAsMeant(Spelling):
    def test_rates(self):
        for left in (
            *("du/dt", "d u / d t", "d(u)/dt", "d/dt u", "d/dt(u)", 'd"u"/dt', "∂u/∂t", "∂/∂t u", "∂_t u"),
            *("u\u2018", "u\u02bc", "u`", "u\u0307"),
        ):
            with self.subTest(left):
                self.assert_close(reacted(f"{left} = -u\nu(0) = 1"), np.exp(-1), 1e-3)
        data = result(reaction("dd/dt = 1; d(0) = 1; ddt/dt = d; dt(0) = 0"))
        self.assert_close(values(data, "dt"), 1.5, 1e-3)

    def test_expressions(self):
        cases = {"π": np.pi, "v²": 16, "-v³": -64, "2¹⁰": 1024, "1.5×10⁻³": 1.5e-3, "v⁺²": 16, "(k + 1)²": 9}
        cases |= {"pow(v, 1.5)": 8, "pow(-k, 3)": -8, "pow(k, -1)^2": 0.25, "√v/2": 1, "√(v + 5)": 3}
        cases |= {"∇²u": 2, "D*∇^2(k*u)": 12, "∇²u*v": 8, "v÷k÷2": 1, "v\u2215k": 2, "v\u2217k": 8}
        cases |= {"v.*k./D.^2": 8 / 9, "v \u2014 k": 2, "1e\u20132": 0.01, "k <> 2": 0, "k ⩽ 2": 1}
        cases |= {"“soil depth”": 5, "„soil depth“": 5, "«rain»": 7, '"soil depth”': 5, "k\u2003+\u30001": 3}
        cases |= {"2·10^3": 2000, "2·10³": 2000, "1.5·2": 3, "2·0.5": 1, "k·5": 10, "2 · 5": 10, "v²·3": 48}
        for text, expected in cases.items():
            with self.subTest(text):
                self.assert_close(value_of(text), expected, 1e-12)

    def test_names(self):
        text = "é = 1; größe = 2; k₁ = 4; k1 = 8; e\u0301t = 16; \u00b5 = 32; \u2206p = 64; \u2126 := 128\n"
        text += "u' = 0; u(0) = é + größe + k₁ + k1 + e\u0301t + \u03bc + \u0394p + \u03a9"
        self.assert_same(reacted(text), 255)
        self.assertEqual([value_of("\u00b5m"), value_of("\u03bcm")], [4, 4])
        self.assert_close(reacted("\u00b5' = 1; \u03bc(0) = 1", name="\u00b5"), 2, 1e-5)

    def test_statements_and_comments(self):
        text = "% decay\n// of u\n  ! at a rate k\nk = 1; % per day\nu' = -k*u;; u(0) = 1;  # a; b"
        self.assert_close(reacted(text), np.exp(-1), 1e-3)

    def test_the_users_own_names_win(self):
        text = "π = 3; Δu = 10; pow = 2; e = 5; du = 8; dt = 4; d = 1; and = 100\n"
        self.assert_same(reacted(text + "u' = 0; u(0) = π + Δu + pow(pow, 3) + e^2 + du/dt + d + and"), 149)
        grid = image(**{name: np.full((3, 2, 1), value) for name, value in (("π", 3.0), ("a”b;", 4.0))})
        self.assert_same(evaluated(["π", '"a”b;"'], grid), [np.full((3, 2, 1), value) for value in (3, 4)])

    def test_a_dot_between_whole_numbers_multiplies_with_a_warning(self):
        self.assertEqual(value_of("2·5"), 10)
        self.assert_warned("line 8, column 9", "2.5", "2*5")
        self.assertEqual([value_of("2.5"), value_of("2*5")], [2.5, 10])


class Advice(Spelling):
    def test_on_expressions(self):
        """What was typed, the spelling that the message shows, the text with that in it, and its value."""
        for typed, shown, mended, expected in (
            ("0·5", "0.5", "0.5", 0.5),
            ("v^0\u22c55", "0.5", "v^0.5", 2),
            ("3·05", "3.05", "3.05", 3.05),
            ("2,75", "2.75", "2.75", 2.75),
            ("exp(0,5)", "0.5", "exp(0.5)", np.exp(0.5)),
            ("1,500", "1500", "1500", 1500),
            *((text, "1000.5", "1000.5", 1000.5) for text in ("1,000.5", "1.000,5", "1 000.5", "1'000.5")),
            ("1d-3", "1e-3", "1e-3", 1e-3),
            ("2.5D2", "2.5e2", "2.5e2", 250),
            ("1.5x10^3", "1.5*10^3", "1.5*10^3", 1500),
            ("1e999", "1e308", "1e308/1e307", 10),
            ("5 m/s", "#", "5 # m/s", 5),
            ("2v", "2*v", "2*v", 8),
            ("2πkv", "2*π*k*v", "2*π*k*v", 16 * np.pi),
            ("1/2v", "brackets", "1/(2*v)", 0.125),
            ("v²k", "v^2*k", "v^2*k", 32),
            ("kv", "k*v", "k*v", 8),
            ("k(1 - v)", "k*(", "k*(1 - v)", -6),
            ("2(1 - v)", "2*(", "2*(1 - v)", -6),
            ("2√v", "2*sqrt(", "2*sqrt(v)", 4),
            ("v(x, t)", "v alone", "v", 4),
            *(
                (text, "laplacian(u)", "laplacian(u)", 2)
                for text in ("Δu", "\u2206u", "Δ u", "Δ(u)", "lap(u)")
            ),
            *(
                (text, "laplacian(u)", "laplacian(u)", 2)
                for text in ("u_xx", "d²u/dx²", "d2u/dx2", "∂²u/∂x²")
            ),
            *((text, "D*laplacian(", "D*laplacian(u)", 6) for text in ("DΔu", "D Δu", "D∇²u")),
            ("ddx(ddx(ddx(u^1.5)))", "laplacian(a)", "ddx(laplacian(x^3))", 6),
            ("ddx(D*ddx(ddx(u^1.5)))", "diffuse(c, a)", "diffuse(D, ddx(x^3))", 18),
            ("d2_dx2(u)", "ddx(ddx(u))", "ddx(ddx(u))", 2),
            ("bilaplacian(u)", "laplacian(laplacian(u))", "laplacian(laplacian(u^2))", 24),
            ("average(v)", "mean(a)", "mean(v)", 4),
            ("sum(v)", "total(a)", "total(v)", 4),
            ("mean(k, v)", "(a + b)/2", "(k + v)/2", 3),
            ("fmod(7, v)", "mod(a, b)", "mod(7, v)", 3),
            ("∇·(D∇u)", "diffuse(c, u)", "diffuse(D, u)", 6),
            *(
                (text, "ddx(u)", "ddx(u)", 2)
                for text in ("∂u/∂x", "du/dx", "dudx", "d/dx u", "∇u", "grad(u)")
            ),
            ("∇²v²", "laplacian(u)^2", "laplacian(u)^2", 4),
            ("√v²", "sqrt(u^2)", "sqrt(v^2)", 4),
            ("v⁰·⁵", "u^0.5", "v^0.5", 2),
            ("k²^3", "(u^2)^3", "(k^2)^3", 64),
            ("vⁿ", "u^n", "v^k", 16),
            ("∛8", "^(1/3)", "8^(1/3)", 2),
            ("½", "(1/2)", "(1/2)", 0.5),
            ("min(v, ∞)", "1e30", "min(v, 1e30)", 4),
            ("sin(30°)", "30*pi/180", "sin(30*pi/180)", 0.5),
            ("e^k", "exp(a)", "exp(k)", np.exp(2)),
            ("e^{-k}", "exp(-(", "exp(-(k))", np.exp(-2)),
            ("np.exp(k)", "exp(a)", "exp(k)", np.exp(2)),
            ("Exp(k)", "'exp'", "exp(k)", np.exp(2)),
            ("difuse(D, u)", "'diffuse'", "diffuse(D, u)", 6),
            ("sin k", "sin(a)", "sin(k)", np.sin(2)),
            ("sin²(k)", "sin(a)^2", "sin(k)^2", np.sin(2) ** 2),
            ("sin⁻¹(1)", "asin(a)", "asin(1)", np.pi / 2),
            ("max(k, v, D)", "max(a, max(b, c))", "max(k, max(v, D))", 4),
            ("max(k; v)", "Commas", "max(k, v)", 4),
            ("clamp(v)", "clamp(a, b, c)", "clamp(v, k, D)", 3),
            ("log(8, k)", "ln(a)/ln(b)", "ln(8)/ln(k)", 3),
            ("atan(k, k)", "atan2(y, x)", "atan2(k, k)", np.pi / 4),
            ("random(3, 3)", "a + (b - a)*random()", "3 + (3 - 3)*random()", 3),
            *((f"k < v {word} v < D", "a < b and c < d", "k < v and v < D", 0) for word in ("&&", "∧")),
            *((f"k < v {word} v < D", "a < b or c < d", "k < v or v < D", 1) for word in ("||", "∨")),
            *((f"{word}(k < v)", "not a < b", "not k < v", 0) for word in ("!", "~")),
            ("2*not(k > v)", "brackets", "2*(not k > v)", 2),
            ("k < D < v", "a < b and b < c", "k < D and D < v", 1),
            *(
                (text, "if(a < b, c, d)", "if(k < v, 5, 6)", 5)
                for text in ("k < v ? 5 : 6", "5 if k < v else 6")
            ),
            ("if k < v then 5 else 6", "if(a < b, c, d)", "if(k < v, 5, 6)", 5),
            ("if(k = 2, 5, 6)", "==", "if(k == 2, 5, 6)", 5),
            ("k =< v", "<=", "k <= v", 1),
            ("k ~= v", "!=", "k != v", 1),
            ("true", "1 for true", "1", 1),
            ("|k - v|", "abs(a)", "abs(k - v)", 2),
            *((f"k {sign} a day", "#", "k # a day", 2) for sign in ("%", "//", "!", "/*")),
            ("5%", "5/100", "5/100", 0.05),
            ("7 % v", "mod(a, b)", "mod(7, v)", 3),
            ("7 // v", "floor(a/b)", "floor(7/v)", 1),
            *(
                (text, '"soil depth"', '"soil depth"', 5)
                for text in ("soil depth", "soil_depth", "‘soil depth’")
            ),
            ('"soil depth', "each end", '"soil depth"', 5),
            ('""', "between the quotes", '"rain"', 7),
            ("Temp (K)", '"Temp (K)"', '"Temp (K)"', 300),
            *((text, "'rain'", "rain", 7) for text in ("Rain", "rian", '"RAIN"')),
            ("PI", "'pi'", "pi", np.pi),
            ("Δx", "spacing", "spacing", 0.5),
            ("time", "is t", "t", 0),
            ("k^T", "T = 1", "k^T\nT = 1", 2),
            ("\u043a", "Latin", "k", 2),
            ("k +\nv", "one line", "k + v", 6),
            ("k + ...\nv", "one line", "k + v", 6),
            ("k\n+ v", "one line", "k + v", 6),
            ("(k + v", "Close", "(k + v)", 6),
            ("k + v)", "Remove it", "k + v", 6),
            ("w, w = 9", "semicolon", "w; w = 9", 9),
        ):
            with self.subTest(typed):
                self.assertIn(shown, self.refusal(PRELUDE + typed))
                self.assert_close(value_of(mended), expected, 1e-12)

    def test_on_statements(self):
        """The same, with u after one unit of time."""
        spring = "u' = v; v' = -u; u(0) = 1; v(0) = 0"
        decay = "u' = -u; u(0) = 1"
        for typed, shown, mended, expected in (
            *(
                (f"{left} = -u", "u' = v and v' = -u", spring, np.cos(1))
                for left in ("u''", "u″", 'u"', "d²u/dt²")
            ),
            *(
                (f"{left} = -u", "u' or du/dt", decay, 1 / np.e)
                for left in ("du/dx", "Du/Dt", "u'(t)", "∂u/∂τ")
            ),
            ("∂u/∂t + u = 0", "u' or du/dt", decay, 1 / np.e),
            *((f"{left} = -u; u(0) = 1", "u' = ...", decay, 1 / np.e) for left in ("dudt", "u_t", "u")),
            ("u' = -u; U(0) = 1", "'u'", decay, 1 / np.e),
            ("u' = -u; u = 1", "u(0) = 1", decay, 1 / np.e),
            ("u' = -u; u₀ = 1", "u(0) = 1", decay, 1 / np.e),
            ("u' = -u; u' = -u; u(0) = 1", "Remove one", decay, 1 / np.e),
            ("k = 1", "u' = laplacian(u)", "k = 1; u' = laplacian(u); u(0) = k", 1),
            ("ẋ = 1", "x' = 1", "x' = 1; x(0) = 0; u' = x; u(0) = 0", 0.5),
            ("u' = 0; u(x, 0) = 1", "u(0) = sin(x)", "u' = 0; u(0) = sin(x)", np.sin(X)),
            ("f(t) = sin(t)", "f = sin(t)", "f = sin(t); u' = f; u(0) = 0", 1 - np.cos(1)),
            (
                "u' = -u; v' = -u'",
                "r = -k*u",
                "k = 1; r = -k*v; v' = r; u' = -r; v(0) = 1; u(0) = 0",
                1 - 1 / np.e,
            ),
            ("u' = dt; u(0) = 0", "u' = 1", "u' = 1; u(0) = 0", 1),
            ("my k = 1", "quotes", '"my k" = 1; u\' = "my k"; u(0) = 0', 1),
            (
                "u' = 0; u(0) = 1; \"a b\"' = 1",
                '"a b"(0) = 1',
                'u\' = "a b"; u(0) = 0; "a b"\' = 0; "a b"(0) = 1',
                1,
            ),
            ("Rain' = 0", 'Rain(0) = "rain"', "Rain' = 0; Rain(0) = \"rain\"; u' = Rain; u(0) = 0", 7),
            ("u' = a; a = b; b = a; u(0) = 0", "without the others", "u' = a; a = b; b = 2; u(0) = 0", 2),
            (
                "u' = a; a = rain; rain = a/7; u(0) = 0",
                "without the",
                "u' = a; a = rain; rain = 1; u(0) = 0",
                1,
            ),
            (
                "u' = rain; rain = b; b = rain/7; u(0) = 0",
                '"rain"',
                'u\' = rain; rain = b; b = "rain"/7; u(0) = 0',
                1,
            ),
            (
                "u' = random() < 1; u(0) = 0",
                "m(0) = random()",
                "u' = m < 1; u(0) = 0; m' = 0; m(0) = random()",
                1,
            ),
        ):
            with self.subTest(typed):
                self.assertIn(shown, self.refusal(typed))
                self.assert_close(reacted(mended, source()), expected, 1e-3)

    def test_the_formulas_for_other_languages_functions(self):
        """Each is taken from its message, and run."""
        a, b, c = 0.6, 1.7, 2.5
        cases = {name: getattr(np, name)(a) for name in ("arcsin", "arccos", "arctan", "arcsinh", "arctanh")}
        cases |= {name: getattr(np, name)(a) for name in ("fabs", "exp2", "expm1", "log1p", "log2", "cbrt")}
        cases |= {name: getattr(np, name)(a) for name in ("round", "square")}
        cases |= {name: getattr(np, name)(a, b) for name in ("arctan2", "fmin", "maximum", "power", "hypot")}
        cases |= {"cot": 1 / np.tan(a), "sec": 1 / np.cos(a), "csc": 1 / np.sin(a), "coth": 1 / np.tanh(a)}
        cases |= {"sech": 1 / np.cosh(a), "exp10": 10**a, "Heaviside": 1, "clip": np.clip(a, b, c)}
        cases |= {"acosh": np.arccosh(b), "sgn": 1, "erfc": math.erfc(a)}
        for name, expected in cases.items():
            with self.subTest(name):
                advice = self.refusal(f"{PRELUDE}{name}(k)")
                formula = re.search(r"Write (.*?)(?: for a|, where|\.$)", advice)[1]
                first = b if name == "acosh" else a
                self.assert_close(value_of(f"{formula}; a = {first}; b = {b}; c = {c}"), expected, 1e-12)

    def test_nothing_is_suggested_without_a_reason(self):
        for typed in (
            "q",
            "T",
            "k^T",
            "phi",
            "ΔT",
            "gamma",
            "sinc(u)",
            "tau(u)",
            "besselj(0, u)",
        ):
            with self.subTest(typed):
                self.assertNotRegex(self.refusal(PRELUDE + typed), "nearest|stands for|Write")

    def test_limits(self):
        start = "u' = 0\nu(0) = "
        self.assertIn("Shorten it", self.refusal(start + "1" + " " * 65536))
        self.assertIn("parts names", self.refusal(start + "(" * 250 + "1" + ")" * 250))
        self.assertIn("parts names", self.refusal(start + "√" * 20000 + "1"))
        self.assert_same(reacted(f"{start}{'(' * 125}a{')' * 125}\na = {'(' * 125}1{')' * 125}"), 1)

        fields = start + "1\n" + "".join(f"f{n}' = 0; f{n}(0) = 1\n" for n in range(31))
        self.assertIn("as a definition", self.refusal(fields + "last' = 0"))
        self.assert_same(reacted(fields + "last = 0"), 1)

        self.assertIn("one random() a name", self.refusal(start + "+".join(["(random() < 1)"] * 65)))
        self.assert_same(reacted(start + "+".join(["(r < 1)"] * 65) + "\nr = random()"), 65)

        run = reaction("# nothing yet", blank((16, 16, 1)))
        self.assert_refused(run, "choose a Preset")
        run.Preset = "Fisher-KPP"
        self.assertIsNotNone(field(result(run), "u_Total"))
        self.assert_warned("Equations is ignored")


main()
