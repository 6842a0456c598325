import pytest

from corrigenda.core.errors import CorrectionError
from corrigenda.core.playbook import load_playbook
from corrigenda.readers.openai import Chat, LLMSettings
from corrigenda.readers.openai.free_form import parse_free_form
from tests.support.model_server import ModelServer

MESSAGE = "They can’t tell advisers, as consent is needed: “only with Discloser’s consent”."
ENTRY = {"question": 6, "quotes": [], "because": "consent is needed", "answer": "no"}


def parse(*entries):
    with ModelServer({"corrections": entries}) as server:
        return parse_free_form(Chat(LLMSettings(base_url=server.url)), load_playbook(), MESSAGE)


def test_the_correction_keeps_the_lawyers_own_words():
    [found] = parse(ENTRY | {"quotes": ["only with Discloser's consent"]})
    assert (found.question, found.answer, found.because) == (6, "no", "consent is needed")
    assert (found.quotes, found.words) == (("only with Discloser’s consent",), MESSAGE)


def test_a_reason_that_the_model_made_up_gives_way_to_the_message():
    assert parse(ENTRY | {"because": "Advisers are spies."})[0].because == MESSAGE


@pytest.mark.parametrize(
    "entries",
    [
        [],
        [ENTRY | {"question": 99}],
        [ENTRY, ENTRY | {"answer": "yes"}],
        [ENTRY | {"quotes": ["words that she never wrote"]}],
    ],
)
def test_an_unclear_or_invented_reading_is_rejected(entries):
    with pytest.raises(CorrectionError):
        parse(*entries)
