"""A file includes only its own layer and those that it points to, directly or through others."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
UMBRELLAS = {"pucksim.hpp", "app.hpp"}
ARROWS = {
    "text": [],
    "dates": ["text"],
    "platform": [],
    "stats": [],
    "random": ["text"],
    "fit": ["random", "dates"],
    "input": ["dates", "random", "stats"],
    "kernel": ["platform", "stats", "dates"],
    "model": ["kernel", "random"],
    "flow": ["model"],
    "experiment": ["model"],
    "search": ["report"],
    "observe": ["kernel"],
    "debug": ["flow", "input", "observe"],
    "report": ["experiment"],
    "html": ["flow", "search", "observe"],
}
ARROWS["app"] = list(ARROWS)
ARROWS["command"] = ["app"]


def known_to(layer):
    return {layer}.union(*(known_to(other) for other in ARROWS[layer]))


def layer_of(path):
    """The folder of a layer, the name of an umbrella header, or None outside the library."""
    for base in (ROOT / "include/pucksim", ROOT / "src"):
        if path.is_relative_to(base):
            return path.relative_to(base).parts[0]
    return None


def included_layers(path):
    for name in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', path.read_text(encoding="utf-8"), re.MULTILINE):
        for candidate in (path.parent / name, ROOT / "include" / name):
            if candidate.is_file():
                yield name, layer_of(candidate.resolve())
                break


class Layers(unittest.TestCase):
    def test_includes_follow_the_arrows(self):
        files = [path for folder in ("include", "src") for path in sorted((ROOT / folder).rglob("*.[ch]pp"))]
        self.assertTrue(files)
        for path in files:
            layer = layer_of(path)
            if layer in UMBRELLAS:
                continue
            with self.subTest(str(path.relative_to(ROOT))):
                self.assertIn(layer, list(ARROWS), "the file is in no layer")
                allowed = known_to(layer) | (UMBRELLAS if layer == "app" else set())
                forbidden = [name for name, other in included_layers(path) if other not in allowed]
                self.assertEqual(forbidden, [], f"{layer} does not point to these")
