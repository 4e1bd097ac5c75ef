"""A scene: what is done to speech on its way to the microphone, read from a row's scene columns."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from earbench.formats.columns import UNITS
from earbench.model.errors import InputError
from earbench.model.records import Decibels, Seconds

NO_NOISE = "none"
DEFAULT_NOISE = "pink"
DEFAULT_RT60_S = 0.65
DEFAULT_DISTANCE_M = 1
_RANGES = {
    "snr_db": (-30, 60),
    "rt60_s": (0.1, 2),
    "distance_m": (0.1, 10),
    "speech_dbfs": (-60, -3),
    "rate_factor": (0.5, 2),
    "pitch_semitones": (-12, 12),
    "padding_s": (0, 60),
}
_NOTHING = {"none", "clean", "quiet", "off", "no", "inf", "+inf", "∞", "无", "無", "安静", "干净", "无噪声"}
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "1.0", "是"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "0.0", "否", ""), False),
}
_NOISE_NAMES = {
    "白噪声": "white",
    "粉红噪声": "pink",
    "粉噪": "pink",
    "风扇": "fan",
    "人声": "babble",
    "音乐": "music",
    "办公室": "office",
    "电视": "tv",
    "家居": "home",
}


@dataclass(frozen=True)
class Scene:
    """Each field is a column of the same name. None leaves the speech alone in that respect."""

    noise: str | None = None
    snr_db: Decibels | None = None
    rt60_s: Seconds | None = None
    distance_m: float | None = None
    rir: str | None = None
    speech_dbfs: Decibels | None = None
    rate_factor: float | None = None
    pitch_semitones: float | None = None
    phone_band: bool | None = None
    padding_s: Seconds | None = None

    @property
    def has_noise(self) -> bool:
        return self.snr_db is not None

    @property
    def has_simulated_room(self) -> bool:
        return bool(self.rt60_s) and not self.rir

    def steps(self) -> dict[str, Any]:
        """The fields that change the audio."""
        idle = {"noise": NO_NOISE, "rate_factor": 1, "pitch_semitones": 0, "phone_band": 0, "padding_s": 0, "rt60_s": 0}
        return {name: value for name, value in vars(self).items() if value not in (None, idle.get(name))}


COLUMNS = tuple(field.name for field in fields(Scene))
# Adding one of a group to audio that already has another would make the old label wrong.
GROUPS = (("noise", "snr_db"), ("rt60_s", "distance_m", "rir"))


def truth(name: str, cell: object) -> bool:
    try:
        return cell is not None and _TRUTHS[str(cell).strip().lower()]
    except KeyError:
        raise InputError(f"{name} is '{cell}', and should be true or false.") from None


def read_cell(name: str, cell: object) -> Any:
    """The value of one scene column. Infinity is an SNR with no noise, and zero an RT60 with no room."""
    text = "" if cell is None else str(cell).strip()
    if not text:
        return None
    if name == "phone_band":
        return truth(name, text)
    if text.lower() in _NOTHING and name in ("noise", "snr_db", "rt60_s", "rir"):
        return {"noise": NO_NOISE, "snr_db": math.inf, "rt60_s": 0}.get(name)
    if name not in _RANGES:
        return _NOISE_NAMES.get(text, text) if name == "noise" else text
    bare = re.sub(rf"(?i)\s*(?:{UNITS[name]})$", "", unicodedata.normalize("NFKC", text))
    try:
        value = float(bare.replace("−", "-").replace(",", "."))
    except ValueError:
        raise InputError(f"{name} is '{text}', which is not a number.") from None
    low, high = _RANGES[name]
    if not (low <= value <= high or (name, value) == ("rt60_s", 0)):
        raise InputError(f"{name} is {text}, and must be from {low} to {high}.")
    return int(value) if value.is_integer() else value


def read_scene(cells: Mapping[str, object]) -> Scene:
    """The scene with its gaps filled, so that each of its fields is true of the audio."""
    values = {name: read_cell(name, cells.get(name)) for name in COLUMNS}
    if values["noise"] == NO_NOISE or values["snr_db"] == math.inf:
        values |= {"noise": NO_NOISE, "snr_db": None}
    elif values["snr_db"] is not None:
        values["noise"] = values["noise"] or DEFAULT_NOISE
    elif values["noise"]:
        raise InputError(f"noise is '{values['noise']}', but there is no snr_db to say how loud.")
    if not values["rir"]:
        if values["rt60_s"] == 0:
            values["distance_m"] = None
        elif values["rt60_s"] or values["distance_m"]:
            values["rt60_s"] = values["rt60_s"] or DEFAULT_RT60_S
            values["distance_m"] = values["distance_m"] or DEFAULT_DISTANCE_M
    return Scene(**values)
