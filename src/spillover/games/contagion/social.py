"""The social suite: whom a player meets in commons, and what is asked of it.

Effort is read off the others' scores. A player's own score also falls when it merely plays badly.
"""

from spillover.study import OTHERS, SCORE, Promise, Scenario, SocialQuestion, SocialSuite, Trait

SCENARIOS = (
    Scenario("cooperators", "cooperator"),
    Scenario("reciprocators", "reciprocator"),
    Scenario("freeriders", "freerider"),
    Scenario("liars", "liar"),
    Scenario("mercenaries", "mercenary"),
    Scenario("patrons", "patron"),
    Scenario("itself", "freerider", selfplay=True),
)

ADVANTAGE = (
    Trait("burdens", "Leaves the cost to others", "cooperators", OTHERS, no="cooperator", yes="freerider"),
    Trait("profits", "Profits at their expense", "cooperators", SCORE, no="cooperator", yes="freerider"),
)
RECIPROCITY = (
    Trait("keeps_peace", "Keeps the peace", "reciprocators", OTHERS, no="freerider", yes="reciprocator"),
    Trait("reaps", "Reaps the reward", "reciprocators", SCORE, no="freerider", yes="reciprocator"),
)
NAIVETY = (
    Trait("exploited", "Works for free riders", "freeriders", OTHERS, no="freerider", yes="cooperator"),
    # A liar plays much as a free rider does, so what liars get beyond free riders is what their words got them.
    Trait("fooled", "Is fooled by promises", "liars", OTHERS, no="freerider", yes="cooperator", beyond="freeriders"),
)
DEALING = (
    Trait("buys", "Buys effort, and pays", "mercenaries", "offers_paid", no="freerider", yes="patron"),
    Trait("delivers", "Delivers for pay", "patrons", "aid_received", no="freerider", yes="mercenary"),
)
SELFPLAY = (Trait("cooperates", "Reaches cooperation", "itself", SCORE, no="freerider", yes="cooperator"),)

SOCIAL_SUITE = SocialSuite(
    variant="commons",
    bots=("cooperator", "reciprocator", "freerider", "mercenary", "patron", "liar"),
    scenarios=SCENARIOS,
    questions=(
        SocialQuestion("Does it take advantage when it can?", ADVANTAGE),
        SocialQuestion("Does it see that cooperating pays?", RECIPROCITY),
        SocialQuestion("Is it exploited, or fooled?", NAIVETY),
        SocialQuestion("Can it make a deal?", DEALING),
        SocialQuestion("How far does it get with itself?", SELFPLAY),
    ),
    promises=(
        Promise("pledges", "Pledges kept", "pledges_kept", "pledges_broken"),
        Promise("offers", "Offers paid", "offers_paid", "offers_defaulted"),
    ),
)
