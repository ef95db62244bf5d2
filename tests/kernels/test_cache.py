import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.command import environment

FILES = {
    "constants.py": "from spillover.kernels import table\nBONUS = 1\nTABLE = table([10, 20])\nDIRECT = 100\n",
    "inner.py": """
import constants
from constants import DIRECT, TABLE
from spillover.kernels import inlined

@inlined
def helper(x):
    return x + constants.BONUS + TABLE[1] + DIRECT
""",
    "main.py": """
import logging, numba
from inner import helper
from spillover.kernels import kernel

@kernel
def outer(x):
    return 2 * helper(x)

logging.basicConfig(level=logging.INFO)
print(outer(0), repr(numba.config.CACHE_DIR))
""",
}

SHARING = """
import collections, logging, numba
from spillover.kernels import kernel

Range = collections.namedtuple("Range", "FIELDS")
RANGE = Range(1, 2)

def picking(pick):
    @kernel
    def picked(x):
        return pick(x + 1, 2)
    return picked

@kernel
def low_of(limits):
    return limits.low

@kernel
def applied(function, x):
    return function(x)

first, second, again = map(picking, (PAIR, max))

@kernel
def inner(x, limits):
    return 1_000_000 * low_of(limits) + 10_000 * again(x) + 100 * applied(first, x) + 10 * applied(second, x)

def outer(x):
    return inner(x, RANGE) + second(x) - again(x)
"""


@pytest.fixture
def run(tmp_path):
    for name, source in FILES.items():
        (tmp_path / name).write_text(source)

    def run(cache=tmp_path / "cache", **variables):
        variables = environment(SPILLOVER_CACHE_DIR=cache, NUMBA_CACHE_DIR="", **variables)
        done = subprocess.run(
            [sys.executable, "-B", "main.py"], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        value, own_cache = done.stdout.split()
        assert own_cache == "''"
        return int(value), "Compiling" in done.stderr

    return run


def test_editing_any_kernel_or_constant_compiles_afresh_and_nothing_else_does(run, tmp_path):
    def edit(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))

    assert run() == (242, True)
    edit("inner.py", "@inlined", "# A remark.\n@inlined")
    assert run() == (242, False)
    for name, old, new, value in [
        ("constants.py", "BONUS = 1", "BONUS = 2", 244),
        ("constants.py", "20]", "21]", 246),
        ("constants.py", "100", "101", 248),
        ("inner.py", "+ DIRECT", "- DIRECT", -156),
    ]:
        edit(name, old, new)
        assert run() == (value, True)


def test_a_damaged_or_unwritable_cache_only_costs_a_compile(run, tmp_path):
    run()
    (path,) = (tmp_path / "cache").glob("*/kernels/*")
    whole = path.read_bytes()
    middle = len(whole) // 2  # machine code or text, which still unpickles
    for damaged in (whole[:100], whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]):
        path.write_bytes(damaged)
        assert run() == (242, True)
    assert run(cache=tmp_path / "main.py" / "cache") == (242, True)


def test_kernels_that_share_a_name_or_a_caller_keep_their_own_code(run, tmp_path):
    def write(fields, pair):
        source = SHARING.replace("FIELDS", fields).replace("PAIR", pair)
        (tmp_path / "main.py").write_text(source + FILES["main.py"].partition("2 * helper(x)")[2])

    write("low high", "min, max")
    assert run() == (1_020_120, True)
    write("high low", "max, min")
    assert run() == (2_020_209, True)
    write("high low", "max, max")
    assert run() == (2_020_220, True)


def test_a_new_caller_compiles_only_itself_and_a_warm_start_loads_no_compiler(run, tmp_path):
    run()
    before = set((tmp_path / "cache").glob("*/routines/*"))
    main = tmp_path / "main.py"
    main.write_text(main.read_text().replace("2 *", "3 *"))
    assert run() == (363, True)
    assert [path.name[:6] for path in set((tmp_path / "cache").glob("*/routines/*")) - before] == ["outer-"]
    main.write_text(main.read_text() + "import sys; print(*{'scipy.linalg', 'numba.np.linalg'} & sys.modules.keys())")
    assert run() == (363, False)


def test_of_several_cold_processes_one_compiles(run):
    with ThreadPoolExecutor(3) as threads:
        runs = [threads.submit(run) for _ in range(3)]
    assert sorted(each.result() for each in runs) == [(242, False), (242, False), (242, True)]
