"""Running `spillover` as a user does."""

import os
import subprocess
import sys

SPILLOVER = [sys.executable, "-m", "spillover"]


def environment(**changes):
    """This process's variables, less any that would point a model seat at a real provider."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("OPENAI_", "ANTHROPIC_"))}
    return inherited | {key: str(value) for key, value in changes.items()}


def run(*arguments, cwd=None, env=None, stdin="", timeout=600):
    return subprocess.run(
        [*SPILLOVER, *map(str, arguments)],
        cwd=cwd,
        env=environment(**env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
