"""Gives PyVista's datasets the attribute `kinema`. PyVista imports this module when that is first used."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import pyvista

from ._functions import FUNCTIONS, PROXIES


class Accessor:
    """Kinema's filters, with this dataset as their input."""

    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset


def _method_of(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def method(self: Accessor, *inputs: Any, **keywords: Any) -> Any:
        return function(self._dataset, *inputs, **keywords)

    return method


for _name, _function in FUNCTIONS.items():
    if "input" in PROXIES[_name].properties:
        setattr(Accessor, _name, _method_of(_function))

pyvista.register_dataset_accessor("kinema", pyvista.DataObject)(Accessor)
