import pytest

from tests.core.documents.files import lines, read

FONTS = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset2 Symbol;}}"


def rtf(body):
    return rf"{{\rtf1\ansi\ansicpg1252{FONTS}{{\info{{\title Tab}}}}{{\*\generator x;}}{body}}}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("It shall {\\b not} dis\r\nclose.\\par Next.", ["It shall not disclose.", "Next."]),
        (r"\'93Soci\'e9t\'e9\'94 \ldblquote a\_b\-c\rdblquote  \{1\}", ["“Société” “a-bc” {1}"]),
        (r"a\u8217\'92s \uc0\u8364 5 \uc1\u-10179?\u-8704?", ["a’s €5 😀"]),
        (r"{\f1 \'c4\'e0} \'c4", ["Да Ä"]),
        (r"{\listtext 4.2\tab}Term.\par{\pntext\f2\'b7\tab}Note.", ["4.2 Term.", "• Note."]),
        (r"See {\field{\*\fldinst REF x}{\fldrslt 4.2}}.", ["See 4.2."]),
        (
            r"\trowd\intbl Term\cell Two\par years\cell\row\pard End.",
            ["Term\tTwo", "years", "End."],
        ),
        (r"It{\footnote\pard Or they.\par} agrees.\par", ["It agrees.", "Or they."]),
        (r"{\pict\bin3 }}}}Terms.{\header Draft\par}", ["Terms."]),
        (r"A{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt Box.}}{\shprslt Box.}}.", ["A.", "Box."]),
    ],
)
def test_rtf_reads_as_it_shows(body, expected):
    contract = read(rtf(body))
    assert (contract.text.splitlines(), contract.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("switch", "warning"), [("deleted", "tracked"), ("v", "hidden"), ("strike", "struck")]
)
def test_deleted_hidden_and_struck_wording_is_left_out_with_a_warning(switch, warning):
    contract = read(rtf(rf"It may {{\{switch} not }}\{switch} ever \{switch}0 copy."))
    assert contract.text == "It may copy.\n"
    assert warning in contract.warnings[0]


def test_a_file_that_was_cut_short_says_so():
    assert "cut short" in read(rtf("One.\\par Two.")[:-3]).warnings[0]


def test_rtf_saved_as_doc_is_read():
    assert lines(rtf("Terms."), "nda.doc") == ["Terms."]
