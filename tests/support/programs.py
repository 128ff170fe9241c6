"""Runs the programs that were built, each test in a folder of its own."""
import csv
import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["PUCKSIM_BUILD"])
SOURCE = Path(os.environ["PUCKSIM_SOURCE"])
DATA = SOURCE / "samples" / "data"


def program(name: str) -> str:
    sample = BUILD / "samples" / name
    return str(sample if sample.exists() else BUILD / "tests" / "programs" / name)


def rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, name: str, *words: object, status: int = 0, typed: str = "",
             env: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([program(name), *map(str, words)], input=typed, capture_output=True, text=True,
                              cwd=self.folder, env={**os.environ, **(env or {})}, timeout=300, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def out(self, name: str, *words: object, typed: str = "") -> str:
        return self.call(name, *words, typed=typed).stdout

    def refusal(self, name: str, *words: object) -> str:
        done = self.call(name, *words, status=2)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def results(self, name: str, *words: object) -> dict[str, float]:
        """Of a single run."""
        return {row["metric"]: float(row["value"] or "nan") for row in rows(self.out(name, *words, "--csv", "-"))}

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name


def workshop_line(mark: str) -> int:
    """The line of the workshop model that ends with this comment."""
    lines = (SOURCE / "tests" / "programs" / "workshop.cpp").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith("// " + mark))
