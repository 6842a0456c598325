"""Small made-up leases with labels, in ContractNLI's format."""

import json
import random

LABELS = {
    "lease-1": {"short_description": "Subletting", "hypothesis": "The Tenant may sublet."},
    "lease-2": {"short_description": "Deposit", "hypothesis": "The Tenant pays a deposit."},
}
CLAUSES = {
    "lease-1": {
        "Entailment": [
            "The Tenant may sublet the {place} freely.",
            "The Tenant is free to sublet any part of the {place}.",
        ],
        "Contradiction": [
            "The Tenant shall not sublet the {place}.",
            "The Tenant must never sublet any part of the {place}.",
        ],
    },
    "lease-2": {
        "Entailment": [
            "The Tenant shall pay a deposit of {n} months' rent.",
            "A deposit equal to {n} weeks' rent is due on signing.",
        ]
    },
}
FILLER = [
    "The Landlord shall insure the {place} against fire.",
    "Rent is payable on day {n} of each month.",
    "The Tenant shall keep the {place} in good repair.",
    "Notices must be given in writing.",
    "The Landlord may inspect the {place} on {n} days' notice.",
    "The Tenant shall not keep animals in the {place}.",
]


def leases(count, seed=0):
    chance = random.Random(seed)
    return {"labels": LABELS, "documents": [_lease(n, seed, chance) for n in range(count)]}


def write(path, data):
    path.write_text(json.dumps(data))
    return path


def _lease(number, seed, chance):
    choices = {
        "lease-1": ["Entailment", "Contradiction", "NotMentioned"][number % 3],
        "lease-2": ["Entailment", "NotMentioned"][number % 2],
    }
    clauses = [(None, clause) for clause in chance.sample(FILLER, 4)]
    for id, choice in choices.items():
        if choice != "NotMentioned":
            clauses.append((id, chance.choice(CLAUSES[id][choice])))
    chance.shuffle(clauses)
    text, spans = f"This is lease {seed}-{number} of Quillon Estates.\n", {}
    for position, (id, clause) in enumerate(clauses, 1):
        text += f"{position}. "
        words = clause.format(place=chance.choice(["shop", "flat", "yard"]), n=chance.randint(2, 9))
        if id:
            spans[id] = [len(text), len(text) + len(words)]
        text += f"{words}\n"
    notes = {
        id: {"choice": choice, "spans": [list(spans).index(id)] if id in spans else []}
        for id, choice in choices.items()
    }
    return {
        "id": number,
        "file_name": f"lease-{number}.txt",
        "text": text,
        "spans": list(spans.values()),
        "annotation_sets": [{"annotations": notes}],
    }
