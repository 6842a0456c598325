"""Long text as overlapping windows, so that a model with a short reach still reads all of it."""

from corrigenda.core.sentences import bounded, paragraphs, sentences

WIDTH = 1200
"""Characters. That is some 250 tokens of English."""


def split(text: str) -> list[str]:
    """The sentences of `text`, each on one line. A very long one comes in parts."""
    return [
        " ".join(text[start:end].split())
        for paragraph in paragraphs(text)
        for sentence in sentences(text, *paragraph)
        for start, end in bounded(text, *sentence)
    ]


def windows(text: str, width: int = WIDTH) -> list[str]:
    """Runs of whole sentences. Any two neighbours that fit in a window share one."""
    if len(text) <= width:
        return [text]
    found: list[str] = []
    run: list[str] = []
    for sentence in split(text):
        if run and len(" ".join([*run, sentence])) > width:
            found.append(" ".join(run))
            run = run[-1:] if len(run[-1]) + len(sentence) < width else []
        run.append(sentence)
    return [*found, " ".join(run)]
