"""An agent of your own, as an arm of the trajectory eval.

corrigenda eval trajectory --teach contract-nli.zip --probe contract-nli.zip \
    --arms prior,examples/own_agent.py:Lookalike --feedback all
"""

import json
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from corrigenda.core.contract import Contract
from corrigenda.core.passages import passages
from corrigenda.core.question import Playbook
from corrigenda.eval.trajectory import Feedback, Response


class Lookalike:
    """Answers as the lawyer did on the most similar passage that she has quoted."""

    name = "lookalike"

    def __init__(self, memory: Path, playbook: Playbook) -> None:
        # A new agent is made for every chat, so all that it learns must go into `memory`.
        self.file, self.playbook = memory / "quoted.json", playbook
        self.quoted = json.loads(self.file.read_bytes()) if self.file.exists() else []

    def answer(self, contract: Contract) -> list[Response]:
        texts = [passage.text for passage in passages(contract)]
        best = {q.number: (55.0, "not mentioned", []) for q in self.playbook.questions}
        for number, label, quote in self.quoted:
            match = process.extractOne(
                quote, texts, scorer=fuzz.token_sort_ratio, processor=utils.default_process
            )
            if match and match[1] > best[number][0]:
                best[number] = match[1], label, [match[0]]
        return [
            Response(question=number, answer=label, quotes=quotes)
            for number, (_, label, quotes) in best.items()
        ]

    def learn(self, contract: Contract, feedback: Feedback) -> None:
        for correction in feedback.corrections:
            self.quoted += [[correction.question, correction.answer, q] for q in correction.quotes]
        self.file.write_text(json.dumps(self.quoted), "utf-8")
