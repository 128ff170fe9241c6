"""FetchContent from a git repository that holds the working tree as it is now."""
import shutil
import tempfile
import unittest
from pathlib import Path

from consumer import SOURCE, WITHOUT_APP_LIBRARIES, Consumer, run


def snapshot(repository):
    for folder in ("cmake", "docs", "include", "samples", "src", "tests"):
        shutil.copytree(SOURCE / folder, repository / folder)
    shutil.copy(SOURCE / "CMakeLists.txt", repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
    return repository.as_uri()


class Fetched(unittest.TestCase):
    def setUp(self):
        scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, scratch)
        self.bank = Consumer("fetch_content", scratch / "bank")
        self.bank.edit("file:///path/to/pucksim", snapshot(scratch / "pucksim"))

    def test_core_builds_alone(self):
        # The build type only shortens the test.
        self.bank.configure("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-O0", *WITHOUT_APP_LIBRARIES)
        self.assertEqual(self.bank.output_of("bank"), "6\n")

    def test_app_is_offered_and_the_project_keeps_its_own_flags(self):
        self.bank.edit("set(PUCKSIM_APP OFF)", "")
        self.bank.edit("pucksim::core", "pucksim::app")
        self.bank.configure()
        self.assertIn("-O3", self.bank.flags("kernel"))
        flags = self.bank.flags("bank.cpp")
        self.assertIn("-fstack-clash-protection", flags)
        self.assertEqual([flag for flag in flags if flag.startswith(("-W", "-O"))], [])
