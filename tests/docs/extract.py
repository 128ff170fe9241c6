"""extract.py FOLDER PAGE...: writes the pages' programs into FOLDER, and prints their paths as a CMake list."""
import sys
from pathlib import Path

from page import read_blocks


def main(folder: Path, pages: list[Path]) -> None:
    programs = [block for page in pages for block in read_blocks(page) if block.language == "cpp"]
    for program in programs:
        path, content = folder / program.source, program.text.encode()
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    print(";".join(str(program.source) for program in programs), end="")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(page) for page in sys.argv[2:]])
