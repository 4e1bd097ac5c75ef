"""The report of a score."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import polars as pl

from earbench.report.content import context
from earbench.report.content.confusions import command_tables, sound_sections
from earbench.report.content.measures import Measures
from earbench.report.content.noise import noise_tables
from earbench.report.content.slices import Slices
from earbench.report.content.trials import trial_tables
from earbench.report.content.verdicts import standing, verdict_table
from earbench.report.description import Depth, Report, Section, Table
from earbench.report.language import Language, choose_language
from earbench.scoring.score import Score


def describe_score(score: Score, lang: str | None) -> Report:
    say = choose_language(lang, score.results.trials["ref"])
    measures = Measures(score, say)
    slices = Slices(measures)
    notices = (*context.score_notices(score, say), *context.scope_notices(score, say))
    trials = Section(say("Trials", "样本明细"), partial(trial_tables, measures), sheet=3, why_empty=_no_trials(say))
    sections = (
        Section(say("Overall", "总体指标"), measures.tables),
        Section(say("Noise", "噪声与信噪比"), partial(noise_tables, measures), Depth.PAGE),
        Section(say("Commands", "命令词"), partial(command_tables, score, slices, say)),
        # The next two hold these slices too, among others that the terminal should not wait for.
        Section("", slices.asked, only_terminal=True),
        Section(
            say("Intents", "意图"),
            slices.intents,
            Depth.PAGE,
            sheet=4,
            why_empty=say("The cases have no intent (意图) column.", "用例中没有意图（intent）列。"),
        ),
        Section(
            say("Other factors", "其他维度"),
            slices.others,
            Depth.PAGE,
            sheet=5,
            why_empty=say(
                "The cases have no other column, such as speaker or snr_db, with a few values to slice by.",
                "用例中没有可用于分组的其他列，如说话人、信噪比。",
            ),
            stacked=say("Factor", "维度"),
        ),
        *sound_sections(score, say),
        trials,
        _label_risk(score, say),
        context.notice_section(notices, say),
    )

    @cache
    def worst() -> Table | None:
        if table := slices.worst():
            return table
        return next((replace(one, title=say("Worst trials", "最差的样本")) for one in trials.tables if one.brief), None)

    return Report(
        say,
        say("Speech recognition test report", "语音识别测试报告"),
        context.dated(context.subject_of(score)),
        *standing(score.status, score.verdicts, notices, say),
        verdict_table(score.verdicts, say),
        notices,
        sections,
        context.source_facts(score, say) | context.closing_facts(score.signature, say),
        measures.figures,
        worst,
    )


def _no_trials(say: Language) -> str:
    return say("No trial was scored.", "没有已评分的样本。")


def _label_risk(score: Score, say: Language) -> Section:
    def tables() -> Iterator[Table]:
        trials: pl.DataFrame = score.results.trials
        if "script" in trials.columns and len(trials):
            from earbench.auditing.labels import RiskLevels, label_risk
            from earbench.report.content.labels import risk_tables, risk_totals

            rated = label_risk(trials, score.rules, RiskLevels())
            yield replace(risk_totals(rated, RiskLevels(), say), overview=True)
            yield from risk_tables(rated, say)

    why = say(
        "Label risk was not rated: there is no script (录音文本) column with the prompts that were read.",
        "未评估标注质量风险：用例中没有录音文本（script）列。",
    )
    return Section(say("Label risk", "标注质量风险"), tables, Depth.PAGE, sheet=2, why_empty=why)
