"""From a plan's file or dict to the league that it describes, and who takes each seat."""
