"""clang-tidy, a folder at a time: most of its time goes on the system's headers, which a folder's files share."""
import json
import os
import re
import shlex
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^#include ([<"])(.+?)[>"]', re.MULTILINE)
PREAMBLE = re.compile(r"(?:(?://|#include).*\n|\n)*")
# The analyser gives each function this many steps. Its default of 225,000 would take longer than all other tests.
ANALYSER_STEPS = 10_000
# Past the first few thousand, those of a test go on the library and on doctest.
ANALYSER_STEPS_IN_TESTS = 2_000


def project_flags(build: Path) -> list[str]:
    """The definitions and include folders of all targets, so that files which no target builds are checked too."""
    flags = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags |= {word for word in words if word.startswith(("-D", "-I", "-isystem"))}
    return ["-std=c++20", "-w", *sorted(flags)]


def can_share(source: Path) -> bool:
    """Whether the file's includes all come first, so that they mean the same when moved out of it."""
    return not INCLUDE.search(PREAMBLE.sub("", source.read_text(encoding="utf-8"), count=1))


def joined_text(sources: list[Path]) -> str:
    if sources[0].is_relative_to(ROOT / "src") or sources[0].parent == ROOT / "tests/random_models":
        return "".join(f'#include "{source}"  // NOLINT\n' for source in sources)
    # Tests and programs repeat names, `main` among them, so each gets a namespace, with its includes outside it.
    headers = dict.fromkeys(source.parent / name if quote == '"' and (source.parent / name).exists() else Path(name)
                            for source in sources for quote, name in INCLUDE.findall(source.read_text("utf-8")))
    return "".join([*(f"#include <{header}>  // NOLINT\n" for header in headers),
                    *(f'namespace file_{number} {{  // NOLINT\n#include "{source}"  // NOLINT\n}}  // NOLINT\n'
                      for number, source in enumerate(sources))])


def check_together(sources: list[Path], flags: list[str], build: Path) -> list[str]:
    """The findings in `sources`: as one file if they compile together, and otherwise in each half."""
    if len(sources) == 1:
        return findings(sources[0], flags)
    # Under this name the analyser follows paths through the included files, as it does through a main file.
    joined = build / f"UnifiedSource-{'-'.join(sources[0].relative_to(ROOT).parts)}"
    joined.write_text(joined_text(sources), encoding="utf-8")
    found = findings(joined, flags)
    if not any("[clang-diagnostic-error]" in finding for finding in found):
        return found
    half = len(sources) // 2
    return check_together(sources[:half], flags, build) + check_together(sources[half:], flags, build)


def findings(unit: Path, flags: list[str]) -> list[str]:
    is_test = unit.name.startswith("UnifiedSource-tests-") or unit.is_relative_to(ROOT / "tests")
    steps = ANALYSER_STEPS_IN_TESTS if is_test else ANALYSER_STEPS
    done = subprocess.run(["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit), "--", *flags,
                           "-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={steps}"],
                          capture_output=True, text=True)
    if done.returncode == 0:
        return []
    return re.split(r"^(?=\S.*: error: )", done.stdout or done.stderr or f"clang-tidy died on {unit}\n", flags=re.M)


def check(sources: list[Path], build: Path) -> bool:
    flags = project_flags(build)
    groups = defaultdict(list)
    for source in sources:
        groups[source.parent if can_share(source) else source].append(source)

    def check_group(group: list[Path]) -> list[str]:
        return [finding for finding in check_together(group, flags, build) if finding]

    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)) as pool:
        results = pool.map(check_group, sorted(groups.values(), key=len, reverse=True))
        # A finding in a header comes from every folder that includes it.
        distinct = {finding.partition("\n")[0]: finding for result in results for finding in result}
    print("".join(distinct.values()), end="")
    return not distinct
