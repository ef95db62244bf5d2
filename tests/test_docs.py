"""The docs' examples run as they stand, and their links lead somewhere.

On each page, in an empty folder: a fence with `title="NAME.EXT"` is written to that file, then the `python` fences run
as one program, then each `spillover` command in the `sh` fences that comes to an end by itself.
"""

import re
import shlex
import shutil
import subprocess
import sys
from random import Random

import pytest

import spillover
from spillover.games import find_game, game_names
from spillover.testing.replies import sound_value
from tests.support.command import environment, run
from tests.support.model_server import ModelServer
from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
WAITS_FOR_SOMEONE = re.compile(r"spillover (serve|join)|--seat human|--scheduler|spillover view (?!.*--out)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def any_sound_reply(request):
    game = find_game(re.match(r"# (\w+)", request.system)[1].lower())
    return sound_value(game.briefing.reply_schema(request.view), Random(0))


@pytest.mark.slow
@each_page
def test_the_examples_run(page, tmp_path):
    fences = FENCE.findall(page.read_text(encoding="utf-8"))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for _, title, text in fences:
        if "." in title:
            (tmp_path / title).write_text(text, encoding="utf-8")
    program = "\n".join(text for language, title, text in fences if language == "python" and not title)
    lines = (
        "".join(text for language, title, text in fences if language == "sh" and not title)
        .replace("\\\n", " ")
        .splitlines()
    )
    commands = [line for line in lines if line.startswith("spillover ") and not WAITS_FOR_SOMEONE.search(line)]
    with ModelServer(any_sound_reply) as server:
        variables = server.variables()
        done = [
            subprocess.run(
                [sys.executable, "-c", program],
                cwd=tmp_path,
                env=environment(**variables),
                capture_output=True,
                text=True,
            )
        ]
        done += [run(*shlex.split(command, comments=True)[1:], cwd=tmp_path, env=variables) for command in commands]
    assert [(process.args, process.stderr) for process in done if process.returncode] == []


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_lists_every_public_name():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in spillover.__all__ if f"`{name}" not in reference] == []


@pytest.mark.parametrize("name", game_names())
def test_a_games_page_names_every_key_variant_and_bot(name):
    game, page = find_game(name), (ROOT / f"docs/games/{name}.md").read_text(encoding="utf-8")
    words = [*(field.alias for field in game.config.model_fields.values()), *game.config.variants, *game.bots]
    assert [word for word in words if f"`{word}`" not in page] == []
