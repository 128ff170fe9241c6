"""The CMake that the manual shows is the CMake that these tests build."""
import re
import unittest

from consumer import SOURCE


class Snippets(unittest.TestCase):
    def test_each_is_part_of_a_tested_project(self):
        projects = [path.read_text() for path in SOURCE.glob("tests/package/*/CMakeLists.txt")]
        page = (SOURCE / "docs/installing.md").read_text(encoding="utf-8")
        snippets = re.findall(r"^```cmake\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        self.assertTrue(snippets)
        for snippet in snippets:
            self.assertTrue(any(snippet in project for project in projects), snippet)
