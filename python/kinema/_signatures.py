"""The signature and the docstring of a filter's function. The type stubs are written from them too."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass
from inspect import Parameter, Signature
from typing import Any

from ._proxies import Kind, Property, Proxy

_ABOUT_THE_WINDOW = (
    r"Apply, then press Play\.|Choose an example under [^.]*\.|, on the Information tab"
    r"| To choose \w+, right-click [^.]*\."
)


@dataclass(frozen=True)
class Keyword:
    name: str
    annotation: str
    default: Any
    documentation: str


class _Abridged(str):
    """A default that is too long to show."""

    def __repr__(self) -> str:
        return "..."


def own_keywords(proxy: Proxy) -> list[Keyword]:
    """The keywords that are no property of the filter."""
    usual = "the end of the run" if proxy.evolves else "a reader's active time, or the first time step"
    bar = "Whether a long run shows a progress bar. By default it does in a terminal or a notebook."
    keywords = [
        Keyword("time", "float | None", None, f"The time of the result. By default, {usual}."),
        Keyword("progress_bar", "bool | None", None, bar),
    ]
    if len(proxy.ports) > 1:
        keywords.append(
            Keyword("port", f"Literal{list(proxy.ports)}", proxy.ports[0], "Which output to give.")
        )
    return keywords


def _annotation(setting: Property) -> str:
    if setting.kind is Kind.NAMED_NUMBERS:
        return "Mapping[str, float] | Sequence[str | float] | Sequence[tuple[str, float]] | None"
    item = {
        Kind.INPUT: "Input",
        Kind.CHOICE: f"Literal{list(setting.choices)}",
        Kind.SWITCH: "bool",
        Kind.INTEGER: "int",
        Kind.NUMBER: "float",
        Kind.TEXT: "str",
        Kind.ARRAY: "str | tuple[Literal['points', 'cells'], str]",
    }[setting.kind]
    if setting.kind is Kind.NUMBER and (setting.clear_command or setting.values_per_command > 1):
        item = "ArrayLike"
    elif setting.clear_command:
        item = f"{item} | Sequence[{item}]"
    elif setting.values_per_command > 1 and setting.kind is not Kind.ARRAY:
        item = f"Sequence[{item}]"
    return f"{item} | None" if setting.default is None and not setting.is_required else item


def _keywords(proxy: Proxy) -> list[Keyword]:
    keywords = []
    for setting in proxy.properties.values():
        default = Parameter.empty if setting.is_required else setting.default
        if isinstance(default, str) and "\n" in default:
            default = _Abridged(default)
        note = " By default it is chosen from the data." if setting.is_from_data else ""
        documentation = re.sub(_ABOUT_THE_WINDOW, "", setting.documentation) + note
        keywords.append(Keyword(setting.keyword, _annotation(setting), default, documentation))
    return keywords + own_keywords(proxy)


def signature_of(proxy: Proxy) -> Signature:
    parameters = [
        Parameter(
            keyword.name,
            Parameter.POSITIONAL_OR_KEYWORD if keyword.name == "input" else Parameter.KEYWORD_ONLY,
            default=keyword.default,
            annotation=keyword.annotation,
        )
        for keyword in _keywords(proxy)
    ]
    return Signature(parameters)


def docstring_of(proxy: Proxy) -> str:
    sentences = re.sub(_ABOUT_THE_WINDOW, "", proxy.documentation).split()
    lines = [*textwrap.wrap(" ".join(sentences), 88), "", "Parameters", "----------"]
    for keyword in _keywords(proxy):
        lines.append(f"{keyword.name} : {keyword.annotation}")
        lines += textwrap.wrap(
            keyword.documentation.strip(), 88, initial_indent="    ", subsequent_indent="    "
        )
    return "\n".join(lines)
