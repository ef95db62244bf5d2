"""A model's turn: ask, ride out what may pass, and say exactly why a reply is no good."""

import asyncio
import time

from spillover.config import BaseConfig
from spillover.errors import InvalidReplyError
from spillover.game import Game
from spillover.match import Json
from spillover.replies.pieces import reasoning_in
from spillover.seats.base import Attempt, Caution, Notify, Request, Retrying, Seat
from spillover.seats.model.completions import Completion
from spillover.seats.model.connections import Connections
from spillover.seats.model.options import Model
from spillover.seats.model.patience import Patience
from spillover.seats.model.pricing import worst_case
from spillover.seats.model.requests import departures
from spillover.seats.prompts import retry_prompt, system_prompt, user_prompt

MOST_CHARACTERS_A_TOKEN = 6  # English has about four, and JSON fewer


class ModelSeat(Seat):
    kind = "model"
    tries = 2
    keeps_own_time = True
    system_prompt: str

    def __init__(self, options: Model, game: Game, config: BaseConfig, connections: Connections, wait: float) -> None:
        self.name = options.name or options.model
        self.options = options
        self.system_prompt = system_prompt(game, config, options.prompt, options.briefing)
        self._reply_schema = game.briefing.reply_schema
        self._connections, self._client = connections, connections.client(options)
        connections.account.check_covers(options, worst_case(options, self.system_prompt, ""))
        self._wait = wait
        self._patience = Patience(options.retries, wait)
        self._warned: set[str] = set()

    async def reply(self, request: Request, attempt: Attempt) -> str:
        view, rejected = request.view(), request.rejected
        attempt.prompt = (
            retry_prompt(view, rejected.output or "", rejected.problem or "") if rejected else user_prompt(view)
        )
        schema = self._reply_schema(view) if self.options.constrained else None
        completion = await self._complete(attempt.prompt, schema, attempt, request)
        self._record(completion, attempt)
        self._warn_of_silent_changes(attempt, request.notify)
        return self._answer_in(completion)

    async def _complete(self, prompt: str, schema: Json | None, attempt: Attempt, request: Request) -> Completion:
        time_left = self._wait  # standing in our own queue uses none of it
        worst = worst_case(self.options, self.system_prompt, prompt, schema)
        self._patience.begin_decision()
        while True:
            seconds = min(time_left, self.options.timeout or time_left)
            async with self._connections.call(self.options, worst, seconds, request.clock, attempt) as call:
                started = time.monotonic()
                result, call.usage = await self._client.complete(self.system_prompt, prompt, schema, seconds, attempt)
                if isinstance(result, Completion):
                    call.answered = True
                    self._patience.reset()
                    return result
                call.overloaded = result.kind == "overload" or call.usage is None
            time_left -= time.monotonic() - started
            pause = self._patience.pause_after(result, time_left, self._client.has_answered)
            request.notify(Retrying(f"{result}. Trying again in {pause:.1f} s."))
            attempt.transport_retries += 1
            await asyncio.sleep(pause)
            time_left -= pause

    def _record(self, completion: Completion, attempt: Attempt) -> None:
        attempt.model, attempt.output = completion.model or None, completion.text
        attempt.reasoning = completion.reasoning or reasoning_in(completion.text) or None

    def _answer_in(self, completion: Completion) -> str:
        match completion.ending:
            case "refused":
                raise InvalidReplyError(f"The model refused to answer ({completion.why[:300]}).")
            case "rejected":
                raise InvalidReplyError(f"The server rejected what the model wrote ({completion.why[:300]}).")
            case "cut off":
                limit = f"the token limit of {self.options.output_limit:,}, or by its context's size"
                raise InvalidReplyError(f"The reply was cut off by {limit} ({completion.why[:300]}).")
        if completion.reasoning and not completion.text.strip():
            raise InvalidReplyError(
                "The reply has reasoning but no content. An answer inside reasoning does not count."
            )
        return completion.text

    def _warn_of_silent_changes(self, attempt: Attempt, notify: Notify) -> None:
        sent = len(self.system_prompt) + len(attempt.prompt or "")
        warnings = {sentence: sentence for sentence in departures(self.options, attempt.settings or {})}
        if attempt.input_tokens and attempt.input_tokens * MOST_CHARACTERS_A_TOKEN < sent:
            warnings["prompt"] = (
                f"the server counted only {attempt.input_tokens:,} input tokens in {sent:,} characters, "
                "so it may be cutting the prompt. Check its context size."
            )
        answer = (attempt.output or "").lstrip()
        if self.options.constrained and answer and not attempt.reasoning and not answer.startswith("{"):
            warnings["schema"] = "the reply is not bare JSON, so this server ignores the option constrained."
        for subject in warnings.keys() - self._warned:
            notify(Caution(f"Warning: {warnings[subject]}"))
        self._warned |= warnings.keys()
