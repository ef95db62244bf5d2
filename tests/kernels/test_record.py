import pickle

import numpy as np
import pytest

from spillover.kernels import Record, integer, integers, kernel, nested, nested_array, real


class Part(Record):
    small = integer(np.int8)
    grid = integers(np.int16, 2, 3)


class Base(Record):
    flag = integer(np.uint8)


class Whole(Base):
    big = integer(np.uint64)
    part = nested(Part)
    parts = nested_array(Part, 2)
    data = real(np.float32)  # Numba reads an attribute of this name from its own records


@kernel
def fill(whole, value):
    whole.flag, whole.big, whole.data = value, 2**63, 0.5
    whole.part.small, whole.parts[1].grid[1, 2] = -value, value
    return whole.parts[0].small


def test_python_numpy_and_kernels_share_a_records_memory():
    array = Whole.array(2)
    whole = Whole(array[1])
    whole.parts[0].small = 9
    assert fill(whole, 7) == fill(array[1], np.int64(7)) == 9
    assert (whole.flag, whole.big, whole.data, whole.part.small, whole.parts[1].grid[1, 2]) == (7, 2**63, 0.5, -7, 7)
    assert array["parts"]["grid"].sum(axis=(1, 2, 3)).tolist() == [0, 7]
    for twin in whole.copy(), pickle.loads(pickle.dumps(whole)):
        assert twin.plain() == whole.plain()
        twin.flag = 0
    assert whole.raw["flag"] == 7


def test_what_does_not_fit_a_record_is_refused():
    with pytest.raises(OverflowError):
        Part(small=128)
    with pytest.raises(ValueError, match="has 14 bytes, not 13"):
        Part.from_bytes(bytes(13))
