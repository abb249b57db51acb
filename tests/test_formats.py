"""What is read is checked against what the file itself says, in every format."""

import io
import json
import zipfile

import networkx as nx
import pandas as pd
import pyarrow as pa
import pytest

import gpunet
from gpunet.data.account import Account
from gpunet.readers.inputs import read_inputs
from gpunet.readers.lists import extract
from gpunet.readers.names import Aliases
from gpunet.readers.options import ReadOptions
from tests.test_cases import CASES
from tests.test_tables import CLEAN, EXPECTED, links_of

LINKS = pd.DataFrame([(*link, weight) for link, weight in EXPECTED.items()], columns=["source", "target", "weight"])


@pytest.fixture
def read(tmp_path):
    def write_and_read(files, **options):
        files = {"in.csv": files} if isinstance(files, str) else files
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return gpunet.read([tmp_path / name for name in files], **options)

    return write_and_read


def case_text(name):
    return (CASES / name).read_text("utf-8-sig")


def test_a_count_of_references_is_held_against_those_listed(read):
    text = case_text("wos-odd-references/savedrecs.txt")
    assert "the records state: 2." in str(read({"in.txt": text.replace("NR 3", "NR 5", 1)}).account)
    with pytest.raises(gpunet.InputError, match="say that they have 18 references, but only 6"):
        read({"in.txt": text.replace("\n   ", " | ")})


@pytest.mark.parametrize(
    "case", ["scopus-ris/scopus.ris", "wos-bibtex/savedrecs.bib", "scopus-2026-authors/scopus.csv"]
)
def test_an_export_that_has_been_through_an_editor(read, case):
    edited = (
        case_text(case)
        .replace(", ", ",\xa0")
        .replace("  - References", "  – References")
        .replace(",2021,", ',"2,021",')
    )
    data, clean = read({case.rpartition("/")[2]: edited}), gpunet.read(CASES / case)
    assert (data.fingerprint, data.years) == (clean.fingerprint, clean.years)


def test_bibliometrix_with_missing_values_semicolons_in_dois_and_two_databases():
    table = pd.concat(pd.read_csv(CASES / f"bibliometrix-table{of}/bibliometrix.csv") for of in ("", "-of-scopus"))
    table["CR"] = table["CR"].str.replace("10.5555/X10", "10.1002/(SICI)1097(199601)47:1<1::AID>3.0.CO;2-K")
    data = gpunet.read(table.assign(DI="NA", UT=range(12)))
    assert data.account.read == {"records": 12, "references": 36} and data.total_weight == 36


def test_bibtex_keys_may_repeat_and_hold_commas_but_no_entry_is_lost(read):
    text = case_text("scopus-bibtex/scopus.bib")
    assert (
        read({"in.bib": text.replace("Varn20212", "Varn20211").replace("Varn20213", "Varn, Jr. 2021")}).n_articles == 6
    )
    with pytest.raises(gpunet.InputError, match="line 4: this entry cannot be read"):
        read({"in.bib": text.replace("{Paper 1}", "{Paper {{1}")})


def test_long_bibtex_fields_are_read_whole_and_count_their_lines(read):
    keywords = [f"{'long ' * 30}keyword, {letter}" for letter in "abc"]
    entry = '@article{{k,\n author_keywords = {{{}}}, year = 2000,\n journal = "A"\n}}\n'.format(";\n".join(keywords))
    assert sorted(read({"in.bib": entry * 2}, network="keywords", min_occurrences=1).names) == keywords
    with pytest.raises(gpunet.InputError, match="line 13: this entry cannot be read"):
        read({"in.bib": entry * 2 + entry[:-20]}, network="keywords")


def test_patterns_find_the_same_in_many_texts_as_in_few():
    numbers = [None if number % 7 == 0 else str(number) for number in range(25_000)]
    assert extract(pa.array([f"v{number}" for number in numbers]), r"v(?P<n>\d+)")[0].to_pylist() == numbers


def test_ris_that_is_cut_short_or_has_no_references(read):
    with pytest.raises(gpunet.InputError, match="does not end with ER"):
        read({"in.ris": case_text("scopus-ris/scopus.ris")[:-120]})
    record = "TY  - JOUR\nT2  - ROCKS\nAN  - WOS:1\nN1  - Times Cited:  8\nCited Reference Count:  11\nER  -\n"
    with pytest.raises(gpunet.InputError, match="Web of Science export have no references"):
        read({"in.ris": record})


@pytest.mark.parametrize(
    ("case", "author"),
    [
        ("wos-bibtex", "Varn, Tel"),
        ("wos-excel/savedrecs.xls", "Varn, T"),
        ("scopus-ris", "Varn, T."),
        ("lens", "Tel Varn"),
        ("dimensions", "Varn, Tel"),
        ("pubmed", "Varn T"),
        ("openalex-csv-variants/web2026.csv", "Tel Varn"),
    ],
)
def test_an_export_gives_its_authors_without_references(case, author):
    [records] = read_inputs([CASES / case], ["authors"], ReadOptions(), Aliases(), Account())[1]
    assert records.references is None and records.items["authors"].names.texts().to_pylist() == [author] * 6


def test_journal_citation_reports_with_titles_abbreviations_and_both_directions(read):
    def table(journal, listed, rows):
        lines = [f"Journal Profile: {journal}", "", f"Impact,{listed} Journal,All Yrs,2017,2016,Rest"]
        return "\n".join([*lines, *(f"1.5,{name},{n},0,0,0" for name, n in rows.items()), "", "Copyright the maker"])

    files = {
        "a.csv": table(
            "JOURNAL OF AMBER STUDIES", "Cited", {"J AMBER STUD": 9, "BASALT REV-UK": '"1,200"', "NATURE": 4}
        ),
        "b.csv": table(
            "Basalt Review", "Cited", {"BASALT REV-UK": 5, "J AMBER STUD": 1, "JOURNAL OF AMBER STUDIES": 1}
        ),
        "c.csv": table("Basalt Review", "Citing", {"J AMBER STUD": 1200, "BASALT REV-UK": 5}),
    }
    data = read(files)
    assert (data.matrix.toarray().tolist(), data.years) == ([[5, 2], [1200, 9]], [2017, 2017])
    assert read(files, keep_cited=True).names == ["Basalt Review", "JOURNAL OF AMBER STUDIES", "NATURE"]
    nameless = files["b.csv"].partition("\n")[2]
    assert read({"Basalt_Review citing.csv": nameless}).total_weight == 5
    with pytest.raises(gpunet.InputError, match="which journal it is about"):
        read({"download.csv": nameless})


@pytest.mark.parametrize(
    "content",
    [
        "source,target,weight\na,b,1\na,c,2\na,Total,3\nb,c,4\nb,Total,4\n",
        "source,target,weight\na,b,1\na,c,2\nb,c,4\na,All,3\nb,All,4\nAll,b,1\nAll,c,6\nAll,All,7\n",
        "journal,cited,n\na,ALL Journals,90\na,ALL OTHERS (3),4\na,b,1\na,c,2\nb,c,4\n",
        "source,target,weight\nTotal,,7\na,b,1\na,c,2\nb,c,4\n",
    ],
)
def test_totals_anywhere_in_a_table_are_no_links(read, content):
    data = read(content)
    assert links_of(data) == {("a", "b"): 1, ("a", "c"): 2, ("b", "c"): 4} and "of totals" in str(data.account)


def test_a_stated_direction_is_used(read):
    assert not read("% sym unweighted\n1 2\n2 3\n").directed and read("% asym unweighted\n1 2\n2 3\n").directed
    mixed = read("Source,Target,Type\na,b,Directed\nb,c,Undirected\n")
    assert links_of(mixed) == {("a", "b"): 1, ("b", "c"): 1, ("c", "b"): 1}
    ordered = "source,target\n" + "".join(f"n{i:02},n{i + 1:02}\n" for i in range(30))
    assert "--undirected" in str(read(ordered).account)


def test_gephis_table_of_nodes_names_the_ends_of_its_edges(read):
    files = {"nodes.csv": "Id,Label,timeset\n1,a,\n2,b,\n3,c,\n", "edges.csv": "Source,Target,Type\n2,1,Directed\n"}
    data = read(files)
    assert (data.names, links_of(data)) == (["a", "b", "c"], {("b", "a"): 1})
    with pytest.raises(gpunet.InputError, match=r"the node '7', which .* does not list"):
        read(files | {"edges.csv": "Source,Target\n7,1\n"})


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("source,target,times\na,b,NA\nb,a,3\n", {}, "'times' holds numbers"),
        ("NA,007,5\n" + CLEAN, {}, "'NA,007,5' is above the header"),
        (case_text("lens/lens-export.csv"), {"source": "Title"}, r"--source\) has no effect"),
        ("source,target,type\na,b,Undirected\nb,c,\n", {}, "row 3: the type is neither"),
        ("Scopus\nEXPORT DATE: 1 May 2024\n\nVarn T.\nPaper 1\n", {}, "Scopus's plain text. Export CSV"),
        ("Cites,Authors,Title,Year,Source\n3,T Varn,Rocks,2020,J\n", {}, "Publish or Perish"),
        ("<!DOCTYPE html>\n<html>Sign in</html>", {}, "a web page"),
        (CLEAN, {"journal": "source"}, r"--journal\) has no effect"),
        (CLEAN, {"directed": True, "undirected": True}, "only one"),
        (",a,b\na,0,NA\nb,1,0\n", {"matrix": "rows-cite"}, "row 'a' and the column 'b'"),
        (",a,b\na,0,few\nb,1,0\n", {"matrix": "rows-cite"}, "row 2: the weight 'few' is not a number"),
        (",a,b\nx,0,1\ny,1,0\n", {"matrix": "rows-cite"}, "same labels on its rows and columns"),
        (",1,2,3\na,0,1,2\nb,1,0,2\n", {"matrix": "rows-cite"}, "2 rows and 3 columns"),
    ],
)
def test_what_would_be_passed_over_is_refused(read, content, options, message):
    with pytest.raises(gpunet.InputError, match=message):
        read(content, **options)


def test_other_options_without_effect_and_titles_are_pointed_out(read):
    account = str(read("Citations in 2004\n" + CLEAN, keep_cited=True, sheet="x").account)
    assert all(
        part in account for part in ("--keep-cited) has no effect", "--sheet) has no effect", "'Citations in 2004'")
    )


@pytest.mark.parametrize(
    "content",
    [
        "Journal,1,2,3,Articles\nJ a,NA,2,0,10\nJ b,0,0,3,20\nJ c,4,0,0,30\n",
        "No.,Journal,Articles,1,2,3\n1,J a,10,-,2,0\n2,J b,20,0,-,3\n3,J c,30,4,0,-\n",
        '"V1","V2","V3","articles"\n"J a",0,2,0,10\n"J b",0,0,3,20\n"J c",4,0,0,30\n',
        ",J.c,J.a,J.b,Total,Papers\nJ a,0,0,2,2,10\nJ b,3,0,0,3,20\nJ c,0,4,0,4,30\nTotal,3,4,2,9,60\n",
    ],
)
def test_a_matrix_with_numbered_columns_and_numbers_of_articles(read, content):
    data = read(content, matrix="rows-cite")
    assert links_of(data) == {("J a", "J b"): 2, ("J b", "J c"): 3, ("J c", "J a"): 4}
    assert data.article_counts == {"J a": 10, "J b": 20, "J c": 30}


def test_infomap_may_number_its_nodes_from_zero(read):
    assert links_of(read({"in.net": '*Vertices\n0 "a"\n7 "b"\n*Links\n7 0 2\n'})) == {("b", "a"): 2}


def test_tables_and_graphs_from_other_libraries():
    polars, igraph = pytest.importorskip("polars"), pytest.importorskip("igraph")
    unused = LINKS.astype({"source": pd.CategoricalDtype([*LINKS["source"], "unused"])})
    frame = polars.DataFrame(LINKS.to_dict("list"))
    graph = igraph.Graph.TupleList(LINKS.itertuples(index=False), directed=True, weights=True)
    for given in (unused, pa.table(unused), frame, frame.cast({"target": polars.Categorical}), graph):
        assert gpunet.read(given).fingerprint == gpunet.read(LINKS).fingerprint
    works = pd.read_csv(CASES / "openalex-csv-variants/openalexR.csv")
    works["referenced_works"] = works["referenced_works"].str.split("|")
    assert gpunet.read(works).total_weight == gpunet.read(polars.DataFrame(works.to_dict("list"))).total_weight == 18


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_an_archive_is_read_like_a_folder(read):
    LINKS.to_excel(workbook := io.BytesIO(), index=False)
    files = {"a/x.csv": CLEAN, "a/b/y.parquet": LINKS.to_parquet(), "z.xlsx": workbook.getvalue()}
    data = read({"in.zip": zipped(files | {"__MACOSX/a/._x.csv": "\0", "notes.docx": ""})})
    assert links_of(data) == {link: 3 * w for link, w in EXPECTED.items()} and "notes.docx" in str(data.account)


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("in.zip", lambda: zipped({"in.csv": bytes(70 * 2**20)}), "expands over"),
        ("in.zip", lambda: zipped({"in.csv": CLEAN})[:-30], "not a whole zip archive"),
        ("in.zip", lambda: zipped({"in.csv": CLEAN + "a,b,-1\n"}), r"in.zip.in.csv, row 6"),
        ("in.gexf", lambda: '<!DOCTYPE g [<!ENTITY a "aa">]><gexf>&a;</gexf>', "entities"),
        ("in.gml", lambda: "\n".join(nx.generate_gml(nx.path_graph(3)))[:-2], "cut short"),
        ("in.json", lambda: json.dumps({"network": {"links": []}}), "'items' is missing"),
        ("in.xls", lambda: (CASES / "wos-excel/savedrecs.xls").read_bytes()[:2000], "Excel workbook"),
    ],
)
def test_damage_and_excess_are_refused(read, name, make, message):
    with pytest.raises(gpunet.InputError, match=message):
        read({name: make()})


def test_a_volume_of_a_series_is_named_after_the_series(read):
    def record(kind, title, short):
        return f"PT {kind}\nSO {title}\nJ9 {short}\nPY 2000\nCR Doe J, 1999, P AMBER ACAD, V1, P2\nNR 1\nER\n"

    text = "FN Web of Science\n" + record("S", "ONE BOOK", "P AMBER ACAD") + record("J", "JET STUDIES", "JET STUD")
    data = read({"in.txt": text})
    assert sorted(data.names) == ["JET STUDIES", "P AMBER ACAD"] and data.total_weight == 2
