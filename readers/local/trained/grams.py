"""A passage as hashed word features. Only hashes reach the weights, never a contract's words."""

import re
import tomllib
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations, pairwise

from corrigenda.core.passages import Passage

BLOCKS = ("words", "concepts", "context")
"""The kinds of feature. A feature's hash, modulo their number, is its kind."""

_TOKEN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\u0e00-\u0e7f]|[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ing|ies|ied|ed|es|ly|e|y|(?<!s)s)$")
_NEAR = 4


def grams(passage: Passage) -> list[int]:
    """The distinct features of a passage, as 32-bit hashes."""
    stems, concepts = _read(passage.words)
    lead_stems, lead_concepts = _read(passage.lead_in)
    heading_stems, heading_concepts = _read(passage.heading)
    sentence = lead_concepts + concepts
    blocks = (
        {*stems, *map(" ".join, pairwise(lead_stems[-1:] + stems))},
        {
            *concepts,
            *map("&".join, combinations(sorted(set(sentence)), 2)),
            *(
                f"{a}>{b}"
                for gap in range(1, _NEAR)
                for a, b in zip(sentence, sentence[gap:], strict=False)
            ),
        },
        {*lead_stems, *lead_concepts, *(f"#{name}" for name in heading_stems + heading_concepts)},
    )
    return [_hash(name, kind) for kind, block in enumerate(blocks) for name in block]


def _hash(name: str, kind: int) -> int:
    return (zlib.crc32(name.encode("utf-8", "replace")) >> 2) * len(BLOCKS) + kind


def _read(text: str) -> tuple[list[str], list[str]]:
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold().replace("\xad", ""))
    return [_stem(token) for token in tokens], _concepts(tokens)


@lru_cache(maxsize=20_000)
def _stem(token: str) -> str:
    return "0" if token.isdigit() else _ENDING.sub("", token[:24])[:8]


def _concepts(tokens: Sequence[str]) -> list[str]:
    lexicon, found, at = _lexicon(), [], 0
    while at < len(tokens):
        phrase = lexicon.get("_".join(tokens[at : at + 2]))
        if concept := phrase or _concept(tokens[at]):
            found.append(concept)
        at += 2 if phrase else 1
    return found


@lru_cache(maxsize=20_000)
def _concept(token: str) -> str | None:
    lexicon = _lexicon()
    forms = [token, *(f"{token[:size]}*" for size in range(min(len(token), 16), 2, -1))]
    return next((lexicon[form] for form in forms if form in lexicon), None)


@cache
def _lexicon() -> dict[str, str]:
    table = tomllib.loads((files(__package__) / "concepts.toml").read_text("utf-8"))
    return {word: name.upper() for name, words in table.items() for word in words.split()}
