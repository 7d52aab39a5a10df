"""The manual's pages, and the code that they show."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [
    page.relative_to(ROOT).as_posix()
    for pattern in ("README.md", "docs/*.md", "configs/*/*.md")
    for page in sorted(ROOT.glob(pattern))
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
