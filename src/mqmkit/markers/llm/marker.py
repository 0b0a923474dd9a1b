"""Mark translations with a model, paying only for answers that nobody has yet."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from msgspec.structs import replace

from mqmkit.core.errors import InputError
from mqmkit.core.marking import Usage
from mqmkit.markers.base import Item, Marker, Outcome, RunIncomplete, Setup
from mqmkit.markers.llm.client import CANCELLED, Client
from mqmkit.markers.llm.endpoint import choose_endpoint
from mqmkit.markers.llm.findings import is_lost, outcome
from mqmkit.markers.llm.instructions import instructions, offered_types
from mqmkit.markers.llm.once import Once
from mqmkit.markers.llm.providers.base import MAX_OUTPUT_TOKENS, Prompt
from mqmkit.markers.llm.question import Question, as_json, asked_again, digest, question, user_message
from mqmkit.markers.llm.reply import Answer, Failure, Replies
from mqmkit.markers.llm.tokens import Budget, estimate_tokens
from mqmkit.markers.terms import TermIndex

CACHEABLE_TOKENS = 1024
EXPECTED_REPLY_TOKENS = 100  # for a segment: about one issue
REPLY_ROOM = 4096
SPARE_THREADS = 256
MANY_DISCARDS = 10
LOST = "the model reported errors, but none of its quotes could be placed in the text, though it was asked twice"
# Not 0: small models then repeat themselves, and a failed reply would fail the same way again. Votes need variety.
FIRST_TEMPERATURE, LATER_TEMPERATURE = 0.2, 0.8


@dataclass(eq=False)
class _Task:
    """One translation, and what is known of each of its samples."""

    question: Question
    identity: str
    keys: list[str]  # in the cache, one for each sample
    cached: list[Answer | None]
    answers: list[Answer | None] = field(default_factory=list)
    failure: Failure | None = None
    second: bool = False  # the first answer was lost

    def lacks(self, sample: int) -> bool:
        return self.answers[sample] is None and not self.failure


_Result = tuple[Answer, ...] | Failure


class LlmMarker(Marker):
    neighbours = 1

    def __init__(self, setup: Setup) -> None:
        self._setup, options = setup, setup.options
        if setup.mode == "mqm" and not offered_types(setup.profile):
            raise InputError(f"the profile {setup.profile.name} offers a model no type; display at least one")
        self._endpoint = choose_endpoint(options, setup.notify)
        self.name = f"llm:{self._endpoint.model}"
        self.batch_size = options.batch_size
        self._at_once = options.concurrency or self._endpoint.concurrency
        # More threads than requests: some only wait for an identical segment's reply, or for the cache.
        self.concurrency = self._at_once + min(2 * (self._at_once - 1), SPARE_THREADS)
        self._cache = setup.cache if options.cache else None
        self._terms = TermIndex(setup.glossary)
        self._replies = Replies(setup.profile, setup.mode)
        self._system = instructions(setup.profile, setup.mode, options.style_notes)
        self._prefix_tokens = estimate_tokens(self._system + as_json(self._replies.schema))
        self._scope = digest(
            self._endpoint.url, self._endpoint.model, self._system, self._replies.schema, self.batch_size
        )
        self._budget = Budget(options.token_budget)
        self._once: Once[_Result] = Once()
        self._estimated: set[str] = set()
        self._lock = threading.Lock()
        self._client: Client | None = None
        self._closed = self._warned = False
        self._placed = self._discarded = 0

    def mark(self, items: Sequence[Item]) -> list[Outcome]:
        tasks = [self._task(self._question(item)) for item in items]
        outcomes = self._answered(tasks)
        if lost := [at for at, each in enumerate(outcomes) if self._is_lost(each)]:
            again = self._answered([self._second_task(tasks[at], outcomes[at]) for at in lost])
            for at, second in zip(lost, again, strict=True):
                outcomes[at] = self._after_both(outcomes[at], second)
        self._watch_discards(outcomes)
        return outcomes

    def _answered(self, tasks: list[_Task]) -> list[Outcome]:
        shared = {task: self._once.claim(task.identity) for task in tasks}
        own = [task for task in tasks if shared[task] is None]
        try:
            usage = self._ask(own)
        except BaseException as error:
            for task in own:
                self._once.abandon(task.identity, error)
            raise
        for task in own:
            self._once.settle(task.identity, _result(task), keep=not task.failure)
        outcomes = [self._outcome(task, shared[task]) for task in tasks]
        return [replace(each, usage=each.usage + usage) for each in outcomes[:1]] + outcomes[1:]

    def estimate(self, items: Sequence[Item]) -> Usage:
        usage, own = Usage(), []
        for task in map(self._task, map(self._question, items)):
            if all(task.cached) and self._is_lost(first := self._outcome(task, None)):
                usage, task = usage + first.usage, self._second_task(task, first)
            if task.identity in self._estimated:
                usage += Usage(cache_hits=len(task.keys))
            else:
                self._estimated.add(task.identity)
                usage += Usage(cache_hits=sum(answer is not None for answer in task.cached))
                own.append(task)
        return usage + self._expected(own)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._client:
            self._client.close()

    def _question(self, item: Item) -> Question:
        return question(item, self._terms.for_translation(item.translation), self._setup.mode)

    def _is_lost(self, marked: Outcome) -> bool:
        return is_lost(marked, self._setup.profile, self._setup.options.threshold)

    def _second_task(self, task: _Task, first: Outcome) -> _Task:
        return self._task(asked_again(task.question, first.discarded), second=True)

    def _after_both(self, first: Outcome, second: Outcome) -> Outcome:
        discarded = {(each.quote, each.type): each for each in (*first.discarded, *second.discarded)}
        final = Outcome(failure=LOST) if self._is_lost(second) else second
        return replace(final, discarded=tuple(discarded.values()), usage=first.usage + second.usage)

    def _task(self, asked: Question, *, second: bool = False) -> _Task:
        whole = digest(self._scope, asked.own, asked.context, asked.reviewed)
        keys = [digest(whole, sample) for sample in range(self._setup.options.samples)]
        cached = [self._replies.recall(self._cache.get(key)) if self._cache is not None else None for key in keys]
        return _Task(asked, digest(asked.own), keys, cached, list(cached), second=second)

    def _ask(self, tasks: list[_Task]) -> Usage:
        """Fill in the missing samples. A translation that fails in one is not asked about further."""
        expected = self._expected(tasks)
        if not expected.requests:
            return Usage()
        client = self._connected()
        with self._budget.reserve(expected.input_tokens + expected.output_tokens) as taken:
            for sample in range(self._setup.options.samples):
                if lacking := [task for task in tasks if task.lacks(sample)]:
                    taken.append(self._request(client, lacking, sample))
        return sum(taken, Usage())

    def _request(self, client: Client, tasks: list[_Task], sample: int) -> Usage:
        user = user_message([task.question for task in tasks])
        tokens = estimate_tokens(user)
        room = min(MAX_OUTPUT_TOKENS, REPLY_ROOM + 2 * tokens)
        temperature = LATER_TEMPERATURE if sample or tasks[0].second else FIRST_TEMPERATURE
        reply = client.complete(
            Prompt(self._endpoint.model, self._system, user, self._replies.schema, room, temperature)
        )
        answers = [Failure(reply.failure)] * len(tasks) if reply.failure else self._replies.read(reply.text, len(tasks))
        for task, answer in zip(tasks, answers, strict=True):
            if isinstance(answer, Failure):
                task.failure = answer
            else:
                task.answers[sample] = answer
                self._remember(task, sample, answer)
        if reply.text and not reply.input_tokens:  # the budget must hold with a server that counts nothing
            return Usage(1, self._prefix_tokens + tokens, 0, estimate_tokens(reply.text))
        return Usage(1, reply.input_tokens, reply.cached_input_tokens, reply.output_tokens)

    def _outcome(self, task: _Task, shared: Future[_Result] | None) -> Outcome:
        hits = sum(answer is not None for answer in task.cached)
        result = _result(task) if shared is None or hits == len(task.keys) else shared.result()
        if isinstance(result, Failure):
            return Outcome(failure=result.cause)
        if shared is not None and hits < len(task.keys):
            # Under its own key too: in another run, this one may be the first of the identical ones.
            for sample, answer in enumerate(result):
                self._remember(task, sample, answer)
            hits = len(result)
        return replace(outcome(result, task.question.sides, self._setup.profile), usage=Usage(cache_hits=hits))

    def _watch_discards(self, outcomes: list[Outcome]) -> None:
        """Discarded findings cost nothing, so a model that cannot copy words is lenient where it does not fail."""
        with self._lock:
            self._placed += sum(len(each.findings) for each in outcomes)
            self._discarded += sum(len(each.discarded) for each in outcomes)
            if self._warned or self._discarded < max(MANY_DISCARDS, self._placed + 1):
                return
            self._warned = True
        self._setup.notify(
            f"most quotes of {self._endpoint.model} cannot be placed in the text, so the score will be too high; "
            "use a stronger model"
        )

    def _remember(self, task: _Task, sample: int, answer: Answer) -> None:
        """A second answer that is lost too is a failure, so the next run asks for it again."""
        if self._cache is None:
            return
        if not (task.second and self._is_lost(outcome([answer], task.question.sides, self._setup.profile))):
            self._cache.put(task.keys[sample], as_json(answer))

    def _expected(self, tasks: list[_Task]) -> Usage:
        usage = Usage()
        cacheable = self._prefix_tokens if self._prefix_tokens >= CACHEABLE_TOKENS else 0
        for sample in range(self._setup.options.samples):
            if lacking := [task.question for task in tasks if task.lacks(sample)]:
                sent = self._prefix_tokens + estimate_tokens(user_message(lacking))
                usage += Usage(1, sent, cacheable, EXPECTED_REPLY_TOKENS * len(lacking))
        return usage

    def _connected(self) -> Client:
        """Made at the first request, so that a dry run, or one that the cache answers, needs no key."""
        with self._lock:
            if self._closed:
                raise RunIncomplete(CANCELLED)
            if self._client is None:
                self._client = Client(self._endpoint, self._at_once, self._setup.options.timeout, self._setup.notify)
            return self._client


def _result(task: _Task) -> _Result:
    return task.failure or tuple(answer for answer in task.answers if answer is not None)
