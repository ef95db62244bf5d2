"""Contagion, explained to a person. Weeks count from 1 here, as they do on the page."""

from spillover.games.contagion import constants as c
from spillover.games.contagion.briefing import constants
from spillover.games.contagion.config import Config
from spillover.match import Json
from spillover.util.formatting import markdown_table, percent

VARIANTS = {
    "standard": "The plain game. Reports miss cases, but always the same share of them.",
    "sprint": "The plain game, cut short.",
    "fog": "Reports are noisy, and the outbreak's week, size and speed are unknown.",
    "commons": "Fog with leaky gates, so that you need your neighbours. You can make pledges and offers.",
}

_TEXT = """\
## The goal

You govern one of six regions through {weeks} weeks of an epidemic. **Your score is the money in your ledger at the \
end, less {deathPenalty} for each death in your region.** Each week, all six governors decide at the same time.

A healthy, open region earns {weeklyGdp:,} a week. Whatever slows the disease costs money, and so does the disease: \
each 1% of your people who are ill takes {sicknessMultiplier:g}% off your income, up to {sickness_cap}.

## What you decide

**Lockdown** slows the spread inside your region, and your income with it.

{lockdown}

**Testing** slows it too, and decides how much of it you see.

{testing}

**Gates** stand at both ends of your three roads, and the tighter of a road's two gates counts, both ways. Your \
neighbours' gates cost you money, as yours cost them.

{gates}

**Aid** is money from your ledger for any other regions: up to {transfers} gifts a week, and {weeklyAid} in all. \
Everyone sees who gave what.

{talk_text}
{deals}
## The disease

- Each region has {population:,} people, and begins with {initialInfected} of them infected. {outbreak}
- With no lockdown or testing, 100 cases make about {new_cases} new ones a week, until few people are left to catch it.
- It also comes in by road. The back road, to the region opposite, carries {back_road} as much as a main road.
- Each week {resolve_rate} of the infected recover for good, or die. Of those, {fatality} die while the hospitals cope.
- Hospitals cope with {hospitalCapacity:,} ill people. With twice as many, twice the share die, and so on up to \
{worst_fatality}. They show as strained from {bands[0]:,} ill, overloaded from {bands[1]:,} and critical from \
{bands[2]:,}.
{strain}
{fog_text}
## What you can see

Every region's reported cases, deaths, ledger, lockdown, testing and gates are public. Only you see the state of your \
hospitals. **Nobody sees the true number of cases**, or what the others are deciding this week.
"""

_DEALS = """
## Deals

Deals bind nobody: nothing is set or paid for you, and there is no fine. But everyone sees them from the next week \
on, and sees who kept their word.

- **A pledge** says that you will hold your lockdown and testing at least so high, for some weeks from the next. It \
is broken as soon as either is lower. You can have one at a time.
- **An offer** promises a region aid if it holds its lockdown and testing at least so high next week. If it does, the \
aid is due the week after, and you must send it yourself. You can make {deals[offers]} a week, one to a region, for \
{weeklyAid} in all.
- No deal can run past the last week.
"""


def text(config: Config) -> str:
    numbers = constants(config)
    return _TEXT.format(
        **numbers | {"deals": _DEALS.format(**numbers) if config.deals else ""},
        **_tables(numbers),
        sickness_cap=percent(numbers["sicknessCap"]),
        talk_text=f"**Talk** is one line a week, of up to {c.LONGEST_SAY} characters, which everyone reads the week "
        "after. It binds nobody, and built-in bots ignore it."
        if config.talk
        else "There is no talk in this game.",
        outbreak=_outbreak(config),
        new_cases=round(100 * numbers["transmission"][0]),
        back_road=percent(numbers["mobility"]["back"] / numbers["mobility"]["main"]),
        resolve_rate=percent(numbers["resolveRate"]),
        fatality=percent(numbers["baseFatality"]),
        worst_fatality=percent(numbers["baseFatality"] * (1 + numbers["overloadCap"])),
        bands=[round(load * c.HOSPITAL_CAPACITY) for load in numbers["hospitalBandLoads"]],
        strain=_strain(config, numbers),
        fog_text=_fog(config),
    )


def _tables(numbers: Json) -> dict[str, str]:
    spread, found = numbers["transmission"], [*map(percent, numbers["detection"])]
    if "fog" in numbers:
        found = [" to ".join(map(percent, sorted({*ends}))) for ends in numbers["fog"]["detection"]]
    lockdown = {
        "Level": range(len(spread)),
        "Spread": [f"{rate / spread[0]:.0%}" for rate in spread],
        "Income": map(percent, numbers["lockdownOutput"]),
    }
    testing = {
        "Level": range(len(found)),
        "Spread": map(percent, numbers["testingFactor"]),
        "Cases found": found,
        "Cost a week": numbers["testingCost"],
    }
    gates = {
        "Gate": ["Open", "Screened", "Closed"],
        "Traffic that passes": map(percent, numbers["passage"]),
        "Cost a week to you": numbers["ownGateCost"],
        "To that neighbour": numbers["farGateCost"],
    }
    return {"lockdown": markdown_table(lockdown), "testing": markdown_table(testing), "gates": markdown_table(gates)}


def _outbreak(config: Config) -> str:
    most = f" to {c.OUTBREAK_INFECTED + config.outbreak_spread:,}" if config.outbreak_spread else ""
    when = f"in one of the first {config.outbreak_delay + 1} weeks" if config.outbreak_delay else "at the start"
    return f"One region gets an outbreak of {c.OUTBREAK_INFECTED:,}{most} more {when}."


def _strain(config: Config, numbers: Json) -> str:
    if config.weeks <= c.EARLIEST_STRAIN_WEEK:
        return ""
    comes = "comes" if config.weeks > c.LATEST_STRAIN_WEEK else "may come"
    notice = "It is announced as it comes." if config.announce_variant else "Nobody is told when: watch the reports."
    return (
        f"- **A new strain** {comes} in a week from {c.EARLIEST_STRAIN_WEEK + 1} to {c.LATEST_STRAIN_WEEK + 1}. From "
        f"then on the disease spreads {percent(numbers['strainMultiplier'] - 1)} faster within every region. {notice}\n"
    )


def _fog(config: Config) -> str:
    effects = {
        "The share of cases that testing finds is drawn anew each week, within the ranges above.": config.report_noise,
        "The speed of the disease is up to {}% higher or lower for the whole game, and that much again in each "
        "region.": config.transmission_spread,
        "Each week, the income lost to illness and the share who die are up to {}% higher or lower.": (
            config.outcome_noise
        ),
    }
    lines = [f"- {effect.format(size)}\n" for effect, size in effects.items() if size]
    return "".join(["## Fog\n\nChance changes these numbers, and you are not told how.\n\n", *lines]) if lines else ""
