"""How often the local reader gives the right value, and how its cost grows with length.

    python -m benchmarks.values [shipped|reworded|labelled|fit|growth]...

`labelled` uses model-labelled values on training contracts. Every other one is kept for `fit`.

`shipped` and `reworded` use CUAD's development contracts, the second as own questions in other
words and with no weights. The cues were written for those same subjects, on the training split, so
it shows new wordings and not new knowledge. An end date that was worked out may be a day off. A
list of parties must be whole, and some of CUAD's lists hold phrases that are not names.
"""

import json
import os
import sys
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import minimize

from corrigenda import Contract, Playbook, Project, Question, load_dataset, load_playbook
from corrigenda.core.cache import MemoryCache
from corrigenda.core.dataset import Dataset, Example, Truth
from corrigenda.eval.accuracy import measure_accuracy
from corrigenda.readers.local.values.field import SCALES, Asked, Scales
from corrigenda.readers.local.values.train import known_answers

DATA = Path(os.environ.get("CORRIGENDA_DATA", "data"))
LABELS = Path(__file__).with_name("data") / "values.json"
REWORDED = {
    "commercial-26": "Which companies or people signed this agreement?",
    "commercial-27": "When was the agreement made?",
    "commercial-28": "On what date does the agreement expire?",
    "commercial-29": "For how long does the agreement renew each time?",
    "commercial-30": "How far in advance must a party give notice that it will not renew?",
    "commercial-31": "The law of which place applies to this agreement?",
}


def commercial(*, reworded: bool) -> Dataset:
    whole = load_dataset(DATA / "commercial" / "dev.json")
    questions = [
        q.model_copy(update={"statement": REWORDED[q.id]}) if reworded else q
        for q in whole.playbook.questions
        if q.id in REWORDED
    ]
    return Dataset(playbook=Playbook(questions=tuple(questions)), examples=whole.examples)


def labelled(*, kept_for_fitting: bool) -> Iterator[Dataset]:
    for name, part in json.loads(LABELS.read_bytes()).items():
        if name == "about":
            continue
        entries = enumerate(part["questions"].items(), 1)
        asked = {id: Question(number=n, id=id, title=id, **entry) for n, (id, entry) in entries}
        documents = json.loads((DATA / part["source"]).read_bytes())["documents"]
        texts = {str(document["id"]): document["text"] for document in documents}
        examples = [
            Example(
                contract=Contract(text=texts[id]),
                truths={key: _truth(asked[key], value) for key, value in labels.items()},
            )
            for id, labels in list(part["labels"].items())[not kept_for_fitting :: 2]
        ]
        playbook = Playbook(name=name, questions=tuple(asked.values()))
        yield Dataset(playbook=playbook, examples=tuple(examples))


def _truth(question: Question, value: str | None) -> Truth:
    if value is None:
        return Truth(answer="not mentioned")
    return Truth(answer="yes", value=question.parse(value))


def report(title: str, dataset: Dataset, *, trained: bool = False) -> None:
    result = measure_accuracy(dataset, weights="shipped" if trained else "none")
    print(f"\n{title}: {result.values}; where stated {result.stated_values}")
    print(f"  passed {result.passed}, of which right {result.passed_right}")
    for each in result.questions:
        stated = f"{each.stated.count}/{each.stated.total}" if each.stated else "none"
        print(f"  {each.title}: {each.accuracy.count}/{each.accuracy.total}, stated {stated}")


def fit() -> None:
    """The scales for questions on no usual subject, held near their present values."""
    known = [
        each
        for dataset in labelled(kept_for_fitting=True)
        for question in dataset.playbook.questions
        if not Asked(question).subject
        for each in known_answers(dataset.examples, question, MemoryCache())
    ]

    def loss(scales: np.ndarray) -> float:
        total = float(np.square(scales - SCALES).sum()) / 8
        for field, right, _ in known:
            odds = np.append(field.signs @ scales, 0)
            total += np.logaddexp.reduce(odds) - np.logaddexp.reduce(odds[list(right) or [-1]])
        return total

    print(Scales(*minimize(loss, SCALES).x.round(2).tolist()), f"from {len(known)} answers")


def growth() -> None:
    """The `commercial` playbook, on a median contract and on others joined to ten times that."""
    texts = [e.contract.text for e in load_dataset(DATA / "commercial" / "dev.json").examples]
    texts.sort(key=len)
    middle = len(texts) // 2
    others = "\n\n".join(texts[middle - 6 : middle] + texts[middle + 1 :])
    runs = [texts[0], texts[middle], others[: 10 * len(texts[middle])]]
    with (
        TemporaryDirectory() as folder,
        Project.init(folder, playbook=load_playbook("commercial")) as project,
    ):
        project.review(Contract(text=runs.pop(0)))  # Loads the models.
        costs = []
        for text in runs:
            started = time.process_time()
            project.review(Contract(text=text))
            seconds = time.process_time() - started
            # Tracing is slow, so memory is measured apart, on a copy that no cache knows.
            tracemalloc.start()
            project.answer(Contract(text=f"{text}\n"))
            costs.append((len(text), seconds, tracemalloc.get_traced_memory()[1] / 1e6))
            tracemalloc.stop()
    for length, seconds, megabytes in costs:
        print(
            f"{length:,} characters: {seconds:.1f} s of CPU, {megabytes:.0f} MB beside the models"
        )
    print("Ratios of length, time and memory:", np.divide(costs[1], costs[0]).round(1))


def main() -> None:
    wanted = sys.argv[1:] or ["shipped", "reworded", "labelled", "growth"]
    if "shipped" in wanted:
        report("With the shipped weights", commercial(reworded=False), trained=True)
    if "reworded" in wanted:
        report("As own questions, with no weights", commercial(reworded=True))
    for dataset in labelled(kept_for_fitting=False) if "labelled" in wanted else ():
        report(f"Model-labelled, {dataset.playbook.name}", dataset)
    if "fit" in wanted:
        fit()
    if "growth" in wanted:
        growth()


if __name__ == "__main__":
    main()
