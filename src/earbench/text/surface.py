"""Differences that nobody can hear: tags, width, case, invisible characters and punctuation."""

import polars as pl

from earbench.text.choices import PLACEHOLDERS
from earbench.text.series import rewrite_matching
from earbench.text.tokens import HAN

# Text made only of these needs no folding and has no punctuation, but for an apostrophe.
_PLAIN = "a-z \u4e00-\u9fff"
_EVENTS_EN = (
    "laugh(?:s|ter|ing)?|noise|music|cough(?:s|ing)?|applause|inaudible|unintelligible|silence|sighs?|breath(?:ing)?"
    "|crosstalk|background noise|blank_audio"
)
_EVENTS_ZH = "笑[声聲]?|噪[音声聲]|[杂雜]音|咳嗽[声聲]?|掌[声聲]|鼓掌|[听聽]不清|呼吸[声聲]?|[叹嘆][气氣]"
# In 【】 these are more often the name of a button or a mode.
_ALSO_SETTINGS = "音[乐樂]|[静靜]音"
# Brackets round other Chinese words mark a title, whose words were spoken.
_NOTE = (
    rf"[{HAN}]{{0,6}}(?:{_EVENTS_ZH}|{_ALSO_SETTINGS}|[声聲音]|[喷噴]嚏|哈欠|哭|停[顿頓]|沉默|[无無]效|未知|不清楚?|模糊|重[叠疊]|[语語][气氣][词詞]"
    rf"|背景|干[扰擾]|清嗓子?|喘[气氣]|吸[气氣]|方言|外[语語])[{HAN}]{{0,2}}"
)
_TAGS = "|".join(
    [
        r"<\|[^|<>]{0,40}\|>",
        r"</?[a-z_][a-z0-9_:=/-]{0,30}(?: [a-z_]{1,15}){0,3}\s?/?>",
        r"\[ ?(?:/?[a-z_][a-z0-9_:/-]{0,30}(?: [a-z0-9_:]{1,15}){0,3}|[*+#]+|[\d:.]+ *--> *[\d:.]+) ?\]",
        rf"[\[<] ?{_NOTE} ?[\]>]",
        rf"[({{*](?:(?:[a-z]+ ){{0,2}}(?:{_EVENTS_EN})|{_EVENTS_ZH}|{_ALSO_SETTINGS})[)}}*]",
        rf"【(?:{_EVENTS_EN}|{_EVENTS_ZH})】",
        r"\+\+[a-z_]+\+\+|%hesitation|(?:^| )!sil(?: |$)",
    ]
)
_INVISIBLE = r"\x1b\[[0-9;]*[A-Za-z]|[\p{Cf}\p{Default_Ignorable_Code_Point}\x{20e3}[\p{Cc}--\s]]"
# Radicals that look like characters, which NFKC leaves alone. Text copied from a PDF is full of them.
_RADICALS = dict(
    zip(
        "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⺟⻁",
        "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟母虎",
        strict=True,
    )
)
_BEFORE_NFKC = {
    "㎡": "m²",
    "㎥": "m³",
    "㎢": "km²",
    "㎠": "cm²",
    "º": "°",
    "˚": "°",
    "´": "'",
    "™": " ",
    "℠": " ",
    "№": "#",
}
_SAME = {
    **dict.fromkeys("−‐‒–", "-"),
    **dict.fromkeys("’‘ʼ`′", "'"),
    "⁄": "/",
    "∶": ":",
    "〜": "~",
    "∼": "~",
    "〇": "零",
    "ς": "σ",
    "ß": "ss",
    "i̇": "i",
    "▁": " ",
    **_RADICALS,
}
# Letters, marks and digits stay, and so do the signs that change what a number or a name means.
_PUNCTUATION = rf"[^\p{{L}}\p{{M}}\p{{N}}\p{{Sc}}\p{{Co}}\p{{Cn}}{HAN}{PLACEHOLDERS} '%‰°±√∞≈≠#]+"
_LETTER = rf"[\p{{L}}\p{{M}}--[{HAN}]]"

FILLERS = r"[嗯呃啊哦噢喔唔哎唉诶欸]|(?-u:\b)(?:u+m+|u+h+|uhm|er|erm|ah+|eh|hm+|mm+|mhm|mmhmm|huh)(?-u:\b)"
# Where 儿 is a syllable of its own, meaning a child.
_CHILD = "儿[子童歌科女孙媳]|[女婴幼孤胎少健男患育生妻侄孙宠弃宝混血托小]儿"


def fold(texts: pl.Series) -> pl.Series:
    """Removes tags and invisible characters, and evens out width, case and look-alikes."""
    return rewrite_matching(texts, f"[^{_PLAIN}'0-9]", _fold)


def _fold(texts: pl.Series) -> pl.Series:
    texts = rewrite_matching(texts, "[^ -~\u4e00-\u9fff。、]", _fold_unicode).str.to_lowercase()
    texts = rewrite_matching(texts, "[^ -~\u4e00-\u9fff。、]", lambda some: some.str.replace_many(_SAME))
    return rewrite_matching(texts, r"[<\[({*+%【!]", lambda some: some.str.replace_all(_TAGS, " "))


def _fold_unicode(texts: pl.Series) -> pl.Series:
    # NFKC alone would run numbers together: 1½ into 11⁄2, 10² into 102, and "100，200" into one number.
    return (
        texts.str.replace_all(_INVISIBLE, "")
        .str.replace_all("([０-９])，([０-９]{3})", "$1,$2")
        .str.replace_all("([０-９])，([０-９]{3})", "$1,$2")
        .str.replace_many(_BEFORE_NFKC | {"，": "、", "…": "、"})
        .str.replace_all("[⁰¹²³⁴-⁹]+", "^$0")
        .str.replace_all("[¼-¾⅐-⅞①-⒛]", " $0 ")
        .str.replace_all(r"(\d)—{1,2}(\d)", "$1-$2")
        .str.replace_all("([零一二三四五六七八九])[○◯]", "${1}零")
        .str.replace_all("零[○◯]", "零零")
        .str.normalize("NFKC")
    )


def strip_punctuation(texts: pl.Series) -> pl.Series:
    def strip(some: pl.Series) -> pl.Series:
        return some.str.replace_all(_PUNCTUATION, " ")

    def strip_loose(some: pl.Series) -> pl.Series:
        # An apostrophe belongs inside a word, and # at the end of one, as in C#.
        some = some.str.replace_all(f"(^|[^{_LETTER}])['#]+", "$1 ").str.replace_all(f"#+({_LETTER})", " $1")
        return some.str.replace_all(f"'+($|[^{_LETTER}])", " $1")

    texts = rewrite_matching(texts, f"[^{_PLAIN}']", strip)
    return rewrite_matching(texts, "#|(?:^|[^a-z])'|'(?:$|[^a-z])", strip_loose)


def close_up(texts: pl.Series) -> pl.Series:
    """Removes the spaces between Han characters, so that how a text was segmented has no effect."""

    def close(some: pl.Series) -> pl.Series:
        # Matches cannot overlap, so the first pass closes every other gap of a text spaced by character.
        return some.str.replace_all(gap, "$1$2").str.replace_all(gap, "$1$2")

    gap = rf"([{HAN}])\s+([{HAN}])"
    return rewrite_matching(texts, gap, close)


def drop_fillers(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(rf"(?i){FILLERS}", " ")


def drop_erhua(texts: pl.Series) -> pl.Series:
    return close_up(texts).str.replace_all(f"({_CHILD})|儿", "$1")
