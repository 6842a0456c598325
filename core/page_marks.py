"""How a page's number is written. The document readers and the quote check share these rules."""

import re

PAGE = r"(?:page|pg\.?|seite|página|pagina)[\s|]*\d{1,4}(?:\s*(?:of|/|von|de|sur|di)\s*\d{1,4})?"
PAGE_LABEL = re.compile(
    rf"""[-–—\[(|*_= ]* (?: {PAGE} | \d{{1,4}}\ *\|\ *p\ ?a\ ?g\ ?e | page\ break ) [-–—\])|*_= ]*
    | [-–—]\ *(?:\d{{1,3}}|[ivx]{{1,5}})\ *[-–—] | <page>\ *\d{{0,4}}
    | 第\ *\d+\ *[页頁](?:\W*共\ *\d+\ *[页頁])?""",
    re.VERBOSE | re.IGNORECASE,
)
"""A line that says that it is a page's number: "Page 2 of 7", "- 2 -"."""
BARE_NUMBER = re.compile(
    r"\[?(?P<part>[A-Za-z]-)?(?P<number>\d{1,4})\]?(?: ?(?:/|of) ?\d{1,4})?|[ivx]{1,5}"
)
"""A line that may be one, if its place says so too. A Roman numeral has no `number`."""
