"""Writes works in each export's format, as its database does. A work is (id, journal, year, cited works)."""

import json
from typing import NamedTuple

import pandas as pd


class Work(NamedTuple):
    number: int
    journal: str
    year: int
    cited: tuple  # Of works.


def abbreviation(journal):
    return " ".join(word[:4] for word in journal.split())


def _wos_fields(work):
    references = [
        f"Doe J, {cited.year}, {abbreviation(cited.journal).upper()}, V{cited.number + 1}, P12" for cited in work.cited
    ]
    about = {"PT": "J", "TI": 'A "title', "SO": work.journal.upper(), "J9": abbreviation(work.journal).upper()}
    return about | {"CR": references, "PY": str(work.year), "UT": f"WOS:{work.number:015}"}


def wos_tagged(works, folder):
    lines = ["FN Clarivate Analytics Web of Science", "VR 1.0"]
    for work in works:
        fields = _wos_fields(work)
        fields["CR"] = "\n   ".join(fields["CR"])
        lines += [*(f"{tag} {value}" for tag, value in fields.items() if value), "ER", ""]
    (folder / "savedrecs.txt").write_text("\n".join([*lines, "EF"]), "utf-8-sig")


def wos_tabbed(works, folder):
    rows = [fields | {"CR": "; ".join(fields["CR"])} for fields in map(_wos_fields, works)]
    lines = ["\t".join(rows[0]), *("\t".join([*row.values(), ""]) for row in rows)]
    (folder / "savedrecs.txt").write_bytes("\r\n".join(lines).encode("utf-16"))


def _scopus(works, folder, style):
    rows = [
        {
            "Authors": "Doe J.",
            "Year": work.year,
            "Source title": work.journal,
            "References": "; ".join(style.format(cited) for cited in work.cited),
            "Abbreviated Source Title": abbreviation(work.journal) + ".",
            "EID": f"2-s2.0-{work.number:09}",
        }
        for work in works
    ]
    pd.DataFrame(rows).to_csv(folder / "scopus.csv", index=False, encoding="utf-8-sig")


def scopus_old(works, folder):
    _scopus(works, folder, "Doe, J., Roe, A., On this, and that ({0.year}) {0.journal}, 28 (4), pp. 1-9")


def scopus_new(works, folder):
    _scopus(works, folder, "Doe J., Roe A., On this, and that, {0.journal}, 28, 4, pp. 1-9, ({0.year})")


def _openalex(work):
    source = {"id": f"https://openalex.org/S{work.journal.encode().hex()}", "display_name": work.journal}
    return {
        "id": f"https://openalex.org/W{work.number:09}",
        "publication_year": work.year,
        "primary_location": {"source": source},
        "referenced_works": [f"https://openalex.org/W{cited.number:09}" for cited in work.cited],
    }


def openalex_json(works, folder):
    (folder / "page.json").write_text(json.dumps({"meta": {}, "results": list(map(_openalex, works))}, indent=1))


def openalex_lines(works, folder):
    (folder / "works.jsonl").write_text("\n".join(json.dumps(_openalex(work)) for work in works))


def openalex_csv(works, folder):
    table = pd.json_normalize(list(map(_openalex, works)))
    table.assign(referenced_works=table["referenced_works"].str.join("|")).to_csv(folder / "works.csv", index=False)


def works_and_citations(works, folder):
    rows = [(f"omid:br/{w.number:09} doi:10.1/X{w.number}", f"{w.journal} [omid:br/0]", f"{w.year}-05") for w in works]
    pd.DataFrame(rows, columns=["id", "venue", "pub_date"]).to_csv(folder / "meta.csv", index=False)
    rows = [(f"omid:br/{w.number:09}", f"https://doi.org/10.1/x{cited.number}") for w in works for cited in w.cited]
    pd.DataFrame(rows, columns=["citing", "cited"]).to_csv(folder / "index.csv", index=False)


EXPORTS = [
    wos_tagged,
    wos_tabbed,
    scopus_old,
    scopus_new,
    openalex_json,
    openalex_lines,
    openalex_csv,
    works_and_citations,
]
