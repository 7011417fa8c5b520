import gc
import subprocess
import sys

import pytest

from symbounds.collector import importing, paused


@pytest.mark.parametrize("sparing", [paused, importing])
@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_collector_is_left_as_it_was_even_after_an_error(sparing, switch):
    switch()
    try:
        with pytest.raises(KeyError), sparing():
            raise KeyError
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def test_what_is_imported_is_old_and_nothing_is_frozen_or_thawed():
    code = """
import gc
from symbounds.collector import importing
gc.unfreeze()
with importing():
    built = [[] for _ in range(10_000)]
print(any(part is built for part in gc.get_objects(2)), gc.get_freeze_count())
gc.freeze()
with importing():
    more = [[] for _ in range(10_000)]
print(gc.get_freeze_count() > 10_000)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True 0\nTrue\n"
