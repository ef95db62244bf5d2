"""The tests that every game must pass. They need pytest and Hypothesis: install the extra `testing`.

from spillover.testing import GameSuite

class TestFishery(GameSuite):
    game = "fishery"
"""

import pytest

pytest.register_assert_rewrite("spillover.testing.suite")

from spillover.testing.suite import GameSuite  # noqa: E402

__all__ = ["GameSuite"]
