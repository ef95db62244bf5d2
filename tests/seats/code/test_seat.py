import asyncio
import signal
import sys
import threading
from contextlib import suppress

import pytest

import spillover
from spillover import InputError

MOVE = {"lockdown": 1, "testing": 2}
SHORT = {"seed": 1, "config": {"weeks": 4}}


def sources(episode, seat=0):
    return [turn[seat].cause or turn[seat].source for turn in episode.decisions]


def test_functions_and_classes_play_plain_or_async():
    async def later(view):
        await asyncio.sleep(0)
        return MOVE

    class Later:
        async def __call__(self, view):
            return MOVE

    episode = spillover.play("contagion", [lambda view: MOVE, later, Later, Later(), lambda view: str(MOVE)], **SHORT)
    assert [decision.source for decision in episode.decisions[-1]] == ["player"] * 5 + ["bot"]
    assert episode.results()["names"] == ["<lambda>", "later", "Later", "Later", "<lambda>", "sentinel"]


def test_a_class_gets_one_instance_for_each_seat_and_episode_and_may_ask_for_the_constants():
    class Counter:
        def __init__(self, constants):
            self.calls, self.weeks = 0, constants.pop("weeks")

        def __call__(self, view):
            self.calls += 1
            return MOVE | {"say": f"{self.calls}/{self.weeks}"}

    for _ in range(2):
        episode = spillover.play(
            "contagion", [lambda view, constants: MOVE | {"say": f"4/{constants['weeks']}"}], fill=Counter, **SHORT
        )
        assert [decision.say for decision in episode.decisions[-1]] == ["4/4"] * 6


def test_all_seats_are_asked_at_once():
    everyone = threading.Barrier(6)

    def waits_for_the_others(view):
        everyone.wait(30)
        return MOVE

    assert sources(spillover.play("contagion", fill=waits_for_the_others, **SHORT)) == ["player"] * 4


def test_each_failure_is_shown_counted_and_replaced_by_the_fallback(caplog):
    release, threads = threading.Event(), []

    def unreliable(view):
        threads.append(threading.current_thread())
        return [lambda: 1 / 0, release.wait, lambda: None, sys.exit, lambda: MOVE][view["week"]]()

    episode = spillover.play("contagion", [unreliable], seed=1, config={"weeks": 5}, wait=2)
    release.set()
    assert sources(episode) == ["exception", "timeout", "parse_error", "exception", "player"]
    assert episode.hashes[:4] == spillover.play("contagion", seed=1).hashes[:4]
    assert (
        "Turn 1, seat 0 (unreliable): It raised ZeroDivisionError: division by zero (test_seat.py, line" in caplog.text
    )
    assert caplog.text.count("The fallback bot, sentinel, plays") == 4
    assert [threads.index(thread) for thread in threads] == [0, 0, 2, 2, 2]  # a new one only after the call that hung
    for thread in threads:
        thread.join(30)
        assert not thread.is_alive()


def test_ctrl_c_ends_a_game_whose_player_swallows_its_cancellation():
    async def stubborn(view):
        with suppress(BaseException):
            signal.raise_signal(signal.SIGINT)
            await asyncio.sleep(60)
        weeks.append(view["week"])
        return MOVE

    weeks, before = [], signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            spillover.play("contagion", [stubborn], **SHORT)
    finally:
        signal.signal(signal.SIGINT, before)
    assert weeks == [0]


def test_play_works_inside_a_running_event_loop():
    async def notebook_cell():
        return spillover.play("contagion", [lambda view: MOVE], **SHORT)

    assert sources(asyncio.run(notebook_cell())) == ["player"] * 4


def test_a_file_or_a_module_can_be_named_and_can_import_its_neighbours(tmp_path, monkeypatch):
    folder = tmp_path / "my bots é"
    folder.mkdir()
    (folder / "dials_for_seat_test.py").write_text(f"MOVE = {MOVE}\ndef decide(view): return MOVE")
    source = """from dataclasses import dataclass
from dials_for_seat_test import MOVE
@dataclass
class Bot:
    memory: 'int' = 0
    def __call__(self, view): return MOVE"""
    (folder / "bot.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    monkeypatch.chdir(folder)
    episode = spillover.play("contagion", [f"{folder}/bot.py:Bot", "dials_for_seat_test:decide"], **SHORT)
    assert sources(episode, 0) == sources(episode, 1) == ["player"] * 4
    assert episode.results()["names"][0] == "bot.py:Bot"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def decides(view): pass", "Did you mean 'decides'"),
        ("def decide(view:", "SyntaxError.*line 1"),
        ("\nimport no_such_library", r"ModuleNotFoundError.*\(bot.py, line 2\)"),
        ("class decide: pass", "__call__"),
        (
            "class decide:\n def __init__(self): raise OSError('no weights')",
            "could not be created: OSError: no weights",
        ),
    ],
)
def test_code_that_cannot_be_seated_is_refused_before_play(source, message, tmp_path):
    (tmp_path / "bot.py").write_text(source)
    with pytest.raises(InputError, match=message):
        spillover.play("contagion", [f"{tmp_path}/bot.py:decide"])


def test_names_in_the_config_outrank_the_seats_own():
    names = [*"abcdef"]
    assert spillover.play("contagion", config={"players": names}).results()["names"] == names


def test_an_empty_file_is_said_to_offer_nothing(tmp_path):
    (tmp_path / "empty.py").touch()
    with pytest.raises(InputError, match="There are none"):
        spillover.play("contagion", [f"{tmp_path / 'empty.py'}:decide"])
