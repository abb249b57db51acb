"""Which journal a cited source is, and the evidence for it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gpunet
from gpunet.data.account import Account
from gpunet.readers.exports.ids import works_with
from gpunet.readers.exports.pooling import pool
from gpunet.readers.exports.records import Journal, blanks
from gpunet.readers.inputs import read_inputs
from gpunet.readers.matching.journals import Journals
from gpunet.readers.matching.titles import Fit, Titles
from gpunet.readers.names import Aliases, name_key, name_keys
from gpunet.readers.options import ReadOptions
from gpunet.readers.projections.journals import CitedJournals
from gpunet.report.spreadsheet import csv_bytes
from tests.helpers import real_file


def export(journals, references):
    """Each journal, given with the year of its volume 0, has a record on page 5 of its volumes of 2010 to 2015."""
    rows = [
        {"SO": title, "PY": year, "VL": year - start, "BP": 5, "UT": f"{title}{year}", "CR": f"Doe, 2010, {title}"}
        for title, start in journals.items()
        for year in range(2010, 2016)
    ]
    rows[0]["CR"] = "; ".join(f"Doe J, {reference}" for reference in references)
    return pd.DataFrame(rows)


def matched(table, **options):
    return gpunet.read(table, **options).account.sources.set_index("source")


def numbered(name, start, years=range(2008, 2014), page=77):
    return [f"{year}, {name}, V{year - start}, P{page}" for year in years]


@pytest.mark.parametrize(
    ("name", "title", "fit"),
    [
        ("J. Amber Stud.", "Journal of Amber Studies", Fit.TITLE),
        (
            "Proc Natl Acad Sci USA",
            "Proceedings of the National Academy of Sciences of the United States of America",
            Fit.TITLE,
        ),
        ("Jpn. J. Rocks", "Japanese Journal of Rocks", Fit.TITLE),
        ("Rev. Econ. Polit.", "Revue d'Économie Politique", Fit.TITLE),
        ("Law and Policy", "Law & Policy", Fit.TITLE),
        ("Transp. Res. A", "Transportation Research Part A: Policy and Practice", Fit.MAIN_TITLE),
        ("Lancet", "The Lancet", Fit.WHOLE_WORD),
        ("Sustainability", "Sustainability (Switzerland)", Fit.WHOLE_WORD),
        ("SCIENCE", "Journal of Amber Science", Fit.ANY_WORD),
        ("J.A.S.", "Journal of Amber Studies", Fit.INITIALS),
        ("BSA", "Annual of the British School at Athens", Fit.INITIALS),
        ("Phys Rev", "Physical Review E", None),
        ("Phys Rev A", "Physical Review E", None),
        ("Adv Sci", "Administrative Sciences", None),
        ("Cancer Res", "Cancer Reviews", None),
        ("J Amber", "Journal of Amber Studies", None),
        ("Journal for Rocks", "Journal of Rocks", None),
    ],
)
def test_how_a_name_fits_a_title(name, title, fit):
    assert Titles({0: [title]}).fitting(name).get(0) == fit


def test_a_name_of_several_words_is_enough_unless_volumes_contradict_it():
    references = ["2001, J AMB STUD", *numbered("AMB J", 1990), *numbered("J AM ST", 1700)]
    sources = matched(export({"Journal of Amber Studies": 1990, "Amber Journal": 1990}, references))
    assert sources["journal"][["J AMB STUD", "AMB J", "J AM ST"]].tolist() == [
        "Journal of Amber Studies",
        "Amber Journal",
        "",
    ]
    assert sources["candidates"]["J AM ST"] == "Journal of Amber Studies"


def test_initials_and_single_words_need_evidence():
    references = [
        *numbered("JAS", 1990),
        *numbered("ARCTIC", 1990),  # The same volumes by chance, under a name that does not fit.
        *numbered("AMBER", 1990),
        *numbered("JOAS", 1990, [2011]),
        *numbered("BR", 1970, [2011, 2012], page=5),  # Few, but they are records.
    ]
    sources = matched(export({"Journal of Amber Studies": 1990, "Basalt Review": 1970}, references))
    assert sources["journal"][["JAS", "BR"]].tolist() == ["Journal of Amber Studies", "Basalt Review"]
    assert not sources["journal"][["ARCTIC", "AMBER", "JOAS"]].any()
    assert "6 of 6 volumes follow" in sources["evidence"]["JAS"] and "2 records" in sources["evidence"]["BR"]


def test_no_match_is_made_where_two_journals_fit_unless_volumes_tell():
    journals = {"Journal of Applied Physics": 1930, "Journal of Applied Physiology": 2005}
    assert matched(export(journals, ["2001, J APPL PHYS"]))["evidence"]["J APPL PHYS"] == "several journals fit"
    assert matched(export(journals, numbered("J APPL PHYS", 1930)))["journal"]["J APPL PHYS"].endswith("Physics")


def test_the_table_of_sources_can_be_edited_and_given_back(tmp_path):
    table = export({"Amber Studies": 1990, "Basalt Review": 1970}, [*numbered("AS", 1990), "1960, OLD BASALT REV"])
    data, path = gpunet.read(table), tmp_path / "sources.csv"
    sources = data.account.sources.set_index("source")
    assert sources["references"].sum() == data.account.read["references"]
    assert sources["candidates"]["OLD BASALT REV"] == "Basalt Review"
    path.write_bytes(csv_bytes(sources.reset_index()))
    assert gpunet.read(table, aliases=path).fingerprint == data.fingerprint
    sources.loc[["AS", "OLD BASALT REV"], "journal"] = ["", "Basalt Review"]
    path.write_bytes(csv_bytes(sources.reset_index()))
    for aliases in (path, sources.reset_index()):
        assert (gpunet.read(table, aliases=aliases).matrix - data.matrix).toarray().tolist() == [[-6, 1], [0, 0]]


def test_records_are_in_one_journal_unless_their_ids_show_two():
    journals = Journals(
        [
            Journal("Physical Review E", ("PHYS REV E",), ("1",)),
            Journal("PHYSICAL REVIEW-E", (), ("2",)),
            Journal("Phys. Rev. E: Statistical", (), ("1",)),
            Journal("Journal of Law & Society", ("J LAW SOC",)),
            Journal("Journal of the Law Society", ("J LAW SOC",)),
            Journal("Medicine", ("MEDICINE BALTIMORE",), ("3",)),
            Journal("Medicine", ("MEDICINE ABINGDON",), ("4",)),
            Journal("Optik", database_id="s1"),
            Journal("Optik", database_id="s2"),
        ],
        Aliases([("Phys Rev Old", "Physical Review E")]),
    )

    def named(name):
        return [journals.names[number] for number in journals.with_key(journals.key(name))]

    assert len(journals.names) == 7
    assert named("Phys. Rev. E") == named("PHYS REV OLD") == named(journals.source_at_end("A, b, Phys Rev E")) != []
    assert named("journal of law and society") == ["Journal of Law & Society"]
    assert [len(named(name)) for name in ("J LAW SOC", "Medicine", "Optik", "PHYS REV")] == [2, 2, 2, 0]
    assert named("Medicine (Baltimore)") == ["Medicine [3]"]


@pytest.mark.parametrize(
    "other",
    [
        Journal("Amber Letters", ("Amb. Letters",), ("2",), database="Scopus"),
        Journal("The Amber Letters", database="Lens"),
        Journal("Amber Letters (Switzerland)", (), ("2",), database="Scopus"),
        Journal("Letters on Amber", (), ("1",), "s1", "OpenAlex"),
    ],
)
def test_pooling_databases_never_splits_a_journal(other):
    one = Journal("AMBER LETTERS", ("AMBER LETT",), ("1",), database="Web of Science")
    offshoot = Journal("Amber Letters: Reports", (), ("3",), database="Scopus")
    assert len(Journals([one, other, offshoot], Aliases()).names) == 2


@pytest.mark.parametrize("file", ["scopus_2016.csv.gz", "scopus_recent.csv.gz"])
def test_real_scopus_exports_hardly_need_their_abbreviations(file):
    table = pd.read_csv(real_file(f"exports/{file}"), dtype=str)
    with_them, without = gpunet.read(table), gpunet.read(table.drop(columns="Abbreviated Source Title"))
    assert with_them.citations().minimum(without.citations()).sum() >= 0.97 * with_them.total_weight


@pytest.mark.parametrize("files", ["wos_archaeology", "wos_tab_2013_500 wos_tab_2013_1000", "wos_plain"])
def test_real_names_match_the_journals_that_their_dois_give(files):
    paths = [real_file(f"exports/{file}.txt.gz") for file in files.split()]
    records = pool(
        read_inputs(paths, ["references"], ReadOptions(), Aliases(), Account())[1], ["references"], Account()
    )
    hidden = records.references._replace(ids=blanks(len(records.references.works)))
    cited = CitedJournals(replace(records, references=hidden), Aliases(), keep_cited=False)
    works = works_with(records.references.ids, records.work_of_id)
    is_checked = (works >= 0) & (cited.targets.codes >= 0)
    wrong = cited.targets.codes[is_checked] != cited.journal_of_work[works[is_checked]]
    assert is_checked.any() and wrong.sum() <= 0.005 * is_checked.sum()
    if files == "wos_archaeology":
        # References with a DOI nearly all have the records' abbreviation, so the harder test hides that too.
        bare = [work._replace(journal=work.journal._replace(abbreviations=())) for work in records.works]
        inferred = CitedJournals(replace(records, references=hidden, works=bare), Aliases(), keep_cited=False)
        is_matched = (works >= 0) & (inferred.targets.codes >= 0)
        n_wrong = (inferred.targets.codes != inferred.journal_of_work[works])[is_matched].sum()
        assert n_wrong <= 0.005 * is_matched.sum() and is_matched.sum() > 0.9 * is_checked.sum()
        journal_of = dict(
            zip(cited.sources.names, np.append(cited.journals.names, ["", ""])[cited.sources.journals], strict=True)
        )
        assert [journal_of[name] for name in ("BSA", "JEA", "AJA", "IJNA", "SCIENCE", "ARCTIC")] == [
            "ANNUAL OF THE BRITISH SCHOOL AT ATHENS",
            "JOURNAL OF EGYPTIAN ARCHAEOLOGY",
            "AMERICAN JOURNAL OF ARCHAEOLOGY",
            "INTERNATIONAL JOURNAL OF NAUTICAL ARCHAEOLOGY",
            "",
            "",
        ]


@given(st.lists(st.text("aZ .,:()/-&1é_#", min_size=1, max_size=6)))
def test_keys_of_many_names_are_those_of_each(names):
    assert name_keys(pa.array(["sliced off", *names], pa.string())[1:]).to_pylist() == list(map(name_key, names))
