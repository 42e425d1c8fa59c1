"""Reads the README and the manual."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    text: str
    lines_before: int


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def blocks(page: Path, *languages: str) -> list[Block]:
    """The page's fenced blocks in these languages, or in any."""
    text = read(page)
    found = [Block(fence[1], fence[2], text.count("\n", 0, fence.start(2))) for fence in FENCE.finditer(text)]
    return [block for block in found if block.language in languages or not languages]
