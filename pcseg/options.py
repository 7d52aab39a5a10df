"""Check the values in a config against the annotations of the class that takes them."""

import inspect
from collections.abc import Mapping, Sequence, Sized
from numbers import Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from pcseg.errors import PcsegError

_PLAIN: dict[Any, tuple[type, str]] = {
    NoneType: (NoneType, "None"),
    bool: (int, "True or False"),
    int: (Real, "a number"),  # such as 2e5
    float: (Real, "a number"),
    str: (str, "text"),
    Path: (Path, "a path"),
    Mapping: (Mapping, "a dict"),
    dict: (Mapping, "a dict"),
}


def check_values(target: Any, options: Mapping[str, Any]) -> None:
    """Refuse a value of the wrong kind. A mistyped 'flase', for one, would count as True."""
    for name, parameter in inspect.signature(target).parameters.items():
        if name in options and not _fits(options[name], parameter.annotation):
            raise PcsegError(
                f"{target.__name__}'s {name} must be {_words(parameter.annotation)}, "
                f"not {options[name]!r}."
            )


def _fits(value: Any, annotation: Any) -> bool:
    """Anything fits an annotation that is no plain kind, list or union."""
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind is UnionType:
        return any(_fits(value, choice) for choice in inner)
    if kind is Sequence:
        if isinstance(value, list | tuple):
            return all(_fits(item, inner[0]) for item in value)
        return isinstance(value, Sized) and not isinstance(value, str | Mapping)
    return kind not in _PLAIN or isinstance(value, _PLAIN[kind][0])


def _words(annotation: Any) -> str:
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind is UnionType:
        return " or ".join(map(_words, inner))
    if kind is Sequence:
        return f"[{_words(inner[0])}, ...]"
    return _PLAIN[kind][1] if kind in _PLAIN else "a value"
