"""Connecting to a server of language models, and saying what a run will send and cost."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.domain.errors import InputError
from workbench.domain.language import prompts
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.wording import amount, counted, quoted, shortened
from workbench.engine.models.chat_session import REPEATS, likely_tokens
from workbench.engine.run import plan
from workbench.scenarios.case_sets import sample_rows
from workbench.sdk import Connection, Conversation, Loader, ModelError, NoReply, access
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
        raise InputError(str(error)) from error


def typed_access(key: str, headers: str) -> access.Access:
    with _as_input():
        return access.checked(access.Access(key.strip(), access.parse_headers(headers)))


def remember_access(address: str, typed: access.Access) -> None:
    with _as_input():
        if typed.key or typed.headers:
            access.remember(address, typed)


def forget_access(address: str) -> None:
    with _as_input():
        access.forget(address)


def try_connection(address: str, typed: access.Access, model: str) -> tuple[list[str], str]:
    """The server's models, and what happened in words. With a model, a greeting is sent, but no case."""
    with _as_input():
        known = access.access_for(address)
        given = access.Access(typed.key or known.key, typed.headers or known.headers)
        with contextlib.closing(
            Connection(address, timeout_s=_PATIENCE_S, retries=0, access=given)
        ) as server:
            try:
                names = server.models()
            except ModelError:
                if not model:
                    raise
                names = []
            if not model:
                return names, f"Connected. It offers {counted(len(names), 'model')}."
            return names, _greeted(server, model)


def _greeted(server: Connection, model: str) -> str:
    request = {"model": model, "messages": GREETING.messages()}
    for limit in ("max_tokens", "max_completion_tokens"):
        try:
            body, seconds = server.send("chat/completions", request | {limit: 16})
            said = shortened(str(body["choices"][0]["message"]["content"] or ""), 80)
        except NoReply as error:
            if limit != "max_tokens" or "max_completion_tokens" not in error.said:
                raise ModelError(str(error)) from error
        except (LookupError, TypeError):
            break
        else:
            return f"Connected. {model} answered in {seconds:.1f} seconds" + (
                f": {quoted(said)}" if said else "."
            )
    raise ModelError("The server answered, but not as a chat model does. Check the address.")


@dataclass(frozen=True)
class Forecast:
    """For one model. Answers kept from a stopped run make it less."""

    spec: ModelSpec
    calls: int
    price: float | None
    leaves: bool

    @property
    def text(self) -> str:
        prices = self.spec.prices
        cost = " No prices are entered." if self.leaves else ""
        if self.price is not None:
            cost = f" At your prices that is likely to cost about {amount(self.price)}"
            cost += "." if prices.cap is None else f"; it stops before passing {prices.cap:g}."
        return (
            f"{self.spec.name}: up to {counted(self.calls, 'call')}.{cost} "
            f"{Connection.describe(self.spec.source)}"
        )


def forecasts(study: Study, setup: Setup, most_cases: int | None = None) -> list[Forecast]:
    """For each language model on a server. `most_cases` is the size of a quick check."""
    opener, cases = study.opener, study.cases(setup)
    served = [spec for spec in setup.models if opener.generates(spec) and opener.is_remote(spec)]
    if not served:
        return []
    each_case = 1 + REPEATS * (setup.asking.confidence == "agreement")
    sets = {s.inputs_key: s for s in plan.case_sets(setup, study.registry) if not s.attacked}.values()
    calls = sum(
        s.size if s.probe else each_case * (s.size if s.other else min(s.size, most_cases or s.size))
        for s in sets
    )
    calls += _WATCH_CALLS * setup.review.watch
    asked = prompts.conversations(cases, cases.frame.iloc[sample_rows(cases, 200)])
    read = sum(likely_tokens(each.transcript()) + 12 for each in asked) / len(asked)

    def forecast(spec: ModelSpec) -> Forecast:
        usual = {each.name: each.default for each in study.registry.get(Loader, spec.loader).settings}
        settings = usual | spec.settings
        tokens = _OPTION_TOKENS if setup.traits.fixed_answers else _WRITTEN_TOKENS
        written = min(tokens, int(str(settings.get("max_tokens") or 10**6)))
        price = calls * spec.prices.of(read + likely_tokens(str(settings.get("system") or "")), written)
        with _as_input():
            return Forecast(
                spec, calls, price if spec.prices.given else None, not access.is_local(spec.source)
            )

    return list(map(forecast, served))
