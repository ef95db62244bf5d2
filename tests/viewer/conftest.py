import pytest

from spillover import replay
from spillover.viewer import page_for
from tests.support.browser import browser, open_page  # noqa: F401
from tests.viewer.pages import loaded


@pytest.fixture
def watch(open_page, tmp_path):  # noqa: F811
    """`watch(episode or bytes)` opens its page from disk, paused at `tick` unless that is None."""

    def open_replay(source, *, tick=0, transcript=None, **options):
        data = source if isinstance(source, bytes) else source.save(tmp_path / "game.replay").read_bytes()
        path = tmp_path / "page.html"
        path.write_text(page_for(replay.decode(data), transcript), encoding="utf-8")
        return loaded(open_page(path.as_uri() + ("" if tick is None else f"#t={tick}"), **options))

    return open_replay
