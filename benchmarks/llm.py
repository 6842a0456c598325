"""The openai reader: a real model's quotes before and after the check, and a correction's cost.

    python -m benchmarks.llm quotes --url http://127.0.0.1:8080/v1 --model NAME
    python -m benchmarks.llm cost

`quotes` reviews the shortest NDAs of ContractNLI's dev split at temperature 0, with quotes bounded
to 300 characters. The published run used llama.cpp b9222, took about 27 minutes on one core, and
answered a prompt that recurred from a recording of its first reply:

    python -m tests.support.llama_server HuggingFaceTB/SmolLM2-1.7B-Instruct f16.gguf
    llama-quantize f16.gguf q4.gguf Q4_0
    llama-server -m q4.gguf -c 8192 -np 1 -fa off --port 8080 &
    python -m benchmarks.llm quotes --model SmolLM2-1.7B-Instruct-Q4_0 --every 3

`cost` corrects one answer among 16 stored NDAs, reviewed or approved, for three sets from that
split. A script stands in for the model, so it measures the prompts, as SmolLM2's tokenizer counts
them. A real model adds its reasoning and any retries of quotes.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from corrigenda.core.answers import Failure
from corrigenda.core.cases import Correction
from corrigenda.core.dataset import load_dataset
from corrigenda.core.playbook import load_playbook
from corrigenda.method.disguise import party_names
from corrigenda.project.api import Project
from corrigenda.verifier.quotes import index_of
from corrigenda.verifier.support import STAND_IN
from corrigenda.workflows.reader import Task
from tests.support.model_server import ModelServer, Reply, answering

SMALL_MODEL = {"context_tokens": 8192, "max_quote_chars": 300, "temperature": 0, "runs": 1}
RULE = "Read the clause with its conditions and exceptions, and answer by its whole effect."


def new_project(folder, questions, **openai):
    playbook = load_playbook().model_copy(update={"questions": questions})
    return Project.init(
        folder, playbook=playbook, reader="openai", support_model=STAND_IN, openai=openai
    )


def evidence(example, question):
    return [example.contract.text[start:end] for start, end in example.truths[question.id].evidence]


def labelled(example, question):
    """The data set's answer, as a lawyer's correction."""
    answer = example.truths[question.id].answer
    quotes = tuple(evidence(example, question)[:1])
    return Correction(question=question.number, answer=answer, quotes=quotes)


def quotes(examples, folder, options):
    """Review the shortest NDAs with a real model, then correct the first wrong yes or no."""
    examples = sorted(examples, key=lambda example: len(example.contract.text))[: options.contracts]
    questions = load_playbook().questions[:: options.every]
    settings = {"base_url": options.url, "model": options.model, "timeout": 3600, **SMALL_MODEL}
    project = new_project(folder, questions, concurrency=1, **settings)
    reader = project.workspace.engine.reader
    counts, wrong = Counter(), []
    reviews = project.review_many([example.contract for example in examples])
    for example, review in zip(examples, reviews, strict=True):
        if isinstance(review, Failure):
            print("Failed:", review.error, flush=True)
            continue
        contract = example.contract
        for draft in reader.read(contract, [Task(question=question) for question in questions]):
            found = [index_of(contract).find(quote).found for quote in draft.quotes]
            counts["first reading: quotes"] += len(found)
            counts["first reading: quotes not in the contract"] += found.count(False)
        for question, answer in zip(questions, review.answers, strict=True):
            truth = example.truths[question.id].answer
            counts[f"answers: {answer.status}"] += 1
            counts[f"answers: {answer.status} and right"] += answer.answer == truth
            counts["all tries: quotes refused"] += sum(a.invented for a in answer.attempts)
            counts["saved: quotes"] += len(answer.quotes)
            counts["saved: quotes not in the contract"] += sum(
                quote.text != contract.text[quote.start : quote.end] for quote in answer.quotes
            )
            if answer.answer != truth != "not mentioned":
                wrong.append((contract, labelled(example, question)))
    for name, count in sorted(counts.items()):
        print(f"{count:5} {name}")
    print("Reviews:", reader.usage, flush=True)
    for result in project.correct(*wrong[0]) if wrong else ():
        shown = {"question", "outcome", "learned", "tests", "usage", "error"}
        print("Correction:", result.model_dump_json(include=shown, indent=1))


def prompt_of(request):
    return json.dumps(request.schema) + request.text


class Pupil:
    """A script that gives the labelled answers but one, which guidance puts right.

    It sets the path that a correction takes. The tokens on that path are really counted.
    """

    def __init__(self, examples, missed, tokenizer):
        self.examples, self.missed = examples, missed
        self.question, self.tokenizer = load_playbook().question(6), tokenizer

    def __call__(self, request):
        content = json.dumps(self.reply(request))
        return Reply(content, prompt_tokens=len(self.tokenizer.encode(prompt_of(request))))

    def reply(self, request):
        if not request.asked:
            return {"guidance": RULE, "look_for": "a clause that settles the point"}
        # The only contract that is not among the examples is the disguised copy.
        example = next((e for e in self.examples if e.contract.text in request.text), self.missed)
        answer, guided = example.truths[self.question.id].answer, RULE in request.text
        if example is self.missed and not (guided or "Before it stands" in request.text):
            answer = "not mentioned"
        lines = evidence(example, self.question) or [example.contract.text[:80]]
        return answering({6: (answer, lines[:1])})(request)


def quotable_in_disguise(example, question):
    """The script can give only the labelled quote, so that must not change with the names."""
    lines, names = evidence(example, question), party_names(example.contract.text)
    return lines and not any(name in lines[0] for name in names)


def cost(examples, folder, options):
    """One correction among 16 stored NDAs, for three sets of 16. No token counts as cached."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    question = load_playbook().question(6)
    for start in (0, 16, 32):
        stored = examples[start : start + 16]
        missed = next(e for e in stored if quotable_in_disguise(e, question))
        for approved in (False, True):
            with ModelServer(Pupil(stored, missed, tokenizer)) as server:
                where = folder / f"{start}-{approved}"
                project = new_project(where, (question,), base_url=server.url)
                project.configure(weights="none")
                for example in stored:
                    project.review(example.contract)
                    if approved and example is not missed:
                        project.approve(example.contract, flagged=True)
                [result] = project.correct(missed.contract, labelled(missed, question))
            usage = result.usage
            sent = [prompt_of(request) for request in server.requests[-usage.calls :]]
            repeated = sum(len(tokenizer.encode(p)) * (n - 1) for p, n in Counter(sent).items())
            print(
                f"NDAs {start + 1}-{start + 16}, {len(project.cases()) - 1} approved, "
                f"{result.outcome}{' (narrow)' * result.narrow}, "
                f"{usage.calls} calls, {usage.input_tokens + usage.output_tokens:,} tokens, "
                f"{repeated:,} of them in repeats of a whole prompt"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quotes", "cost"])
    parser.add_argument("--url", default="http://127.0.0.1:8080/v1")
    parser.add_argument("--model", default="local")
    parser.add_argument("--contracts", type=int, default=5)
    parser.add_argument("--every", type=int, default=1, help="ask every Nth question")
    options = parser.parse_args()
    examples = load_dataset(Path(os.environ["CORRIGENDA_DATA"], "contractnli/dev.json")).examples
    with tempfile.TemporaryDirectory() as folder:
        {"quotes": quotes, "cost": cost}[options.measure](examples, Path(folder), options)


if __name__ == "__main__":
    main()
