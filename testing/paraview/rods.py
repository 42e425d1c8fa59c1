"""The method of lines in SciPy, written from the manual. Python reads the same text that Kinema is given."""

import ast
import re

import domains
import numpy as np
from grids import faces, rectilinear
from harness import cell_values, point_array
from reactions import reaction
from scipy.integrate import solve_ivp
from scipy.special import erf

CLOSED, PERIODIC, FIXED = "Zero Gradient", "Periodic", "Fixed Value"
FUNCTIONS = {name: getattr(np, name) for name in ("abs", "sin", "cos", "tanh", "sign", "mod")}
FUNCTIONS |= {"erf": erf, "min": np.minimum, "max": np.maximum, "pow": np.power}
FUNCTIONS |= {"And": np.logical_and, "Or": np.logical_or, "Not": np.logical_not}


class TruthAsNumbers(ast.NodeTransformer):
    def visit_Compare(self, node):
        return ast.BinOp(ast.Constant(1.0), ast.Mult(), self.generic_visit(node))

    def visit_BoolOp(self, node):
        return self.visit_Compare(ast.Call(ast.Name(type(node.op).__name__), node.values, []))

    def visit_UnaryOp(self, node):
        if isinstance(node.op, ast.Not):
            return self.visit_Compare(ast.Call(ast.Name("Not"), [node.operand], []))
        return self.generic_visit(node)


def statements(text):
    """The definitions and outputs, in the order written; the rates; and the initial values."""
    definitions, rates, starts = {}, {}, {}
    for statement in filter(str.strip, re.split("[;\n]", text.replace("^", "**"))):
        left, right = map(str.strip, statement.split("=", 1))
        kind = rates if left.endswith("'") else starts if left.endswith("(0)") else definitions
        name = re.search(r"\w+", left.removeprefix("output("))[0]
        kind[name] = compile(ast.unparse(TruthAsNumbers().visit(ast.parse(right, mode="eval"))), name, "eval")
    return definitions, rates, starts


class Rod:
    """Finite volumes between `nodes` along X. With FIXED `ends`, every field is held at `level` there."""

    def __init__(self, nodes, ends=CLOSED, on_cells=False, level=0, as_mesh=False):
        self.nodes = nodes = np.array(nodes, float)
        self.ends, self.on_cells, self.level, self.as_mesh = ends, on_cells, level, as_mesh
        widths, self.own = np.diff(nodes), slice(None)
        x, volumes = (nodes[1:] - widths / 2, widths) if on_cells else (nodes, np.convolve(widths, [0.5] * 2))
        if ends == FIXED and on_cells:  # each end is a further sample, with no volume
            x, volumes, self.own = np.r_[nodes[0], x, nodes[-1]], np.r_[0, volumes, 0], slice(1, -1)
        gaps = np.r_[np.diff(x), np.inf]
        if ends == PERIODIC:
            gaps[-1] = volumes[0] = volumes[-1] = widths[0]
        self.x, self.volumes, self.gaps = x[:, None], volumes[:, None], gaps[:, None]
        self.is_free = np.ones(self.x.shape, bool)
        self.is_free[[0, -1]] = ends != FIXED
        self.next, self.last = (np.roll(np.arange(x.size), way) for way in (-1, 1))
        self.per_volume = self.is_free / np.where(self.is_free, self.volumes, 1)

    def diffuse(self, c, a):
        flux = (c + c[self.next]) / 2 * (a[self.next] - a) / self.gaps
        return (flux - flux[self.last]) * self.per_volume

    def laplacian(self, a):
        return self.diffuse(np.ones(self.x.shape), a)

    def ddx(self, a):
        assert self.ends == PERIODIC
        return (a[self.next] - a[self.last]) / (2 * self.gaps)

    def total(self, a):
        return (a * self.volumes).sum(0) + 0 * self.x

    def mean(self, a):
        return self.total(a) / self.volumes.sum()

    def solve(self, text, times, parameters=None, rtol=1e-6, atol=1e-9, **options):
        """Each field and definition, indexed by [sample, time], from Radau."""
        definitions, rates, starts = statements(text)
        known = {name: getattr(self, name) for name in ("diffuse", "laplacian", "ddx", "total", "mean", "x")}
        known |= FUNCTIONS
        definitions |= {name: repr(value) for name, value in (parameters or {}).items()}

        def named(t, y):
            names = dict(zip(rates, y.reshape(len(rates), self.x.size, -1), strict=True), t=t)
            for name, formula in definitions.items():
                names[name] = eval(formula, known, names)
            return names

        def slope(t, y):
            names, free = named(t, y), self.is_free * np.ones(y.shape[1])
            return np.vstack([free * eval(rate, known, names) for rate in rates.values()])

        start = np.vstack([np.where(self.is_free, eval(starts[name], known), self.level) for name in rates])
        options |= {"rtol": rtol, "atol": atol, "vectorized": True}
        solved = solve_ivp(slope, (0, times[-1]), start.ravel(), "Radau", times, **options)
        assert solved.success, solved.message
        ones = np.ones((self.x.size, len(times)))
        return {name: (ones * value)[self.own] for name, value in named(solved.t, solved.y).items()}

    def reaction(self, text, **properties):
        if self.as_mesh:
            source = domains.line(np.outer(self.nodes, [1, 0, 0]))
            domains.carrying(source, self.on_cells, nothing=lambda x, y, z: np.float32(0 * x))
        else:
            arrays = {"nothing": np.zeros((self.nodes.size - self.on_cells, 1, 1), np.float32)}
            source = rectilinear(self.nodes, [0], [0], **({"cells": arrays} if self.on_cells else arrays))
        # Fields lie where the arrays that they start from do.
        text = re.sub(r"(\w\(0\) *=)", r"\1 nothing +", text)
        ends = {**faces(self.ends, "X"), "BoundaryValues": [self.level] * 6}
        return reaction(text, source, **ends, **properties)

    def values(self, data, name):
        return (cell_values if self.on_cells else point_array)(data, name)
