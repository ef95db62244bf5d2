import pytest

from spillover import InputError
from spillover.league.plan.resolve import read_plan

BOT = 'game = "contagion"\nseeds = 3\n'
MISTAKES = {
    'game = "contagion"\nseed = 3\nplayers.a = "laggard"': "Unknown key 'seed'. Did you mean 'seeds'",
    'game = "contagon"\nseeds = 3\nplayers.a = "laggard"': "Did you mean 'contagion'",
    'game = "contagion"\nseeds = 0\nplayers.a = "laggard"': "'seeds'.*a count from 1",
    'game = "contagion"\nseeds = [1, 1]\nplayers.a = "laggard"': "listed twice",
    'game = "contagion"\nseeds = [-1]\nplayers.a = "laggard"': "'seeds' takes numbers from 0",
    'seeds = 3\nplayers.a = "laggard"': "exactly one of",
    'seeds = 3\nvariant = "sprint"\ngames.contagion = {}\nplayers.a = "laggard"': "'variant' belongs in",
    'seeds = 3\ngames.contagion.formt = "solo"\nplayers.a = "laggard"': r"\[games.contagion\].*Did you mean 'format'",
    'game = "signals"\nseeds = 3\nformat = "mixed"\nplayers = {a = "auto", b = "greedy"}': "cannot tell 2 players",
    BOT: "'players' is missing",
    BOT + 'players.a =\u00a0"laggard"': "line 3.*no-break space",
    BOT + "players.a = “laggard”": "left double quotation mark",
    BOT + "players.a = laggard": "not valid TOML.*line 3",
    BOT + 'format = "self-play"\nplayers.a = "laggard"': "Did you mean 'selfplay'",
    BOT + 'format = "mixed"\nplayers.a = "laggard"': "from 2 to",
    BOT + 'config.week = 5\nplayers.a = "laggard"': "Did you mean 'weeks'",
    BOT + 'config.seed = 5\nplayers.a = "laggard"': "'seed' has no place",
    BOT + 'background = "sentinal"\nplayers.a = "laggard"': "background.*Did you mean 'sentinel'",
    BOT + 'players.a = "lagard"': r"\[players.a\].*Did you mean 'laggard'",
    BOT + 'players.a = "human"': "A person cannot play in a league",
    BOT + 'players.a = "absent.py:decide"': "absent.py does not exist",
    BOT + 'players."" = "laggard"': "A name has",
    BOT + '[players.a]\nseat = "laggard"\nprompt = "Win."': "'prompt' is for a model",
    BOT + '[players.a]\nseat = "laggard"\nmax_cost = 5': "move it above",
    BOT + '[players.a]\nseat = "laggard"\nskip = ["contagon"]': "Did you mean 'contagion'",
    BOT + '[players.a]\nseat = "laggard"\nfiles = ["weights.bin"]': "weights.bin, which does not exist",
    BOT + '[players.a]\nseat = "openai:m"\ntemprature = 1': "Did you mean 'temperature'",
    BOT + '[players.a]\nseat = "openai:m"\nprice = 0': "'a' cannot play: it has no key: set OPENAI_API_KEY",
    BOT + 'max_cost = 5\n[players.a]\nseat = "openai:m"\nbase_url = "http://127.0.0.1:1/v1"': "needs a price for 'a'",
}


@pytest.mark.parametrize(("text", "message"), MISTAKES.items(), ids=MISTAKES.values())
def test_a_mistake_is_named_before_anything_is_made(league, text, message):
    league.write(text)
    with pytest.raises(InputError, match=message):
        league.run()
    assert not league.out.exists()


def test_a_plan_as_windows_saves_it_is_the_same_plan(league):
    text = (
        BOT + '[players."Zoë"]\nseat = "mes bots/été.py:decide"\n[players.m]\nseat = "openai:m"\nprompt = """a\nb"""\n'
    )
    source = "def decide(view):\n    return {}\n"
    league.write(source, "clean/mes bots/été.py")
    league.write(text, "clean/plan.toml")
    saved = league.folder / "saved here"
    (saved / "mes bots").mkdir(parents=True)
    (saved / "mes bots/été.py").write_text(source, newline="\r\n")
    (saved / "plan.toml").write_text(text.replace("/", "\\\\"), encoding="utf-8-sig", newline="\r\n")
    assert read_plan(saved / "plan.toml").league == read_plan(league.folder / "clean/plan.toml").league


def test_a_player_can_have_a_prompt_for_one_game_and_skip_another(league):
    league.write("Be brief.", "prompts/all.txt")
    league.write("""
        seeds = 2
        games = { long = { game = "contagion" }, short = { game = "contagion", variant = "sprint" }, ecos = {} }
        players.dice = "random"
        [players.model]
        seat = "openai:m"
        prompt_file = "prompts/all.txt"
        games.short.prompt = "Hurry."
        skip = ["ecos"]
    """)
    entries = read_plan(league.plan).entries
    assert [entries[game].players["model"].model.prompt for game in ("long", "short")] == ["Be brief.", "Hurry."]
    assert list(entries["ecos"].players) == ["dice"]


def test_dev_and_test_seeds_never_meet(league):
    seeds = {}
    for split in "dev", "test":
        league.write(f'game = "contagion"\nseeds = [0, 1, {2**30 - 1}]\nsplit = "{split}"\nplayers.a = "laggard"')
        seeds[split] = read_plan(league.plan).league.seeds().tolist()
    assert seeds == {"dev": [0, 1, 2**30 - 1], "test": [2**31, 2**31 + 1, 3 * 2**30 - 1]}
