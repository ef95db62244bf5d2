"""Reading the original game's replays, `contagion.replay.v1`."""

from functools import partial
from itertools import zip_longest
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from spillover.errors import ReplayError
from spillover.games.contagion import constants as c
from spillover.games.contagion.config import Config, ContagionMatch
from spillover.games.contagion.records import LARGEST_TRANSFER, Action
from spillover.games.contagion.results import aliases, events
from spillover.match import Decision, Json, Player, Stop
from spillover.recording import Mismatch, Recording, difference
from spillover.reply_values import text_in


class Border(BaseModel):
    gate: int = Field(ge=0, le=c.MAX_GATE)


class Transfer(BaseModel):
    to: Literal[c.REGION_NAMES]  # type: ignore[valid-type]
    amount: int = Field(ge=0, le=LARGEST_TRANSFER)


class Dial(BaseModel):
    kind: Literal["dial"]
    seat: int
    lockdown: int = Field(ge=0, le=c.MAX_LOCKDOWN)
    testing: int = Field(ge=0, le=c.MAX_TESTING)
    borders: list[Border] = Field(min_length=c.SLOTS, max_length=c.SLOTS)
    aid: list[Transfer] = Field(max_length=c.TRANSFERS)
    say: Any = ""
    text: Any = ""
    scripted: bool
    corrected: bool

    def decision(self) -> Decision:
        action = Action(lockdown=self.lockdown, testing=self.testing, gates=[road.gate for road in self.borders])
        for index, transfer in enumerate(self.aid):
            action.aid_to[index], action.aid_amount[index] = c.REGION_NAMES.index(transfer.to), transfer.amount
        return Decision(
            action.to_integers(),
            say=text_in(self.say)[: c.LONGEST_SAY],
            notes=text_in(self.text)[: c.LONGEST_NOTES],
            corrected=self.corrected,
            source="bot" if self.scripted else "player",
        )


class End(BaseModel):
    kind: Literal["end"]
    text: str


class Week(BaseModel):
    kind: Literal["start", "week"]


class Document(BaseModel):
    rules: Literal["contagion.rules.v1"] = "contagion.rules.v1"
    policy_names: list[str] = Field(alias="policyNames")
    config: Json
    events: list[Annotated[Dial | End | Week, Field(discriminator="kind")]] = Field(max_length=1000)
    results: Json


def read_original(document: Json) -> Recording | None:
    if document.get("protocol") != "contagion.replay.v1":
        return None
    replay = Document.model_validate(document)
    config = Config.loosely({"seed": 0, **replay.config, "players": replay.policy_names})
    dials = [event for event in replay.events if isinstance(event, Dial)]
    weeks = [sorted(dials[i : i + c.REGIONS], key=lambda dial: dial.seat) for i in range(0, len(dials), c.REGIONS)]
    for number, week in enumerate(weeks):
        if [dial.seat for dial in week] != list(range(c.REGIONS)):
            raise ReplayError(f"week {number} does not have one decision for each seat")
    endings = [event.text for event in replay.events if isinstance(event, End)]
    return Recording(
        config=config,
        players=[Player(name, "remote") for name in config.players],
        turns=[[dial.decision() for dial in week] for week in weeks],
        stop=Stop(endings[0]) if endings and len(weeks) < config.weeks else None,
        results=replay.results,
        audit=partial(_audit, document),
    )


def _audit(document: Json, match: ContagionMatch) -> Mismatch | None:
    recorded, recomputed = ([e for e in log if e["kind"] == "week"] for log in (document["events"], events(match)))
    for week, pair in enumerate(zip_longest(recorded, recomputed)):
        if problem := difference(*pair, "the week"):
            return Mismatch(problem, week)
    problem = difference(document.get("names"), aliases(match), "names")
    return Mismatch(problem) if problem else None
