"""Made-up leases that differ in one clause, for tests of learning."""

from corrigenda.core.contract import Contract
from corrigenda.core.question import Question

PETS = Question(
    number=1, id="pets", title="Pets", statement="The Tenant may keep a pet in the apartment."
)
RENT = Question(number=2, id="rent", title="Rent", statement="Rent is payable monthly.")


def lease_with(clause, landlord="Fernhollow"):
    clauses = [
        f"This lease is made by {landlord} Estates Ltd as Landlord.",
        "Rent is payable monthly in advance by bank transfer.",
        clause,
        "Notices must be given in writing and take effect on delivery.",
        "This lease is governed by the laws of England and Wales.",
    ]
    return Contract(text="\n\n".join(filter(None, clauses)), name=f"{landlord}.txt")
