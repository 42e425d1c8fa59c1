"""Error against time on logarithmic axes, as SVG."""

import math
from collections.abc import Callable
from html import escape

from .rows import Point

WIDTH, HEIGHT = 560, 380
LEFT, RIGHT, TOP, BOTTOM = 70, 540, 78, 330
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")


def logarithmic(
    values: list[float], start: float, end: float
) -> tuple[Callable[[float], float], list[float]]:
    """Where a value goes between two pixels, and the values to mark."""
    low, high = math.log10(min(values)), math.log10(max(values))
    margin = max(0.08 * (high - low), 0.1)
    low, high = low - margin, high + margin
    digits = (1,) if high - low > 3 else (1, 2, 5) if high - low > 0.8 else (1, 1.5, 2, 3, 5, 7)
    marks = [digit * 10.0**power for power in range(math.floor(low), math.ceil(high)) for digit in digits]
    return (
        lambda value: start + (end - start) * (math.log10(value) - low) / (high - low),
        [mark for mark in marks if low <= math.log10(mark) <= high],
    )


def text(x: float, y: float, words: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str = 'stroke="#ddd"') -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" {style}/>'


def plot(title: str, subtitle: str, points: list[Point]) -> str:
    x_of, x_marks = logarithmic([point.seconds for point in points], LEFT, RIGHT)
    y_of, y_marks = logarithmic([point.error for point in points], BOTTOM, TOP)
    shapes = [
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(LEFT, 22, title, more='font-size="14" font-weight="bold"'),
        text(LEFT, 40, subtitle, more='fill="#666"'),
        text((LEFT + RIGHT) / 2, HEIGHT - 12, "seconds", "middle"),
        text(0, 0, "relative error", "middle", f'transform="translate(16 {(TOP + BOTTOM) / 2}) rotate(-90)"'),
    ]
    for mark in x_marks:
        shapes += [
            line(x_of(mark), TOP, x_of(mark), BOTTOM),
            text(x_of(mark), BOTTOM + 18, f"{mark:g}", "middle"),
        ]
    for mark in y_marks:
        shapes += [
            line(LEFT, y_of(mark), RIGHT, y_of(mark)),
            text(LEFT - 6, y_of(mark) + 4, f"{mark:g}", "end"),
        ]
    for index, series in enumerate(dict.fromkeys(point.series for point in points)):
        colour, key = COLOURS[index % len(COLOURS)], LEFT + 150 * index
        stroke = f'stroke="{colour}" stroke-width="2"'
        shapes += [line(key, 60, key + 18, 60, stroke), text(key + 24, 64, series)]
        places = [(x_of(p.seconds), y_of(p.error), p.label) for p in points if p.series == series]
        for index, (x, y, label) in enumerate(places):
            if index > 0:
                shapes.append(line(*places[index - 1][:2], x, y, stroke))
            shapes.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{colour}"/>')
            shapes.append(text(x + 5, y - 6, label, more=f'font-size="10" fill="{colour}"'))
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}"'
    return "\n".join([f'{opening} font-family="sans-serif" font-size="12">', *shapes, "</svg>\n"])
