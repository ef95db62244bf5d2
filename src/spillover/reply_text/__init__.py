"""From what a model wrote to the reply that it meant, or to a true account of why there is none.

`markers` knows how models mark their reasoning, `pieces` splits a text into reasoning and objects, `choosing` picks
the object that is the reply, and `form` fits that to the game's reply schema.
"""

from spillover.reply_text.choosing import reply_in
from spillover.reply_text.pieces import DEEPEST_REPLY, LONGEST_REPLY, reasoning_in

__all__ = ["DEEPEST_REPLY", "LONGEST_REPLY", "reasoning_in", "reply_in"]
