import math

import numpy as np

from spillover.kernels import kernel, lanes

load, full = lanes.of_width(5)
LEFT, RIGHT = np.array([7, -4, 0, 2**20, 5], np.int32), np.array([200, 3, 1, 9, 5], np.uint8)


@kernel
def work_out(lefts, rights, rows, narrow):
    left, right = load(lefts), load(rights)
    lanes.store(rows, 0, (left + right) * 2 - 1)
    lanes.store(rows, 1, math.trunc(left / right) + 0.5)
    lanes.store(rows, 2, min(4, left) + max(left, 2.5))
    lanes.store(rows, 3, (left << 2 | 1) >> 1 & right)
    lanes.store(rows, 4, (left >= right) + (left != 0))
    lanes.store(rows, 5, lanes.where((left > 0) & (left < right), 0.25, left))
    lanes.store(rows, 6, lanes.replaced(full(1), 3, left[1]))
    lanes.store(narrow, 1, right / 2)
    return lanes.bits(left <= right), lanes.least(left + 10)


def test_lanes_give_what_numpy_does_and_touch_nothing_beside_them():
    rows, narrow = np.zeros((7, 5)), np.full(7, -1, np.int8)
    assert work_out(LEFT, RIGHT, rows, narrow) == (0b10111, 6)
    expected = [
        (LEFT + RIGHT) * 2 - 1,
        np.trunc(LEFT / RIGHT) + 0.5,
        np.minimum(4, LEFT) + np.maximum(LEFT, 2.5),
        (LEFT << 2 | 1) >> 1 & RIGHT,
        [1, 1, 0, 2, 2],
        [0.25, -4, 0, 2**20, 5],
        [1, 1, 1, -4, 1],
    ]
    assert rows.tolist() == np.array(expected).tolist()
    assert narrow.tolist() == [-1, 100, 1, 0, 4, 2, -1]


load_pair, _ = lanes.of_width(2, np.int16)
load_six, six = lanes.of_width(6, np.int16)


@kernel
def work_in_shorts(pair, others, wide):
    repeated = six(load_pair(pair))
    lanes.store(wide, repeated + 1)
    return lanes.bits(~(repeated == load_six(others))), lanes.total(load(wide))


def test_short_lanes_wrap_and_can_be_repeated():
    pair, others, wide = (
        np.array([2**15 - 1, 4], np.int16),
        np.array([4, 0, 0, 4, 0, 4], np.uint8),
        np.zeros(6, np.int32),
    )
    assert work_in_shorts(pair, others, wide) == (0b010111, -3 * 2**15 + 10)
    assert wide.tolist() == [-(2**15)] * 3 + [5] * 3
