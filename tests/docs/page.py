"""The fenced blocks of a Markdown page."""
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

FENCE = re.compile(r"^ *(?P<fence>`{3,})(?P<language>\w*)[^`\n]*\n(?P<text>.*?)^ *(?P=fence) *$", re.M | re.S)
FILE_COMMENTS = {"cpp": r"// *([\w-]+\.cpp) *\n", "toml": r"# *([\w.-]+\.toml) *\n",
                 "python": r"# *([\w-]+\.py) *\n"}


@dataclass
class Block:
    page: Path
    line: int
    language: str
    text: str
    ordinal: int  # among the page's blocks of this language
    output: Optional[str] = None  # the text block directly after this one

    @property
    def file_name(self) -> Optional[str]:
        """The name that a comment on the first line gives."""
        pattern = FILE_COMMENTS.get(self.language)
        match = re.match(pattern, self.text) if pattern else None
        return match[1] if match else None

    @property
    def source(self) -> Path:
        """Where a program is extracted to, and built beside."""
        return Path(self.page.stem, str(self.ordinal), self.file_name or "example.cpp")


def read_blocks(page: Path) -> list[Block]:
    markdown = page.read_text(encoding="utf-8")
    blocks: list[Block] = []
    previous_end = 0
    for match in FENCE.finditer(markdown):
        language, text = match["language"], textwrap.dedent(match["text"]) if match[0][0] == " " else match["text"]
        if language == "text" and blocks and markdown[previous_end:match.start()].isspace():
            blocks[-1].output = text
        line = markdown.count("\n", 0, match.start()) + 1
        blocks.append(Block(page, line, language, text, 1 + sum(block.language == language for block in blocks)))
        previous_end = match.end()
    return blocks
