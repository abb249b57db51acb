"""Reading the large workload's references, and Web of Science files, beside the peers."""

import gzip
import tempfile
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import gpunet
from benchmarks import workloads
from benchmarks.measure import against, announce, print_row, seconds, whole_process

_PANDAS = "import pandas, sys; pandas.read_csv(sys.argv[1]).groupby(['article', 'journal', 'cited_journal']).size()"
_GPUNET = "import gpunet, sys; gpunet.read(sys.argv[1])"
_COPIES = 20


def _count_sources(works: Iterable[tuple[str, Iterable[str]]]) -> Counter[tuple[str, str]]:
    """The least that a user must still do after a peer has read the records."""
    parts = ((journal, reference.split(", ")) for journal, references in works for reference in references)
    return Counter((journal, fields[2]) for journal, fields in parts if len(fields) > 2)


def _by_wosfile(files: list[Path], count: bool = True) -> None:
    import wosfile

    works = [(record.get("J9"), record.get("CR", ())) for record in wosfile.records_from(list(map(str, files)))]
    _count_sources(works if count else ())


def _by_metaknowledge(files: list[Path]) -> None:
    import metaknowledge

    metaknowledge.VERBOSE_MODE = False
    records = metaknowledge.RecordCollection(str(files[0].parent), extension="txt")
    Counter(
        (record.get("J9"), getattr(cited, "journal", None)) for record in records for cited in record.get("CR") or ()
    )


def _tagged(record: dict[str, str]) -> str:
    one_a_line = {tag: record[tag].replace("; ", "\n   ") for tag in ("AU", "AF", "CR")}
    return "".join(f"{tag} {value}\n" for tag, value in (record | one_a_line).items() if value) + "ER\n"


def _web_of_science_files(folder: Path, tagged: bool) -> list[Path]:
    """Copies of the 1000 real records, each with ids of its own."""
    header, *lines = (
        line
        for name in ("500", "1000")
        for line in gzip.decompress((workloads.DATA / f"exports/wos_tab_2013_{name}.txt.gz").read_bytes())
        .decode("utf-8-sig")
        .splitlines()
    )
    records = [dict(zip(header.split("\t"), line.split("\t"), strict=False)) for line in lines if line != header]
    folder.mkdir()
    for copy in range(_COPIES):
        own = [record | {"UT": f"{record['UT']}{copy:02}", "DI": ""} for record in records]
        text = "\n".join([header, *("\t".join(record.values()) for record in own)]) + "\n"
        if tagged:
            text = "\n".join(["FN Thomson Reuters Web of Science", "VR 1.0", *map(_tagged, own), "EF"])
        (folder / f"{copy}.txt").write_text(text, "utf-8-sig")
    return sorted(folder.iterdir())


def main() -> None:
    announce("cpu", "input", "peer", "peer, s", "gpunet, s", "ratio", "target")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for form in ("tab-delimited", "tagged"):
            files = _web_of_science_files(folder / form, form == "tagged")
            peers = {"wosfile, records only": partial(_by_wosfile, count=False), "wosfile": _by_wosfile}
            peers |= {"metaknowledge": _by_metaknowledge} if form == "tagged" else {}
            ours = min(seconds(gpunet.read, files) for _ in range(2))
            for peer, read in peers.items():
                theirs = min(seconds(read, files) for _ in range(1 if peer == "metaknowledge" else 2))  # type: ignore[arg-type]
                print_row(
                    f"{1000 * _COPIES:,} records, {form}", peer, theirs, ours, theirs / ours, against(theirs / ours, 2)
                )
        table = workloads.write_references(workloads.large(), folder / "large.csv")
        (theirs, their_peak), (ours, peak) = (whole_process("-c", code, table) for code in (_PANDAS, _GPUNET))
        targets = (
            f"{against(theirs / ours, 1)}; s {against(ours, 10, at_most=True)}; GB {against(peak, 3, at_most=True)}"
        )
        print_row(
            "21 million rows",
            "pandas",
            f"{theirs:.1f} ({their_peak:.1f} GB)",
            f"{ours:.1f} ({peak:.1f} GB)",
            theirs / ours,
            targets,
        )


if __name__ == "__main__":
    main()
