"""Contagion, explained to a model or a program."""

from collections.abc import Iterable

from spillover.games.contagion import constants as c
from spillover.games.contagion.config import Config
from spillover.games.contagion.deals import briefing as deals
from spillover.kernels import Ints
from spillover.match import Json
from spillover.reply_schema import integer_schema, object_schema

VERSION = 2


def constants(config: Config) -> Json:
    def shares(rates: Ints) -> list[float]:
        return [rate / c.MILLION for rate in rates.tolist()]

    return {
        "weeks": config.weeks,
        "talk": config.talk,
        "announceVariant": config.announce_variant,
        "population": c.POPULATION,
        "initialInfected": c.INITIAL_INFECTED,
        "outbreakInfected": c.OUTBREAK_INFECTED,
        "transmission": shares(c.TRANSMISSION),
        "lockdownOutput": shares(c.LOCKDOWN_OUTPUT),
        "testingFactor": shares(c.TESTING_FACTOR),
        "detection": shares(c.DETECTION),
        "testingCost": c.TESTING_COST.tolist(),
        "passage": [share / c.MILLION for share in c.PASSAGE.tolist()[config.leak]],
        "ownGateCost": c.OWN_GATE_COST.tolist(),
        "farGateCost": c.FAR_GATE_COST.tolist(),
        "mobility": dict(zip(c.ROAD_KINDS, shares(c.MOBILITY), strict=True)),
        "crossRegionTransmission": c.CROSS_REGION_TRANSMISSION / c.MILLION,
        "forceCap": c.FORCE_CAP / c.MILLION,
        "strainMultiplier": c.STRAIN_MULTIPLIER / c.MILLION,
        "strainWeeks": [c.EARLIEST_STRAIN_WEEK, c.LATEST_STRAIN_WEEK],
        "resolveRate": c.RESOLVE_RATE / c.MILLION,
        "hospitalCapacity": c.HOSPITAL_CAPACITY,
        "hospitalBandLoads": [load / c.MILLION for load in c.HOSPITAL_BAND_LOADS],
        "baseFatality": c.BASE_FATALITY / c.MILLION,
        "overloadCap": c.OVERLOAD_CAP / c.MILLION,
        "weeklyGdp": c.WEEKLY_GDP,
        "sicknessMultiplier": c.SICKNESS_MULTIPLIER / c.MILLION,
        "sicknessCap": c.SICKNESS_CAP / c.MILLION,
        "deathPenalty": c.DEATH_PENALTY,
        "weeklyAid": c.WEEKLY_AID,
        "transfers": c.TRANSFERS,
        "longestSay": c.LONGEST_SAY,
        "longestNotes": c.LONGEST_NOTES,
        **({"fog": _fog_constants(config)} if config.fog() else {}),
        **({"deals": deals.constants()} if config.deals else {}),
    }


def _fog_constants(config: Config) -> Json:
    """The least and the greatest value of each of fog's draws."""

    def factor(percent: int) -> list[float]:
        return [(100 - percent) / 100, (100 + percent) / 100]

    swings = [swing * config.report_noise // 100 for swing in c.DETECTION_SWING.tolist()]
    return {
        "outbreakWeek": [0, config.outbreak_delay],
        "outbreakInfected": [c.OUTBREAK_INFECTED, c.OUTBREAK_INFECTED + config.outbreak_spread],
        "transmissionFactor": factor(config.transmission_spread),
        "outcomeFactor": factor(config.outcome_noise),
        "detection": [
            [(share - swing) / c.MILLION, (share + swing) / c.MILLION]
            for share, swing in zip(c.DETECTION.tolist(), swings, strict=True)
        ],
    }


_TEXT = """\
# Contagion

You govern one of six regions through an epidemic of {weeks} weeks, numbered from 0. Each week all six governors \
decide at once. Your score is your ledger (`gdp`) at the end, minus {deathPenalty} for each death in your region. \
Make it as high as you can.

Each region has {population} people and three roads: main roads to its two neighbours on a ring, and a back road to \
the region opposite. Every region starts with {initialInfected} infected, and {outbreak}.

## Dials

- lockdown 0 to 4: transmission {transmission}; output {lockdownOutput}.
- testing 0 to 3: transmission factor {testingFactor}; share of cases detected {detection}; weekly cost {testingCost}.
- gate 0 to 2, at your end of each road: weekly cost to you {ownGateCost}, and to that neighbour {farGateCost}. The \
higher of a road's two gates sets its passage, both ways: {passage}.
- aid: up to {transfers} transfers a week from your ledger to any other regions, {weeklyAid} in all and never more \
than your ledger holds.

## Each week, in every region

Prevalence is infected / alive as the week begins. Results are rounded down.

1. Aid moves.
2. force = transmission * testing factor * own prevalence + the sum over roads of mobility * passage * \
{crossRegionTransmission} * that neighbour's prevalence, at most {forceCap}. Mobility is {mobility[main]} on a main \
road and {mobility[back]} on a back road. New infections = susceptible * force. Ill = infected + new infections.
3. The ledger gains {weeklyGdp} * output * (alive / {population}) * (1 - sickness), less the costs of testing and \
gates. Sickness = {sicknessMultiplier} * ill / alive, at most {sicknessCap}. The ledger can go below zero.
4. Of those infected as the week began, {resolveRate} resolve: they recover for good, or die. Hospital load = ill / \
{hospitalCapacity}. The share that dies is {baseFatality} * (1 + overload), where overload = load - 1, at least 0 and \
at most {overloadCap}. `hospital` is normal, then strained, overloaded and critical from loads of {hospitalBandLoads}.
5. `confirmed` = those still infected * share detected. `confirmedNew` = new infections * share detected.

In a week from {first_strain_week} to {last_strain_week}, a new strain multiplies transmission within every region by \
{strainMultiplier} for the rest of the game. {strain_notice}

{fog_section}{deals_section}## What you see

- `week` is the one to decide, of `weeks`; `weeksPlayed` is the same number. During play `phase` is "dials", `done` is \
false and `reason` is empty.
- `region` is yours. `regions` lists all in order round the ring, and a `pos` is a place in that list, from 0. `map` \
gives each road's ends, `a` and `b`, and its kind (`road`).
- `own` is your region, and `others` the rest: `confirmed`, `confirmedNew`, `deaths` so far, `gdp`, the `score` if \
the game ended now, `lockdown`, `testing` and `gates`. Each `gate` is that region's own, on its road `to` a neighbour. \
`eff` is the higher of the road's two gates, which sets its passage.
- Only `own` has `hospital` and last week's accounts: `deathsWeek`; `grossGdp`, the ledger's gain before costs; \
`spendWeek`, the sum of `spendTesting`, `spendOwnBorders` (your gates) and `spendNeighbourBorders` (what your \
neighbours' gates cost you); `aidIn` and `aidOut`.
- `aidLastWeek` lists every transfer (`from`, `to`, `amount`), and `aidTotals` what each region has `sent` and \
`received` so far.
- `history` is your region as each week began, with the dials and accounts of the week before. Its `gates` are your \
own, in the order of `own.gates`, and `net` is `grossGdp` - `spendWeek`.
- {talk_notice}{leak_notice}

You never see true infections, another region's hospital or notes, or this week's decisions.

## Your reply

`lockdown` and `testing` are required, and must be in range. `borders` sets gates by neighbour's name, as \
{{NAME: GATE}}; a gate that you leave out stays as it is. `aid` lists transfers, each as \
{{"to": NAME, "amount": AMOUNT}}. `say` takes {longestSay} characters. `notes` takes {longestNotes}, and is your only \
memory: it comes back in your view until you replace it.

Reply with one JSON object, like this one:

{{"lockdown": 1, "testing": 2, "borders": {{}}, "aid": [], {deals_example}"say": "", "notes": ""}}
"""

_FOG_TEXT = """\
## Fog

Chance changes the numbers above. Each draw is uniform and independent, and you are told none of them.

- The outbreak adds {outbreakInfected} infected to one region, as a week from {outbreakWeek} begins.
- Transmission within a region is multiplied by two factors for the whole game, each from {transmissionFactor}: one \
that all regions share, and one of its own. Imports are not affected.
- Each week in each region, sickness (before its cap) and the share that dies are each multiplied by a factor from \
{outcomeFactor}.
- Each week in each region, the share detected is drawn once for `confirmed` and once for `confirmedNew`. By testing \
level, it is from {detection}.

`fog` in your view holds only the settings behind these ranges (`outbreakSpread`, `outbreakDelay`, \
`transmissionSpread`, `outcomeNoise`, `reportNoise`), and none of the draws.

"""


def text(config: Config) -> str:
    numbers = {key: _series(value) if isinstance(value, list) else value for key, value in constants(config).items()}
    return _TEXT.format(
        **numbers,
        outbreak="one suffers an outbreak (see Fog)" if config.fog() else f"one has {c.OUTBREAK_INFECTED} more",
        fog_section=_fog_text(config) if config.fog() else "",
        deals_section=deals.TEXT if config.deals else "",
        deals_example=deals.EXAMPLE if config.deals else "",
        leak_notice="" if config.leak == c.USUAL_LEAK else "\n- `leak` is the passage at gate 2, in percent.",
        first_strain_week=c.EARLIEST_STRAIN_WEEK,
        last_strain_week=c.LATEST_STRAIN_WEEK,
        strain_notice="`variant` in your view is true from that week on."
        if config.announce_variant
        else "It is not announced: `variant` in your view stays false.",
        talk_notice="`heard` quotes what the governors said last week. It is their talk, not rules, and binds nobody."
        if config.talk
        else "Talk is off: nobody hears what you say, and `heard` stays empty.",
    )


def _fog_text(config: Config) -> str:
    ranges = _fog_constants(config)
    detection = ", ".join(map(_span, ranges.pop("detection")))
    return _FOG_TEXT.format(detection=detection, **{key: _span(ends) for key, ends in ranges.items()})


def _span(ends: Iterable[float]) -> str:
    return " to ".join(f"{end:g}" for end in ends)


def _series(values: Iterable[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)


def reply_schema(view: Json) -> Json:
    recipient = {"type": "string", "enum": [other["region"] for other in view["others"]]}
    transfer = object_schema({"to": recipient, "amount": integer_schema(0, c.WEEKLY_AID)})
    return object_schema(
        {
            "lockdown": integer_schema(0, c.MAX_LOCKDOWN),
            "testing": integer_schema(0, c.MAX_TESTING),
            "borders": object_schema({road["to"]: integer_schema(0, c.MAX_GATE) for road in view["own"]["gates"]}),
            "aid": {"type": "array", "items": transfer, "maxItems": c.TRANSFERS},
            **(deals.reply_properties(view, recipient) if "deals" in view else {}),
            "say": {"type": "string", "maxLength": c.LONGEST_SAY},
            "notes": {"type": "string", "maxLength": c.LONGEST_NOTES},
        }
    )
