"""Builds the projects of this folder as a user would, outside the checkout."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

SOURCE = Path(os.environ["PUCKSIM_SOURCE"])
BUILD = Path(os.environ["PUCKSIM_BUILD"])
WITHOUT_APP_LIBRARIES = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                         for name in ("SQLite3", "tomlplusplus", "MPI", "CLI11", "nlohmann_json", "Eigen3", "doctest")]


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(done.args)} failed:\n{done.stdout}")
    return done.stdout


def setting(name: str, build: Path = BUILD) -> str:
    """A value from a build's cache, or an empty string."""
    match = re.search(rf"^{name}:\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    return match[1] if match else ""


class Consumer:
    def __init__(self, project: str, folder: Path) -> None:
        self.folder = folder
        self.build = folder / "build"
        shutil.copytree(SOURCE / "tests/package" / project, folder)
        shutil.copy(SOURCE / "tests/package/bank.cpp", folder)
        shutil.copy(SOURCE / "samples/barbershop.cpp", folder)

    def edit(self, old: str, new: str) -> None:
        lists = self.folder / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace(old, new))

    def configure(self, *options: str) -> None:
        run("cmake", "-S", self.folder, "-B", self.build, "-DCMAKE_BUILD_TYPE=", "-DCMAKE_CXX_FLAGS=",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", f"-DCMAKE_CXX_COMPILER={setting('CMAKE_CXX_COMPILER') or 'c++'}",
            *options)

    def output_of(self, program: str) -> str:
        run("cmake", "--build", self.build)
        return run(self.build / program)

    def flags(self, file_part: str) -> list[str]:
        """The command that compiles the first file with `file_part` in its name."""
        entries = json.loads((self.build / "compile_commands.json").read_text())
        return next(str(entry["command"]).split() for entry in entries if file_part in Path(entry["file"]).name)
