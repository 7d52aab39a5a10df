"""The error that a user can act on, and help with mistyped names."""

import difflib
from collections.abc import Iterable


class PcsegError(ValueError):
    """Bad input. The command line prints the message alone, with no traceback."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence with the valid name nearest to `name`, or with all of them if none is near."""
    by_lower_case = {option.lower(): option for option in valid}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    if nearest:
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    return f"Choose from: {', '.join(sorted(by_lower_case.values())) or '(none)'}."


def check_choice(what: str, value: object, valid: Iterable[str]) -> None:
    """Refuse a value that is not one of the valid names."""
    valid = list(valid)
    if value not in valid:
        raise PcsegError(f"Unknown {what} {value!r}. {suggest(str(value), valid)}")
