import gc
import weakref

import numpy as np

from isogloss.store.records import take_apart


def test_a_record_that_was_taken_apart_is_freed_without_the_collector():
    array = np.zeros(3)
    watched = weakref.ref(array)
    gc.disable()
    try:
        take_apart({"array": array})
        del array
        assert watched() is None
    finally:
        gc.enable()
