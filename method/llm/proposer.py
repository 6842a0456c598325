"""Changes for the `openai` reader: guidance first, then an added step, and a precedent last."""

import logging
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from corrigenda.core.base import Record, digest
from corrigenda.core.errors import ModelError
from corrigenda.core.passages import passages
from corrigenda.method.llm.vetting import objection
from corrigenda.method.proposal import Brief, Proposal, Proposer
from corrigenda.verifier.quotes import index_of
from corrigenda.workflows.lessons import Guidance, Precedent, Step
from corrigenda.workflows.llm import OpenAIReader, TokenCapError
from corrigenda.workflows.llm.prompts import render
from corrigenda.workflows.reader import Task

MOST_RULES = 3
"""A question's guidance is merged when a correction would take it past this many rules."""
MERGED_WORDS = 120
CHARS_PER_TOKEN = 4
PROMPT_TOKENS = 500
"""What a call about one question takes beside the contract."""


class Advice(Record):
    guidance: str
    look_for: str = ""


class Merged(Record):
    guidance: str


Drafted = TypeVar("Drafted", Advice, Merged)
log = logging.getLogger("corrigenda")


def llm_proposer(reader: OpenAIReader) -> Proposer:
    return partial(_propose, reader)


def _propose(reader: OpenAIReader, brief: Brief) -> Iterator[Proposal]:
    before = reader.usage
    allowed = reader.chat.settings.correction_tokens - _cost_of_testing(reader, brief)
    for proposal in _general(reader, brief):
        yield proposal
        spent = reader.usage - before
        if spent.input_tokens - spent.cached_tokens + spent.output_tokens > allowed:
            log.info("No other general change was tried, to keep within correction_tokens.")
            break
    # Code applies a precedent, so its tests reuse readings that are already paid for.
    if passage := _deciding_passage(brief):
        precedent = Precedent(passage=passage, answer=brief.case.answer, cases=(brief.case.id,))
        yield Proposal((*brief.lessons, precedent), narrow=True)


def _general(reader: OpenAIReader, brief: Brief) -> Iterator[Proposal]:
    case, lessons = brief.case, brief.lessons
    rules = [lesson for lesson in lessons if isinstance(lesson, Guidance)]
    advice = _advice(reader, brief, rules)
    opinions = reader.second_opinions(brief.contract, [Task(question=brief.question)]).values()
    overrules = tuple((x.answer, case.answer) for x in opinions if x.answer != case.answer)
    # Where the model offers nothing usable, the lawyer's own reason may serve.
    usable = (words for words in (advice.guidance, case.because) if not objection(words, brief))
    if words := next(usable, None):
        rule = Guidance(words=" ".join(words.split()), cases=(case.id,), overrules=overrules)
        if len(rules) >= MOST_RULES and (merged := _merged(reader, brief, [*rules, rule])):
            yield Proposal((*(x for x in lessons if not isinstance(x, Guidance)), merged))
        yield Proposal((*lessons, rule))
    if brief.wrong.answer != case.answer and not objection(advice.look_for, brief):
        step = Step(
            when=brief.wrong.answer,
            look_for=" ".join(advice.look_for.split()).rstrip("."),
            then=case.answer,
            cases=(case.id,),
            overrules=overrules,
        )
        yield Proposal((*lessons, step))


def _advice(reader: OpenAIReader, brief: Brief, rules: list[Guidance]) -> Advice:
    """The model's draft. If it is refused, the model is told why and drafts once more."""
    prompt = partial(
        render,
        "guidance",
        question=brief.question,
        rules=[rule.words for rule in rules],
        wrong=brief.wrong,
        case=brief.case,
    )
    advice = _draft(reader, brief, prompt(refused=None), Advice)
    if advice and (refused := objection(advice.guidance, brief)):
        log.info(f"The model's first guidance was refused because {refused}.")
        advice = _draft(reader, brief, prompt(refused=refused), Advice) or advice
    return advice or Advice(guidance="")


def _merged(reader: OpenAIReader, brief: Brief, rules: list[Guidance]) -> Guidance | None:
    words = [rule.words for rule in rules]
    prompt = render("merge", question=brief.question, rules=words, words=MERGED_WORDS)
    merged = _draft(reader, brief, prompt, Merged)
    if not merged or objection(merged.guidance, brief):
        return None
    return Guidance(
        words=" ".join(merged.guidance.split()),
        cases=tuple(sorted({case for rule in rules for case in rule.cases})),
        overrules=tuple(sorted({pair for rule in rules for pair in rule.overrules})),
    )


def _draft(reader: OpenAIReader, brief: Brief, prompt: str, shape: type[Drafted]) -> Drafted | None:
    """Cached, so that the change which a dry run shows is the change that is then adopted."""
    key = "llm:" + digest(reader.name, prompt)
    if saved := reader.cache.get(brief.contract.id, key):
        return shape.model_validate_json(saved)
    try:
        drafted = reader.chat.json(prompt, shape)
    except TokenCapError:
        raise
    except ModelError as error:
        log.warning(f"No guidance was drafted: {error}")
        return None
    reader.cache.put(brief.contract.id, key, drafted.model_dump_json().encode())
    return drafted


def _deciding_passage(brief: Brief) -> str | None:
    """The lawyer's longest quote or, for "not mentioned", the one that misled the reader.

    It is widened to whole passages, for a few words would be found in every contract.
    """
    spans = [(quote.start, quote.end) for quote in brief.case.quotes]
    if brief.case.answer == "not mentioned":
        matches = map(index_of(brief.contract).find, brief.wrong.quotes)
        spans += [match.occurrences[0] for match in matches if match.found]
    if not spans:
        return None
    start, end = max(spans, key=lambda span: span[1] - span[0])
    around = [p for p in passages(brief.contract) if p.start < end and start < p.end]
    edges = [start, end, *(edge for p in around for edge in (p.start, p.end))]
    return brief.contract.text[min(edges) : max(edges)]


def _cost_of_testing(reader: OpenAIReader, brief: Brief) -> int:
    """Tokens for every test of one more change, if the server caches nothing."""
    contracts = [brief.contract] * (reader.runs + 1) + [contract for _, contract in brief.earlier]
    sizes = [len(contract.text) for contract in contracts]
    replayed = [len(contract.text) for contract in brief.others[: reader.replay_limit]]
    chars = sum(sizes) + min(sum(replayed), reader.replay_chars)
    return chars // CHARS_PER_TOKEN + PROMPT_TOKENS * (len(sizes) + len(replayed))
