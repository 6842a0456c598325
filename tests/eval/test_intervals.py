import numpy as np
import pytest
from scipy.stats import binomtest

from corrigenda.eval.intervals import Estimate, Rate, rate, ratio


def test_with_one_outcome_a_contract_it_is_wilsons_interval():
    found = rate((n, n < 400) for n in range(500))
    wilson = binomtest(400, 500).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(wilson, abs=5e-4)
    assert str(found) == "0.800 [0.763, 0.833] (400/500)"


def test_repeating_each_contracts_outcome_does_not_narrow_the_interval():
    once = rate((n, n < 15) for n in range(20))
    repeated = rate((n, n < 15) for n in range(20) for _ in range(17))
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_the_interval_covers_the_truth_when_contracts_differ():
    chance, covered = np.random.default_rng(0), 0
    for _ in range(300):
        skills = chance.beta(4, 1, 30)
        found = rate((n, hit) for n, p in enumerate(skills) for hit in chance.random(17) < p)
        covered += found.low <= 0.8 <= found.high
    assert 0.92 <= covered / 300 <= 0.99


def test_no_failure_in_ten_contracts_is_not_certainty():
    found = rate((n, True) for n in range(10) for _ in range(17))
    assert (found.low, found.high) == pytest.approx((0.66, 1), abs=0.01)


def test_too_little_data_gives_no_interval():
    assert rate([]) == Rate()
    assert rate([("a", True), ("a", False)]) == Rate(value=0.5, count=1, total=2)
    assert ratio([0, 0], [0, 0]) == Estimate()
    assert ratio([1, 0], [4, 0]) == Estimate(value=0.25)


def test_a_mean_difference_gets_about_two_standard_errors_each_way():
    differences = np.random.default_rng(1).normal(-1, 2, 200)
    found, error = ratio(differences, [1] * 200), differences.std() / 200**0.5
    assert found.value == pytest.approx(differences.mean())
    assert (found.high - found.low) / error == pytest.approx(3.92, rel=0.08)
