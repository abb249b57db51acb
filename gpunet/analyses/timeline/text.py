"""The findings of a timeline."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from gpunet.analyses.timeline.summary import TimelineRecord
from gpunet.ranking.rankings import RANKINGS
from gpunet.report.wording import unsuitable_schemes
from gpunet.stats.change import COVERAGE_EVENTS, FEWEST_EVENTS
from gpunet.stats.fields import NO_FIELD
from gpunet.words import counted, listed, percent, share

_MOST_EVENTS_TOLD = 6
_MOST_NAMED = 3
_FEW_PERIODS = 12
_TELLINGS = {
    "split": "{group} splits from {other}",
    "early signal": "{group} has loosened from {other}, an early signal of a split",
    "merge": "{group} merges with {other}",
    "birth": "{group} is born",
    "end": "{group} has ended",
}


def data_sentence(record: TimelineRecord) -> str:
    labels, nouns = record.summary.periods, record.input.nouns
    nodes = counted(record.input.nodes, nouns.node, nouns.nodes)
    span = "" if _named(labels[0]) != labels[0] else f" The first is {labels[0]} and the last {labels[-1]}."
    return f"The data has {nodes} in {len(labels)} periods.{span}"


def on_coverage(record: TimelineRecord, periods: pd.DataFrame, events: pd.DataFrame) -> list[str]:
    found, nouns = [data_sentence(record)], record.input.nouns
    if caution := unsuitable_schemes(record):
        found.append(caution)
    if "thin" not in periods:
        return found
    fewest, most = periods["nodes_with_records"].agg(["min", "max"])
    if fewest < most:
        has = "has" if record.input.is_cooccurrence else "has records of"
        found.append(
            f"A period {has} between {fewest:,} and {most:,} {nouns.nodes}. Two periods are compared only on what "
            "they both cover."
        )
    if thin := [_named(label) for label in periods["period"][periods["thin"]]]:
        are, it = ("is", "It takes") if len(thin) == 1 else ("are", "They take")
        unit = f"{nouns.events} that have links" if "articles" in periods else nouns.links
        found.append(
            f"With fewer than {FEWEST_EVENTS} {unit}, {_some(thin, 'periods', 8)} {are} too thin to test. "
            f"{it} part in no comparison."
        )
    if window := _better_window(periods):
        found.append(f"So many short periods may each have too little data to show a change. Try --window {window}.")
    for kind, why in zip(COVERAGE_EVENTS, ("start", "stop"), strict=True):
        rows = events[events["event"] == kind]
        if len(rows):
            heaviest_first = rows.sort_values("pagerank", ascending=False, kind="stable").itertuples()
            groups = _some([f"“{row.label}” in {_named(row.period)}" for row in heaviest_first], "groups")
            verb = kind if len(rows) == 1 else kind.replace("s the", " the")
            found.append(
                f"{counted(len(rows), 'group')} {verb}: {groups}. The records {why} then, which need not mean that "
                "anything else changed."
            )
    return found


def _better_window(periods: pd.DataFrame) -> int | None:
    """For many periods of a few years each: the least round number of years that makes them few."""
    labels = periods["period"]
    if len(labels) <= _FEW_PERIODS or not labels.str.fullmatch(r"\d{4}(-\d{4})?").all():
        return None
    n_years = len(labels) * (int(labels.iloc[0][-4:]) - int(labels.iloc[0][:4]) + 1)
    return next((window for window in (2, 5, 10, 20) if n_years <= window * _FEW_PERIODS), None)


def on_fields(nodes: pd.DataFrame, labels: Mapping[int, str]) -> list[str]:
    """`nodes` is as `fields.followed` gives it."""
    if not nodes["significant"].any():
        return ["No period has a significant cluster."]
    n_periods = nodes["period"].nunique()
    times = nodes[nodes["significant"] & (nodes["field"] != NO_FIELD)].groupby("field")["period"].nunique()
    found = []
    if always := [f"“{labels[field]}”" for field in times.index[times == n_periods]]:
        are = "cluster is" if len(always) == 1 else "clusters are"
        found.append(f"{len(always):,} {are} significant in every period: {_some(always, 'clusters')}.")
    sometimes = times[times < n_periods].sort_values(ascending=False, kind="stable")
    if named := [f"“{labels[field]}” in {counted(count, 'period')}" for field, count in sometimes.items()]:
        are = "cluster is" if len(named) == 1 else "clusters are"
        found.append(f"{len(named):,} {are} significant in some periods but not all: {_some(named, 'clusters')}.")
    return found


def on_events(record: TimelineRecord, periods: pd.DataFrame, events: pd.DataFrame) -> list[str]:
    """The first scheme's events are told, and the others' counted."""
    first, *others = record.settings.schemes
    if "thin" in periods and (~periods["thin"]).sum() < 2:
        return ["No change can be tested, as that needs two periods that are not too thin. Try a longer --window."]
    history = events[~events["event"].isin(COVERAGE_EVENTS)]
    own = history[history["scheme"] == first]
    found = [
        f"Under the {first} scheme, the periods show {_tally(own)}." if others else f"The periods show {_tally(own)}."
    ]
    if own.empty and record.summary.false_event_chance:
        found[0] += " Where modules differ between periods, sampling noise or coverage could be the cause."
    told = own.assign(is_signal=own["event"] == "early signal").sort_values(
        ["is_signal", "pagerank"], ascending=[True, False], kind="stable"
    )
    found += [_event_sentence(record, event) for event in told[:_MOST_EVENTS_TOLD].sort_index().itertuples()]
    found += [f"Under {name}, they show {_tally(history[history['scheme'] == name])}." for name in others]
    if len(history) and not record.summary.false_event_chance:
        found.append(
            "gpunet 0.1.0 found these events, and could take a change in coverage for one. Run the timeline again "
            "to test them."
        )
    return found


def _tally(events: pd.DataFrame) -> str:
    counts = events["event"].value_counts()
    told = [counted(counts[kind], kind) for kind in _TELLINGS if kind in counts]
    return listed(told) if told else "no significant split, merge, birth or end"


def _event_sentence(record: TimelineRecord, event: Any) -> str:
    what = _TELLINGS[event.event].format(group=f"“{event.label}”", other=f"“{event.other_label}”")
    sentence, nouns = f"In {_named(event.period)}, {what}", record.input.nouns
    if not record.summary.false_event_chance:
        return sentence + "."
    if event.event in ("birth", "end"):
        when = "before" if event.event == "birth" else "from then on"
        return f"{sentence}: nothing in the data shows most of it {when}."
    is_merge = event.event == "merge"
    before, after = (event.groups_of, event.together_in) if is_merge else (event.together_in, event.groups_of)
    return (
        f"{sentence}. The share of its {nouns.links} that go there {'rose' if is_merge else 'fell'} from "
        f"{share(event.coupling_before, 1)} in {_named(before)} to {share(event.coupling_after, 1)} in {_named(after)}."
    )


def on_ranks(record: TimelineRecord, changes: pd.DataFrame, short: Mapping[str, str]) -> list[str]:
    """`changes` has one scheme's rows, the most significant first."""
    nouns, found = record.input.nouns, []
    for measure, ranking in RANKINGS.items():
        rows = changes[changes["measure"] == measure]
        if rows.empty:
            continue
        rises, falls = (rows[rows["change"] == kind].drop_duplicates("name") for kind in ("rise", "fall"))
        if rises.empty and falls.empty:
            found.append(f"By {ranking.title}, no {nouns.node} rose or fell significantly.")
            continue
        rose = counted(len(rises), nouns.node, nouns.nodes) if len(rises) else f"no {nouns.node}"
        found.append(f"By {ranking.title}, {rose} rose significantly and {len(falls) or 'none'} fell.")
        n_told = 1 if measure != "pagerank" else _MOST_NAMED
        if max(len(rises), len(falls)) > n_told:
            found[-1] += " The table lists them all, and these are the clearest."
        for row in pd.concat([rises[:n_told], falls[:n_told]]).itertuples():
            found.append(
                f"{short[row.name]} {'rose' if row.change == 'rise' else 'fell'} from rank {row.rank_before:,} in "
                f"{_named(row.compared_with)} to {row.rank_after:,} in {_named(row.period)}, among the "
                f"{row.panel:,} {nouns.nodes} common to both."
            )
    return found


def diagnostics(record: TimelineRecord, periods: pd.DataFrame) -> list[str]:
    found = [f"In a resample of a period, {_range(periods['links_surviving'])} of the links survive."]
    if "significant_pagerank" in periods:
        held = _range(periods["significant_pagerank"])
        found.append(f"The cores of significant clusters hold {held} of a period's PageRank.")
    if chance := record.summary.false_event_chance:
        found.append(
            f"The tests allow a {percent(chance)} chance of any false event in the whole series, and the same of any "
            "false rise or fall. A real change that rests on little data can be missed; longer periods find more."
        )
    return found


def _range(shares: pd.Series) -> str:
    least, most = share(shares.min()), share(shares.max())
    return least if least == most else f"{least} to {most}"


def _named(period: str) -> str:
    """Networks that came in a list have only numbers."""
    return f"period {period}" if period.isdigit() and len(period) < 4 else period


def _some(items: list[str], things: str, most: int = _MOST_NAMED) -> str:
    """The first few, and how many others there are."""
    return (
        listed(items)
        if len(items) <= most + 1
        else f"{', '.join(items[:most])}, and {len(items) - most:,} other {things}"
    )
