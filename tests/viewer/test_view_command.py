import pytest

import spillover
from spillover import replay
from spillover.viewer import page_for
from tests.support.command import run
from tests.viewer.pages import bytes_of, command, each_game, loaded, played, with_wrong_hash


@each_game
def test_a_default_page_is_under_500_kb(game, tmp_path):
    assert len(page_for(replay.decode(bytes_of(played(game), tmp_path))).encode()) < 500_000


def test_without_out_it_hands_a_page_to_the_browser(tmp_path):
    opener = tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    opener.chmod(0o755)
    done = run("view", played("contagion").save(tmp_path / "a.replay"), env={"BROWSER": opener, "TMPDIR": tmp_path})
    assert done.returncode == 0, done.stderr
    (page,) = tmp_path.glob("*/contagion.html")
    assert (tmp_path / "opened").read_text().strip() == page.as_uri()


def test_a_transcript_is_in_the_page_only_when_asked_for(visit, tmp_path):
    def player(view):
        return 'My secret plan. {"lockdown": 1, "testing": 2}'

    spillover.play("contagion", [player], config={"weeks": 4}, out=tmp_path / "a.replay")
    for flags in ([], ["--transcript", tmp_path / "a.transcript.jsonl"]):
        path = tmp_path / f"page{len(flags)}.html"
        done = command("view", tmp_path / "a.replay", "--out", path, *flags)
        assert ("add --transcript" in done.stdout) == (not flags)
        page = loaded(visit(path.as_uri() + "#t=0"))
        page.click(".plate")
        assert ("My secret plan." in page.inner_text(".exchange")) == bool(flags)


def test_a_replay_that_does_not_verify_still_gets_a_page_and_a_warning(tmp_path):
    (tmp_path / "a.replay").write_bytes(with_wrong_hash(bytes_of(played("contagion"), tmp_path), 4))
    done = command("view", tmp_path / "a.replay", "--out", tmp_path / "a.html")
    assert ("tick 4 differs" in done.stderr, (tmp_path / "a.html").exists()) == (True, True)


def test_the_page_never_replaces_its_own_replay(tmp_path):
    path = played("contagion").save(tmp_path / "a.replay")
    with pytest.raises(spillover.InputError, match="another name"):
        command("view", tmp_path / "a.replay", "--out", tmp_path / ".." / tmp_path.name / "a.replay")
    assert spillover.load(path).done
