"""compare_builds.py BUILD BUILD: every sample has the same fingerprints and values in both build folders."""
import subprocess
import sys
from pathlib import Path


def results(build: str, sample: str) -> bytes:
    command = [str(Path(build) / "samples" / sample), "--replications", "2", "--json", "-"]
    return subprocess.run(command, check=True, capture_output=True).stdout


def main(first: str, second: str) -> int:
    samples = sorted(source.stem for source in (Path(__file__).parents[2] / "samples").glob("*.cpp")
                     if "run_program" in source.read_text())
    differing = [sample for sample in samples if results(first, sample) != results(second, sample)]
    for sample in differing:
        print(f"{sample} gives other results in {first} than in {second}")
    print(f"builds: {len(samples) - len(differing)} passed, {len(differing)} failed")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
