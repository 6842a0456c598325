"""A reader of your own. It receives what was learned, so a lawyer can correct it."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz import fuzz

from corrigenda import Contract, Draft, Playbook, Project, Question, Task


class TitleReader:
    """Quotes the first sentence that has the question's title in it."""

    name = "title-reader 1"

    def read(self, contract: Contract, tasks: Sequence[Task]) -> list[Draft]:
        return [self.answer(re.findall(r"[A-Z][^.\n]*\.", contract.text), task) for task in tasks]

    def answer(self, sentences: list[str], task: Task) -> Draft:
        number = task.question.number
        sentence = next((s for s in sentences if task.question.title in s), None)
        if sentence is None:
            return Draft(question=number, answer="not mentioned", confidence=0.9)
        answer, cases = "no" if " not " in sentence else "yes", ()
        # The graph follows a precedent on nearly the same words. This reader stretches it further.
        for lesson in task.lessons:
            if lesson.kind == "precedent" and fuzz.ratio(lesson.passage, sentence) > 80:
                answer, cases = lesson.answer, lesson.cases
        return Draft(
            question=number, answer=answer, quotes=(sentence,), confidence=0.9, shaped_by=cases
        )


statement = "The Recipient may disclose Confidential Information to a third party."
question = Question(number=1, id="outsiders", title="any third party", statement=statement)
samples = Path(__file__).parent / "contracts"

with tempfile.TemporaryDirectory() as folder:
    Project.init(folder, playbook=Playbook(questions=(question,))).close()
    with Project(folder, reader=TitleReader()) as project:
        other = samples / "research-nda.md"
        print("Another NDA before the correction:", project.review(other).answer(1).answer)
        [result] = project.correct(samples / "supplier-nda.txt", 'Question 1 needs to be "yes".')
        print(result.outcome, *result.learned)
        print("Another NDA after the correction:", project.review(other).answer(1).answer)
