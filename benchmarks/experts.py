"""Each game's expert beside its best blind policy and its fallback bot, on seeds that no search used."""

import numpy as np

import spillover
from spillover.games import find_game, game_names
from spillover.study import study_of
from spillover.util.intervals import mean_with_interval

SEEDS = range(1_000_000, 1_010_000)
EXTRA_SETTINGS = {"contagion": [("standard", {"announceVariant": True})]}
ALSO_AS_SHARES = ("gridlocks",)  # measures for which it matters how many episodes have any


def shown(values):
    mean, _, high = mean_with_interval(values)
    digits = 0 if abs(mean) >= 1000 else 2
    return f"{mean:,.{digits}f}" + ("" if high is None else f" ± {high - mean:,.{digits}f}")


def row(label, *cells):
    print(f"  {label:<28}" + "".join(f"{cell:>26}" for cell in cells), flush=True)


def whole_tables(game, play):
    """Where all share one score, a bot is judged by a table of its own kind. The last has one expert in seat 0."""
    tables = {bot: play([bot] * game.seats) for bot in game.bots}
    tables["one expert"] = play([study_of(game).expert_bot])
    row("whole tables", *tables)
    row("score", *(shown(scores[:, 0]) for scores, _ in tables.values()))
    layout = game.engine.measures.dtype
    for name in (name for name in layout.names if not layout[name].shape):
        row(name, *(shown(measures[name]) for _, measures in tables.values()))
        if name in ALSO_AS_SHARES:
            row(f"episodes with {name}", *(f"{np.mean(measures[name] > 0):.1%}" for _, measures in tables.values()))


def one_among_fallbacks(game, play):
    study, fallback = study_of(game), game.fallback_bot
    has_roles = "role" in game.engine.measures.dtype.names
    bots = [bot for bot in (study.expert_bot, study.blind_bot) if bot in game.bots]
    baseline, measures = play([fallback] * game.seats)
    # With roles the bot takes each seat in turn, so that every seed counts once for every role.
    seats = range(game.seats if has_roles else 1)
    roles = measures["role"][:, seats] if has_roles else np.zeros((len(SEEDS), 1), int)
    names = [study.place_names[role] if study.place_names else f"role {role}" for role in np.unique(roles)]

    def report(label, by_seat):
        values = np.column_stack(by_seat)
        row(label, *(shown(values[roles == role]) for role in np.unique(roles)))

    def others(scores, seat):
        return np.delete(scores, seat, axis=1).sum(axis=1)

    if has_roles:
        row("", *names)
    alone = {bot: [play([fallback] * seat + [bot])[0] for seat in seats] for bot in bots}
    for bot, tables in alone.items():
        report(f"one {bot}", [tables[seat][:, seat] for seat in seats])
    report(f"one {fallback}", [baseline[:, seat] for seat in seats])
    experts, _ = play([study.expert_bot] * game.seats)
    report("the expert's self-play", [*experts.T] if has_roles else [experts.mean(axis=1)])
    report("the expert's spillover", [others(alone[study.expert_bot][seat] - baseline, seat) for seat in seats])


def player(game, variant, config):
    return lambda seats: spillover.simulate(game, seats, seeds=SEEDS, variant=variant, config=config, measures=True)


def main():
    print(f"Means with 95% intervals over {len(SEEDS):,} seeds from {SEEDS.start:,}, among each game's fallback bots.")
    print("Spillover is what the other seats gain together when the expert takes one fallback bot's place.")
    for game in map(find_game, game_names()):
        if study_of(game).expert_bot not in game.bots:
            continue
        for variant, config in [*((name, {}) for name in game.config.variants), *EXTRA_SETTINGS.get(game.name, [])]:
            print(game.name, variant, *(f"{key}={value}" for key, value in config.items()))
            (whole_tables if game.shared_score else one_among_fallbacks)(game, player(game.name, variant, config))
