"""Finite volumes in SciPy, written from the manual, to check Conditions. Arrays are indexed [i, j, k]."""

from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sparse
from grids import image, mesh, rectilinear, values
from harness import field_list, make, result
from scipy.sparse.linalg import expm_multiply, spsolve

FACES = ["XMin", "XMax", "YMin", "YMax", "ZMin", "ZMax"]
# What the warning says of a flux through a ragged solid.
STEPS = "in steps"


def box(counts, lengths=(1, 1, 1), on_cells=False, **arrays):
    """`counts` cells along each axis. Arrays are functions of x, y and z."""
    spacing = [length / max(n, 1) for n, length in zip(counts, lengths, strict=True)]
    along = [
        (np.arange(n) + 0.5) * h if on_cells and n else np.arange(n + 1) * h
        for n, h in zip(counts, spacing, strict=True)
    ]
    x, y, z = mesh(*along)
    arrays = {name: function(x, y, z) for name, function in arrays.items()} or {"unused": 0 * x}
    return image(spacing, cells=arrays) if on_cells else image(spacing, **arrays)


def steady(source, conditions, **properties):
    return result(make("SteadyState", source, Conditions=conditions, **properties))


def fluxes(data, name="T"):
    """What enters by each face, and by the rest."""
    return dict(
        zip([*field_list(data, "PatchNames"), "rest"], field_list(data, f"{name}_BoundaryFlux"), strict=True)
    )


def bernoulli(conductance, inflow):
    peclet = np.clip(inflow / np.maximum(conductance, 1e-300), -600, 600)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(np.abs(peclet) < 1e-9, conductance, inflow / -np.expm1(-peclet))


@dataclass
class Problem:
    """A random problem on an uneven grid, as text for Kinema and as a matrix."""

    nodes: list
    on_cells: bool
    conductivity: np.ndarray
    capacity: np.ndarray
    heating: np.ndarray
    fluid: np.ndarray
    anisotropy: np.ndarray
    decay: float
    # For each face and for "solids": ("value", a), ("flux", a, h) for a - h*T, or nothing.
    rules: dict = field(default_factory=dict)
    held: tuple = ()  # the centre, radius and value of a ball
    velocity: tuple = (0, 0, 0)

    @staticmethod
    def random(seed, most=14, flows=False):
        dice = np.random.default_rng(seed)
        counts = [int(dice.integers(4, most)) for _ in range(3)]
        for axis in dice.permutation(3)[: dice.choice(3, p=[0.5, 0.4, 0.1])]:
            counts[axis] = 1
        on_cells = bool(dice.integers(2))
        nodes = [
            np.cumsum(dice.uniform(0.5, 1.5, n + (on_cells and n > 1))) * dice.uniform(0.5, 2) for n in counts
        ]
        is_flat = sorted(counts)[1] == 1
        problem = Problem(
            nodes,
            on_cells,
            10 ** dice.uniform(-1, dice.choice([0, 1, 5]), counts),
            dice.uniform(0.5, 3, counts),
            dice.uniform(-1, 2, counts),
            dice.random(counts) > (0 if is_flat or flows else dice.choice([0, 0.1, 0.3])),
            10 ** dice.uniform(-1, 1, 3),
            float(dice.uniform(0.001, 0.1)),
        )
        places = [name for n, name in enumerate(FACES) if counts[n // 2] > 1 and problem.fluid_on(n)]
        for place in places + ["solids"] * (not problem.fluid.all()):
            a, h = (float(value) for value in dice.uniform(0.1, 5, 2))
            if rule := [None, ("value", a), ("flux", a, 0), ("flux", a, h)][dice.integers(4)]:
                problem.rules[place] = rule
        if dice.integers(2):
            inside = np.argwhere(problem.fluid)[dice.integers(problem.fluid.sum())]
            problem.held = ([float(c[i]) for c, i in zip(problem.centres(), inside, strict=True)], 1.3, 2.5)
        if flows:
            problem.velocity = tuple(dice.normal(size=3) * 10 ** dice.uniform(-1, 2) * (np.array(counts) > 1))
        return problem

    def fluid_on(self, face):
        return self.fluid.take(-(face % 2), face // 2).any()

    def centres(self):
        return [(x[1:] + x[:-1]) / 2 if self.on_cells and len(x) > 1 else x for x in self.nodes]

    def edges(self):
        if self.on_cells:
            return self.nodes
        return [
            np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]]) if len(x) > 1 else x for x in self.nodes
        ]

    def volumes(self):
        widths = [np.diff(e) if len(e) > 1 else [1] for e in self.edges()]
        return np.prod(np.meshgrid(*widths, indexing="ij"), axis=0)

    def dataset(self, dtype=float, **more):
        arrays = {
            "k": self.conductivity,
            "C": self.capacity,
            "Q": self.heating,
            "m": self.fluid * 1.0,
            **more,
        }
        arrays["u"] = np.broadcast_to(self.velocity, (*self.fluid.shape, 3))
        arrays = {name: np.asarray(array, dtype) for name, array in arrays.items()}
        return rectilinear(*self.nodes, cells=arrays) if self.on_cells else rectilinear(*self.nodes, **arrays)

    def text(self):
        lines = [f'source(T) = "Q" - {self.decay}*T']
        for place, (kind, a, *h) in self.rules.items():
            where = f"not ({' or '.join(FACES)})" if place == "solids" else place
            lines.append(f"T = {a} on {where}" if kind == "value" else f"flux(T) = {a} - {h[0]}*T on {where}")
        if self.held:
            (x, y, z), radius, value = self.held
            lines.append(f"T = {value} in (x - {x})^2 + (y - {y})^2 + (z - {z})^2 < {radius**2}")
        return "\n".join(lines)

    def properties(self):
        place = "CELLS" if self.on_cells else "POINTS"
        return {"Conditions": self.text(), "Mask": [place, "m"], "CapacityArray": [place, "C"],
                "Anisotropy": list(self.anisotropy)}  # fmt: skip

    def system(self):
        """A and b of C V dT/dt = b - A T, and the held values, which are NaN where a sample is free."""
        shape, volumes = self.fluid.shape, self.volumes()
        numbers = np.arange(self.fluid.size).reshape(shape)
        centres, edges = self.centres(), self.edges()
        matrix = sparse.lil_matrix((self.fluid.size,) * 2)
        matrix.setdiag((self.decay * volumes).ravel())
        gain, held = self.heating * volumes, np.full(shape, np.nan)
        for at in map(tuple, np.argwhere(self.fluid)):
            for face in range(6):
                axis, side = divmod(face, 2)
                if shape[axis] == 1:
                    continue
                other = tuple(i + (2 * side - 1) * (a == axis) for a, i in enumerate(at))
                edge = edges[axis][at[axis] + side]
                area = volumes[at] / np.diff(edges[axis])[at[axis]]

                def resistance(sample, edge=edge, axis=axis):
                    return abs(edge - centres[axis][sample[axis]]) / (
                        self.conductivity[sample] * self.anisotropy[axis]
                    )

                flow = (1 - 2 * side) * self.velocity[axis] * area * self.capacity[at]
                is_inside = 0 <= other[axis] < shape[axis]
                if is_inside and self.fluid[other]:
                    weight = bernoulli(area / (resistance(at) + resistance(other)), flow)
                    matrix[numbers[at], numbers[at]] += weight
                    matrix[numbers[at], numbers[other]] -= weight
                elif rule := self.rules.get("solids" if is_inside else FACES[face]):
                    if rule[0] == "flux":
                        share = area / (1 + rule[2] * resistance(at) * (flow == 0))
                        gain[at] += share * rule[1]
                        matrix[numbers[at], numbers[at]] += share * rule[2]
                    elif resistance(at) == 0:
                        held[at] = rule[1]
                    else:
                        weight = bernoulli(area / resistance(at), flow)
                        gain[at] += weight * rule[1]
                        matrix[numbers[at], numbers[at]] += weight
        if self.held:
            centre, radius, value = self.held
            squares = sum(
                (x - c) ** 2 for x, c in zip(np.meshgrid(*centres, indexing="ij"), centre, strict=True)
            )
            held[(squares < radius**2) & self.fluid] = value
        return matrix.tocsr(), gain.ravel(), held.ravel()

    def solution(self, start=None, duration=None):
        """The steady state, or the exact result in time."""
        matrix, gain, held = self.system()
        free = self.fluid.ravel() & np.isnan(held)
        gain = (gain - matrix @ np.nan_to_num(held))[free]
        matrix = matrix[free][:, free]
        found = spsolve(matrix.tocsc(), gain)
        if duration is not None:
            rates = sparse.diags(-duration / (self.capacity * self.volumes()).ravel()[free]) @ matrix
            found = found + expm_multiply(rates, start.ravel()[free] - found)
        held[free] = found
        return held.reshape(self.fluid.shape)

    def sources(self, data):
        return np.nansum((self.heating - self.decay * values(data, "T")) * self.volumes())
