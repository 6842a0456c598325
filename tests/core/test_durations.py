import math

import pytest

from corrigenda.core.values.duration import find_durations
from corrigenda.core.values.threshold import find_threshold


@pytest.mark.parametrize(
    ("text", "words", "days"),
    [
        ("for a period of two (2) years from signing", "two (2) years", 730),
        ("for Twenty-Four Months", "Twenty-Four Months", 730),
        ("within one hundred and eighty days of it", "one hundred and eighty days", 180),
        ("for 3 (three) years", "3 (three) years", 1095),
        ("a five-year term", "five-year", 1825),
        ("a 30-day period", "30-day", 30),
        ("within ten (10) business days", "ten (10) business days", 14),
        ("for a year after", "a year", 365),
        ("for 1.5 years", "1.5 years", 547.5),
        ("until the third anniversary of it", "third anniversary", 1095),
        ("until the 2nd anniversary of it", "2nd anniversary", 730),
        ("within 48 hours", "48 hours", 2),
        ("shall continue in perpetuity.", "in perpetuity", math.inf),
    ],
)
def test_a_period_is_read_with_its_words(text, words, days):
    assert [(text[slice(*d.span)], d.days) for d in find_durations(text)] == [(words, days)]


@pytest.mark.parametrize(
    "text",
    [
        "made on the 15th day of May",
        "on the first day of each month",
        "for three (5) years",
        "for two and a half years",
        "for half a year",
        "for ____ years",
        "for [***] months",
        "in the calendar year 2024",
    ],
)
def test_dates_blanks_and_contradictions_are_no_period(text):
    assert find_durations(text) == []


@pytest.mark.parametrize(
    ("statement", "met", "claim"),
    [
        ("The duties last no more than 3 years.", "TTFF", "The duties last 24 months."),
        ("The term does not exceed three years.", "TTFF", "The term is 24 months."),
        ("Is the term three years or less?", "TTFF", "Is the term 24 months?"),
        ("It ends within 36 months.", "TTFF", "It ends within 24 months."),
        ("It lasts less than three years.", "TFFF", "It lasts 24 months."),
        ("It lasts for at least three years.", "FTTT", "It lasts for 24 months."),
        ("It lasts not less than three years.", "FTTT", "It lasts 24 months."),
        ("Is the term longer than three years?", "FFTT", "Is the term 24 months?"),
    ],
)
def test_a_limit_is_compared_by_code(statement, met, claim):
    text, limit = "24 months, 3 years, ten (10) years, or indefinitely", find_threshold(statement)
    periods = find_durations(text)
    assert "".join("FT"[limit.is_met_by(period)] for period in periods) == met
    assert limit.claim(text, periods[0]) == claim


@pytest.mark.parametrize(
    "statement",
    [
        "The term is three years.",
        "The duties do not last more than three years.",
        "It lasts at least one year and at most three years.",
        "Liability is no more than $500.",
    ],
)
def test_a_statement_that_code_could_get_backwards_has_no_threshold(statement):
    assert find_threshold(statement) is None
