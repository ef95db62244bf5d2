"""A state in the words of the original's test data."""

from spillover.games.signals.constants import RESULT_NAMES
from spillover.games.signals.rules.snapshot import Snapshot, take_snapshot

SIGNAL_COLUMNS = (
    *("phase", "clear_left", "ticks_in_phase", "requested", "verb", "order_phase", "delay"),
    *("override_left", "override_phase", "result"),
)
CAR_COLUMNS = (
    *("slot", "link", "cell", "wait_ticks", "clean_crossings", "blocked_by_phase", "destination", "spawn_tick"),
    *("blocked_by_spillback", "wait_since_crossing", "stops", "credited", "moved"),
)


def snapshot_of(state):
    snapshot = Snapshot()
    take_snapshot(state, snapshot)
    return snapshot


def totals(state):
    snapshot = snapshot_of(state)
    return {
        "tick": state.tick,
        "throughput": state.throughput,
        "demandGenerated": state.demand_generated,
        "rejected": state.rejected,
        "onLinks": int((snapshot.raw["links"]["cells"] >= 0).sum()),
        "queued": int(snapshot.raw["gates"]["queued"].sum()),
        "crossings": state.crossings,
        "networkWaitTicks": snapshot.network_wait_ticks,
        "seatWaitTicks": snapshot.seat_wait_ticks.tolist(),
        "served": state.served.tolist(),
        "travelTicksTotal": state.travel_ticks_total,
        "stopsTotal": state.stops_total,
        "greenWaves": state.green_waves,
        "spillbacks": state.spillbacks,
        "spillbackTicks": state.spillback_ticks,
        "gridlocks": int(state.ring != 0),
        "gridlockTicks": state.gridlock_ticks,
        "starvations": state.starvations,
        "deferredSwitches": state.deferred_switches,
        "phaseChanges": state.phase_changes.tolist(),
        "ordersRejected": state.orders_rejected.tolist(),
        "stallTicks": state.stall_ticks,
    }


def trace_line(state):
    snapshot = snapshot_of(state)
    links, cars = snapshot.raw["links"], snapshot.raw["cars"][: snapshot.car_count]
    signals = snapshot.signals.plain() | {"ticks_in_phase": snapshot.ticks_in_phase.tolist()}
    signals["result"] = [RESULT_NAMES[result] for result in signals["last_result"]]
    return {
        "tick": state.tick,
        "hash": f"{state.hash:016x}",
        "signals": [[*row] for row in zip(*map(signals.get, SIGNAL_COLUMNS), strict=True)],
        "cells": [link.cells.tolist()[: link.length] for link in snapshot.links],
        "queueLen": links["queue"].tolist(),
        "fullTicks": links["full_ticks"].tolist(),
        "gateQueues": [gate.cars.tolist()[: gate.queued] for gate in snapshot.gates],
        "cars": [list(row) for row in cars[list(CAR_COLUMNS)].tolist()],
        "fullLinks": links["full_ticks"].nonzero()[0].tolist(),
        "ring": links["in_ring"].nonzero()[0].tolist(),
        "state": totals(state),
    }
