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


@pytest.fixture
def run(tmp_path):
    for name, source in FILES.items():
        (tmp_path / name).write_text(source)

    def run(cache=tmp_path / "cache", **variables):
        variables = environment(SPILLOVER_CACHE_DIR=cache, NUMBA_CACHE_DIR="", **variables)
        done = subprocess.run(
            [sys.executable, "-B", "main.py"], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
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


def test_of_several_cold_processes_one_compiles(run):
    with ThreadPoolExecutor(3) as threads:
        runs = [threads.submit(run) for _ in range(3)]
    assert sorted(each.result() for each in runs) == [(242, False), (242, False), (242, True)]
