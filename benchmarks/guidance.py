"""The gate and the guard on learned rules, on a large model's recorded answers.

    python -m benchmarks.guidance                  # the recordings in CORRIGENDA_DATA/replies
    python -m benchmarks.guidance --replies A.jsonl --guidance B.jsonl --guided C.jsonl \\
        --dataset labelled.json [--taught D.jsonl]
    python -m benchmarks.guidance --refit          # rewrite verifier/data/odds.json
    python -m benchmarks.guidance --kinship        # the cosines in verifier/ranking/kinship.py

A loopback server replays the recordings to a real project. It exits 1 if a target is missed.

The recordings are an unnamed model's answers to the `openai` reader's own prompt, on 40 NDAs of
ContractNLI's dev split. They were written in one pass, several NDAs to a conversation and not
through an API. It drafted 33 rules from its errors on 16 NDAs, and answered the other 24 again with
all of them in its prompt. So a question gets its answer under all 33 whenever any rule is shown,
and the four tests are off, as nothing was recorded for them. No recording has a value.

The shipped scales were fitted on all 40, and the guard's odds chosen on the 24. Every figure is
therefore cross-validated in five folds by contract, with both chosen again without the fold.
"""

import argparse
import json
import os
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.replay import Recordings
from corrigenda import Correction, CorrigendaError, Project, load_dataset, load_playbook
from corrigenda.core.cache import MemoryCache
from corrigenda.eval.intervals import rate
from corrigenda.readers.local import LocalReader
from corrigenda.readers.local.trained import shipped_weights
from corrigenda.readers.openai import LLMSettings, OpenAIReader
from corrigenda.verifier.calibration import Odds, shipped_odds
from corrigenda.verifier.chance import fit_scales
from corrigenda.verifier.claim import Claim
from corrigenda.verifier.detectors import Signals
from corrigenda.verifier.embedding import embed
from corrigenda.verifier.gate import Gate
from corrigenda.verifier.ranking.kinship import wording
from corrigenda.verifier.support import STAND_IN
from tests.support.model_server import ModelServer

FOLDS = 5
MARGINS = (2, 4, 8, 16, 64)
"""The values of the guard's odds that cross-validation chooses among."""
TARGETS = {"trained": (0.60, 0.96), "judged": (0.45, 0.93)}


class Guarded(OpenAIReader):
    """Nothing was recorded for a correction's four tests, so they are off. The guard stays on."""

    def propose(self, brief):
        return super().propose(replace(brief, guarded=True))


@dataclass
class Row:
    """One answer, with what the gate saw if it got so far."""

    contract: str
    question: int
    answer: str | None
    right: bool
    claim: Claim | None
    signals: Signals | None
    passed: bool = False
    chance: float = 0


class Office:
    """A project that reads through the replay server."""

    def __init__(self, folder, recordings, url, kind, options, cache):
        self.recordings, self._seen = recordings, {}
        local = LocalReader(weights=shipped_weights() if kind == "trained" else (), cache=cache)
        reader = Guarded(LLMSettings(base_url=url, runs=1), second_opinion=local)
        Project.init(
            folder,
            playbook=recordings.playbook,
            untrained=kind != "trained",
            support_model=options.support_model,
        ).close()
        self.project = Project(folder, reader=reader, untested=True, cache=cache)
        self.reader, self.gate = reader, self.project.workspace.engine.gate
        decide = self.gate.decide

        def watched(claim, signals):
            self._seen[claim.question.number] = claim, signals
            return decide(claim, signals)

        self.gate.decide = watched

    def rows(self, ids, answer):
        rows = []
        for id in ids:
            self._seen.clear()
            contract = self.recordings.examples[id].contract
            for each in answer(id, contract):
                truth = self.recordings.truth(id, each.question)
                seen = self._seen.get(each.question, (None, None))
                right = each.answer == truth.answer
                rows.append(Row(contract.id, each.question, each.answer, right, *seen))
        return rows

    def read(self, ids):
        return self.rows(ids, lambda _, contract: self.project.answer(contract))

    def read_guided(self):
        """Where the shipped margin was chosen on a contract, it is chosen again without it."""
        ids = list(self.recordings.guided)
        shipped = self.read(ids)
        if not (folds := folds_of(shipped)):
            return shipped
        tried = {}
        for margin in MARGINS:
            self.reader.odds = margin, margin
            tried[margin] = self.read(ids)
        counts = (f"{m}: {sum(row.right for row in tried[m])}" for m in MARGINS)
        print(f"Right under the rules, by the guard's odds: {', '.join(counts)}", file=sys.stderr)
        rows = [row for row in shipped if not any(row.contract in fold for fold in folds)]
        for fold in folds:
            right = {m: sum(r.right for r in tried[m] if r.contract not in fold) for m in MARGINS}
            rows += [row for row in tried[max(right, key=right.get)] if row.contract in fold]
        return rows

    def submit(self, ids):
        plain = self.recordings.plain
        return self.rows(ids, lambda id, c: self.project.submit(c, plain[id].values()).answers)

    def teach(self, id):
        """She approves what is right and corrects the rest, quoting the labelled evidence."""
        contract = self.recordings.examples[id].contract
        answers = self.project.review(contract).answers
        truths = {a.question: self.recordings.truth(id, a.question) for a in answers}
        right = [a.question for a in answers if a.answer == truths[a.question].answer]
        if right:
            self.project.approve(contract, right)
        for number in sorted(truths.keys() - right):
            spans = truths[number].evidence[:3]
            self.recordings.correcting = id, number
            correction = Correction(
                question=number,
                answer=truths[number].answer,
                quotes=[contract.text[start:end] for start, end in spans],
                starts=[start for start, _ in spans],
            )
            self.project.correct(contract, correction)


def fitted(gate, rows):
    seen = [row for row in rows if row.claim and row.claim.opinion]
    found = [gate.signs(row.claim, row.claim.opinion, row.signals) for row in seen]
    return fit_scales(found, [row.right for row in seen])


def folds_of(rows):
    """The contracts that the shipped constants were fitted on, in groups to leave out."""
    known = sorted({row.contract for row in rows} & set(shipped_odds().fitted_on))
    return [set(known[n::FOLDS]) for n in range(FOLDS) if known[n::FOLDS]]


def judge(gate, rows, training):
    """Gates each row. Where the shipped scales saw its contract, they are fitted again without."""
    folds = folds_of(rows)
    for fold in [*folds, {row.contract for row in rows}.difference(*folds)]:
        lines = gate.calibration
        if fold in folds:
            scales = fitted(gate, [row for row in training if row.contract not in fold])
            lines = lines.model_copy(update={"odds": Odds(trained=scales, judged=scales)})
        blind = Gate(gate.support_model, calibration=lines)
        for row in rows:
            if row.contract in fold and row.claim:
                ruling = blind.decide(row.claim, row.signals)
                row.passed, row.chance = ruling.status == "passed", ruling.confidence
    return rows


def triage(title, rows):
    passed = rate((row.contract, row.passed) for row in rows)
    precise = rate((row.contract, row.right) for row in rows if row.passed)
    right = rate((row.contract, row.right) for row in rows)
    print(f"  {title}\n    right {right}\n    passed {passed}\n    of those, right {precise}")
    for low, high in ((0, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 1.01)):
        if some := [row for row in rows if low <= row.chance < high]:
            said, hits = np.mean([row.chance for row in some]), sum(row.right for row in some)
            print(f"    chance from {low}: mean {said:.2f}, right {hits}/{len(some)}")
    return passed.value or 0, precise.value or 0


def guard(recordings, rows):
    """What became of the answers that the rules, all in the prompt untested, fixed and broke."""
    ours = {(row.contract, row.question): row for row in rows}
    fixed, broken = [], []
    for id, answers in recordings.guided.items():
        for number, new in answers.items():
            old, truth = recordings.plain[id][number], recordings.truth(id, number).answer
            if old["answer"] != new["answer"] and truth in (old["answer"], new["answer"]):
                row = ours[recordings.examples[id].contract.id, number]
                (fixed if new["answer"] == truth else broken).append(row)
    kept, saved = sum(row.right for row in fixed), sum(row.right for row in broken)
    passing = sum(row.passed and not row.right for row in broken)
    print(f"  All rules, untested: {len(fixed)} fixed; {len(broken)} broken, and none flagged")
    print(f"  Guarded: {kept} fixes kept; {saved} broken keep their old answer, {passing} pass")
    shares = kept * 27 >= 23 * len(fixed), saved * 2 >= len(broken), passing * 14 <= 3 * len(broken)
    return all(shares)


def measure(recordings, kind, options, cache):
    with ModelServer(recordings) as server, tempfile.TemporaryDirectory() as folder:
        office = Office(Path(folder), recordings, server.url, kind, options, cache)
        untaught = office.read(recordings.reported)
        for id in recordings.taught:
            office.teach(id)
        guided = office.read_guided()
        submitted = office.submit(recordings.unseen)
        office.project.close()
    return office.gate, untaught, submitted, guided


def report(recordings, kind, gate, untaught, submitted, guided):
    print("With the NDA weights" if kind == "trained" else "Untrained")
    # The taught rows rest on the taught NDAs' labels, so no fit for the first figure has them.
    passed, precise = triage("Nothing taught", judge(gate, untaught, untaught))
    met = passed >= TARGETS[kind][0] and precise >= TARGETS[kind][1]
    taught, both = f"{len(recordings.taught)} taught", untaught + submitted
    if recordings.taught and submitted:
        unseen = {row.contract for row in submitted}
        triage("The others, nothing taught", [r for r in untaught if r.contract in unseen])
        triage(f"The others, {taught}, submitted with no rule", judge(gate, submitted, both))
    if guided:
        triage(f"The others, {taught}, read under the rules", judge(gate, guided, both))
        met &= guard(recordings, guided) or kind != "trained"
    return met


def refit(recordings, measured):
    scales = {kind: fitted(gate, a + b) for kind, (gate, a, b, _) in measured.items()}
    ids = sorted(recordings.examples[id].contract.id for id in recordings.plain)
    text = Odds(**scales, fitted_on=ids).model_dump_json(indent=2)
    (Path(__file__).parents[1] / "verifier/data/odds.json").write_text(text + "\n", "utf-8")
    shipped_odds.cache_clear()


def kinship(data):
    """How alike two training NDAs' evidence is, where they give one question the same answer."""
    examples, cosines = load_dataset(data / "contractnli/train.json").examples[:30], []
    for question in load_playbook().questions:
        truths = [(example.contract, example.truths[question.id]) for example in examples]
        found = [(t.answer, embed(w)) for c, t in truths if (w := wording(c, t.evidence[:3]))]
        for at, (answer, one) in enumerate(found):
            cosines += [(one @ other.T).max() for same, other in found[:at] if same == answer]
    low, high = np.percentile(cosines, [10, 90])
    print(f"Of {len(cosines)} pairs, nine in ten reach {low:.2f} and one in ten {high:.2f}.")


def main(arguments=None, cache=None):
    data = Path(os.environ.get("CORRIGENDA_DATA", "."))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    path = {"type": Path, "metavar": "FILE"}
    parser.add_argument("--replies", help="the replies with no rule", **path)
    parser.add_argument("--guidance", default=data / "replies/guidance.jsonl", **path)
    parser.add_argument("--guided", help="the replies under the rules", **path)
    parser.add_argument("--taught", help="replies on the corrected NDAs", **path)
    parser.add_argument("--dataset", action="append", help="the labels; repeatable", **path)
    parser.add_argument("--weights", choices=["nda", "none", "both"], default="both")
    parser.add_argument("--support-model", default=STAND_IN)
    parser.add_argument("--refit", action="store_true")
    parser.add_argument("--kinship", action="store_true")
    options = parser.parse_args(arguments)
    if options.kinship:
        return kinship(data)
    if options.refit and options.weights != "both":
        parser.error("--refit needs both kinds of weights")
    usual = [each for each in [data / "contractnli/dev.json"] if each.exists()]
    replies = options.replies or data / "replies/dev.jsonl"
    guided = options.guided or (None if options.replies else data / "replies/guided.jsonl")
    taught = options.taught or data / "replies/dev.jsonl"
    try:
        recordings = Recordings(
            [*usual, *(options.dataset or ())],
            replies,
            options.guidance,
            guided,
            taught if options.taught or taught.exists() else None,
        )
    except (OSError, LookupError, json.JSONDecodeError, CorrigendaError) as error:
        parser.error(f"the recordings cannot be used: {error}")
    kinds = {"nda": ["trained"], "none": ["judged"], "both": list(TARGETS)}[options.weights]
    cache = cache or MemoryCache(1_000_000_000)
    measured = {kind: measure(recordings, kind, options, cache) for kind in kinds}
    if options.refit:
        refit(recordings, measured)
    met = [report(recordings, kind, *found) for kind, found in measured.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
