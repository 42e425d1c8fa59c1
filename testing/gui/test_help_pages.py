"""Each help page describes every property on its panel, and asks nothing of the input that is optional."""

import html
import os
import re
import unittest
from pathlib import Path
from xml.etree import ElementTree

PROXIES = Path(os.environ["KINEMA_PROXIES"])
SOURCES = Path(__file__).resolve().parents[2] / "xml"


def plain(text):
    return " ".join(text.split())


class HelpPages(unittest.TestCase):
    def test_each_page(self):
        names = [path.stem for path in SOURCES.glob("*.xml")]
        self.assertTrue(names)
        for name in names:
            (page,) = PROXIES.glob(f"help/pages/*.Kinema{name}.html")
            text = plain(html.unescape(re.sub("<[^>]*>", " ", page.read_text(encoding="utf-8"))))
            self.assertNotIn("must contain", text, name)
            proxy = ElementTree.parse(PROXIES / f"{name}.xml").find("ProxyGroup/*")
            for shown in proxy.findall("PropertyGroup/Property"):
                stored = proxy.find(f"*[@name='{shown.get('name')}']")
                if not stored.get("information_only") and stored.tag != "InputProperty":
                    self.assertIn(plain(f"{stored.get('label')} {stored.findtext('Documentation')}"), text)


unittest.main()
