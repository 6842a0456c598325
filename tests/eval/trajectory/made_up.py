"""A data set small enough to work out on paper.

Every teaching contract has the labels yes, no, not mentioned. So have the probes, except that
probe 0 is silent on question 1.
"""

import hashlib
import json

CLAUSES = {
    1: "The Recipient shall return all documents when this Agreement ends.",
    2: "The Recipient must not make copies of any Confidential Information.",
}
INVENTED = "Either party may keep a pet giraffe on the premises."
STATEMENTS = {
    "q-1": ("Return", "The Recipient shall return documents when the Agreement ends."),
    "q-2": ("Copies", "The Recipient may make copies of Confidential Information."),
    "q-3": ("Solicitation", "The Recipient shall not solicit the Discloser's employees."),
}
COUNTS = (
    "checkpoint",
    "answers",
    "right",
    "invented",
    "invented_attempted",
    "blocked",
    "failed",
    "needs_review",
    "fixed",
    "broken",
)


def document(name, *, silent=False):
    # Words of its own keep each contract from being a near-copy of the others.
    own = " ".join(hashlib.sha256(f"{name}{n}".encode()).hexdigest()[:5] for n in range(40))
    lines = [f"Agreement {name}.", f"Schedule: {own}.", *[CLAUSES[1]] * (not silent), CLAUSES[2]]
    text = "\n\n".join(lines)
    spans = [[text.index(line), text.index(line) + len(line)] for line in lines]
    annotations = {
        "q-1": {"choice": "NotMentioned", "spans": []}
        if silent
        else {"choice": "Entailment", "spans": [2]},
        "q-2": {"choice": "Contradiction", "spans": [len(lines) - 1]},
        "q-3": {"choice": "NotMentioned", "spans": []},
    }
    return {
        "id": name,
        "file_name": f"{name}.txt",
        "text": text,
        "spans": spans,
        "annotation_sets": [{"annotations": annotations}],
    }


def write(path, documents, statements=STATEMENTS):
    labels = {id: {"short_description": t, "hypothesis": h} for id, (t, h) in statements.items()}
    path.write_text(json.dumps({"labels": labels, "documents": documents}))
    return path


def arguments(folder, *, teach=2, probe=3, contrary=False):
    """Writes the data, and gives the command that runs on it.

    A `contrary` lawyer takes the ban on copies for a yes, so that even a good reader is corrected.
    """
    documents = [document(f"teach-{n}") for n in range(teach)]
    for each in documents if contrary else ():
        each["annotation_sets"][0]["annotations"]["q-2"]["choice"] = "Entailment"
    taught = write(folder / "teach.json", documents)
    probes = [document(f"probe-{n}", silent=n == 0) for n in range(probe)]
    probed = write(folder / "probe.json", probes)
    sizes = ["--teach-count", teach, "--probe-count", probe]
    return [
        "eval",
        "trajectory",
        "--teach",
        taught,
        "--probe",
        probed,
        *sizes,
        "--out",
        folder / "out",
    ]


def counts(result, arm):
    return [tuple(line[name] for name in COUNTS) for line in result.lines if line["arm"] == arm]


def transcripts(folder, pattern):
    return [
        json.loads(path.read_text()) for path in sorted(folder.glob(f"out/chats/{pattern}.json"))
    ]
