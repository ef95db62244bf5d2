from spillover.games import game_names
from spillover.testing import GameSuite

for name in game_names():
    globals()[f"Test{name.title()}"] = type(f"Test{name.title()}", (GameSuite,), {"game": name})
