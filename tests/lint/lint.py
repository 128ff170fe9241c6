"""lint.py BUILD [PATH...]: runs every linter, on the whole project by default. BUILD need only be configured."""
import subprocess
import sys
from pathlib import Path

import tidy
from tidy import ROOT

FOLDERS = ("include", "src", "samples", "tests", "cmake", "docs", ".ci")


def is_script(path: Path, suffix: str, interpreter: bytes) -> bool:
    if path.suffix:
        return path.suffix == suffix
    first_line = path.read_bytes().partition(b"\n")[0]
    return first_line.startswith(b"#!") and interpreter in first_line


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *map(str, files)], cwd=ROOT).returncode == 0


def files_in(name: str) -> list[Path]:
    if not (ROOT / name).exists():
        sys.exit(f"There is no file or folder {name} in {ROOT}.")
    return [path for path in (ROOT / name, *(ROOT / name).rglob("*")) if path.is_file()]


def main(build: Path, names: list[str]) -> int:
    files = sorted({path for name in names for path in files_in(name)})
    cpp = [path for path in files if path.suffix in (".cpp", ".hpp")]
    compilable = [path for path in cpp if path.suffix == ".cpp" and path.parent != ROOT / "tests/compile/rejected"]
    python = [path for path in files if is_script(path, ".py", b"python")]
    typed = [path for path in python if not path.match("tests/*/test_*.py")]
    mypy = ["env", "MYPYPATH=tests/support", "mypy", "--strict", "--no-error-summary", "--scripts-are-modules",
            f"--cache-dir={build / 'mypy'}"]

    # A Node.js from elsewhere does not look where Debian keeps the modules of eslint.
    eslint = ["env", "NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs", "eslint", "--max-warnings=0", "--format=unix"]

    results = {
        "clang-format": passes(["clang-format", "--dry-run", "--Werror"], cpp),
        "flake8": passes(["flake8"], python),
        # A folder at a time, because mypy refuses two modules of one name.
        "mypy": all([passes(mypy, [path for path in typed if path.parent == folder])
                     for folder in sorted({path.parent for path in typed})]),
        "shellcheck": passes(["shellcheck"], [path for path in files if is_script(path, ".sh", b"sh")]),
        "eslint": passes(eslint, [path for path in files if path.suffix == ".js"]),
        "tsc": all([passes(["tsc", "--project"], [path]) for path in files if path.name == "tsconfig.json"]),
        "clang-tidy": tidy.check(compilable, build),
    }
    for linter, passed in results.items():
        print(f"{linter}: {'clean' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(FOLDERS)) if sys.argv[1:] else __doc__)
