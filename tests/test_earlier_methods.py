"""Runs that gpunet 0.1.0 stored, met by a version whose method and defaults are others."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import gpunet
from gpunet.options import Settings, SeveralSchemes, option
from gpunet.run.identity import as_stored
from gpunet.store.record import Input
from tests.helpers import assert_same_result, files_of, random_network

FORMAT_1 = Path(__file__).parent / "format_1"


def first_period():
    return gpunet.generate_corpus(12, 120, 2, references=5)


def periods():
    return {"a": first_period(), "b": gpunet.generate_corpus(14, 150, 2, references=5)}


COMMANDS = {
    "analyze": lambda **options: gpunet.analyze(first_period(), **{"n_resamples": 10} | options),
    "compare": lambda **options: gpunet.compare(first_period(), engine="pairs", **{"n_resamples": 10} | options),
    "timeline": lambda **options: gpunet.timeline(periods(), **{"n_resamples": 10} | options),
}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Copies a folder of the first release."""
    monkeypatch.setattr("gpunet.options.settings.METHOD", 99)
    monkeypatch.setattr("gpunet.__version__", "9.9")
    return lambda command: shutil.copytree(FORMAT_1 / command, tmp_path / command)


def stop(folder):
    """As if the run had been stopped before its first batch was stored."""
    for file in [*folder.glob("*.csv"), *folder.rglob("result.zip"), *folder.rglob("resamples-*")]:
        file.unlink()
    manifest = folder / "gpunet-store/manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"files": []}))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_same_command_works_from_the_stored_resamples(command, stored):
    folder = stored(command)
    before = gpunet.load(folder)
    for _ in range(2):  # The second time, this version has written the record.
        again = COMMANDS[command](output=folder, confidence=0.8, level=0.5)
        for result in (again, gpunet.load(folder)):
            settings = result.run["settings"]
            assert (settings["method"], settings["trials"], settings["confidence"]) == (1, 1, 0.8)
            assert settings["scheme"] == before.run["settings"]["scheme"] and result.seed == 1
            assert "gpunet 9.9 with seed 1, on resamples that gpunet 0.1.0 had stored" in result.methods()
    for old, new in zip(before._parts.values() or [before], again._parts.values() or [again], strict=True):
        assert np.array_equal(old.pageranks, new.pageranks) and np.array_equal(old.partitions, new.partitions)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("stopped", [False, True])
def test_resamples_of_two_methods_are_never_mixed(command, stopped, stored):
    folder = stored(command)
    if stopped:
        stop(folder)
    before, message = files_of(folder), "holds 0 of the 10" if stopped else "holds 10 of the 20"
    with pytest.raises(gpunet.InputError, match=f"{message} resamples.*different method.*--overwrite"):
        COMMANDS[command](output=folder, n_resamples=10 if stopped else 20)
    assert files_of(folder) == before


@pytest.mark.parametrize("stopped", [False, True])
def test_overwriting_starts_again_by_this_method(stopped, stored):
    folder = stored("analyze")
    if stopped:
        stop(folder)
    result = COMMANDS["analyze"](output=folder, overwrite=True, rng=1)
    assert (result.run["settings"]["method"], result.run["resumed"]) == (99, 0) and "had stored" not in result.methods()
    assert_same_result(result, COMMANDS["analyze"](rng=1))


def test_neither_method_is_saved_into_a_folder_of_the_other(stored, tmp_path):
    folder = stored("analyze")
    new = COMMANDS["analyze"](rng=1, trials=1, output=tmp_path / "new")
    for result, place in ((new, folder), (gpunet.load(folder), tmp_path / "new")):
        with pytest.raises(gpunet.InputError, match="resamples from another version"):
            result.save(place)


def test_an_option_that_the_user_sets_is_not_taken_from_the_stored_run(stored):
    with pytest.raises(gpunet.InputError, match="trials 1, not 3"):
        COMMANDS["analyze"](output=stored("analyze"), trials=3)


def test_defaults_that_have_changed_give_way_to_those_of_the_stored_run():
    @dataclass(frozen=True, kw_only=True)
    class Later(Settings):
        trials: int | str = option("auto", "", automatic=("auto",), released=1)
        start: str = option("elsewhere", "", released="batched")

    identity = {"scheme": "minimal", "trials": 4, "self_links": True}
    met = as_stored(Later(seed=1, method=99), identity)
    assert (met.method, met.scheme, met.trials, met.start) == (1, "minimal", 4, "batched")
    assert not met.self_links  # That was the user's choice then, and is not now.
    several = SeveralSchemes(seed=1, method=99, scheme="auto,poisson")
    assert as_stored(several, {"scheme": ["minimal", "poisson"]}).schemes == ("minimal", "poisson")


def test_a_stopped_run_of_the_same_method_goes_on(stored, monkeypatch):
    folder = stored("analyze")
    monkeypatch.setattr("gpunet.options.settings.METHOD", 1)
    longer = COMMANDS["analyze"](output=folder, n_resamples=12, trials=1)
    assert longer.run["resumed"] == 10 and longer.seed == 1 and len(longer.pageranks) == 12


def test_a_stored_result_describes_the_method_that_made_it(stored):
    result = gpunet.load(stored("analyze"))
    for phrase in (
        "drawing as many articles as the data has",
        "two-level map equation with unrecorded teleportation",
        "Infomap 2.16.1, starting on each network from the partition that gpunet's batched search found for it",
        "the best of 20 searches for the observed network, and of 1 for each resample",
        "gpunet 0.1.0 with seed 1.",
    ):
        assert phrase in result.methods()
    assert result.rankings["value"].equals(result.nodes["pagerank"]) and result.findings()


def test_what_the_first_release_left_out_is_read_from_its_account():
    account = ["Read 9 records.", "Left out 3 references to unknown sources (--keep-cited keeps them).", "Kept 6."]
    old = Input.from_stored({"files": [], "fingerprint": "", "nodes": 2, "directed": True, "account": account})
    assert old.omissions == [{"phrase": "3 references to unknown sources"}]


def test_the_methods_name_the_infomap_that_made_the_resamples(tmp_path, monkeypatch):
    def infomap_named(version, n_resamples, **options):
        monkeypatch.setattr("gpunet.run.versions._installed_version", lambda name: version)
        result = gpunet.analyze(random_network(), n_resamples=n_resamples, rng=1, output=tmp_path, **options)
        return re.search(r"by Infomap (.*?),", result.methods())[1]

    assert [infomap_named("2.16", 10), infomap_named("2.17", 10)] == ["2.16", "2.16"]
    assert [infomap_named("2.17", 20), infomap_named("2.17", 30)] == ["2.16 and 2.17"] * 2
    assert infomap_named("2.17", 10, overwrite=True) == "2.17"
