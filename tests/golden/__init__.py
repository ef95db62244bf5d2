"""Golden playthroughs: the engines' behaviour, written down. `make golden` writes them again."""
