"""What the README and the manual name must exist: pages, headings, scripts, options and messages."""

import fnmatch
import re
import subprocess
import unittest

from pages import FENCE, PAGES, ROOT, blocks, read

SOURCE_FOLDERS = [
    "cmake",
    "cuda",
    "examples",
    "filters",
    "gui",
    "python",
    "recipe",
    "scripts",
    "testing",
    "xml",
]
# test_snippets.py runs the first three, and test_install_page.py the shell blocks that install.
LANGUAGES = {"python", "equations", "conditions", "sh", "", "cmake", "text"}


def text_under(*folders):
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()]
    return "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in files)


def prose(page):
    return FENCE.sub("", read(page))


def code(page):
    """Its shell blocks, and all that stands between backticks."""
    inline = re.findall(r"`([^`]+)`", prose(page))
    return "\n".join([block.text for block in blocks(page, "sh", "")] + inline)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class References(unittest.TestCase):
    def assert_each(self, find, holds):
        found = [(page, item) for page in PAGES for item in find(page)]
        self.assertTrue(found)
        self.assertEqual([f"{page.name}: {item}" for page, item in found if not holds(page, item)], [])

    def test_every_block_is_of_a_kind_that_is_checked(self):
        self.assert_each(blocks, lambda _, block: block.language in LANGUAGES)

    def test_links(self):
        def leads_somewhere(page, link):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            return target.exists() and (not anchor or anchor in anchors(target))

        self.assert_each(lambda page: re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)), leads_somewhere)

    def test_every_page_is_listed(self):
        """The README lists the users' pages, and docs/architecture.md the developers'."""
        for page in PAGES[1:]:
            index = ROOT / ("docs/architecture.md" if page.parent.name == "developers" else "README.md")
            self.assertIn(f"]({page.relative_to(index.parent)})", read(index))

    def test_shell_syntax(self):
        self.assert_each(
            lambda page: blocks(page, "sh"),
            lambda _, block: subprocess.run(["bash", "-n", "-c", block.text]).returncode == 0,
        )

    def test_scripts_and_other_paths(self):
        # NAME and the like stand for a file of the reader's.
        path = re.compile(rf"(?<![\w/.-])(?:data|{'|'.join(SOURCE_FOLDERS)})/[\w/.*-]+")
        self.assert_each(
            lambda page: [found for found in path.findall(code(page)) if "NAME" not in found],
            lambda _, found: any(ROOT.glob(found)),
        )

    def test_options_variables_and_targets(self):
        name = re.compile(r"(?:KINEMA|\bkinema)_\w+")
        known = set(name.findall(read(ROOT / "CMakeLists.txt") + text_under(*SOURCE_FOLDERS)))
        self.assert_each(lambda page: name.findall(code(page)), lambda _, found: found in known)

    def test_benchmark_parts_and_options(self):
        known = re.findall(r'"([\w-]+)"', text_under("testing/benchmarks"))
        known += [script.name for script in ROOT.glob("testing/benchmarks/*.py")]

        def arguments(page):
            for line in re.findall(r"scripts/bench ([^#|>\n]*)", code(page)):
                parts = re.split(r"(?:^| )--", line)[0]
                yield from re.findall(r"[\w.*-]+", parts) + re.findall(r"--[\w-]+", line)

        self.assert_each(arguments, lambda _, word: word.isupper() or fnmatch.filter(known, word))

    def test_cmake_blocks_are_what_the_install_test_builds(self):
        built = read(ROOT / "testing/install/consumer/CMakeLists.txt").splitlines()
        self.assert_each(
            lambda page: [line for block in blocks(page, "cmake") for line in block.text.splitlines()],
            lambda _, line: line in built,
        )

    def test_quoted_messages(self):
        joined = re.sub(r'"\s+"', "", text_under("cuda", "filters", "xml"))
        quotes = re.findall(r"“(.*?)”", read(ROOT / "docs/troubleshooting.md"))
        self.assertTrue(quotes)
        parts = [part.strip() for quote in quotes for part in quote.split("…")]
        self.assertEqual([part for part in parts if part not in joined], [])


unittest.main()
