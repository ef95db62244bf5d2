"""The docs' examples run as they stand, and their links lead somewhere.

On each page, in an empty folder: a fence with `title="NAME.EXT"` is written to that file, then the `python` fences run
as one program, then each `spillover` command in the `sh` fences that comes to an end by itself.
"""

import ast
import itertools
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from random import Random

import pytest
import typer

import spillover
from spillover.cli import WHERE_TO_START, build_app
from spillover.games import find_game, game_names
from spillover.testing.replies import sound_value
from tests.support.command import SPILLOVER, environment
from tests.support.model_server import ModelServer
from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
WAITS_FOR_SOMEONE = re.compile(r"spillover (serve|join|mcp)|--seat human|--scheduler|spillover view (?!.*--out)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def any_sound_reply(request):
    game = find_game(re.match(r"# (\w+)", request.system)[1].lower())
    return sound_value(game.briefing.reply_schema(request.view), Random(0))


def fences_of(page):
    return FENCE.findall(page.read_text(encoding="utf-8"))


def program_of(page):
    return "\n".join(text for language, title, text in fences_of(page) if language == "python" and not title)


def commands_of(page):
    """Each as its arguments."""
    script = "".join(text for language, title, text in fences_of(page) if language == "sh" and not title)
    lines = script.replace("\\\n", " ").splitlines()
    return {line: shlex.split(line, comments=True)[1:] for line in lines if line.startswith("spillover ")}


def runnable_commands_of(page):
    return [arguments for line, arguments in commands_of(page).items() if not WAITS_FOR_SOMEONE.search(line)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if program_of(page) or runnable_commands_of(page)], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for _, title, text in fences_of(page):
        if "." in title:
            (tmp_path / title).write_text(text, encoding="utf-8")
    with ModelServer(any_sound_reply) as server:
        variables = environment(**server.variables())
        programs = [[sys.executable, "-c", program_of(page)]] if program_of(page) else []
        for command in programs + [[*SPILLOVER, *arguments] for arguments in runnable_commands_of(page)]:
            done = subprocess.run(command, cwd=tmp_path, env=variables, input="", capture_output=True, text=True)
            assert done.returncode == 0, (command, done.stderr)


def test_every_command_in_the_docs_parses_even_one_that_cannot_be_run_here():
    commands = [arguments for page in PAGES for arguments in commands_of(page).values()]
    assert any(arguments[0] == "serve" for arguments in commands)
    first_steps = re.findall(r"  spillover (.*)", WHERE_TO_START)
    assert all(f"`spillover {line}`" in PAGES[0].read_text(encoding="utf-8") for line in first_steps)
    commands += map(str.split, first_steps)
    for arguments in commands:
        command = typer.main.get_command(build_app())
        while hasattr(command, "commands"):
            command, arguments = command.commands[arguments[0]], arguments[1:]
        command.make_context(
            command.name, list(itertools.takewhile(lambda word: word not in (">", "|", "&"), arguments))
        )


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_lists_every_public_name_and_command():
    named = set(re.findall(r"`(\w+)[`( ]", REFERENCE))
    assert {*spillover.__all__, *typer.main.get_command(build_app()).commands} - named == set()


def test_the_reference_lists_all_that_the_example_game_imports_and_nothing_that_is_not_there():
    rows = re.findall(r"^\| `(spillover\.\w+)` \| (.*) \|$", REFERENCE, re.MULTILINE)
    listed = {(module, name) for module, names in rows for name in re.findall(r"`(\w+)`", names)}
    assert [(module, name) for module, name in listed if not hasattr(import_module(module), name)] == []
    imported = {
        (node.module, alias.name)
        for path in (ROOT / "examples/fishery").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("spillover.")
        for alias in node.names
    }
    assert imported
    assert imported - listed == set()


def test_the_architectures_layers_are_the_linters():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("## Layers")[2].partition("##")[0]
    rows = [re.findall(r"\w+", cell) for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)]
    assert rows == [re.findall(r"\w+", layer) for layer in contract["layers"]]


@pytest.mark.parametrize("name", game_names())
def test_a_games_page_names_every_key_variant_and_bot(name):
    game, page = find_game(name), (ROOT / f"docs/games/{name}.md").read_text(encoding="utf-8")
    words = [*(field.alias for field in game.config.model_fields.values()), *game.config.variants, *game.bots]
    assert [word for word in words if f"`{word}`" not in page] == []
