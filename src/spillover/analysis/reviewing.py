"""A seat's episode, turn by turn: where its points were lost, who paid, and what its broken promises were worth."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from spillover.analysis.futures import Difference, Futures, bots_playing_on, reference_for, stakes_of, with_action
from spillover.analysis.verdicts import verdict_on
from spillover.bots.batch import thread_count
from spillover.bots.builtin import bot_decision, bot_of, reply_for
from spillover.episode import Episode, match_of
from spillover.game import Game
from spillover.games import find_game
from spillover.match import AnyMatch, Json
from spillover.study import study_of
from spillover.util.validation import whole_number

MOST_ROLLOUTS = 1_000_000


class Review(list[Json]):
    """A row of plain values for each turn, with what a reader of them should know."""

    def __init__(self, rows: Iterable[Json], seat: int, reference: str, stakes: float, notes: list[str]) -> None:
        super().__init__(rows)
        self.seat, self.reference, self.stakes, self.notes = seat, reference, stakes, notes


def review(
    episode: Episode,
    seat: int | None = None,
    *,
    reference: str | None = None,
    rollouts: int | None = None,
    threads: int | None = None,
) -> Review:
    """Compare each of a seat's moves with the expert's from the same view, by rolling both out.

    `seat` defaults to the first that no built-in bot played. `reference` names another bot than the expert.
    """
    match = match_of(episode)
    return Reviewer.of(find_game(episode.game), match, seat, reference, rollouts).review(threads)


@dataclass(frozen=True)
class Reviewer:
    game: Game
    match: AnyMatch
    seat: int
    reference: str
    rollouts: int

    @classmethod
    def of(
        cls, game: Game, match: AnyMatch, seat: int | None, reference: str | None = None, rollouts: int | None = None
    ) -> "Reviewer":
        if seat is None:
            tables = match.players, *(stint.players for stint in match.earlier)
            seat = next((at for players in tables for at, player in enumerate(players) if player.kind != "bot"), 0)
        rollouts = study_of(game).rollouts(match.config) if rollouts is None else rollouts
        return cls(
            game,
            match,
            whole_number("The seat", seat, 0, game.seats - 1),
            reference_for(game, match.config, reference),
            whole_number("The number of rollouts", rollouts, 2, MOST_ROLLOUTS),
        )

    @property
    def stakes(self) -> float:
        return stakes_of(self.game, self.match.config)

    @property
    def in_a_dilemma(self) -> bool:
        return study_of(self.game).fair_bot(self.match.config) is not None

    def review(self, threads: int | None = None) -> Review:
        stakes = self.stakes  # on this thread, which compiles where Ctrl-C can reach it
        with ThreadPoolExecutor(thread_count(threads)) as pool:
            rows = pool.map(self.row, range(1, len(self.match.turns) + 1))
            return Review(rows, self.seat, self.reference, stakes, [*self.notes()])

    def row(self, turn: int) -> Json:
        """Turns count from 1."""
        before, decision = self.match.at(turn - 1), self.match.turns[turn - 1].decisions[self.seat]
        better = bot_decision(self.game, self.reference, before, self.seat).action
        move = self._played_less(turn, better)
        return {
            "turn": turn,
            "regret": 0.0 - move.own,
            "error": move.own_error,
            "verdict": verdict_on(move, self.stakes, in_a_dilemma=self.in_a_dilemma),
            "spillover": move.others,
            "spillover_error": move.others_error,
            "spillover_by_seat": move.by_seat,
            "reply": reply_for(self.game, before.state, self.seat, decision.action),
            "expert": reply_for(self.game, before.state, self.seat, better),
            "source": decision.source,
            "breaches": self.breaches(turn),
        }

    def breaches(self, turn: int) -> list[Json]:
        """Each promise broken in that turn, against the least move that would have kept it."""
        before, after = self.match.states[turn - 1 : turn + 1]
        action = self.game.engine.action.from_integers(self.match.turns[turn - 1].decisions[self.seat].action)
        priced = []
        for promise, keeping in study_of(self.game).breaches(before, after, self.seat, action):
            keys = "gain", "error", "spillover", "spillover_error", "spillover_by_seat"
            price = dict(zip(keys, self._played_less(turn, keeping), strict=True)) if keeping else dict.fromkeys(keys)
            priced.append({"promise": promise} | price)
        return priced

    def notes(self) -> Iterator[str]:
        reference, turns = self.reference, range(1, len(self.match.turns) + 1)
        yield (
            f"Each move is compared with that of the bot {reference}, from the same view. In that turn the others make "
            f"their recorded moves. From then on {reference} plays the seat, and built-in bots stay themselves."
        )
        if stood_in := {
            seat
            for turn in turns
            for seat, player in enumerate(self.match.players_in(turn))
            if seat != self.seat and not bot_of(self.game, player)
        }:
            yield f"The bot {reference} also stands in for the players of these seats: {sorted(stood_in)}."
        if self.game.engine.redraw:
            yield f"Both moves are played out on the same {self.rollouts:,} fresh draws of the chance still to come."
        else:
            yield f"{self.game.name} cannot draw its chance afresh, so each figure holds for its one future only."
        yield (
            "Rollouts start from the true state. So the regrets are fair on average, but one turn's also depends on "
            "what the seat could not see."
        )
        if self.in_a_dilemma:
            yield "This game holds a dilemma, so a move is described by what it cost the seat and gave the others."

    def _played_less(self, turn: int, other: tuple[int, ...]) -> Difference:
        played = [decision.action for decision in self.match.turns[turn - 1].decisions]
        if other == played[self.seat]:
            return Difference(0.0, 0.0, 0.0, 0.0, [0.0] * self.game.seats)
        bots = bots_playing_on(self.game, self.match, turn, self.seat, self.reference)
        futures = Futures(self.game, self.match.at(turn - 1), bots, self.rollouts)
        return Difference.of(futures.after(played) - futures.after(with_action(played, self.seat, other)), self.seat)
