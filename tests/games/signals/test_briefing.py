"""What models and people are told, and asked."""

import spillover
from spillover.games.signals import GAME


class Scripted:
    """A person who gives these answers."""

    def __init__(self, *answers):
        self.answers = iter(answers)

    def choice(self, label, options, default):
        return options[options.index(next(self.answers))]

    def number(self, label, low, high, default):
        return high

    def text(self, label):
        return next(self.answers)


def test_the_briefing_follows_the_config():
    config = {"turnTicks": 3, "maxTicks": 300, "parThroughput": 777, "maxRedTicks": 91, "players": ["Real name"]}
    text = GAME.briefing.text(GAME.config.resolve(config, seed=123456))
    assert all(phrase in text for phrase in ("100 turns of 3 ticks", "777 cars", "91 ticks", "(0 to 1)"))
    assert "123456" not in text
    assert "Real name" not in text


def test_a_person_gives_orders_and_sees_them_on_the_map():
    episode = spillover.Episode("signals", seed=42)
    person = Scripted("keep", "hold", "phase", "EWL", "wave", "EWG", "east is next")
    episode.step([GAME.briefing.interview(episode.view(0), person), {}, {}, {}])
    orders = [signal["order"] for signal in episode.view(0)["your_signals"]]
    assert orders == ["auto", "hold", "phase EWL", "wave EWG +6"]
    assert "[B1 EWL]" in GAME.briefing.describe(episode.view(0))
    assert "Alpha said: east is next" in GAME.briefing.describe(episode.view(1))
