"""The known columns, and the ways that people spell them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from earbench.model.errors import InputError, unknown

# Within a column, a semicolon parts spellings of different strength: `path` is the audio only in a table
# that has no `audio`. Two spellings of the same strength in one table are ambiguous. `text` stands for
# whichever side the file is read as.
_SPELLINGS = {
    "id": "id; utt_id utterance_id utt uttid key case_id sample_id segment_id 编号 用例编号 用例id 音频id"
    " 音频编号 样本编号 样本id 語料編號 編號; 序号 序號",
    "ref": "ref; reference ref_text reference_text ground_truth truth gold expected expected_text 标注文本"
    " 参考文本 期望文本 预期文本 标准文本 标注结果 标准答案 標註文本 標注文本 參考文本;"
    " 归一化文本 标注 参考 期望 预期 期望结果 预期结果 命令词 指令;; label",
    "hyp": "hyp; hypothesis hyp_text prediction predicted pred pred_text predicted_text recognized recognised"
    " recognized_text recognised_text asr_text asr_result asr_output 识别文本 识别结果 转写文本 转写结果"
    " 实际文本 实际结果 asr结果 asr文本 識別文本 識別結果 辨識結果; asr actual 识别 实际",
    "text": ";;; text txt sentence transcript transcription 文本 内容",
    "audio": "audio; audio_filepath audio_path audio_file wav wav_path 音频 音频文件 音频路径 录音文件 语音文件"
    " 音頻; path file filename filepath 文件 文件名 路径",
    "script": "script; prompt 录音文本 朗读文本 提示文本 錄音文本",
    "labeller": "labeller; labeler annotator 标注人员工号 标注人员 标注人 标注员 标注员工号; 工号",
    "kind": "kind; 测试类型",
    "speaker": "speaker; speaker_id spk spk_id client_id 说话人 发音人 说话人id 发音人id 说话人编号 发音人编号"
    " 录音人 說話人 發音人",
    "intent": "intent; 意图 意圖",
    "sex": "sex; gender 性别 发音人性别 说话人性别 性別",
    "age_group": "age_group; 年龄段 年龄组",
    "keywords": "keywords; keyword hotwords 关键词 热词",
    "fields": "fields; key_fields 关键字段",
    "noise": "noise; noise_type 噪声 噪音 噪声类型 噪音类型",
    "snr_db": "snr_db; snr 信噪比 信噪比db",
    "rt60_s": "rt60_s; rt60 t60 混响时间 混响时间s",
    "distance_m": "distance_m; distance 距离 距离m 拾音距离",
    "noise_dba": "noise_dba; 噪声声压级 噪声声压级dba 环境噪声dba",
    "rir": "rir; impulse_response 冲激响应 房间冲激响应",
    "speech_dbfs": "speech_dbfs; 语音电平 语音电平dbfs",
    "rate_factor": "rate_factor; 语速倍率",
    "pitch_semitones": "pitch_semitones; 变调半音",
    "phone_band": "phone_band; telephone_band 电话频带",
    "padding_s": "padding_s; 前后留白 前后留白s",
    "voice": "voice; 音色",
    "synthetic": "synthetic; 合成语音",
    "as_recorded": "as_recorded; 实录",
}
# The columns that hold numbers, each with the unit that may be typed after the number.
UNITS = {
    "snr_db": "db|分贝",
    "rt60_s": "s|秒",
    "distance_m": "m|米",
    "noise_dba": r"db ?\(?a?\)?|分贝",
    "speech_dbfs": "db(?:fs|ov)?",
    "rate_factor": "x|×|倍",
    "pitch_semitones": "st|半音",
    "padding_s": "s|秒",
}


def _folded(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


_MEANINGS = {
    _folded(spelling): (column, rank)
    for column, groups in _SPELLINGS.items()
    for rank, group in enumerate(groups.split(";"))
    for spelling in group.split()
}


def _meaning(header: str) -> tuple[str, int] | None:
    # A note in brackets may follow a text column's name. After a number's name it could be another unit.
    plain = _MEANINGS.get(_folded(re.sub(r"[(（].*", "", header)))
    return _MEANINGS.get(_folded(header)) or (plain if plain and plain[0] not in UNITS else None)


def known_count(headers: Sequence[str], mapping: Mapping[str, str]) -> int:
    """How many different columns these cells name, which tells a header from a title or from data."""
    mapped = {_folded(header): (column, 0) for column, header in mapping.items()}
    return len({found[0] for cell in headers if (found := mapped.get(_folded(cell)) or _meaning(cell))})


def resolve(name: str, columns: Sequence[str]) -> str:
    """The column that a user means by `name`, in any of its spellings."""
    if name in columns:
        return name
    if (meaning := _meaning(name)) and (known := meaning[0].replace("text", "ref")) in columns:
        return known
    alike = [column for column in columns if _folded(column) == _folded(name)]
    if len(alike) != 1:
        raise unknown("column", name, columns)
    return alike[0]


def _refuse_misspelt(column: str) -> None:
    """Any name may be given to a factor, but `hpy` would leave another column to be scored."""
    from rapidfuzz.distance import OSA

    if column not in _SPELLINGS and (close := [known for known in _SPELLINGS if OSA.distance(column, known) == 1]):
        raise InputError(f"--column {column}=…: there is no such column. Did you mean '{close[0]}'?")


def rename(headers: Sequence[str], mapping: Mapping[str, str], origin: object, side: str) -> list[str]:
    """`headers` with the known columns under their own names. `mapping` is the user's, and wins."""
    claims: dict[str, list[tuple[int, int]]] = {}
    chosen = set()
    for column, header in mapping.items():
        _refuse_misspelt(column)
        try:
            chosen.add(place := headers.index(resolve(header, headers)))
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
        claims[column] = [(-1, place)]
    for place, header in enumerate(headers):
        if place not in chosen and (meaning := _meaning(header)):
            claims.setdefault(side if meaning[0] == "text" else meaning[0], []).append((meaning[1], place))

    names = list(headers)
    for column, candidates in claims.items():
        (rank, place), *rivals = sorted(candidates)
        if rivals and rivals[0][0] == rank:
            raise InputError(
                f"{origin}: both '{headers[place]}' and '{headers[rivals[0][1]]}' could be the {column} column."
                f" Choose one with --column {column}=NAME."
            )
        names = [f"{name}_input" if name == column else name for name in names]
        names[place] = column
    return [name if name not in names[:place] else f"{name}_{place + 1}" for place, name in enumerate(names)]
