import pytest

from spillover.seats.model import patience


@pytest.fixture
def short_pauses(monkeypatch):
    monkeypatch.setattr(patience, "FIRST_BACK_OFF", 0.001)
    monkeypatch.setattr(patience, "LONGEST_BACK_OFF", 0.01)
