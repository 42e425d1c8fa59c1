"""Runs typed equations, for the tests of ReactionDiffusion."""

import numpy as np
from grids import image, values
from harness import make, result

PRESETS = ["Gray-Scott", "Fisher-KPP", "FitzHugh-Nagumo", "Klausmeier", "Rietkerk", "Ten Species"]


def blank(shape=(3, 2, 1), **placement):
    return image(unused=np.zeros(shape, np.float32), **placement)


def reaction(equations, source=None, **properties):
    source = blank() if source is None else source
    return make("ReactionDiffusion", source, **{"Equations": equations, "Duration": 1, **properties})


def reacted(equations, source=None, name="u", **properties):
    return values(result(reaction(equations, source, **properties)), name)


def evaluated(expressions, source=None, **properties):
    """The value of each expression at each sample."""
    text = "".join(f"f{n}' = 0\nf{n}(0) = {expression}\n" for n, expression in enumerate(expressions))
    data = result(reaction(text, source, Duration=0, **properties))
    return [values(data, f"f{n}") for n in range(len(expressions))]
