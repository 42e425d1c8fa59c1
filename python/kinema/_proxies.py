"""What the server-manager XML says of each filter and source. This module needs no VTK."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


class Kind(enum.Enum):
    INPUT = enum.auto()
    CHOICE = enum.auto()
    SWITCH = enum.auto()
    INTEGER = enum.auto()
    NUMBER = enum.auto()
    TEXT = enum.auto()
    ARRAY = enum.auto()
    NAMED_NUMBERS = enum.auto()


@dataclass(frozen=True)
class Condition:
    """Holds if a property has one of these values in ParaView's terms, or with `inverse` if it has none."""

    property_name: str
    values: tuple[str, ...]
    inverse: bool


@dataclass(frozen=True)
class Property:
    name: str
    keyword: str
    kind: Kind
    documentation: str
    command: str
    #: Comes before the value: a port, an array's index or a preset's name.
    leading: tuple[int | str, ...]
    #: Set if the property is a list, whose items the command adds one at a time.
    clear_command: str | None
    values_per_command: int
    choices: dict[str, int]
    default: Any
    is_from_data: bool
    is_required: bool
    #: The property has an effect if one condition of each group holds.
    needs: tuple[tuple[Condition, ...], ...]


@dataclass(frozen=True)
class Proxy:
    function_name: str
    class_name: str
    documentation: str
    ports: tuple[str, ...]
    properties: dict[str, Property]  # by keyword

    @property
    def evolves(self) -> bool:
        return "animate" in self.properties


def read_proxies(folder: Path) -> list[Proxy]:
    return [_proxy(ElementTree.parse(path).getroot()[0][0]) for path in sorted(folder.glob("*.xml"))]


def _snake_case(element: Element) -> str:
    return element.get("label", element.attrib["name"]).lower().replace(" ", "_")


def _documentation(element: Element) -> str:
    return " ".join(element.findtext("Documentation", "").split())


def _proxy(element: Element) -> Proxy:
    settable = (
        child
        for child in element
        if "command" in child.attrib and not {"information_only", "is_internal"} & child.attrib.keys()
    )
    properties = (_property(child, element) for child in settable)
    return Proxy(
        function_name=_snake_case(element),
        class_name=element.attrib["class"],
        documentation=_documentation(element),
        ports=tuple(port.attrib["name"] for port in element.findall("OutputPort")) or ("Output",),
        properties={found.keyword: found for found in properties},
    )


def _kind(element: Element) -> Kind:
    if element.find("EnumerationDomain") is not None:
        return Kind.CHOICE
    if element.find("BooleanDomain") is not None:
        return Kind.SWITCH
    if element.get("command") == "SetInputArrayToProcess":
        return Kind.ARRAY
    if element.find("KinemaParameterDomain") is not None:
        return Kind.NAMED_NUMBERS
    return {
        "InputProperty": Kind.INPUT,
        "IntVectorProperty": Kind.INTEGER,
        "DoubleVectorProperty": Kind.NUMBER,
        "StringVectorProperty": Kind.TEXT,
    }[element.tag]


def _property(element: Element, proxy: Element) -> Property:
    kind = _kind(element)
    stored = element.get("default_values")
    choices = {entry.attrib["text"]: int(entry.attrib["value"]) for entry in element.iter("Entry")}
    is_from_data = element.find("KinemaDefaultDomain") is not None
    clear_command = element.get("clean_command")

    leading: tuple[int | str, ...] = ()
    if kind is Kind.INPUT:
        leading = (int(element.get("port_index", "0")),)
    elif kind is Kind.ARRAY:
        leading = (int(element.attrib["default_values"].split(";")[0]),)
    elif "initial_string" in element.attrib:
        leading = (element.attrib["initial_string"],)

    default: Any
    if stored is None or is_from_data or kind is Kind.ARRAY:
        default = None
    elif kind is Kind.TEXT:
        default = stored
    elif kind is Kind.CHOICE:
        default = next(text for text, value in choices.items() if value == int(stored))
    elif kind is Kind.SWITCH:
        default = stored != "0"
    else:
        numbers = tuple((int if kind is Kind.INTEGER else float)(word) for word in stored.split())
        default = numbers[0] if len(numbers) == 1 else numbers

    name = element.attrib["name"]
    has_default_in_client = not is_from_data and element.find("*[@name='_default']") is not None
    documentation = _documentation(element)
    groups = [
        group for group in proxy.findall("PropertyGroup") if group.find(f"*[@name='{name}']") is not None
    ]
    return Property(
        name=name,
        keyword=_snake_case(element),
        kind=kind,
        documentation=documentation.split(" The default is")[0] if has_default_in_client else documentation,
        command=element.attrib["command"],
        leading=leading,
        clear_command=clear_command,
        values_per_command=int(
            element.get("number_of_elements_per_command" if clear_command else "number_of_elements", "1")
        ),
        choices=choices,
        default=default,
        is_from_data=is_from_data,
        is_required=(kind is Kind.INPUT and element.find("Hints/Optional") is None) or has_default_in_client,
        needs=() if kind is Kind.INPUT else tuple(_needs([element, *groups])),
    )


def _needs(elements: list[Element]) -> Iterator[tuple[Condition, ...]]:
    """The panel hides a property that has no effect. A decorator inside another is an alternative."""
    for element in elements:
        for decorator in element.findall("Hints/PropertyWidgetDecorator"):
            alternatives = tuple(
                Condition(
                    part.attrib["property"],
                    tuple(part.get("values", part.get("value", "")).split()),
                    part.get("inverse") == "1",
                )
                for part in decorator.iter("PropertyWidgetDecorator")
                if part.get("mode") == "visibility"
            )
            if alternatives:
                yield alternatives
