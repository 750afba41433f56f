"""Which of a scenario's tests a model wrote, with no person approving them."""

from collections.abc import Iterable

from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.wording import quoted
from workbench.scenarios.language import messages, own_questions, template_files
from workbench.scenarios.language.build_requests import chosen_templates, from_templates


def _unapproved(probe: LanguageScenario) -> str:
    if from_templates(probe):
        flags = [each.author == "model" for each in chosen_templates(probe)]
        noun = "templates" if probe.languages == ("en",) else "translated templates"
    elif own_questions.model_written(probe):
        flags, noun = [True], "questions"
    elif probe.kind == "traps":
        flags, noun = [each.status == "built-in" for each in probe.asking.traps], "traps"
    elif probe.kind == "refusals":
        flags, noun = [True] * len(template_files.resource("requests")["pairs"]), "pairs of requests"
    else:
        return ""
    if not any(flags):
        return ""
    return f"{sum(flags):,} of the {len(flags):,} {noun} of " * (not all(flags)) + quoted(probe.title)


def unapproved(probes: Iterable[LanguageScenario]) -> Message:
    """One sentence for them all; empty where a person wrote or accepted everything."""
    found = list(filter(None, map(_unapproved, probes)))
    return messages.not_approved(found) if found else NO_MESSAGE
