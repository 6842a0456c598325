"""What the gate is worth on ContractNLI's dev split, on its original files.

    python -m benchmarks.gate                 # statuses, wrong answers caught, each signal's AUROC
    python -m benchmarks.gate --others        # also bare statements, CUAD, and other thresholds
    python -m benchmarks.gate --dgi           # DGI on the shipped pairs, each left out in turn
    python -m benchmarks.gate --refit         # rewrite the stand-in's shipped calibration

Needs CORRIGENDA_DATA. It exits 1 if a target is missed.

Labelled yes and no answers are spoiled by swapping them, by quoting a random passage, or by quoting
another answer's evidence. All get full confidence, so that the detectors alone decide. `--refit`
uses ContractNLI's training split and CUAD, and leaves the line for confidence, which was chosen on
out-of-fold answers to that split.
"""

import argparse
import os
import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from corrigenda.core.cache import MemoryCache
from corrigenda.core.dataset import load_dataset
from corrigenda.core.documents import read_contract
from corrigenda.core.passages import passages, quote_at
from corrigenda.core.playbook import load_playbook
from corrigenda.core.spans import overlaps
from corrigenda.eval.intervals import rate
from corrigenda.readers.local import LocalReader
from corrigenda.readers.local.trained import load_weights
from corrigenda.verifier import cert, domains
from corrigenda.verifier.calibration import PUBLISHED
from corrigenda.verifier.fit_calibration import fit, labelled, self_calibrate, swap
from corrigenda.verifier.gate import Gate
from corrigenda.verifier.quotes import index_of
from corrigenda.verifier.relevance import with_relevance
from corrigenda.verifier.support import STAND_IN, choose_support_model
from corrigenda.workflows.check import check_draft, claim_of
from corrigenda.workflows.reader import Task

WRONG = ("swapped", "random quote", "another answer's quote")


def spoil(contract, claims):
    """Right yes and no answers, and three wrong ones made from each, all at full confidence."""
    chance = random.Random(contract.id)
    right = [replace(c, confidence=1.0, doubts=()) for c in claims if c.quotes]

    def misquoted(pool):
        for claim in right:
            others = [
                q
                for q in pool
                if len(q.text) > 60 and not overlaps([q.span], [x.span for x in claim.quotes])
            ]
            if others:
                yield replace(claim, quotes=(chance.choice(others),))

    anywhere = [quote_at(contract, p.start, p.end) for p in passages(contract)]
    wrong = map(swap, right), misquoted(anywhere), misquoted([q for c in right for q in c.quotes])
    return {"right": right} | {kind: list(some) for kind, some in zip(WRONG, wrong, strict=True)}


def in_file(example, questions, folder):
    """The labels, with their evidence found again in the text of the original file."""
    contract = read_contract(folder / example.contract.name)
    claims = []
    for claim in labelled(example, questions)[1]:
        matches = [index_of(contract).find(quote.text) for quote in claim.quotes]
        quotes = tuple(quote_at(contract, m.start, m.end) for m in matches if m.found)
        claims.append(replace(claim, quotes=quotes))
    return contract, claims


def measure(gate, contracts):
    """Rows of contract, claim and signals, by kind of answer."""
    rows = {}
    for contract, claims in contracts:
        for kind, some in spoil(contract, claims).items():
            signals = gate.detectors.measure(contract, some)
            rows.setdefault(kind, []).extend(
                (contract, *pair) for pair in zip(some, signals, strict=True)
            )
    return rows


def held(gate, rows, *statuses):
    statuses = statuses or ("needs_review", "blocked")
    return rate((c.id, gate.decide(claim, s).status in statuses) for c, claim, s in rows)


def report(title, gate, rows):
    print(f"\n{title}: kept from passing at full confidence")
    for kind, some in rows.items():
        print(f"  {kind:24}{held(gate, some)}, blocked {held(gate, some, 'blocked').count}")
    for answer in ("yes", "no"):
        for kind in ("right", "swapped"):
            some = [row for row in rows[kind] if row[1].answer == answer]
            print(f"  {f'{kind}, says {answer}':24}{held(gate, some)}")


def review(gate, reader, playbook, contract, labels):
    truth = {claim.question.id: claim.answer for claim in labels}
    drafts = reader.read(contract, [Task(question=q) for q in playbook.questions])
    asked = [(playbook.question(draft.question), draft) for draft in drafts]
    claims = [claim_of(q, check_draft(contract, q, draft)) for q, draft in asked]
    for claim, signals in zip(claims, gate.detectors.measure(contract, claims), strict=True):
        yield (contract, claim, signals), claim.answer == truth[claim.question.id]


def statuses(gate, answers):
    """Prints the triage, and how many statuses would differ if each signal always passed."""
    found = [(c.id, gate.decide(claim, s).status, right) for (c, claim, s), right in answers]
    passed = rate((c, status == "passed") for c, status, _ in found)
    precise = rate((c, right) for c, status, right in found if status == "passed")
    blocked = rate((c, status == "blocked") for c, status, right in found if right)
    print(f"\nReviews\n  passed {passed}\n  of those, right {precise}\n  right blocked {blocked}")
    print(f"  {dict(Counter(status for _, status, _ in found))}")
    for name, off in {
        "SGI": {"sgi": 0, "sgi_floor": 0},
        "support": {"support": 0, "overlooked": 1},
        "confidence": {"confidence": 0},
    }.items():
        without = Gate(gate.support_model, calibration=gate.calibration.model_copy(update=off))
        moved = [
            right
            for (_, claim, s), right in answers
            if without.decide(claim, s).status != gate.decide(claim, s).status
        ]
        print(
            f"  {name} alone decides {len(moved)} statuses, {moved.count(False)} on wrong answers"
        )
    return passed.value >= 0.6 and precise.value >= 0.95 and blocked.value < 0.01


def aurocs(gate, reader, rows, answers):
    direction = domains.load("confidentiality").direction

    def dgi(_, claim, __):
        asked, said = f"Is this so? {claim.question.statement}", claim.quotes[0].text
        return cert.dgi(*cert.encode([asked, f"{claim.answer}: {said}"], "onnx"), direction)

    def confidence(contract, claim, _):
        """What the reader would put on this answer. It never sees a quote that it did not pick."""
        return reader.prior(reader.hearing(contract), claim.question).chances[claim.answer]

    signals = {
        "SGI": lambda _, __, s: s.sgi,
        "DGI": dgi,
        "support, plain": lambda _, __, s: s.support,
        "support, net": lambda _, __, s: gate.calibration.net_support(s.support, s.opposite),
        "confidence": confidence,
    }
    own = [[row for row, right in answers if right == side and row[1].quotes] for side in (1, 0)]
    print(f"\nAUROC against: {', '.join(WRONG)}, the reader's own errors among yes and no")
    print(f"  ({len(own[0])} right and {len(own[1])} wrong in the last)")
    for name, signal in signals.items():
        right, *wrong, good, bad = ([signal(*r) for r in some] for some in [*rows.values(), *own])
        areas = [*(auroc(right, each) for each in wrong), auroc(good, bad)]
        print(f"  {name:16}", *(f"{area:.2f}" for area in areas))


def auroc(right, wrong):
    return roc_auc_score([1] * len(right) + [0] * len(wrong), [*right, *wrong])


def dgi_on_pairs():
    scores = {"right": [], "another question's answer": [], "another domain's answer": []}
    vectors = [
        [cert.encode(texts) for texts in zip(*pairs, strict=True)]
        for pairs in domains.shipped_pairs().values()
    ]
    for d, (asked, said) in enumerate(vectors):
        for i in range(len(asked)):
            # The wrong answer's own pair is left out too, so that it lends the direction nothing.
            direction = cert.mean_direction(*(np.delete(v, [i, i - 1], 0) for v in (asked, said)))
            responses = said[i], said[i - 1], vectors[d - 1][1][i]
            for some, response in zip(scores.values(), responses, strict=True):
                some.append(cert.dgi(asked[i], response, direction))
    for kind, some in scores.items():
        passing = sum(score >= PUBLISHED.dgi for score in some)
        area = auroc(scores["right"], some)
        print(
            f"{kind:28}median {np.median(some):.2f}, {passing}/{len(some)} pass, AUROC {area:.2f}"
        )


def refit(data):
    train, cuad = (load_dataset(data / f) for f in ("contractnli/train.json", "cuad/teach.json"))
    some = [train.examples[n * len(train.examples) // 100] for n in range(100)]
    built_in = [labelled(example, load_playbook().questions) for example in some]
    bare = [labelled(example, train.playbook.questions) for example in some[::4]]
    bare += [labelled(example, cuad.playbook.questions) for example in cuad.examples]
    own = fit(STAND_IN, bare, name="shipped", source="25 of those and 40 contracts of CUAD")
    lines = fit(STAND_IN, built_in, name="shipped", source="100 training NDAs of ContractNLI")
    text = lines.model_copy(update={"own_questions": own}).model_dump_json(indent=2)
    (Path(__file__).parents[1] / "verifier/data/stand-in.json").write_text(text + "\n", "utf-8")


def main(cache=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--others", action="store_true")
    parser.add_argument("--dgi", action="store_true")
    parser.add_argument("--refit", action="store_true")
    parser.add_argument("--support-model")
    options = parser.parse_args()
    if options.dgi:
        return dgi_on_pairs()
    data, cache = Path(os.environ["CORRIGENDA_DATA"]), cache or MemoryCache()
    if options.refit:
        return refit(data)
    gate = Gate(options.support_model or choose_support_model(), cache=cache)
    print(gate.calibration)
    dev, playbook = load_dataset(data / "contractnli/dev.json"), load_playbook()
    contracts = [in_file(e, playbook.questions, data / "contractnli/raw") for e in dev.examples]
    reader = LocalReader(weights=load_weights(None), cache=cache)
    answers = [row for each in contracts for row in review(gate, reader, playbook, *each)]
    met = statuses(gate, answers)
    rows = measure(gate, contracts)
    report("Built-in playbook", gate, rows)
    met &= held(gate, rows["right"]).value <= 0.2
    met &= all(held(gate, rows[kind]).value >= 0.7 for kind in WRONG)
    aurocs(gate, reader, rows, answers)
    if options.others:
        for lines in (self_calibrate(gate.support_model), PUBLISHED):
            report(f"{lines.name} thresholds", Gate(gate.support_model, calibration=lines), rows)
        for title, dataset in (
            ("ContractNLI's bare statements", dev),
            ("CUAD's bare statements", load_dataset(data / "cuad/probe.json")),
        ):
            claims = [labelled(example, dataset.playbook.questions) for example in dataset.examples]
            rows = measure(gate, claims)
            report(title, gate, rows)
            for some in rows.values():
                some[:] = [(c, with_relevance(gate, c, claim), s) for c, claim, s in some]
            report(f"{title}, with the relevance check", gate, rows)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
