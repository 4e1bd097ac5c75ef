import polars as pl
import pytest

from earbench import InputError
from earbench.conditions.parse import parse_condition
from earbench.scoring.verdicts import rows_meeting

TABLE = pl.DataFrame(
    {
        "intent": ["mode", "开关", None, "a=b"],
        "snr_db": [10, -5, 0, None],
        "age": ["9", "10", "007", None],
        "mic type": [*"xyxy"],
    }
)


def rows(text):
    return rows_meeting(parse_condition(text), TABLE).arg_true().to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("intent == 'mode'", [0]),
        ("intent = mode", [0]),
        ("意图==“开关”", [1]),
        ("intent != 'mode'", [1, 2, 3]),
        ("intent == 'a=b'", [3]),
        ("intent == ''", [2]),
        ("-5 < snr_db <= 10", [0, 2]),
        ("snr_db ≥ 0 AND age < 9", [2]),
        ("not snr_db >= 0", [1, 3]),
        ("age > 9", [1]),
        ("age == '007' || age == 9", [0, 2]),
        ("snr_db in (0, -5)", [1, 2]),
        ("intent not in ['mode', '开关']", [2, 3]),
        ("'od' in intent", [0]),
        ("snr_db * 2 + 1 == 21", [0]),
        ("snr_db == None", [3]),
        ("`mic type` == 'y'", [1, 3]),
    ],
)
def test_conditions(text, expected):
    assert rows(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("print('hello')", "may hold only"),
        ("intent.upper", "may hold only"),
        ("9 ** 9 ** 9 > 1", "may hold only"),
        ("intent ==", "cannot be read"),
        ("intnt == 'mode'", "Did you mean 'intent'"),
        ("intent == timer", "Put text in quotes"),
        ("intent > 3", "needs numbers, but intent holds 'mode'"),
        ("snr_db", "needs a comparison"),
        ("-" * 100 + "1 > 0", "nested deeper"),
        ("a" * 20_000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        rows(text)
