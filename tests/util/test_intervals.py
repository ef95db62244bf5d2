import numpy as np
import pytest
from scipy import stats

import spillover
from spillover.util.formatting import POINTS, span
from spillover.util.intervals import Mean, Sample, mean_with_interval


def test_a_symmetric_sample_has_students_interval_and_p_value():
    values = np.array([1.0, 3, 4, 5, 7])
    student = stats.ttest_1samp(values, 0)
    assert mean_with_interval(values)[1:] == pytest.approx(tuple(student.confidence_interval()))
    assert Sample.of(values).p_value() == pytest.approx(student.pvalue)


def test_only_the_side_of_a_long_tail_is_stretched():
    values = np.array([10.0, 11, 10, 12, 11, 10, -30])
    student, interval = stats.ttest_1samp(values, 0).confidence_interval(), mean_with_interval(values)
    assert interval.low < student.low - 5
    assert interval.high == pytest.approx(student.high)


def test_the_p_value_is_five_percent_at_either_end_of_the_interval():
    values = np.random.default_rng(1).exponential(size=12)
    _, low, high = mean_with_interval(values)
    assert [Sample.of(values - end).p_value() for end in (low, high)] == pytest.approx([0.05, 0.05])


@pytest.mark.parametrize("values", [[4.0], [4.0] * 9, [0.1 + 0.2, 0.3, 0.3], [0.0, 0.0]])
def test_values_all_alike_give_no_interval(values):
    assert mean_with_interval(np.array(values))[1:] == (None, None)


def test_the_order_of_results_changes_nothing():
    chance = np.random.default_rng(2)
    values = chance.lognormal(size=999)
    assert Sample.of(values) == Sample.of(chance.permutation(values))


@pytest.mark.parametrize("seeds", [5, 10, 30, 200])
def test_intervals_cover_the_truth_on_real_skewed_scores(seeds):
    scores = spillover.simulate("contagion", ["random"] * 6, seeds=range(5000)).mean(axis=1)
    intervals = map(mean_with_interval, np.random.default_rng(3).choice(scores, (2000, seeds)))
    assert 0.93 <= np.mean([low <= scores.mean() <= high for _, low, high in intervals]) <= 0.975


def test_the_detectable_difference_is_detected_four_times_in_five():
    samples = np.random.default_rng(6).normal(size=(1000, 40))
    detectable = np.mean([Sample.of(sample).detectable() for sample in samples])
    assert 0.74 <= np.mean([Sample.of(sample + detectable).p_value() < 0.05 for sample in samples]) <= 0.84


def test_a_difference_that_is_not_separated_is_below_the_one_said_to_be_detectable():
    samples = map(Sample.of, np.random.default_rng(7).exponential(size=(500, 3)) - 3)
    missed = [sample for sample in samples if sample.p_value() > 0.01]
    assert len(missed) > 100
    assert all(abs(sample.mean) < sample.detectable(0.01) for sample in missed)


def test_rounding_never_makes_an_interval_look_like_a_point():
    assert span(Mean(100, 99.76, 100.24), POINTS) == "99.8 to 100.2"
    assert span(Mean(100, 99.2, 100.8), POINTS) == "99 to 101"
