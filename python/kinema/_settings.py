"""Checks the values of keywords, and gives them to a VTK algorithm as ParaView would."""

from __future__ import annotations

import numbers
import re
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ._errors import ChoiceError, KeywordError, advice
from ._proxies import Condition, Kind, Property, Proxy

ASSOCIATIONS = {"points": 0, "cells": 1}
REPLACED_BY = {
    "velocity": ("velocity_x", "velocity_y", "velocity_z"),
    "wind_velocity": ("wind_velocity_x", "wind_velocity_y"),
    "diameter": ("diameter_array",),
    "particle_density": ("particle_density_array",),
    "softening": ("softening_array",),
}


def choose(keyword: str, value: object, choices: Mapping[str, int]) -> int:
    """Case, spaces and hyphens do not count."""

    def letters(text: str) -> str:
        return re.sub(r"[\s_-]", "", text.lower())

    for text, number in choices.items():
        if isinstance(value, str) and letters(text) == letters(value):
            return number
    raise ChoiceError(f"{keyword} cannot be {reprlib.repr(value)}. {advice(value, choices)}")


def _refuse(setting: Property, wanted: str, value: object) -> KeywordError:
    return KeywordError(f"{setting.keyword} takes {wanted}, not {reprlib.repr(value)}.")


def _flattened(value: Any) -> Iterator[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping)):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _checked(setting: Property, value: Any) -> Any:
    if setting.kind is Kind.CHOICE:
        return choose(setting.keyword, value, setting.choices)
    if setting.kind in (Kind.TEXT, Kind.ARRAY):
        if not isinstance(value, str) or "\0" in value:
            is_name = setting.kind is Kind.ARRAY or setting.clear_command
            raise _refuse(setting, "a name" if is_name else "text", value)
        return value
    if setting.kind is Kind.SWITCH:
        if value not in (False, True):
            raise _refuse(setting, "True or False", value)
        return int(value)
    if not isinstance(value, numbers.Real) or (isinstance(value, int) and abs(value) > sys.float_info.max):
        raise _refuse(setting, "numbers", value)
    if setting.kind is Kind.NUMBER:
        return float(value)
    # A count is often typed as 1e6.
    if not (abs(float(value)) < 2**31 and float(value).is_integer()):
        raise _refuse(setting, "whole numbers under 2,147,483,648", value)
    return int(float(value))


def _named_numbers(setting: Property, value: Any) -> list[tuple[Any, ...]]:
    """A number may be text, as in ParaView, which the filter reads and checks."""
    items = list(_flattened(value.items() if isinstance(value, Mapping) else value))
    if len(items) % 2 != 0 or not all(isinstance(name, str) for name in items[::2]):
        raise _refuse(setting, 'a number for each name, as in {"F": 0.04, "k": 0.06}', value)
    as_text, as_number = replace(setting, kind=Kind.TEXT), replace(setting, kind=Kind.NUMBER)
    checked = [_checked(as_text if isinstance(item, str) else as_number, item) for item in items]
    return list(zip(checked[::2], checked[1::2], strict=True))


def calls_for(setting: Property, value: Any) -> list[tuple[Any, ...]]:
    """The arguments of each call of the property's command, after its leading ones."""
    if setting.kind is Kind.ARRAY:
        is_placed = isinstance(value, (tuple, list)) and len(value) == 2
        place, name = value if is_placed else ("points", value)
        name = _checked(setting, name)
        return [(0, 0, choose(f"The first item of {setting.keyword}", place, ASSOCIATIONS), name)]
    if setting.kind is Kind.NAMED_NUMBERS:
        return _named_numbers(setting, value)
    items = [_checked(setting, item) for item in _flattened(value)]
    size = setting.values_per_command
    if setting.clear_command is None and len(items) != size:
        raise _refuse(setting, "one value" if size == 1 else f"{size} numbers", value)
    if len(items) % size != 0:
        raise _refuse(setting, f"rows of {size} numbers", value)
    return [tuple(items[first : first + size]) for first in range(0, len(items), size)]


def push(algorithm: Any, setting: Property, calls: list[tuple[Any, ...]]) -> None:
    if setting.clear_command:
        getattr(algorithm, setting.clear_command)()
    for arguments in calls:
        getattr(algorithm, setting.command)(*setting.leading, *arguments)


def push_suggestion(algorithm: Any, setting: Property) -> None:
    """Asks the filter for a default that suits its input, as vtkSMKinemaDefaultDomain does."""
    answer = algorithm.SuggestDefault(setting.name)
    if not answer:
        return
    if setting.kind in (Kind.NUMBER, Kind.INTEGER):
        return push(algorithm, setting, calls_for(setting, map(float, answer.split())))
    # A name that is not UTF-8 comes as bytes, and goes back as bytes.
    association, name = answer.split(" " if isinstance(answer, str) else b" ", 1)
    push(algorithm, setting, [(0, 0, int(association), name) if setting.kind is Kind.ARRAY else (name,)])


def without_effect(proxy: Proxy, given: Mapping[str, Any]) -> Iterator[str]:
    """A warning for each given keyword that the other settings leave unused."""
    by_name = {setting.name: setting for setting in proxy.properties.values()}

    def stored(setting: Property) -> str:
        value = given.get(setting.keyword, setting.default)
        if setting.kind is Kind.INPUT:
            return "null" if value is None else "connected"
        return str(calls_for(setting, value)[0][0])

    def holds(condition: Condition) -> bool:
        return (stored(by_name[condition.property_name]) in condition.values) != condition.inverse

    def in_words(condition: Condition) -> str:
        setting = by_name[condition.property_name]
        shown = {"null": None} | {str(number): text for text, number in setting.choices.items()}
        if setting.kind is Kind.SWITCH:
            shown = {"0": "False", "1": "True"}
        values = " or ".join(repr(shown.get(value, value)) for value in condition.values)
        return f"{setting.keyword} is {'not ' if condition.inverse else ''}{values}"

    for keyword, others in REPLACED_BY.items():
        if keyword in given and (winners := [other for other in others if other in given]):
            yield f"{keyword} has no effect when {winners[0]} is given."
    for keyword, value in given.items():
        setting = proxy.properties[keyword]
        unmet = [alternatives for alternatives in setting.needs if not any(map(holds, alternatives))]
        if unmet and (
            setting.default is None or calls_for(setting, value) != calls_for(setting, setting.default)
        ):
            yield f"{keyword} has no effect unless {', or '.join(map(in_words, unmet[0]))}."
