"""Each sentence of the findings, against the tables and arrays that it sums up."""

import re

import numpy as np
import pandas as pd
import pytest

import gpunet
from gpunet.references import REFERENCES, cite, cited_in
from gpunet.report.cleaned import cleaned_table
from gpunet.words import listed, share

QUICKLY = {"n_resamples": 60, "engine": "batched", "rng": 1, "workers": 1}


class Sentences:
    """Each check takes its sentence away, so that one without a check is noticed."""

    def __init__(self, lines):
        self.left = " ".join(lines)

    def take(self, pattern, *expected):
        """A # stands for a number, which must be the expected one, rounded. A “#” stands for a name."""
        regex = re.escape(pattern).replace(r"“\#”", "“([^”]*)”").replace(r"\#", r"(-?[\d,]*\d(?:\.\d+)?)")
        match = re.search(regex, self.left)
        assert match, (pattern, self.left)
        for written, value in zip(match.groups(), expected, strict=True):
            if isinstance(value, str):
                assert written == value
            else:
                half_a_digit = 0.5001 * 10 ** -len(written.partition(".")[2])
                assert float(written.replace(",", "")) == pytest.approx(value, abs=half_a_digit), pattern
        self.left = self.left.replace(match[0], "", 1)

    def take_data(self, data):
        pattern = "The network has # journals and # links, which carry # citations, from # articles."
        self.take(pattern, len(data.names), data.matrix.nnz, data.matrix.sum(), data.n_articles)

    def are_all_taken(self):
        return self.left.strip() == ""


@pytest.fixture(scope="module")
def data():
    return gpunet.generate_corpus(n_journals=160, n_articles=1500, n_fields=8, references=5)


@pytest.fixture(scope="module")
def result(data):
    result = gpunet.analyze(data, **QUICKLY)
    result.label_modules({1: "The first"})
    return result


def test_the_sentences_on_the_data_and_the_clusters(result, data):
    topics, nodes, labels = result._findings_by_topic(), result.nodes, result.module_labels
    text = Sentences(topics["The data"] + topics["Significant clusters"])
    text.take_data(data)
    solid = nodes[nodes["significant"]]
    cores = solid.groupby("module")["pagerank"].agg(["size", "sum"]).sort_values("sum", ascending=False)
    text.take("# clusters are significant.", len(cores))
    text.take(
        "Each has a core of journals that stays together, and apart from each other cluster's, in at least #% of the "
        "resamples.",
        90,
    )
    homes = [result.partitions[:, rows.index] for _, rows in solid.groupby("module")]
    whole = [np.where((home == home[:, :1]).all(axis=1), home[:, 0], np.nan) for home in homes]
    assert all(np.isfinite(one).mean() >= 0.9 for one in whole)
    assert all((one != other).mean() >= 0.9 for i, one in enumerate(whole) for other in whole[:i])
    pattern = "All # cores together hold # journals and #% of the PageRank."
    text.take(pattern, len(cores), len(solid), 100 * solid["pagerank"].sum())
    if len(cores) > 5:
        text.take("These are the # heaviest.", 5)
    for module, row in cores[:5].iterrows():
        members = solid[solid["module"] == module].sort_values("pagerank", ascending=False)["name"].tolist()
        named = listed(members if len(members) < 8 else [*members[:6], f"{len(members) - 6} more"])
        text.take(f"The core of “#” has #% of the PageRank: {named}.", labels[module], 100 * row["sum"])
    assert text.are_all_taken() and labels[1] == "The first"


def test_the_sentences_on_the_other_modules(result, monkeypatch):
    blurred = result.modules.copy()
    blurred.loc[[2, 4], ["distinct", "significant", "partner", "joined"]] = [False, False, 2, 0.35]
    blurred.loc[[1, 5], ["core_size", "trivial", "significant"]] = [1, True, False]
    monkeypatch.setitem(result.tables, "modules", blurred)
    text, modules, labels = Sentences(result._findings_by_topic()["All modules"]), result.modules, result.module_labels
    n_alone = result.nodes["isolated"].sum()
    text.take("Before any resampling, the network falls into # modules", len(modules) - n_alone)
    text.take(f", besides # journal{'s' if n_alone > 1 else ''} without links.", n_alone) if n_alone else text.take(".")
    summary = result.run["summary"]
    text.take(
        "Against one module, this partition saves #% of the codelength, the bits that it takes to describe a walk "
        "along the links.",
        100 - 100 * summary["codelength"] / summary["one_module_codelength"],
    )
    joined = modules.query("core_size > 1 and not distinct")
    first = joined.iloc[0]
    text.take(
        "# modules hold together but are not distinct, as they are joined too often with another. The heaviest case "
        "is “#” with “#” in #% of the resamples.",
        *(len(joined), labels[first["module"]], labels[first["partner"]], 100 * first["joined"]),
    )
    text.take("In # modules, no core of several journals was found.", len(modules.query("size > 1 and core_size < 2")))
    assert text.are_all_taken()


def test_the_sentences_on_borderline_nodes(result):
    text, labels = Sentences(result._findings_by_topic()["Borderline"]), result.module_labels
    clusters = result.modules.query("significant")["module"]
    outside = result.nodes[result.nodes["module"].isin(clusters) & ~result.nodes["significant"]]
    text.take(
        "# journals, with #% of the PageRank, are in the module of a significant cluster but not in its core. "
        "The heaviest that often go to another cluster:",
        *(len(outside), 100 * outside["pagerank"].sum()),
    )
    moving = result.borderline.query("other_share > 0.1")
    for row in moving[moving["module"].isin(clusters) & moving["other_module"].isin(clusters)][:3].itertuples():
        text.take(
            f"{row.name} is with “#” in #% of the resamples, and with “#” in #%.",
            *(labels[row.module], 100 * row.support, labels[row.other_module], 100 * row.other_share),
        )
    assert text.are_all_taken()


def test_the_sentences_on_ranks(result):
    text, nodes = Sentences(result._findings_by_topic()["On top"]), result.nodes.sort_values("rank")
    first, secure = nodes.iloc[0], nodes.query("rank <= 10 and rank_high <= 10")["name"].tolist()
    text.take(f"By PageRank, {first['name']} ranks first,")
    if first["rank_high"] > 1:
        text.take("but could be as low as rank # (#% interval).", first["rank_high"], 95)
    else:
        text.take("with #% confidence.", 95)
    pattern = f"# journals are each in the top # by PageRank with #% confidence: {listed(secure)}."
    text.take(pattern, len(secure), 10, 95)
    assert text.are_all_taken()


def test_the_diagnostics(result):
    text, summary = Sentences(result.diagnostics()), result.run["summary"]
    text.take("Under the article scheme, an average resample keeps #% of the links.", 100 * summary["links_surviving"])
    top = result.nodes.nlargest(20, "pagerank")["pagerank"]
    change = (result.pageranks[:, top.index].mean(axis=0) / top).mean() - 1
    way = "lower" if change < 0 else "higher"
    text.take(f"Its top PageRanks are #% {way} than the observed ones.", 100 * abs(change))
    text.take("It has # modules, where the data has #.", summary["modules_in_resamples"], summary["modules"])
    text.take(
        "More resamples could still move the ends of a top node's interval by about #% of its width. If the same "
        "clusters stay significant, their cores could hold between #% and #% of the PageRank.",
        *100 * np.array([summary["interval_end_margin"], *summary["significant_pagerank_range"]]),
    )
    assert text.are_all_taken() and not set(result.diagnostics()) & set(result.findings())


def test_the_sentences_of_pairs(data):
    result = gpunet.pairs(data, levels=2, sweep=True, repeats=2, rng=1)
    text, nodes = Sentences(result.findings()), result.nodes
    text.take_data(data)
    text.take(
        "Each journal was paired with the most similar one. The pairs form # core communities: small groups that each "
        "grow from one pair. A pair that bridges two of these is called a tide, and there are none. Groups that tides "
        "connect make one “real community”, which is the method's name for its larger groups and no test of "
        "significance. That gives # real communities.",
        *(nodes["core_community"].nunique(), nodes["real_community"].nunique()),
    )
    assert result.tides.empty
    sizes = nodes["real_community"].value_counts()
    named = [value for place in range(3) for value in (result.communities["name"][place], sizes[place + 1])]
    text.take("The largest are “#” (# journals), “#” (# journals) and “#” (# journals).", *named)
    if alone := len(set(nodes["name"]) - {*result.pairs["name"], *result.pairs["partner"]}):
        text.take("# journals are in no pair. Each such journal is a community of its own.", alone)
    text.take(
        "Pairing the real communities of level 1 in turn gives level 2: # core communities, # tides and # real "
        "communities.",
        nodes["core_community_2"].nunique(),
        result.run["summary"]["levels"][1]["tides"],
        nodes["real_community_2"].nunique(),
    )
    for case, point in [
        ("90% of the similarities hidden", "varied == 'drop' and value == 0.9"),
        ("partners drawn in proportion to similarity", "varied == 'mix' and value == 1 and strategy == 'psim'"),
        ("partners drawn blindly", "varied == 'mix' and value == 1 and strategy == 'random'"),
    ]:
        scores = result.sweep.query(point)[["core_nmi", "real_nmi"]].iloc[0]
        text.take(f"With {case}, core communities score # and real ones #.", *scores)
    assert not re.search("[2-9]", text.left)


def test_the_sentences_of_compare(data):
    result = gpunet.compare(data, scheme="article,poisson,none", **QUICKLY | {"n_resamples": 200})
    text, schemes = Sentences(result.findings() + result.diagnostics()), result.schemes.set_index("scheme")
    solid = {name: each.nodes.query("significant") for name, each in result.analyses.items()}
    held = {name: (nodes["module"].nunique(), 100 * nodes["pagerank"].sum()) for name, nodes in solid.items()}
    text.take_data(data)
    text.take("Under article, # clusters are significant, with #% of the PageRank in their cores.", *held["article"])
    text.take("Under poisson it is #, with #%.", *held["poisson"])
    text.take(
        "The choice matters: beyond noise, the cores differ from those under article by #% of the PageRank under "
        "poisson.",
        100 * schemes["core_gap"]["poisson"],
    )
    text.take(
        "With no resampling at all, the significant cores hold #% of the PageRank. That is the most that the search's "
        "own noise allows.",
        held["none"][1],
    )
    each = "#% under article and #% under poisson."
    width = "For the top journals, the typical width of an interval, as a share of the PageRank that it surrounds, is"
    text.take(f"{width} {each}", *100 * schemes["interval_width"][:2])
    text.take(f"The share of the links that a resample keeps is {each}", *100 * schemes["links_surviving"][:2])
    variances = result.link_variance.query("weight == 10")["measured"]
    text.take("A link of weight 10 has variance # under article and # under poisson.", *variances)
    text.take(
        "A link of weight w comes from about w^# articles. For similar data without articles, use --exponent #.",
        *[result.fitted_exponent] * 2,
    )
    assert text.are_all_taken()


def test_data_that_is_not_about_journals_is_not_said_to_be(data):
    table = cleaned_table(data).set_axis(["message", "sender", "recipient", "weight"], axis=1)
    mail = gpunet.read(table, article="message", source="sender", target="recipient")
    result = gpunet.analyze(mail, **QUICKLY | {"n_resamples": 40})
    assert not re.search("journal|citation|article", " ".join(result.findings()), re.IGNORECASE)
    assert "from 1,500 messages" in result.findings()[0]


def test_a_share_is_never_rounded_to_all_or_none():
    shares = [share(value) for value in (0, 0.004, 0.006, 0.994, 0.996, 1)]
    assert shares == ["0%", "under 1%", "1%", "99%", "over 99%", "100%"] and share(0.0004, 1) == "under 0.1%"


def test_the_references_are_those_that_the_methods_cite(result, tmp_path):
    citations = re.findall(r"([A-Z][a-z]+)(?: and \w+| et al\.)?, (\d{4})[;)]", result.methods())
    keys = sorted(f"{name.lower()}{year}" for name, year in citations)
    assert keys == ["brin1998", "mirshahvalad2013", "mogstad2024", "rosvall2008", "rosvall2010"]
    assert re.findall(r"@article\{(\w+),", result.bibtex()) == keys and len(result.references()) == 5
    for key, reference in REFERENCES.items():
        entry = reference.bibtex(key)
        assert list(cited_in(cite(key))) == [key] and entry.isascii() and entry.count("{") == entry.count("}")


def test_groups_that_rest_on_one_article_are_not_said_to_fall_apart():
    papers = pd.DataFrame({"authors": ["Ann; Ben; Cy", "Di; Ed; Flo", "Gus; Hal; Ivy"]})
    result = gpunet.analyze(gpunet.read(papers, items="authors"), n_resamples=100, confidence=0.5, rng=1)
    assert (result.modules["core_size"] == 3).all() and not result.modules["significant"].any()
    assert any(finding.endswith("whole and apart rest on too few articles.") for finding in result.findings())
