"""From a plan's table for a seat to someone who can be seated, and known again in a later run."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from spillover.batch import Batch
from spillover.config import BaseConfig
from spillover.errors import InputError, unknown
from spillover.game import Game
from spillover.league.sources import digest_of, files_under, modules_of
from spillover.league.syntax import SeatSection, Table
from spillover.league.terms import Profile
from spillover.seats.model.options import Model, is_model

MODEL_OPTIONS = [key for key in Model.model_fields if key not in ("model", "name")]
SEAT_KEYS = [*SeatSection.model_fields, *MODEL_OPTIONS]

# How a model is reached and paid for is no part of how it plays.
_PLAYING_OPTIONS = {"prompt", "briefing", "max_tokens", "temperature", "reasoning_effort", "extra", "constrained"}
PROBE_SEEDS = 8


@dataclass(frozen=True)
class Entrant:
    name: str
    choice: str | Model
    profile: Profile
    modules: dict[str, Path] = field(default_factory=dict)
    files: tuple[Path, ...] = ()

    @property
    def model(self) -> Model | None:
        return self.choice if isinstance(self.choice, Model) else None

    def check_unedited(self) -> None:
        """Code is loaded for each episode, so an edit in the middle of a run would take effect."""
        if (
            self.modules
            and all(map(Path.is_file, self.modules.values()))
            and _source(self.modules) != self.profile.identity["source"]
        ):
            raise InputError(f"The source of '{self.name}' changed during the run. Undo that, and repeat the command.")


def entrant_from(name: str, table: Table, game: Game, config: BaseConfig, folder: Path) -> Entrant:
    """Paths are relative to `folder`."""
    options = {key: value for key, value in table.items() if key in MODEL_OPTIONS}
    section = SeatSection.read({key: value for key, value in table.items() if key not in options})
    seat = section.seat.strip()
    files = tuple(file for path in section.files for file in files_under(_beside(folder, path)))
    declared = {"revision": section.revision, "files": digest_of(files) if files else None}
    if is_model(seat):
        model = _model(seat, options, folder)
        return Entrant(
            name, model, Profile(kind="model", seat=seat, identity=_of_model(model, game, config) | declared)
        )
    if options:
        raise InputError(f"The key '{next(iter(options))}' is for a model, and '{seat}' is not one.")
    if seat in game.bots:
        identity = {"seat": seat, "behaviour": behaviour_of(game, config, seat)}
        return Entrant(name, seat, Profile(kind="bot", seat=seat, identity=identity | declared))

    source, _, attribute = seat.rpartition(":")
    if not source or not attribute.isidentifier():
        raise unknown(f"{game.name} bot or seat", seat, [*game.bots, "openai:MODEL", "anthropic:MODEL", "FILE.py:NAME"])
    file = _beside(folder, source if source.lower().endswith(".py") else source.replace(".", "/") + ".py")
    source = str(file) if file.is_file() or source.lower().endswith(".py") else source
    modules = modules_of(source, attribute)
    shown = f"{Path(source).name}:{attribute}"
    identity = {"seat": shown, "source": _source(modules)}
    profile = Profile(kind="code", seat=shown, identity=identity | declared)
    return Entrant(name, f"{source}:{attribute}", profile, modules, files)


def behaviour_of(game: Game, config: BaseConfig, bot: str) -> str:
    """A digest of how a built-in bot plays a few episodes, which outlives any release that leaves the bot as it is."""
    batch = Batch(game, config, [bot] * game.seats, np.arange(PROBE_SEEDS), measures=False)
    batch.run(1, None)
    return _digest(str(batch.scores.tolist()))


def _source(modules: dict[str, Path]) -> str:
    return digest_of(path for _, path in sorted(modules.items()))


def _model(seat: str, options: Table, folder: Path) -> Model:
    paths = {
        key: _beside(folder, path) for key, path in options.items() if key.endswith("_file") and isinstance(path, str)
    }
    return Model(seat, **options | paths)


def _of_model(model: Model, game: Game, config: BaseConfig) -> dict[str, Any]:
    told = {"game's briefing": _digest(game.briefing.text(config)) if model.briefing is None else None}
    options = model.model_dump(mode="json", include=_PLAYING_OPTIONS)
    as_sent = {key: options[key].strip() for key in ("prompt", "briefing") if options[key]}
    return {"seat": model.model} | options | as_sent | told


def _beside(folder: Path, path: str) -> Path:
    return (folder / Path(path.replace("\\", "/")).expanduser()).resolve()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
