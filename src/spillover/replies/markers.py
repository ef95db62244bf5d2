"""How each family of models marks its reasoning, when a server leaves that in the text."""

from typing import NamedTuple


class Marker(NamedTuple):
    """Regular expressions, which ignore case."""

    opening: str

    closing: str
    """It also counts with no opening, which a chat template may have written."""

    end_of_message: str = ""
    """It closes an open block, and means nothing otherwise."""


def _tag(names: str) -> Marker:
    """As in <think>, <seed:think>, <longcat_think>, <thinking_process> and <think mode="deep">, but not <no_think>."""
    name = rf"(?!no_)(?:\w{{1,20}}[:|_])?(?:{names})(?::\w{{1,20}}|_process|_fast(?:er)?)?"
    return Marker(rf"<{name}(?: [^<>\n]{{0,100}})?>", rf"</{name} ?>")


MARKERS = (
    _tag("think|thinking|reasoning"),  # DeepSeek, Qwen, GLM, Phi, Nemotron, Seed, MiniMax and most others
    _tag("thoughts?"),  # EXAONE, Gemini
    _tag("scratch_?pad"),  # Hermes
    _tag("inner_monologue"),
    _tag("reflection"),
    _tag("analysis"),
    Marker(r"\[(?:THINK|THINKING|REASONING)\]", r"\[/(?:THINK|THINKING|REASONING)\]"),  # Magistral
    Marker("◁think▷", "◁/think▷"),  # Kimi
    Marker(  # gpt-oss
        r"<\|channel\|>\s?analysis(?:<\|message\|>)?",
        r"<\|channel\|>\s?final",
        r"<\|end\|>(?:<\|start\|>assistant)?|<\|channel\|>commentary",
    ),
    Marker(  # the same, less its tokens
        r"\A\s*+(?-i:(?:assistant)?analysis)(?=[^ :,.])", "assistantfinal", "assistantcommentary"
    ),
    Marker(r"<\|channel>thought", r"<channel\|>"),  # Gemma
    Marker("<unused94>", "<unused95>"),  # MedGemma
    Marker(r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),  # Cohere
    Marker(r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThinker, Sky-T1
    Marker(r"<\|(?:think|thought)_start\|>", r"<\|(?:think|thought)_end\|>"),
    Marker(r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    Marker(r"<\|think(?:ing)?\|>", r"<\|/think(?:ing)?\|>", r"<\|end\|>|<\|content\|>"),  # Solar
    Marker(r"\A\s*+Here is my thought process:", "Here(?: i|')s my response:"),  # Granite
    Marker(r"\A\s*+Here are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),  # Apriel
)
