"""What Spillover adds to a model's own time, against a server on 127.0.0.1 in another process."""

import multiprocessing
import time

import spillover
from spillover.games import find_game, game_names
from tests.support.model_server import ModelServer, Says


def serve(pipe):
    def script(request):
        game, _, delay = request.body["model"].partition("/")
        return Says(str(spillover.bot(game, find_game(game).fallback_bot)(request.view)), delay=float(delay))

    with ModelServer(script) as server:
        pipe.send({provider: server.url(provider) for provider in ("openai", "anthropic")})
        pipe.recv()


def main():
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=serve, args=(theirs,), daemon=True).start()
    urls = ours.recv()

    def table_of(provider, game, delay, **options):
        model = spillover.Model(f"{provider}:{game}/{delay}", base_url=urls[provider])
        wall, cpu = time.perf_counter(), time.process_time()
        episode = spillover.play(game, fill=model, seed=1, **options)
        assert all(decision.source == "player" for turn in episode.decisions for decision in turn)
        return (time.perf_counter() - wall) / episode.turn, (time.process_time() - cpu) / episode.turn / episode.seats

    print("Our CPU time for each model decision, with the providers' libraries and the rules")
    for game in game_names():
        for provider in urls:
            table_of(provider, game, 0)
            print(f"  {game:<10} {provider:<10} {1000 * table_of(provider, game, 0)[1]:.1f} ms", flush=True)
    turn, _ = table_of("openai", "contagion", 1, config={"weeks": 6})
    print(f"A turn of six model seats that each take 1 s: {turn:.2f} s")
    ours.send("done")
