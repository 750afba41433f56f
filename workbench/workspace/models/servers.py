"""Connecting to a server of language models, and saying what a run will send and cost."""

import contextlib
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.domain.answers import ERROR, REQUEST
from workbench.domain.errors import InputError
from workbench.domain.language import own_prompt, prompts
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.run import AS_SUPPLIED, CaseSet, changes_key
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.models.chat_session import REPEATS, likely_tokens
from workbench.engine.run import plan
from workbench.scenarios.case_sets import drawn, sample_rows
from workbench.scenarios.language import own_questions
from workbench.sdk import Connection, Conversation, Loader, ModelError, NoReply, access
from workbench.sdk.address_secrets import remember_secrets, with_secrets
from workbench.workspace.effective_setup import renamed
from workbench.workspace.models import messages
from workbench.workspace.study import Study

GREETING = Conversation("Say hello.")
_PATIENCE_S = 30.0
_WATCH_CALLS = 60
_OPTION_TOKENS, _WRITTEN_TOKENS = 20, 200
"""The usual length of a reply that picks an option, and of any other."""


@contextlib.contextmanager
def _as_input() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise InputError(error.message) from error


def typed_access(key: str, headers: str) -> access.Access:
    """A key and headers as they were typed, checked."""
    with _as_input():
        return access.checked(access.Access(key.strip(), access.parse_headers(headers)))


def remember_access(address: str, typed: access.Access) -> None:
    """Keeps a key, headers and any token in that address, outside the study."""
    remember_secrets(address)
    with _as_input():
        if typed.key or typed.headers:
            access.remember(address, typed)


def forget_access(address: str) -> None:
    """Removes what was kept for that address."""
    with _as_input():
        access.forget(address)


def try_connection(address: str, typed: access.Access, model: str) -> tuple[list[str], Message]:
    """The server's models, and what happened. With a model, a greeting is sent, but no case."""
    with _as_input():
        known = access.access_for(address)
        given = access.Access(typed.key or known.key, typed.headers or known.headers)
        with contextlib.closing(
            Connection(with_secrets(address), timeout_s=_PATIENCE_S, retries=0, access=given)
        ) as server:
            try:
                names = server.models()
            except ModelError:
                if not model:
                    raise
                names = []
            if not model:
                return names, messages.connected(len(names))
            return names, _greeted(server, model)


def _greeted(server: Connection, model: str) -> Message:
    request, began = {"model": model, "messages": GREETING.messages()}, time.perf_counter()
    for limit in ("max_tokens", "max_completion_tokens"):
        try:
            body, seconds = server.send("chat/completions", request | {limit: 16})
            said = str(body["choices"][0].get("message", {}).get("content") or "")
        except NoReply as error:
            if "output limit was reached" in error.said:  # It thinks first, and had no room to.
                return messages.greeted(model, time.perf_counter() - began, "")
            if limit != "max_tokens" or "max_completion_tokens" not in error.said:
                raise ModelError(error.message) from error
        except (LookupError, TypeError, AttributeError):
            break
        else:
            return messages.greeted(model, seconds, said.strip())
    raise ModelError(messages.not_a_chat_model())


@dataclass(frozen=True)
class Forecast:
    """For one model. Answers kept from a stopped run make it less."""

    spec: ModelSpec
    calls: int
    price: float | None
    leaves: bool

    @property
    def message(self) -> Message:
        spec = self.spec
        cost = messages.no_prices() if self.leaves else NO_MESSAGE
        if self.price is not None:
            cost = messages.likely_cost(self.price, spec.prices.cap)
        return joined(messages.most_calls(spec.name, self.calls), cost, Connection.describe(spec.source))


def _kept_calls(study: Study, setup: Setup, spec: ModelSpec, sets: Iterable[CaseSet]) -> int:
    """At least this many need not be made: supplied cases one by one, and other sets that are whole."""
    if study.run is None:
        return 0
    history, cases = [renamed(each, setup) for each in study.runs], study.cases(setup)
    repeated, last = setup.asking.confidence == "agreement", history[-1]
    asked = own_prompt.applied(spec.prompt, cases, cases.frame, prompts.conversations(cases))
    kept = len(asked) - study.opener.kept(spec, history, study.file).lacking(asked, repeated)
    same = plan.identity(spec) in map(plan.identity, last.setup.models) and kept == len(asked)
    calls = kept * (1 + REPEATS * repeated)
    for each in sets if same else ():
        if each.scenario != AS_SUPPLIED and (old := last.entry(spec.name, each)) and old.answers:
            whole = set(study.file.read(old.answers).column_names) & {ERROR, REQUEST} == {REQUEST}
            calls += whole * each.size * (1 if each.probe else 1 + REPEATS * repeated)
    return calls


def forecasts(
    study: Study, setup: Setup, most_cases: int | None = None, *, afresh: bool = True
) -> list[Forecast]:
    """For each language model on a server. `most_cases` is the size of a quick check."""
    opener, cases = study.opener, study.cases(setup)
    served = [spec for spec in setup.models if opener.generates(spec) and opener.is_remote(spec)]
    judge = setup.judge if setup.judge and opener.is_remote(setup.judge.spec) else None
    if not (served or judge):
        return []
    each_case = 1 + REPEATS * (setup.asking.confidence == "agreement")
    planned = [drawn(setup, s, study.run, afresh) for s in reversed(plan.case_sets(setup, study.registry))]
    sets = {s.inputs_key: s for s in planned if not s.attacked}.values()
    calls = sum(
        s.size if s.probe else each_case * (s.size if s.other else min(s.size, most_cases or s.size))
        for s in sets
    )
    calls += _WATCH_CALLS * setup.review.watch
    asked = prompts.conversations(cases, cases.frame.iloc[sample_rows(cases, 200)])
    read = sum(likely_tokens(each.transcript()) + 12 for each in asked) / len(asked)

    def forecast(spec: ModelSpec, calls: int = calls, read: float = read) -> Forecast:
        usual = {each.name: each.default for each in study.registry.get(Loader, spec.loader).settings}
        settings = usual | spec.settings
        tokens = _OPTION_TOKENS if setup.traits.fixed_answers else _WRITTEN_TOKENS
        written = min(tokens, int(str(settings.get("max_tokens") or 10**6)))
        price = calls * spec.prices.of(read + likely_tokens(str(settings.get("system") or "")), written)
        with _as_input():
            return Forecast(
                spec,
                calls,
                price if spec.prices.given else None,
                not access.is_local(spec.source.partition("?")[0]),
            )

    def to_ask(spec: ModelSpec) -> int:
        small = most_cases is None or len(cases) <= most_cases
        return calls - _kept_calls(study, setup, spec, sets) if small and not afresh else calls

    def to_write(spec: ModelSpec) -> int:
        """Questions that it has yet to reword or translate."""
        new = ((setup.probe(s.scenario), s) for s in sets if not study.file.rows_stored(changes_key(s)))
        written = ((probe, s) for probe, s in new if probe and own_questions.model_written(probe))
        return sum(s.size for probe, s in written if own_questions.writer_of(setup, probe.writer) == spec)

    found = [forecast(spec, count) for spec in served if (count := to_ask(spec) + to_write(spec))]
    if judge:  # It reads each reply and the expected answer too.
        replies = len(setup.models) * sum(
            s.size if s.other else min(s.size, most_cases or s.size) for s in sets
        )
        questions = len({*judge.asks, "refused"})
        found.append(
            forecast(
                judge.spec.but(name=f"The judge, {judge.spec.name}"),
                replies * questions + to_write(judge.spec),
                read + 2 * _WRITTEN_TOKENS,
            )
        )
    return found
