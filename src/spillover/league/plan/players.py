"""From a plan's table for a seat to someone who can be seated, and known again in a later run."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from spillover.bots.batch import Batch
from spillover.config import BaseConfig
from spillover.errors import InputError
from spillover.game import Game
from spillover.league.plan.code_players import CodePlayer, code_in_file, code_in_module, code_of
from spillover.league.plan.schema import SeatSection, TomlTable
from spillover.league.plan.sources import FileSet, digest_of_text
from spillover.league.spec import Profile
from spillover.seats.code.importer import Code
from spillover.seats.model.options import Model
from spillover.seats.spec import SeatSpec
from spillover.util.files import expand_home

MODEL_OPTIONS = [key for key in Model.model_fields if key not in ("model", "name")]
SEAT_KEYS = [*SeatSection.model_fields, *MODEL_OPTIONS]

# How a model is reached and paid for, and where its prompts were read, is no part of how it plays. All else is.
_NOT_IN_IDENTITY = {"base_url", "api_key_env", "price", "timeout", "retries", "prompt_file", "briefing_file"}
PROBE_SEEDS = 8


@dataclass(frozen=True)
class Entrant:
    name: str
    choice: str | Model | Code
    profile: Profile
    files: FileSet
    modules: FileSet

    @property
    def model(self) -> Model | None:
        return self.choice if isinstance(self.choice, Model) else None

    def paths(self) -> list[Path]:
        return [*self.modules.files, *self.files.files]

    def check_unedited(self) -> None:
        """Code can import or open a file at any time, so an edit in the middle of a run would take effect."""
        for what, snapshot in ("source", self.modules), ("'files'", self.files):
            if not snapshot.holds():
                raise InputError(
                    f"The {what} of '{self.name}' changed during the run. Undo that, and repeat the command."
                )


class Entrants:
    """Reads the seats of one plan. Paths are relative to `folder`, and code has `wait` seconds to load."""

    def __init__(self, folder: Path, wait: float) -> None:
        self._folder, self._wait = folder, wait
        self._code_named = cache(self._load_named)  # once for all games

    def read(self, name: str, table: TomlTable, game: Game, config: BaseConfig) -> Entrant:
        options = {key: value for key, value in table.items() if key in MODEL_OPTIONS}
        choice, own_keys = table.get("seat"), {key: value for key, value in table.items() if key not in options}
        section = SeatSection.read(own_keys | {"seat": ""} if callable(choice) else own_keys)
        spec = SeatSpec.of(choice if callable(choice) else section.seat.strip(), game)
        files = FileSet([_beside(self._folder, path) for path in section.files])
        declared = {"revision": section.revision, "files": files.digest if files.files else None}
        if isinstance(spec.player, Model):
            model = _model(spec.player.model, options | {"name": name or None}, self._folder)
            profile = Profile(kind="model", seat=model.model, identity=_of_model(model, game, config) | declared)
            return Entrant(name, model, profile, files, FileSet([]))
        if options:
            raise InputError(f"The key '{next(iter(options))}' is for a model, and '{spec.name}' is not one.")
        if spec.kind == "human":
            raise InputError("A person cannot play in a league. `spillover serve` seats one.")
        if isinstance(spec.player, str):
            identity = {"seat": spec.player, "behaviour": behaviour_of(game, config, spec.player)}
            profile = Profile(kind="bot", seat=spec.player, identity=identity | declared)
            return Entrant(name, spec.player, profile, files, FileSet([]))
        player = self._code_named(spec.player) if isinstance(spec.player, Code) else code_of(spec.player, self._wait)
        identity = {"seat": player.shown, "source": player.source, "modules": player.modules.digest}
        profile = Profile(kind="code", seat=player.shown, identity=identity | declared)
        return Entrant(name, player.code, profile, files, player.modules)

    def _load_named(self, code: Code) -> CodePlayer:
        source, name = code.source, code.name
        if code.is_file:
            return code_in_file(_beside(self._folder, source), name, self._wait)
        if "." not in source and (file := _beside(self._folder, f"{source}.py")).is_file():
            return code_in_file(file, name, self._wait)
        return code_in_module(source, name, self._folder.resolve(), self._wait)


def default_options() -> dict[str, Any]:
    """The options that count towards a model's identity, as a model has them that was given none."""
    return _options_of(Model("openai:any"))


def behaviour_of(game: Game, config: BaseConfig, bot: str) -> str:
    """A digest of how a built-in bot plays a few episodes, which outlives any release that leaves the bot as it is."""
    batch = Batch(game, config, [bot] * game.seats, np.arange(PROBE_SEEDS), measures=False)
    batch.run(1, None)
    return digest_of_text(str(batch.scores.tolist()))


def _model(seat: str, options: TomlTable, folder: Path) -> Model:
    paths = {
        key: _beside(folder, path) for key, path in options.items() if key.endswith("_file") and isinstance(path, str)
    }
    return Model(seat, **options | paths)


def _of_model(model: Model, game: Game, config: BaseConfig) -> dict[str, Any]:
    told = {"game's briefing": digest_of_text(game.briefing.text(config)) if model.briefing is None else None}
    options = _options_of(model)
    as_sent = {key: options[key].strip() for key in ("prompt", "briefing") if options[key]}
    return {"seat": model.model} | options | as_sent | told


def _options_of(model: Model) -> dict[str, Any]:
    return model.model_dump(mode="json", include=set(MODEL_OPTIONS) - _NOT_IN_IDENTITY)


def _beside(folder: Path, path: str) -> Path:
    return (folder / expand_home(path.replace("\\", "/"))).resolve()
