"""Guidance travels with every later contract, so it must hold nothing of the one that taught it."""

import re

from corrigenda.method.disguise import party_names
from corrigenda.method.proposal import Brief

WORD = re.compile(r"[^\W_]+")
MOST_CHARS = 1200
LONGEST_RUN = 10
"""Shorter runs, such as "the prior written consent of the other party", are stock phrases."""
MOSTLY = 0.75
ROLE = re.compile(
    r"(affiliate|agreement|buyer|client|company|confidential|consultant|contractor|customer"
    r"|discloser|disclosing|employee|employer|information|licensee|licensor|nda|parties|party"
    r"|purpose|receiving|recipient|representative|seller|supplier|vendor|the|yes|no)s?"
)


def objection(words: str, brief: Brief) -> str | None:
    """Why these words cannot be guidance, if they cannot. The reason repeats none of them."""
    mine = WORD.findall(words.casefold())
    if len(mine) < 3:
        return "it says too little"
    if len(words) > MOST_CHARS:
        return "it is too long"
    own = " ".join(str(field) for field in brief.question.model_dump().values())
    for contract in (brief.contract, *(contract for _, contract in brief.earlier)):
        if _copies(mine, contract.text, own):
            return "it copies the contract's words"
        if _names(words, contract.text, own):
            return "it uses a name from the contract"
    return None


def _copies(mine: list[str], text: str, own: str) -> bool:
    """One long run of the contract's words, or little else than short runs of them."""
    theirs, ours = (f" {' '.join(WORD.findall(x.casefold()))} " for x in (text, own))

    def covered(length: int) -> set[int]:
        runs = {at: f" {' '.join(mine[at : at + length])} " for at in range(len(mine) - length + 1)}
        starts = [at for at, run in runs.items() if run in theirs and run not in ours]
        return {at + step for at in starts for step in range(length)}

    return bool(covered(LONGEST_RUN)) or (len(mine) > 5 and len(covered(4)) > MOSTLY * len(mine))


def _names(words: str, text: str, own: str) -> bool:
    """A name is a word that the contract only ever capitalises, and that is no party's role."""
    ordinary = {word.casefold() for word in WORD.findall(text) if word.islower()}
    ordinary |= set(WORD.findall(own.casefold()))

    def names(source: str) -> set[str]:
        found = {word.casefold() for word in WORD.findall(source) if word[0].isupper()}
        return {word for word in found - ordinary if len(word) > 1 and not ROLE.fullmatch(word)}

    # A sentence's first word is capitalised whatever it is.
    within = " ".join(re.findall(r"(?<=[\w,]) +\w+|[\"“(]\w+", text))
    parties = [party for party in party_names(text) if not ROLE.fullmatch(party.casefold())]
    known_as = names(" ".join(party.split()[0] for party in parties))
    return bool(
        names(words) & names(within)
        or known_as & set(WORD.findall(words.casefold()))
        or any(party in words for party in parties)
    )
