"""What the rest of Spillover relies on, checked for one game."""

import json
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spillover.bots.batch import simulate
from spillover.bots.builtin import bot
from spillover.engine import ALL_PARTS
from spillover.episode import Episode, load, match_of
from spillover.game import Game
from spillover.games import find_game
from spillover.match import Decision
from spillover.referee.play import play
from spillover.seats.prompts import messages
from spillover.testing.replies import sound_value, unruly_replies

# Hypothesis would refuse one test run by several classes, and compiling makes a first example slow.
_QUICK = settings(max_examples=8, derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck])
_SEEDS = st.integers(0, 2**31 - 1)


class GameSuite:
    game: ClassVar[str]
    """The name under which the game is registered."""

    @property
    def rules(self) -> Game:
        return find_game(self.game)

    def unruly_turns(self, seed: int, damage: float = 0.05) -> Iterator[Episode]:
        """One episode, of any variant and played at random, as it stands before each turn and at the end."""
        random = Random(seed)
        episode = Episode(self.game, variant=random.choice([*self.rules.config.variants]), seed=seed)
        yield episode
        while not episode.done:
            episode.step(unruly_replies(episode, random, damage))
            yield episode

    def test_simulate_agrees_with_play_for_every_bot_and_variant(self) -> None:
        bots = [*self.rules.bots]
        tables = [[name] * self.rules.seats for name in bots] + [(bots * self.rules.seats)[: self.rules.seats]]
        for variant in self.rules.config.variants:
            for seed, table in enumerate(tables):
                scores = simulate(self.game, table, variant=variant, seeds=[seed])
                assert scores[0].tolist() == play(self.game, table, variant=variant, seed=seed).results()["scores"]

    def test_a_bot_given_only_the_view_plays_as_it_does_in_a_batch(self) -> None:
        for seed, name in enumerate(self.rules.bots):
            episode, player = Episode(self.game, seed=seed), bot(self.game, name, seed=seed)
            while not episode.done:
                episode.step([player(json.loads(json.dumps(episode.view(seat)))) for seat in range(episode.seats)])
            assert episode.scores == simulate(self.game, fill=name, seeds=[seed])[0].tolist()
            seated = play(self.game, fill=name, seed=seed).decisions
            assert [tuple(replace(each, source="player") for each in turn) for turn in seated] == episode.decisions

    def test_results_depend_on_neither_threads_nor_batch_size(self) -> None:
        table = [[*self.rules.bots][-1]]
        scores, measures = simulate(self.game, table, seeds=range(12), threads=1, measures=True)
        assert np.array_equal(scores, simulate(self.game, table, seeds=range(12), threads=3))
        for seed in (5, 11):
            alone = simulate(self.game, table, seeds=[seed], measures=True)
            assert np.array_equal(scores[seed], alone[0][0])
            assert measures[seed] == alone[1][0]

    @_QUICK
    @given(_SEEDS)
    def test_what_bots_see_is_exactly_what_the_view_shows(self, seed: int) -> None:
        engine, seen = self.rules.engine, self.rules.engine.seen()
        for episode in self.unruly_turns(seed):
            engine.observe_table(match_of(episode).state, seen, ALL_PARTS)
            for seat in range(0 if episode.done else episode.seats):
                engine.observe_seat(match_of(episode).state, seat, seen, ALL_PARTS)
                assert seen.plain() == self.rules.read_view(episode.view(seat)).plain()

    @_QUICK
    @given(_SEEDS, st.integers(0, 6))
    def test_a_clone_plays_on_exactly_as_its_source(self, seed: int, turns: int) -> None:
        source = next(episode for episode in self.unruly_turns(seed) if episode.done or episode.turn == turns)
        clones, random = [source.clone(), pickle.loads(pickle.dumps(source)), source.at(source.turn)], Random(seed)
        turn, hashes = source.turn, source.hashes
        script = []
        while not source.done:
            script.append(unruly_replies(source, random))
            source.step(script[-1])
        for clone in [*clones, source.at(turn)]:
            assert clone.hashes == hashes
            for replies in script:
                clone.step(replies)
            _assert_same(clone, source)

    @_QUICK
    @given(_SEEDS, st.none() | st.integers(0, 3), st.booleans())
    def test_an_episode_saved_and_loaded_is_the_same(self, seed: int, last_turn: int | None, stopped: bool) -> None:
        episode = next(episode for episode in self.unruly_turns(seed) if episode.done or episode.turn == last_turn)
        if stopped and not episode.done:
            episode.stop("理由 🛑", ending=Random(seed).choice(self.rules.stop_endings))
        with TemporaryDirectory() as folder:
            loaded = load(episode.save(Path(folder, "game.replay")))
        _assert_same(loaded, episode)
        _assert_same(loaded.at(episode.turn // 2), episode.at(episode.turn // 2))
        assert loaded.events() == episode.events()

    @_QUICK
    @given(_SEEDS)
    def test_a_reply_of_any_content_is_a_decision_or_invalid(self, seed: int) -> None:
        *_, episode = self.unruly_turns(seed, damage=0.3)
        assert all(self.rules.engine.accepts(decision.action) for turn in episode.decisions for decision in turn)
        json.dumps([episode.results(), episode.events()], ensure_ascii=False, allow_nan=False).encode()

    @_QUICK
    @given(_SEEDS)
    def test_every_reply_that_fits_the_schema_is_valid(self, seed: int) -> None:
        *_, episode = self.unruly_turns(seed, damage=0)
        assert {decision.source for turn in episode.decisions for decision in turn} == {"player"}

    @_QUICK
    @given(_SEEDS)
    def test_any_action_within_the_limits_can_be_played_and_shown(self, seed: int) -> None:
        random, engine, match = Random(seed), self.rules.engine, match_of(Episode(self.game, seed=seed))

        def extreme_action() -> Decision:
            return Decision(tuple(random.choice([*limits, random.randint(*limits)]) for limits in engine.flat_limits))

        while not match.done:
            match = match.after([extreme_action() for _ in range(engine.seats)])
            json.dumps(self.rules.view(match, 0))
        assert self.rules.results(match)["reason"]

    def test_no_seat_is_sent_the_seed_a_name_or_another_seats_notes(self) -> None:
        seed, seats, random = 918_273_645, range(self.rules.seats), Random(0)
        episode = Episode(self.game, seed=seed, config={"players": [f"real-name-{seat}" for seat in seats]})
        for _ in range(3):
            replies = [sound_value(self.rules.briefing.reply_schema(episode.view(seat)), random) for seat in seats]
            episode.step([reply | {"notes": f"secret-{seat}"} for seat, reply in enumerate(replies)])
            for seat in seats:
                view = episode.view(seat)
                sent = json.dumps([messages(self.game, view, config=episode.config), episode.constants])
                sent += self.rules.briefing.describe(view) + self.rules.headline(match_of(episode))
                assert str(seed) not in sent
                assert "real-name" not in sent
                assert not any(f"secret-{other}" in sent for other in seats if other != seat)
            if episode.done:
                break

    def test_drawing_the_future_afresh_changes_nothing_that_a_seat_knows(self) -> None:
        engine = self.rules.engine
        if not engine.redraw:
            pytest.skip("the game has no kernel `redraw`")
        for episode in self.unruly_turns(1):
            match, seen = match_of(episode), [engine.seen(), engine.seen()]
            engine.redraw(other := match.state.copy(), match.config.params(), 7)
            for seat in range(engine.seats):
                for state, record in zip((match.state, other), seen, strict=True):
                    engine.observe_table(state, record, ALL_PARTS)
                    engine.observe_seat(state, seat, record, ALL_PARTS)
                assert seen[0].raw == seen[1].raw
                assert engine.score(other, seat) == episode.scores[seat]

    def test_the_briefing_is_the_same_for_every_seed(self) -> None:
        assert len({self.rules.briefing.text(self.rules.config.resolve(seed=seed)) for seed in range(12)}) == 1

    def test_changing_a_view_changes_no_other(self) -> None:
        episode = Episode(self.game, seed=1)
        episode.step([None] * episode.seats)
        before = json.dumps([episode.view(0), episode.constants])
        _empty([episode.view(0), episode.constants, episode.config, episode.results()])
        assert json.dumps([episode.view(0), episode.constants]) == before

    def test_a_person_who_takes_every_default_gives_a_valid_reply(self) -> None:
        episode = Episode(self.game, seed=1)
        while not episode.done:
            views = [episode.view(seat) for seat in range(episode.seats)]
            episode.step([self.rules.briefing.interview(view, _TakesDefaults()) for view in views])
        assert {decision.source for turn in episode.decisions for decision in turn} == {"player"}

    def test_a_resolved_config_passes_as_it_stands(self) -> None:
        for variant in self.rules.config.variants:
            config = json.loads(json.dumps(Episode(self.game, variant=variant).config))
            assert Episode(self.game, config=config).config == config

    def test_results_name_the_players_in_the_seats(self) -> None:
        assert play(self.game, seed=1).results()["names"] == [self.rules.fallback_bot] * self.rules.seats

    def test_tokens_stay_out_of_the_replay(self, tmp_path: Path) -> None:
        episode = Episode(self.game, config={"tokens": [f"secret-token-{seat}" for seat in range(self.rules.seats)]})
        assert b"secret-token" not in episode.save(tmp_path / "game.replay").read_bytes()


def _assert_same(copy: Episode, original: Episode) -> None:
    for name in ("config", "players", "decisions", "hashes", "done", "stop_cause"):
        assert getattr(copy, name) == getattr(original, name)
    assert copy.results() == original.results()
    for seat in range(original.seats):
        assert copy.view(seat) == original.view(seat)


def _empty(value: object) -> None:
    if isinstance(value, dict | list):
        for part in [*(value.values() if isinstance(value, dict) else value)]:
            _empty(part)
        value.clear()


class _TakesDefaults:
    def number(self, label: str, low: int, high: int, default: int) -> int:
        assert low <= default <= high
        return default

    def choice(self, label: str, options: Sequence[str], default: str) -> str:
        assert default in options
        return default

    def text(self, label: str) -> str:
        return ""
