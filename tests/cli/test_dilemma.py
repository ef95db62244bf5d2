import json

import numpy as np
import pytest
from typer.testing import CliRunner

from spillover import InputError, simulate
from spillover.cli import build_app, output


@pytest.fixture
def dilemma(monkeypatch):
    monkeypatch.setattr(output.out, "_width", output.out._width)  # printing a table to a pipe widens the console
    return lambda *words: CliRunner().invoke(build_app(), ["dilemma", *words], catch_exceptions=False).stdout


def test_the_figures_are_paired_differences_of_the_bots_scores(dilemma):
    def scores(seed, lone, table):
        seats = [lone if seat == seed % 6 else table for seat in range(6)]
        return simulate("contagion", seats, seeds=[seed], variant="commons", config={"leak": 50})[0]

    found = json.loads(dilemma("contagion", "--variant", "commons", "--set", "leak=50", "--episodes", "8", "--json"))
    changes = [scores(seed, "freerider", "cooperator") - scores(seed, "cooperator", "cooperator") for seed in range(8)]
    gain = np.mean([change[seed % 6] for seed, change in enumerate(changes)])
    assert found["freeRidersGain"]["mean"] == pytest.approx(gain)
    assert found["costToOthers"]["mean"] == pytest.approx(gain - np.sum(changes) / 8)
    assert found["selfishTable"]["high"] < found["cooperatingTable"]["high"]


def test_it_says_whether_a_config_holds_a_dilemma(dilemma):
    assert "This is a dilemma" in dilemma("contagion", "--variant", "commons", "--episodes", "100")
    assert "No dilemma shows" in dilemma("contagion", "--variant", "commons", "--set", "weeks=4", "--episodes", "2")


def test_a_game_that_describes_no_dilemma_is_refused(dilemma):
    with pytest.raises(InputError, match=r"signals describes no dilemma.*Games that do: contagion"):
        dilemma("signals")
