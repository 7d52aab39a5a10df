"""Find the point clouds in a user's folder, and tell which split each belongs to."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from pcseg import io
from pcseg.errors import PcsegError

ROLES = ("skip", "test", "val", "train")  # of several that match a file, the first counts


def find_clouds(root: Path) -> dict[str, Path]:
    """The files at or under `root` that may be point clouds, by relative path, in order."""
    if root.is_file():
        return {root.name: root}
    if not root.is_dir():
        raise PcsegError(f"There is no file or folder {root}.")
    found = {}
    for folder, inner, names in os.walk(root, onerror=_refuse, followlinks=True):
        here = Path(folder)
        above = {parent.resolve() for parent in (here, *here.parents)}  # a link may lead back up
        inner[:] = [n for n in inner if _is_visible(n) and (here / n).resolve() not in above]
        for path in (here / name for name in names if _is_visible(name)):
            if path.suffix.lower() in io.SUFFIXES:
                found[path.relative_to(root).as_posix()] = path
    return dict(sorted(found.items()))


def role_finder(files: Mapping[str, Sequence[str]]) -> Callable[[str], str]:
    """A function from a relative path to its role. Only `*` is special in a pattern."""
    patterns = {
        role: re.compile("|".join(re.escape(p).replace(r"\*", ".*") for p in files[role]), re.S)
        for role in ROLES
        if files.get(role)
    }
    return lambda name: next((role for role, p in patterns.items() if p.fullmatch(name)), "skip")


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"


def _refuse(error: OSError) -> None:
    raise PcsegError(f"Cannot list {error.filename}: {error.strerror}.")
