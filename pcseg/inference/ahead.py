"""Let two halves of the work on a file's chunks share the cores."""

import contextvars
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def made_ahead(items: Generator[Item, None, None]) -> Generator[Item, None, None]:
    """The items, none of which is None. A thread makes the next while the caller works on one."""
    context = contextvars.copy_context()  # so that it reports the caller's progress

    def make() -> Item | None:
        return context.run(lambda: next(items, None))

    with ThreadPoolExecutor(1) as thread:
        try:
            coming = thread.submit(make)
            while (item := coming.result()) is not None:
                coming = thread.submit(make)
                yield item
        finally:
            thread.submit(lambda: context.run(items.close))
