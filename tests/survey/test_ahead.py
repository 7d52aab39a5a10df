import threading

import pytest

from pcseg.inference.ahead import made_ahead


def test_only_the_next_item_is_made_and_an_early_end_closes_the_source():
    made, second_is_made = [], threading.Event()

    def source():
        try:
            for number in range(9):
                made.append(number)
                if number == 1:
                    second_is_made.set()
                yield number
        finally:
            made.append("closed")

    items = made_ahead(kept := source())
    assert next(items) == 0 and second_is_made.wait(30)
    items.close()
    assert made == [0, 1, "closed"] and next(kept, None) is None


def test_an_error_comes_after_the_items_before_it():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(made_ahead(6 // number for number in (3, 2, 0, 1)))
    assert seen == [2, 3]
