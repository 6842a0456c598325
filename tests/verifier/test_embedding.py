import numpy as np

from corrigenda.verifier.embedding import embed

TEXTS = [
    "The Recipient shall not copy the documents.",
    "No reproduction of the papers is allowed.",
    "This Agreement is governed by the laws of Ontario.",
]


def test_a_paraphrase_is_nearer_than_another_subject():
    copy, reproduce, law = embed(TEXTS)
    assert copy @ reproduce > copy @ law + 0.15


def test_a_vector_depends_on_neither_its_neighbours_nor_the_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = np.vstack([embed([text]) for text in TEXTS])
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert np.array_equal(embed(TEXTS * 2), np.vstack([alone, alone]))


def test_any_text_gets_a_unit_vector():
    vectors = embed(["", "\ud800 broken", "word " * 5000])
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert embed([]).shape == (0, 384)
