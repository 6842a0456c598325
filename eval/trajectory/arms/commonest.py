"""`prior`: the baseline that never reads for its answer."""

import json
import re
from functools import partial
from pathlib import Path

from corrigenda.core.answers import Label
from corrigenda.core.contract import Contract
from corrigenda.core.passages import passages
from corrigenda.core.question import Playbook, Question
from corrigenda.eval.trajectory.agent import Arm, Feedback, Response


class PriorAgent:
    def __init__(self, memory: Path, playbook: Playbook) -> None:
        self._file, self._playbook = memory / "labels.json", playbook
        saved = json.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._told: dict[int, list[Label]] = {
            q.number: saved.get(str(q.number), []) for q in playbook.questions
        }

    def answer(self, contract: Contract) -> list[Response]:
        texts = [passage.text for passage in passages(contract)] or [contract.text]
        words = {text: _words(text) for text in texts}

        def respond(question: Question) -> Response:
            label, wanted = self._commonest(question.number), _words(question.statement)
            # A yes or no needs some quote, or it would count as invented.
            quote = max(words, key=lambda text: len(words[text] & wanted))
            quotes = () if label == "not mentioned" else (quote,)
            return Response(question=question.number, answer=label, quotes=quotes)

        return [respond(question) for question in self._playbook.questions]

    def learn(self, contract: Contract, feedback: Feedback) -> None:
        for number in feedback.approved:
            self._told[number].append(self._commonest(number))
        for correction in feedback.corrections:
            self._told[int(correction.question)].append(correction.answer)
        self._file.write_text(json.dumps(self._told), "utf-8")

    def _commonest(self, number: int) -> Label:
        """The latest wins a tie."""
        told = self._told[number]
        return max(reversed(told), key=told.count) if told else "not mentioned"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def prior_arm(playbook: Playbook) -> Arm:
    return Arm(
        name="prior",
        about="Gives each question the label that the feedback has named most often.",
        start=partial(PriorAgent, playbook=playbook),
        extracts=True,
    )
