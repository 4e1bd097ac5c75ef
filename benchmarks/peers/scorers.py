"""The other scorers, as their users run them: `python scorers.py PEER LANGUAGE REF HYP [OUT]`.

Each prints its error rate.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

# A Han character, or a run of anything else: the usual way to count mixed speech.
TOKENS = re.compile(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff]+").findall


def read(path: str) -> dict[str, str]:
    texts = {}
    with Path(path).open(encoding="utf-8") as file:
        for line in file:
            key, _, text = line.rstrip("\n").partition(" ")
            texts[key] = text
    return texts


def with_werx(refs: list[str], hyps: list[str], chinese: bool, split: Callable[[str], Iterable[str]] = TOKENS) -> float:
    import werx

    if chinese:
        # In place, so that the peer does not hold every text twice.
        for texts in (refs, hyps):
            for place, text in enumerate(texts):
                texts[place] = " ".join(split(text))
    return werx.wer(refs, hyps)


def with_werx_by_character(refs: list[str], hyps: list[str], chinese: bool) -> float:
    """Quicker, but another rate: it counts each digit and letter as a token."""
    return with_werx(refs, hyps, chinese, str)


def with_jiwer(refs: list[str], hyps: list[str], chinese: bool) -> float:
    import jiwer

    return jiwer.cer(refs, hyps) if chinese else jiwer.wer(refs, hyps)


def with_mix(refs: list[str], hyps: list[str], chinese: bool) -> float:
    """One script for Mandarin, English and mixed speech: OpenCC, cn2an, Whisper's English normaliser, jiwer."""
    import warnings

    import cn2an
    from opencc import OpenCC
    from whisper_normalizer.english import EnglishTextNormalizer

    warnings.simplefilter("ignore")
    simplify, english = OpenCC("t2s").convert, EnglishTextNormalizer()

    def normalize(text: str) -> str:
        return " ".join(TOKENS(english(cn2an.transform(simplify(text), "cn2an"))))

    return with_jiwer(list(map(normalize, refs)), list(map(normalize, hyps)), chinese=False)


def with_lean_mix(refs: list[str], hyps: list[str], chinese: bool) -> float:
    """The same tools cut down to one language that is known beforehand."""
    if chinese:
        import warnings

        import cn2an
        from opencc import OpenCC
        from whisper_normalizer.basic import BasicTextNormalizer

        warnings.simplefilter("ignore")
        simplify, basic = OpenCC("t2s").convert, BasicTextNormalizer()

        def normalize(text: str) -> str:
            return basic(cn2an.transform(simplify(text), "an2cn")).replace(" ", "")
    else:
        from whisper_normalizer.english import EnglishTextNormalizer

        normalize = EnglishTextNormalizer()
    return with_jiwer(list(map(normalize, refs)), list(map(normalize, hyps)), chinese)


def with_kaldialign(refs: list[str], hyps: list[str], chinese: bool) -> float:
    """Writes each row with its edits, and not its matches, as `--details` does."""
    import kaldialign

    errors = total = 0
    with Path(sys.argv[5]).open("w", encoding="utf-8") as out:
        for number, (ref, hyp) in enumerate(zip(refs, hyps, strict=True)):
            a, b = (list(ref), list(hyp)) if chinese else (ref.split(), hyp.split())
            edits = [pair for pair in kaldialign.align(a, b, "*") if pair[0] != pair[1]]
            errors, total = errors + len(edits), total + len(a)
            out.write(json.dumps({"id": number, "ref": ref, "hyp": hyp, "edits": edits}, ensure_ascii=False) + "\n")
    return errors / total


def main() -> None:
    peer, language, ref_path, hyp_path = sys.argv[1:5]
    ref_texts, hyp_texts = read(ref_path), read(hyp_path)
    refs, hyps = list(ref_texts.values()), [hyp_texts[key] for key in ref_texts]
    del ref_texts, hyp_texts
    print(globals()[f"with_{peer}"](refs, hyps, language == "zh"))


if __name__ == "__main__":
    main()
