"""English and Chinese. A phrase is written in both where it is used; only shared words are listed here."""

from dataclasses import dataclass

import polars as pl

from earbench.model.errors import unknown
from earbench.text.tokens import HAN

_LANGUAGES = ("zh", "en")
_SAMPLE = 500

_WORDS = {
    "pass": ("PASS", "通过"),
    "fail": ("FAIL", "不通过"),
    "inconclusive": ("INCONCLUSIVE", "无法判定"),
    "untested": ("UNTESTED", "未测试"),
    "incomplete": ("INCOMPLETE", "未完成"),
    "unjudged": ("NOT JUDGED", "未判定"),
    "within": ("within overall limit", "达到总体限值"),
    "beyond": ("outside overall limit", "未达总体限值"),
    "correct": ("correct", "正确"),
    "wrong": ("wrong", "误识"),
    "rejected": ("rejected", "拒识"),
    "missing": ("missing", "缺失"),
    "timeout": ("time-out", "超时"),
    "disconnected": ("disconnected", "异常中断"),
    "better": ("better", "变好"),
    "worse": ("worse", "变差"),
    "regressed": ("worse on these speakers", "在本批说话人上变差"),
    "noise": ("within noise", "差异不显著"),
    "broken": ("newly broken", "新增错误"),
    "fixed": ("newly fixed", "已修复"),
    "changed": ("other outcome", "结果改变"),
    "low": ("low", "低"),
    "medium": ("medium", "中"),
    "high": ("high", "高"),
    "S": ("substitution", "替换"),
    "D": ("deletion", "删除"),
    "I": ("insertion", "插入"),
    "homophone": ("same sound", "同音"),
    "tone": ("other tone", "声调错"),
    "syllable": ("other syllable", "音节错"),
}
_COLUMNS = {
    "id": ("ID", "编号"),
    "ref": ("Reference", "标注文本"),
    "hyp": ("Heard", "识别文本"),
    "script": ("Prompt", "录音文本"),
    "audio": ("Audio", "音频"),
    "command": ("Command", "命令词"),
    "intent": ("Intent", "意图"),
    "speaker": ("Speaker", "说话人"),
    "sex": ("Sex", "性别"),
    "age_group": ("Age group", "年龄段"),
    "labeller": ("Labeller", "标注人员"),
    "kind": ("Kind", "测试类型"),
    "scene": ("Scene", "场景"),
    "noise": ("Noise", "噪声"),
    "snr_db": ("SNR (dB)", "信噪比 (dB)"),
    "rt60_s": ("RT60 (s)", "混响时间 (s)"),
    "distance_m": ("Distance (m)", "距离 (m)"),
    "noise_dba": ("Noise level (dBA)", "噪声声压级 (dBA)"),
    "speech_dbfs": ("Speech level (dBFS)", "语音电平 (dBFS)"),
    "rate_factor": ("Speaking rate", "语速倍数"),
    "pitch_semitones": ("Pitch (semitones)", "音高 (半音)"),
    "phone_band": ("Telephone band", "电话频带"),
    "synthetic": ("Synthetic voice", "合成语音"),
}


@dataclass(frozen=True)
class Language:
    """Called with a phrase in both languages, it picks one: `say("Verdicts", "判定")`."""

    code: str

    def __call__(self, english: str, chinese: str) -> str:
        return chinese if self.code == "zh" else english

    def word(self, key: str) -> str:
        """An outcome, a risk or a kind of edit. One that has no entry is shown as it is."""
        return self(*_WORDS.get(key, (key, key)))

    def column(self, name: str) -> str:
        """A known column's title. The user's own columns keep their names."""
        return self(*_COLUMNS.get(name, (name, name)))

    def by(self, title: str) -> str:
        """The heading of a table of slices."""
        ours = any(title.startswith(english) and english[1].islower() for english, _ in _COLUMNS.values())
        return self(
            f"By {title.lower() if ours and title.isalpha() else title}", f"按{' ' * title[:1].isascii()}{title}"
        )

    def left_out(self, rows: int) -> str:
        return self(f"{rows:,} more not shown", f"另有 {rows:,} 行未列出")


def check_language(code: str | None) -> None:
    if code is not None and code not in _LANGUAGES:
        raise unknown("language", code, _LANGUAGES)


def choose_language(code: str | None, references: pl.Series) -> Language:
    """The one asked for, or else Chinese if at least half of the references that say anything have some."""
    if code is None:
        sample = references.gather_every(1 + len(references) // _SAMPLE).cast(pl.String)
        chinese = sample.str.contains(f"[{HAN}]").sum()
        code = "zh" if chinese and 2 * chinese >= (sample != "").sum() else "en"
    return Language(code)
