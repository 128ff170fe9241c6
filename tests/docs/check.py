"""check.py PAGE PROGRAMS: runs the examples of a page, whose programs were built in the folder PROGRAMS.

cpp      A whole program, which must exit with 0. A text block directly after it is its exact standard output.
console  Commands after "$ ", each followed by what it prints, where a line "..." stands for any lines. A command may
         fail only if its message is shown in full, or `echo $?` follows. A page's commands share a folder, in which
         they find the samples on PATH, samples/data, and each cpp, toml or python block whose first line names a file,
         such as "// bank.cpp". Only these commands run such a named program.
"""
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from page import Block, read_blocks

TIMEOUT_SECONDS = 120


def difference(shown: str, printed: str) -> str:
    return "\n".join(difflib.unified_diff(shown.split("\n"), printed.split("\n"), "shown", "printed", lineterm=""))


def matches(shown: str, printed: str) -> bool:
    """Spaces at the end of a line, and blank lines at the end, cannot be seen on the page and so do not count."""
    def lines(text: str) -> list[str]:
        return [line.rstrip() + "\n" for line in text.rstrip().splitlines()]

    pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in lines(shown))
    return re.fullmatch(pattern, "".join(lines(printed))) is not None


def program_faults(block: Block, programs: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run([programs / block.source.with_suffix("")], cwd=scratch, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT_SECONDS)
    if done.returncode != 0:
        yield f"the program exited with {done.returncode}\n{done.stdout}{done.stderr}"
    elif block.output is not None and done.stdout != block.output:
        yield f"the program printed something else\n{difference(block.output, done.stdout)}"


def console_faults(block: Block, folder: Path) -> Iterator[str]:
    samples = Path(os.environ["PUCKSIM_BUILD"], "samples")
    folders = [str(samples), str(samples.with_name("bin")), os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(folders)}
    before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", block.text, flags=re.MULTILINE)
    if before.strip():
        yield 'a console block must begin with "$ "'
    status = 0
    commands, outputs = parts[::2], parts[1::2]
    for command, shown, following in zip(commands, outputs, [*commands[1:], ""]):
        # The status is handed on for the sake of `echo $?`.
        done = subprocess.run(["bash", "-c", f"(exit {status}); {command}"], cwd=folder, env=environment,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", errors="replace", timeout=TIMEOUT_SECONDS)
        status = done.returncode
        if not matches(shown, done.stdout):
            yield f"`{command}` printed something else\n{difference(shown, done.stdout)}"
        elif status != 0 and "$?" not in following and (not shown.strip() or "..." in shown.splitlines()):
            yield f"`{command}` exited with {status}\n{done.stdout}"


def provide(block: Block, programs: Path, folder: Path) -> None:
    (folder / str(block.file_name)).write_text(block.text, encoding="utf-8")
    if block.language == "cpp":
        shutil.copy(programs / block.source.with_suffix(""), folder)


def page_faults(page: Path, programs: Path) -> Iterator[str]:
    blocks = read_blocks(page)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(Path(os.environ["PUCKSIM_SOURCE"], "samples/data"), folder / "samples/data")
        # A file's first version is there from the start, and a later one from where the page shows it.
        for block in reversed(blocks):
            if block.file_name:
                provide(block, programs, folder)
        for block in blocks:
            if block.file_name:
                provide(block, programs, folder)
            elif block.language == "cpp":
                yield from (f"{page}:{block.line}: {fault}" for fault in program_faults(block, programs))
            elif block.language == "console":
                yield from (f"{page}:{block.line}: {fault}" for fault in console_faults(block, folder))


if __name__ == "__main__":
    sys.exit("\n".join(page_faults(Path(sys.argv[1]), Path(sys.argv[2]))) or 0)
