"""The kernels that a browser calls, and the records that it reads."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from spillover.board import Board
from spillover.game import Game
from spillover.kernels import EventLog, Record, f64, kernel
from spillover.kernels.events import EVENT_WIDTH
from spillover.match import Json
from spillover.util.validation import limits_of

INTEGER, REAL, FLAG = np.dtype(np.int64), np.dtype(np.float64), np.dtype(np.bool_)


class Export(NamedTuple):
    kernel: Callable[..., Any]
    arguments: tuple[np.dtype[Any], ...]
    result: np.dtype[Any] | None = None


def exports_of(game: Game) -> dict[str, Export]:
    engine, state = game.engine, game.engine.state.dtype
    act, tick, score = engine.act, engine.tick, engine.score

    # A game may return any kind of number. These fix the kinds that a page gets.
    @kernel
    def act_to_flag(state: Any, seat: int, action: Any) -> bool:
        return bool(act(state, seat, action))

    @kernel
    def tick_to_flag(state: Any, log: EventLog) -> bool:
        return bool(tick(state, log))

    @kernel
    def score_to_real(state: Any, seat: int) -> float:
        return f64(score(state, seat))

    exports = {
        "reset": Export(engine.reset, (state, _params_of(game).dtype, INTEGER)),
        "act": Export(act_to_flag, (state, INTEGER, engine.action.dtype), FLAG),
        "tick": Export(tick_to_flag, (state, EventLog.dtype), FLAG),
        "updateHash": Export(engine.update_hash, (state,)),
        "score": Export(score_to_real, (state, INTEGER), REAL),
    }
    board: Board | None = game.part("board")
    if board and board.snapshot and board.take_snapshot:
        exports["takeSnapshot"] = Export(board.take_snapshot, (state, board.snapshot.dtype))
    return exports


def manifest_of(game: Game) -> Json:
    """All that a page must know to read this game's replays and to drive its module."""
    engine, params = game.engine, _params_of(game)
    board: Board | None = game.part("board")
    stated = board.param_limits if board else {}
    return {
        "name": game.name,
        "summary": game.summary,
        "magic": list(game.replay_format.magic),
        "seats": game.seats,
        "sharedScore": game.shared_score,
        "stopEndings": game.stop_endings,
        "state": layout_of(engine.state.dtype),
        "action": layout_of(engine.action.dtype),
        "log": layout_of(EventLog.dtype),
        "eventWidth": EVENT_WIDTH,
        "snapshot": layout_of((board.snapshot or engine.state).dtype) if board else None,
        "actionLimits": [*_flat_limits(engine.action.dtype, engine.action_limits.__getitem__)],
        "shortAction": game.replay_format.short_action,
        "paramLimits": [*_flat_limits(params.dtype, lambda name: stated.get(name) or limits_of(game.config, name))],
    }


def layout_of(dtype: np.dtype[Any]) -> Json:
    """Where each number of a record lies, as `records.js` reads it."""
    if dtype.subdtype:
        item, (length, *inner) = dtype.subdtype
        return {"size": dtype.itemsize, "length": length, "item": layout_of(np.dtype((item, tuple(inner))))}
    if dtype.fields:
        fields = {name: {"offset": field[1], **layout_of(field[0])} for name, field in dtype.fields.items()}
        return {"size": dtype.itemsize, "fields": fields}
    return {"size": dtype.itemsize, "type": dtype.name}


def _params_of(game: Game) -> type[Record]:
    return type(game.config.resolve(seed=0).params())


def _flat_limits(record: np.dtype[Any], limits_by_name: Callable[[str], tuple[Any, Any]]) -> Iterator[Json]:
    """The range of each run of a record's flat integers. A bound that is not known is None."""
    for name in record.names or ():
        item, count = record[name].base, math.prod(record[name].shape)
        if item.names:
            yield from [*_flat_limits(item, limits_by_name)] * count
        else:
            yield {"name": name, "count": count, "range": limits_by_name(name)}
