"""Every name in public_names.ini still exists, and every enumeration keeps its numbers."""

import os
import unittest

import harness
import public_names


class PublicNames(harness.Case):
    def assert_kept(self, existing, of_classes):
        listed = public_names.listed()
        owners = [owner for owner in listed if owner.startswith("vtk") == of_classes]
        self.assertGreaterEqual(len(owners), 9)
        lost = [
            (owner, kind, name)
            for owner in owners
            for kind, names in listed[owner].items()
            for name in names - existing.get(owner, {}).get(kind, set())
        ]
        self.assertEqual(lost, [])

    def test_proxies(self):
        self.assert_kept(public_names.of_proxies(), of_classes=False)

    @unittest.skipUnless(os.environ.get("KINEMA_WITH_PYTHON"), "the Python package is not built")
    def test_classes(self):
        self.assert_kept(public_names.of_classes(with_inherited=True), of_classes=True)


harness.main()
