"""The commands."""

import atexit
import gc
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

import gpunet
from gpunet.analyses.analyze.options import ANALYZE_OPTIONS
from gpunet.analyses.compare.options import COMPARE_OPTIONS
from gpunet.analyses.pairs.options import PAIRS_OPTIONS
from gpunet.analyses.scales.options import SCALES_OPTIONS
from gpunet.analyses.timeline.options import TIMELINE_OPTIONS
from gpunet.cli.options import Inputs, take, with_options
from gpunet.cli.terminal import say, summarise
from gpunet.errors import GpunetError, InputError
from gpunet.readers.options import READ_OPTIONS

app = typer.Typer(
    help="Which clusters and ranks of a network are real, and which are sampling noise?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"gpunet {gpunet.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
@with_options(ANALYZE_OPTIONS, READ_OPTIONS)
def analyze(inputs: Inputs, **options: Any) -> None:
    """Find significant clusters and rank intervals."""
    summarise(gpunet.analyze(_read(inputs, options), **options), options["output"])


@app.command()
@with_options(COMPARE_OPTIONS, READ_OPTIONS)
def compare(inputs: Inputs, **options: Any) -> None:
    """Run every resampling scheme, and say what the choice changes."""
    summarise(gpunet.compare(_read(inputs, options), **options), options["output"])


@app.command()
@with_options(SCALES_OPTIONS, READ_OPTIONS)
def scales(inputs: Inputs, **options: Any) -> None:
    """Find significant clusters at several resolutions, and recommend one."""
    summarise(gpunet.scales(_read(inputs, options), **options), options["output"])


@app.command()
@with_options(TIMELINE_OPTIONS, READ_OPTIONS)
def timeline(inputs: Inputs, **options: Any) -> None:
    """Find significant change over time, in data with years or in one file for each period."""
    from gpunet.readers.periods import read_periods

    result = gpunet.timeline(read_periods(inputs, **take(options, READ_OPTIONS)), **options)
    say(*result.record.input.account, style="dim")
    summarise(result, options["output"])


@app.command()
@with_options(PAIRS_OPTIONS, READ_OPTIONS)
def pairs(inputs: Inputs, **options: Any) -> None:
    """Find communities of nodes that cite alike."""
    summarise(gpunet.pairs(_read(inputs, options), **options), options["output"])


@app.command()
def versus(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The results of analyze.")],
    one: Annotated[str, typer.Argument(metavar="A", help="A node: its name, an abbreviation, or a part of the name.")],
    other: Annotated[str, typer.Argument(metavar="B", help="Another node.")],
    measure: Annotated[str | None, typer.Option(help="The measure to compare by. By default, each in turn.")] = None,
) -> None:
    """Say whether one node of a stored result is really above another."""
    result = gpunet.load(folder)
    if not isinstance(result, gpunet.Analysis):
        raise InputError(f"{folder} holds the results of {result.record.command}, and versus needs those of analyze.")
    say(str(result.versus(one, other, measure or "pagerank")))
    for further in () if measure else result.record.settings.rank_by:
        try:
            say(str(result.versus(one, other, further)))
        except InputError as lacks_a_value:
            say(str(lacks_a_value))


@app.command()
@with_options(READ_OPTIONS)
def inspect(
    inputs: Inputs,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the cleaned table: .csv, .csv.gz or .parquet.")
    ] = None,
    sources: Annotated[
        Path | None, typer.Option("--sources", help="Save an export's cited sources, and the journal matched to each.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace those files.")] = False,
    **options: Any,
) -> None:
    """Say what is read from the input, and what is left out and why."""
    from gpunet.report.cleaned import save_cleaned, save_sources

    for path in filter(None, (output, sources)):
        if path.resolve().parent in map(Path.resolve, inputs):
            raise InputError(f"{path} would be read with the rest of its folder. Save it elsewhere.")
    data = gpunet.read(inputs, **options)
    years = ", from {} to {}".format(*data.years) if data.years else ""
    say(*data.account.lines())
    say(f"{repr(data).strip('<>')}, {'directed' if data.directed else 'undirected'}{years}.", style="bold")
    if data.account.refusal:
        say(data.account.refusal, style="yellow")
    if output:
        save_cleaned(data, output, overwrite)
        shows_its_kind = data.directed or data.is_cooccurrence
        say(f"Saved {output}{'' if shows_its_kind else '; read it with --undirected'}.")
    if sources:
        save_sources(data, sources, overwrite)
        say(f"Saved {sources}. Edit its journal column to change a match, and give it back with --aliases.")


@app.command()
@with_options([option for option in ANALYZE_OPTIONS if option.name in ("backend", "workers")])
def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the results.")] = Path("gpunet-demo"),
    n_resamples: Annotated[int, typer.Option("--n-resamples", "-n", help="Bootstrap networks.")] = 200,
    seed: Annotated[int, typer.Option(help="The seed of the corpus and of its resamples.")] = 1,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run that the folder holds.")] = False,
    **machine: Any,
) -> None:
    """Map a generated corpus, and follow another in which a field splits off."""
    options = {"n_resamples": n_resamples, "rng": seed, "overwrite": overwrite, **machine}
    say("First, a map of generated journals in eight overlapping fields:", style="bold")
    summarise(gpunet.analyze(gpunet.generate_corpus(rng=seed), output=output, **options), output)
    say("", "Then twelve generated years, in which Optics turns away from Physics:", style="bold")
    history = gpunet.generate_history("split", rng=seed)
    summarise(gpunet.timeline(history, output=output / "timeline", **options), output / "timeline")


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="The folder of a finished run.", show_default=False)],
    label: Annotated[
        list[str] | None, typer.Option(help="MODULE=LABEL, where MODULE is its number or any node in it.")
    ] = None,
    labels: Annotated[Path | None, typer.Option(help="A table with the columns module and label.")] = None,
    figures: Annotated[list[str] | None, typer.Option(help="Write the figures as pdf or png too.")] = None,
) -> None:
    """Write a run's report again, with your labels for its modules, or with PDF or PNG figures."""
    from gpunet.cli.report import write_report

    write_report(folder, label or [], labels, figures or [])
    say(f"Report: {folder / 'report.html'}", style="bold")


@app.command()
def doctor() -> None:
    """Say what hardware gpunet sees, and check a GPU's results against the CPU's."""
    from gpunet.cli.doctor import run_doctor

    raise typer.Exit(0 if run_doctor() else 1)


def _read(inputs: list[Path], options: dict[str, Any]) -> Any:
    data = gpunet.read(inputs, **take(options, READ_OPTIONS))
    say(*data.account.lines(), style="dim")
    return data


def main() -> None:
    atexit.register(gc.freeze)  # Else Python spends a quarter of a second on garbage as it exits.
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Note: {message}", style="yellow", stderr=True)
            app(prog_name="gpunet")
    except GpunetError as error:
        say(f"Error: {error}", stderr=True)
        sys.exit(2)
    except MemoryError:
        say(
            "Error: there is too little memory. Try fewer resamples or workers, or a smaller --batch-size.",
            stderr=True,
        )
        sys.exit(2)
