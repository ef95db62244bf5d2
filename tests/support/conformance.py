"""The original engines' data, found through SPILLOVER_CONFORMANCE_DIR."""

import gzip
import json
import os
from functools import cache
from pathlib import Path

import pytest

FOLDER = os.environ.get("SPILLOVER_CONFORMANCE_DIR")
_NOT_SET = pytest.mark.skip(reason="SPILLOVER_CONFORMANCE_DIR is not set")
needs_data = pytest.mark.skipif(not FOLDER, reason=_NOT_SET.kwargs["reason"])


@cache
def lines(name):
    """The values of a JSON Lines file, such as `ecos/episodes.jsonl.gz`."""
    data = Path(FOLDER, name).read_bytes()
    return [json.loads(line) for line in (gzip.decompress(data) if name.endswith(".gz") else data).splitlines()]


def cases(name):
    """A parameter for each line of a file."""
    return _parameters(name, lambda: [(case["name"], case) for case in lines(name)])


def files(pattern):
    """A parameter for each path that matches."""
    return _parameters(pattern, lambda: [(path.name, path) for path in sorted(Path(FOLDER).glob(pattern))])


def _parameters(what, find):
    if not FOLDER:
        return [pytest.param(None, marks=_NOT_SET)]
    found = find()
    assert found, f"{FOLDER} has no {what}"
    return [pytest.param(value, id=name) for name, value in found]
