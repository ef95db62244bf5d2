"""Compile all that a hosted game or player runs, so that a container is ready in seconds."""

import spillover
from spillover.games import find_game, game_names
from spillover.viewer.webassembly import module_of

for game in map(find_game, game_names()):
    episode = spillover.Episode(game.name)
    for bot in game.bots:
        spillover.bot(game.name, bot)(episode.view(0))
    episode.step([None] * game.seats)
    episode.results()
    module_of(game)
