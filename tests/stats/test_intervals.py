import numpy as np
import polars as pl
import pytest
from scipy import stats

import earbench
from earbench.scoring.metrics import METRICS
from earbench.scoring.summary import summarise
from earbench.stats.intervals import mean_interval, quantile_interval, trials_needed
from earbench.stats.paired import paired_difference
from earbench.stats.student import t95, two_sided_p

WORLDS = 1500


def simulated(speakers, each, rate, likeness, tokens):
    """Many test sets drawn from one population, in which speakers differ and errors bunch within sentences."""
    rng, shape = np.random.default_rng(speakers * each), (WORLDS, speakers, each)
    own = np.full((WORLDS, speakers, 1), rate)
    if likeness:
        own = rng.beta(rate * (1 / likeness - 1), (1 - rate) * (1 / likeness - 1), own.shape)
    length = rng.integers(3, 25, shape) if tokens else np.ones(shape, int)
    errors = rng.binomial(length, rng.beta(3 * own + 1e-9, 3 * (1 - own) + 1e-9, shape))
    world, speaker, _ = np.indices(shape).reshape(3, -1)
    columns = {"world": world, "speaker": speaker, "ref_tokens": length.ravel(), "errors": errors.ravel()}
    return pl.DataFrame(columns).with_row_index("row")


def intervals(rows):
    table = summarise(rows, [METRICS["error_rate"]], rows.select("world")).table
    return table["error_rate_low"].to_numpy(), table["error_rate_high"].to_numpy()


@pytest.mark.parametrize("tokens", [False, True])
@pytest.mark.parametrize(("speakers", "each", "likeness"), [(1, 200, 0), (3, 40, 0.05), (6, 40, 0.05), (20, 20, 0.1)])
@pytest.mark.parametrize("rate", [0.05, 0.3])
def test_intervals_cover_the_true_rate_and_speakers_never_narrow_them(speakers, each, likeness, rate, tokens):
    rows = simulated(speakers, each, rate, likeness, tokens)
    (low, high), (plain_low, plain_high) = intervals(rows), intervals(rows.drop("speaker"))
    coverage = np.mean((low <= rate) & (rate <= high))
    assert 0.92 <= coverage <= (1 if speakers == 3 else 0.985)
    assert (low <= plain_low + 1e-12).all()
    assert (high >= plain_high - 1e-12).all()


def test_ignoring_speakers_would_not_cover():
    low, high = intervals(simulated(6, 40, 0.3, 0.05, tokens=False).drop("speaker"))
    assert np.mean((low <= 0.3) & (high >= 0.3)) < 0.8


@pytest.mark.parametrize(("right", "total"), [(0, 7), (1, 1), (45, 50), (300, 300)])
def test_independent_trials_get_wilsons_interval(right, total):
    overall = earbench.score(["a"] * total, ["a"] * right + ["b"] * (total - right)).overall
    assert overall["intervals"]["sentence_accuracy"] == pytest.approx(binomial_interval(right, total))


def binomial_interval(right, total):
    return list(stats.binomtest(right, total).proportion_ci(method="wilson"))


def test_an_interval_holds_a_rate_above_one():
    low, high = earbench.score(["yes"] * 30, ["no no no", "no", "no no"] * 10).overall["intervals"]["error_rate"]
    assert 1 < low < 2 < high < 3


@pytest.mark.parametrize("df", [1, 2, 3, 4, 9, 30, 200, 201, 5000])
def test_students_t_agrees_with_scipy(df):
    assert t95(df) == pytest.approx(stats.t.ppf(0.975, df), rel=1e-4)
    assert two_sided_p(1.3, df) == pytest.approx(2 * stats.t.sf(1.3, df), rel=1e-4)


def test_duration_intervals():
    samples = np.random.default_rng(0).exponential(size=(1000, 200))
    assert mean_interval(samples[0]) == pytest.approx(stats.ttest_1samp(samples[0], 0).confidence_interval())
    covered = [low <= np.log(10) <= high for low, high in (quantile_interval(values, 0.9) for values in samples)]
    assert 0.94 <= np.mean(covered) <= 0.99


def test_trials_needed():
    assert [trials_needed(share) for share in (0.95, 0.85, 0, 1)] == [59, 19, 0, 0]


@pytest.mark.parametrize(("speakers", "spread"), [(1, 0), (4, 0.05), (20, 0.05)])
def test_equal_systems_are_rarely_called_different(speakers, spread):
    rng, found = np.random.default_rng(speakers), []
    for _ in range(400):
        length, lean = rng.integers(3, 25, (speakers, 30)), rng.normal(0, spread, (speakers, 1))
        a, b = (rng.binomial(length, 0.2 + side * lean / 2) for side in (-1, 1))
        found.append(paired_difference((b - a).ravel(), length.ravel(), np.repeat(np.arange(speakers), 30)))
    assert 0.005 <= np.mean([one.p_value < 0.05 for one in found]) <= 0.075
    assert np.mean([one.low <= 0 <= one.high for one in found]) >= 0.925
