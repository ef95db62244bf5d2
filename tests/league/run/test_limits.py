"""A league within its limit of cost, and within what its server can take."""

import threading
import time

import pytest

from spillover import CostLimitError
from tests.league.run.test_models import REPLY, player
from tests.support.model_server import SILENCE, ModelServer, Says

A_DIME_A_CALL = "price = [0, 10]", "max_tokens = 10000"


def test_a_limit_that_cannot_cover_one_call_is_refused_before_any_is_sent(league):
    with ModelServer(lambda request: REPLY) as server:
        league.short("seeds = 1\nmax_cost = 0.05\n" + player(server, "m", *A_DIME_A_CALL))
        with pytest.raises(CostLimitError, match=r"one call.*max_tokens"):
            league.run()
    assert not server.received


@pytest.mark.parametrize("delay_of_one", [0, 0.5])
def test_it_stops_once_the_first_answers_show_that_no_block_can_be_finished(league, delay_of_one):
    """An episode whose answer comes after the others have stopped could be paid for, but alone it is worth nothing."""
    delays = iter([delay_of_one])
    with ModelServer(lambda request: Says(REPLY, tokens=(2000, 9000), delay=next(delays, 0))) as server:
        league.write('game = "contagion"\nreferences = false\nseeds = 5\n' + player(server, "m", *A_DIME_A_CALL))
        assert "To finish another seed takes about $10." in league.run("--max-cost", 4)
        assert len(server.received) <= 8
        server.received.clear()
        assert "measured" in league.run("--max-cost", 4)
        assert not server.received


def test_calls_that_the_clock_cuts_off_stay_charged_across_resumes(league):
    with ModelServer(lambda request: SILENCE) as server:
        game = 'game = "signals"\nreferences = false\nseeds = 9\nconfig = { maxTicks = 8, turnBudgetMs = 1000 }\n'
        league.write(game + player(server, "slow", *A_DIME_A_CALL))
        assert "is held for calls that never returned" in league.run("--timed", "--max-cost", 0.65)
        sent = len(server.received)
        league.run("--timed", "--max-cost", 0.65)
    assert 4 == sent == len(server.received)
    assert league.rows()["slow"]["unsettled"] == pytest.approx(0.4)


def test_sixty_episodes_finish_on_a_server_that_answers_one_request_at_a_time(league):
    one_slot, waiting, longest_queue = threading.Lock(), [], []

    def script(request):
        waiting.append(request)
        longest_queue.append(len(waiting))
        with one_slot:
            time.sleep(0.02)
            waiting.remove(request)
        return REPLY

    with ModelServer(script) as server:
        league.short("seeds = 10\n" + player(server, "m"))
        assert "failed" not in league.run()
    assert league.rows()["m"]["decisions"] == len(server.received) == 240
    assert max(longest_queue) < 50


def test_our_own_queue_uses_up_no_seats_clock(league):
    with ModelServer(lambda request: Says('{"orders": []}', delay=0.3)) as server:
        game = 'game = "signals"\nreferences = false\nseeds = 3\nconfig = { maxTicks = 8, turnBudgetMs = 3000 }\n'
        league.write(game + player(server, "m"))
        league.run("--timed", "--concurrency", 1)
    assert (league.rows()["m"]["decisions"], league.rows()["m"]["fallback_share"]) == (12, 0)
