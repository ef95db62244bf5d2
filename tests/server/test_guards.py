"""Who may open what, and what each socket may carry."""

import gzip
import hmac
import json
from base64 import b64decode
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

import spillover
from spillover import replay
from spillover.dialect import dialect_of
from spillover.episode import match_of
from spillover.games import find_game
from spillover.server import routes
from spillover.server.limits import LARGEST_FRAME
from tests.server.clients import CLIENTS
from tests.server.tables import GAMES, PATIENCE, SHORT, dial, http, live_table, next_frame

each_game = pytest.mark.parametrize("game", GAMES)
SEED = 1_234_567_891


def refusal(url):
    with pytest.raises(InvalidStatus) as refused, dial(url):
        pass
    return refused.value.response.status_code


@pytest.mark.parametrize(("game", "status"), [("contagion", 401), ("signals", 403), ("ecos", 401)])
def test_a_wrong_slot_or_token_is_refused_at_the_handshake(tmp_path, game, status):
    with live_table(tmp_path, game, ["open", "open"]) as table:
        own, other = table.tokens.seats.values()
        wrong = [f"slot=0&token={token}" for token in ("bad", "", "%C3%A9", "%FF", own[:-1], own + "x", other)]
        wrong += ["", "slot=0", f"slot=0&token={table.tokens.spectator}"]
        wrong += [f"slot={slot}&token={own}" for slot in ("", "2", "-1", "99", "x")]
        assert {refusal(f"ws://127.0.0.1:{table.port}/player?{query}") for query in wrong} == {status}
        assert refusal(f"{table.spectator_url()}?token={own}") == status
        for page in ("player?slot=0&token=bad", "global?token=bad"):
            assert http.get(f"{table.site}/client/{page}").status_code == status


def test_tokens_are_compared_in_constant_time(tmp_path, monkeypatch):
    compared, compare = [], hmac.compare_digest
    monkeypatch.setattr(hmac, "compare_digest", lambda *pair: compared.append(pair) or compare(*pair))
    with live_table(tmp_path, "contagion") as table:
        refusal(f"ws://127.0.0.1:{table.port}/player?slot=0&token=guess")
        refusal(f"{table.spectator_url()}?token=guess")
    assert {(b"guess", table.tokens.seats[0].encode()), (b"guess", table.tokens.spectator.encode())} <= set(compared)


def test_a_frame_past_the_limit_closes_its_socket(tmp_path):
    with live_table(tmp_path, "contagion", ["open", "open"]) as table, dial(table.url(0)) as socket:
        next_frame(socket, "welcome")
        socket.send("x" * LARGEST_FRAME)
        assert socket.ping().wait(PATIENCE)
        socket.send("x" * (LARGEST_FRAME + 1))
        with pytest.raises(ConnectionClosed):
            socket.recv(PATIENCE)
        assert socket.close_code == 1009


def test_a_full_gallery_shuts_out_neither_a_player_nor_the_host(tmp_path, monkeypatch):
    monkeypatch.setattr(routes, "MOST_SPECTATORS", 3)
    with live_table(tmp_path, "contagion") as table, ExitStack() as stack:
        for _ in range(3):
            next_frame(stack.enter_context(dial(table.spectator_url())), "table")
        assert refusal(table.spectator_url()) == 503
        next_frame(stack.enter_context(dial(table.spectator_url(sees_all=True))), "table")
        next_frame(stack.enter_context(dial(table.url(0))), "turn")


def test_no_path_reaches_a_file(tmp_path):
    paths = ["/client/", "/client/live.js", "/static/live.js", "/client/../routes.py", "/client/%2e%2e/routes.py"]
    with live_table(tmp_path, "contagion") as table:
        (tmp_path / "private.txt").write_text("private")
        for path in [*paths, f"/{tmp_path}/private.txt", f"/client/global/../../../../..{tmp_path}/private.txt"]:
            connection = HTTPConnection("127.0.0.1", table.port)
            connection.request("GET", path)
            assert connection.getresponse().status == 404
            connection.close()


@each_game
def test_no_socket_or_page_carries_a_secret_of_another(tmp_path, game):
    """Seat 0 decides first in each turn. Seat 1 is a program, seat 2 a page, and a spectator's page has no token."""
    rules = find_game(game)
    bot = spillover.bot(game, rules.fallback_bot)
    config = SHORT[game] | {"seed": SEED, "players": [f"RealName{seat}" for seat in range(rules.seats)]}
    with live_table(tmp_path, game, ["open"] * 3, config=config) as table, ExitStack() as stack:
        page, spectator = stack.enter_context(dial(table.url(2))), stack.enter_context(dial(table.spectator_url()))
        for watcher in (spectator, page):
            watcher.send('{"type": "page"}')
        next_frame(page, "table")
        first, program = (stack.enter_context(CLIENTS[game](table.url(seat))) for seat in (0, 1))
        seen = [http.get(url).text for url in (table.link(2), f"{table.site}/client/global", f"{table.site}/rules")]
        for turn in range(1, 5):
            first.answer(turn, bot(first.next_question()[1]) | {"notes": "PrivateNote", "say": f"Said{turn}"})
            view = program.next_question()[1]
            for watcher in (spectator, page):
                snapshot = {}
                while snapshot.get("turn") != turn or sum(seat["deciding"] for seat in snapshot["seats"]) != 2:
                    seen.append(watcher.recv(PATIENCE))
                    snapshot = json.loads(seen[-1])
                    assert "replay" not in snapshot
            text = "".join(seen) + str(program.frames)
            assert f"Said{turn}" not in text
            program.answer(turn, bot(view))
            page.send(json.dumps({"type": "reply", "turn": turn, "reply": bot(snapshot["view"])}))
        table.episode()
    tokens = [*table.tokens.seats.values(), table.tokens.spectator]
    assert [secret for secret in ["PrivateNote", "RealName", str(SEED), *tokens] if secret in text] == []
    assert ("Said3" in text) == (game != "ecos")  # in ecos, no seat hears another
    written = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"PrivateNote" in written
    assert not any(token.encode() in written for token in tokens)


def key_paths(value, path=()):
    if isinstance(value, dict):
        return {found for key, inner in value.items() for found in key_paths(inner, (*path, key))}
    return {found for inner in value for found in key_paths(inner, path)} if isinstance(value, list) else {path}


@pytest.mark.parametrize(
    ("game", "private"),
    [
        ("contagion", {"own", "history", "notes", "pos", "region"}),
        ("signals", {"your_signals", "your_notes", "slot", "you"}),
        ("ecos", {"you", "notes", "rules", "slot"}),
    ],
)
def test_the_public_view_is_a_part_of_every_seats_view(game, private):
    episode = spillover.play(game, seed=3, config=SHORT[game]).at(3)
    public = dialect_of(find_game(game)).public_view(match_of(episode))
    assert not private & public.keys()
    for seat in range(episode.seats):
        view = episode.view(seat)
        assert key_paths(public) <= key_paths(view)
        for key in public.keys() - {"others", "network_status"}:
            assert public[key] == view[key]
        assert public.get("network_status", {}).items() <= view.get("network_status", {}).items()
        assert all(other in public["others"] for other in view.get("others", ()))


def test_the_public_stream_does_not_say_who_sits_where(tmp_path):
    with live_table(tmp_path, "contagion") as table, dial(table.spectator_url()) as spectator:
        aliases = [seat["alias"] for seat in next_frame(spectator, "table")["seats"]]
    assert aliases == sorted(aliases) != table.episode().results()["regions"]


def test_a_program_that_watches_gets_none_of_a_pages_keys(tmp_path):
    with live_table(tmp_path, "contagion") as table, dial(table.spectator_url()) as spectator:
        assert " ".join(next_frame(spectator, "table")) == "type game phase turn secondsLeft headline view seats"


def replay_in(snapshot):
    played = replay.decode(gzip.decompress(b64decode(snapshot["replay"])))
    played.raise_for_mismatch()
    return played.match


@each_game
def test_the_spectator_token_unlocks_the_episode_so_far_and_the_end_unlocks_it_for_all(tmp_path, game):
    bot = spillover.bot(game, find_game(game).fallback_bot)
    with (
        live_table(tmp_path, game) as table,
        dial(table.spectator_url(sees_all=True)) as host,
        dial(table.spectator_url()) as anyone,
        CLIENTS[game](table.url(0)) as client,
    ):
        client.answer(1, bot(client.next_question()[1]) | {"say": "Hello"})
        so_far = next_frame(host, "table", turn=2)
        client.play(lambda turn, view: bot(view))
        last = next_frame(anyone, "table", phase="over")
        episode = table.episode()
    assert (so_far["seats"][0]["say"], so_far["seats"][1]["name"]) == ("Hello", find_game(game).fallback_bot)
    assert replay_in(so_far).hashes == match_of(episode.at(1)).hashes
    assert (replay_in(last).hashes, last["results"]) == (match_of(episode).hashes, episode.results())
