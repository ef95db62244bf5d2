"""One measurement, taken of today's source and of the last release's, side by side. It needs a clone with history."""

import inspect
import os
import statistics
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

RELEASE = "2ebf05a"
ROOT = Path(__file__).parents[1]


class Seconds(NamedTuple):
    today: float
    released: float

    @property
    def speedup(self):
        return self.released / self.today


def beside_release(measure, *arguments, rounds=5):
    """The median of the seconds that `measure(*arguments)` returns, under each source in turn.

    Each call has a new process that is given only the function's text, so the function imports what it needs.
    """
    program = f"{inspect.getsource(measure)}\nprint({measure.__name__}(*{arguments!r}))"
    sources = ROOT / "src", Path(unpacked_release().name, "src")
    results = [[last_number_printed(program, source) for source in sources] for _ in range(rounds)]
    return Seconds(*map(statistics.median, zip(*results, strict=True)))


@cache
def unpacked_release():
    folder = tempfile.TemporaryDirectory()
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder.name, check=True)
    return folder


def last_number_printed(program, source):
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": str(source)})
    return float(printed.split()[-1])
