"""A model's turn: ask, ride out what may pass, and say exactly why a reply is no good."""

import asyncio
import random
import time

from spillover.config import BaseConfig
from spillover.errors import InvalidReplyError, SeatError
from spillover.game import Game
from spillover.match import Decision, Json
from spillover.prompts import retry_prompt, system_prompt, user_prompt
from spillover.reply_text import reasoning_in
from spillover.seats.base import Attempt, Caution, Notify, Request, Retrying, Seat
from spillover.seats.model.client import Completion
from spillover.seats.model.connections import Connections
from spillover.seats.model.faults import Fault, classify
from spillover.seats.model.options import Model
from spillover.seats.model.pricing import cost_of, worst_case
from spillover.seats.model.wire import Exchange
from spillover.seats.usage import Usage

FIRST_BACK_OFF, LONGEST_BACK_OFF = 0.5, 30.0
MOST_CHARACTERS_A_TOKEN = 6  # English has about four, and JSON fewer


class ModelSeat(Seat):
    kind = "model"
    gets_retry = True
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
        self._faults_in_a_row = 0  # kept across turns, so that a short clock cannot hide a dead server
        self._warned: set[str] = set()

    async def decide(self, request: Request, attempt: Attempt) -> Decision:
        view, rejected = request.view(), request.rejected
        attempt.prompt = (
            retry_prompt(view, rejected.output or "", rejected.problem or "") if rejected else user_prompt(view)
        )
        schema = self._reply_schema(view) if self.options.constrained else None
        completion = await self._complete(attempt.prompt, schema, attempt, request)
        self._record(completion, attempt)
        self._warn_of_silent_changes(attempt, request.notify)
        return request.read(self._answer_in(completion))

    async def _complete(self, prompt: str, schema: Json | None, attempt: Attempt, request: Request) -> Completion:
        time_left = self._wait  # standing in our own queue uses none of it
        worst = worst_case(self.options, self.system_prompt, prompt, schema)
        while True:
            seconds = min(time_left, self.options.timeout or time_left)
            async with self._connections.call(self.options, worst, seconds, request.clock, attempt) as call:
                exchange, started = Exchange(), time.monotonic()
                try:
                    async with asyncio.timeout(seconds):
                        completion = await self._client.complete(self.system_prompt, prompt, schema, exchange)
                except Exception as error:  # the libraries raise all sorts for a body that they did not expect
                    fault, timed_out = classify(error, self.options), isinstance(error, TimeoutError)
                    call.usage, call.overloaded = None if timed_out else Usage(), timed_out or fault.rate_limited
                else:
                    tokens = completion.input_tokens, completion.output_tokens
                    cost = cost_of(self.options, *tokens, completion.cache_reads, completion.cache_writes)
                    call.usage, call.answered = Usage(*tokens, cost), True
                    self._faults_in_a_row = 0
                    return completion
                finally:
                    attempt.settings = exchange.settings
            time_left -= time.monotonic() - started
            pause = self._back_off(fault, time_left)
            request.notify(Retrying(f"{self._explain(fault)}. Trying again in {pause:.1f} s."))
            attempt.transport_retries += 1
            await asyncio.sleep(pause)
            time_left -= pause

    def _back_off(self, fault: Fault, time_left: float) -> float:
        """How long to pause before the next request. SeatError if there is to be none."""
        if not fault.may_pass:
            raise SeatError(self._explain(fault))
        self._faults_in_a_row += 1
        if self._faults_in_a_row > self.options.retries * (2 if fault.rate_limited else 1):
            tries, self._faults_in_a_row = self._faults_in_a_row, 0
            raise SeatError(f"{self._explain(fault)}, after {tries} tries")
        pause = min(LONGEST_BACK_OFF, FIRST_BACK_OFF * 2 ** (self._faults_in_a_row - 1))
        if fault.retry_after is not None:
            pause = fault.retry_after
        pause *= 1 + random.SystemRandom().random() / 5  # seats that failed together do not return together
        if pause >= time_left:
            raise SeatError(f"{self._explain(fault)}, and no answer can come within the wait of {self._wait:g} s")
        return pause

    def _explain(self, fault: Fault) -> str:
        detail = " ".join(self._client.redact(fault.detail).split()).rstrip(".")
        return f"{fault.cause} ({detail[:300]})" if detail else fault.cause

    def _record(self, completion: Completion, attempt: Attempt) -> None:
        attempt.model, attempt.output = completion.model, completion.text
        attempt.reasoning = completion.reasoning or reasoning_in(completion.text) or None

    def _answer_in(self, completion: Completion) -> str:
        if completion.refusal is not None:
            raise InvalidReplyError(f"The model refused to answer. {completion.refusal[:300]}".strip())
        if completion.cut_off:
            raise InvalidReplyError(f"The reply was cut off by the token limit of {self.options.max_tokens:,}.")
        if completion.reasoning and not completion.text.strip():
            raise InvalidReplyError(
                "The reply has reasoning but no content. An answer inside reasoning does not count."
            )
        return completion.text

    def _warn_of_silent_changes(self, attempt: Attempt, notify: Notify) -> None:
        sent, settings = len(self.system_prompt) + len(attempt.prompt or ""), attempt.settings or {}
        warnings = {}
        if attempt.input_tokens and attempt.input_tokens * MOST_CHARACTERS_A_TOKEN < sent:
            warnings["prompt"] = (
                f"the server counted only {attempt.input_tokens:,} input tokens in {sent:,} characters, "
                "so it may be cutting the prompt. Check its context size."
            )
        asked_for = {*self.options.extra, *(["temperature"] if self.options.temperature is not None else [])}
        for setting in asked_for - {*settings, "messages", "system"}:
            warnings[setting] = f"this model takes no {setting}, so none is sent."
        if self.options.reasoning_effort and not settings.keys() & {"reasoning_effort", "thinking", "output_config"}:
            warnings["effort"] = "this model takes no such reasoning effort, so none is sent."
        answer = (attempt.output or "").lstrip()
        if self.options.constrained and answer and not attempt.reasoning and not answer.startswith("{"):
            warnings["schema"] = "the reply is not bare JSON, so this server ignores the option constrained."
        for subject in warnings.keys() - self._warned:
            notify(Caution(f"Warning: {warnings[subject]}"))
        self._warned |= warnings.keys()
