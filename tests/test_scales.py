"""Structure at several scales: `scales`, and `multilevel`."""

import alluvial
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import gpunet
from gpunet.stats.lasting import lasting_cores
from gpunet.stats.trees import Tree, modules_at, tree_from
from tests.helpers import assert_no_missing_numbers, assert_same_result, random_network, sets_of

FIELD, SPECIALTY = np.arange(160) // 40, np.arange(160) // 8
QUICKLY = {"n_resamples": 20, "rng": 1, "workers": 1}


@pytest.fixture(scope="module")
def nested():
    """Four fields of five specialties of eight nodes."""
    means = np.select([SPECIALTY[:, None] == SPECIALTY, FIELD[:, None] == FIELD], [20, 0.5], 0.01)
    return gpunet.read(sp.csr_array(np.random.default_rng(0).poisson(means) * (1 - np.eye(160))))


def cores_of(nodes, suffix=""):
    return sets_of(np.where(nodes[f"significant{suffix}"], nodes[f"module{suffix}"], -1 - np.arange(len(nodes))))


@pytest.mark.parametrize("objective", ["map", "modularity"])
def test_scales_finds_both_levels_of_a_planted_hierarchy(nested, objective):
    result = gpunet.scales(nested, objective=objective, engine="batched", **QUICKLY)
    found = {resolution: cores_of(each.nodes) for resolution, each in result.analyses.items()}
    assert sets_of(FIELD) in found.values() and found[result.recommended] == sets_of(SPECIALTY)
    assert 1 in found and list(found) == result.scales["resolution"].tolist() == sorted(found)
    lasting = result.clusters[result.clusters["resolutions"] > 1]
    at_recommended = (lasting["lowest"] <= result.recommended) & (lasting["highest"] >= result.recommended)
    assert (lasting["size"] == 40).any() and at_recommended.sum() == 20
    assert result.scales["information"].max() == pytest.approx(np.log2(20), abs=0.01)
    text = " ".join(result.findings())
    assert f"Resolution {result.recommended:g} is recommended" in text and "20 significant clusters" in text


def test_each_resolution_is_what_analyze_gives_and_a_stored_run_takes_more(tmp_path):
    data = random_network()
    gpunet.scales(data, resolutions=[1.25, 1], output=tmp_path, **QUICKLY)
    result = gpunet.scales(data, resolutions=np.array([1, 1.25, 1.5, 1.5]), output=tmp_path, **QUICKLY)
    assert result.run["resumed"] == 40 and list(result.analyses) == [1, 1.25, 1.5]
    alone = gpunet.analyze(data, resolution=1.25, **QUICKLY)
    part = result.analyses[1.25]
    pd.testing.assert_frame_equal(part.nodes, alone.nodes[part.nodes.columns])
    assert part.modules.equals(alone.modules) and np.array_equal(part.partitions, alone.partitions)
    assert_same_result(gpunet.load(tmp_path), result)
    assert (tmp_path / "figures/scales.svg").exists() and gpunet.load(tmp_path).methods() == result.methods()


def test_without_structure_nothing_is_recommended(run_cli, tmp_path):
    (tmp_path / "star.csv").write_text("source,target,weight\n" + "".join(f"l{leaf},hub,9\n" for leaf in range(9)))
    status, printed = run_cli("scales", "star.csv", "-n", 10, "--resolutions", "0.5,1", "--resolutions", ".8")
    assert status == 0 and "no significant clusters at any resolution that was tried: 0.5, 0.8 and 1" in printed
    result = gpunet.load("gpunet-results")
    assert result.recommended is None and result.clusters.empty
    assert_no_missing_numbers(result.methods())
    assert "gpunet scales" in " ".join(result.analyses[1].findings())


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        (gpunet.scales, {"resolutions": []}, "list of numbers"),
        (gpunet.scales, {"resolutions": "1,2"}, "list of numbers"),
        (gpunet.scales, {"resolutions": [1, 0]}, "positive"),
        (gpunet.scales, {"engine": "pairs"}, "infomap or batched"),
        (gpunet.scales, {"infomap_options": {"markov_time": 2}}, "markov_time"),
        (gpunet.analyze, {"multilevel": True, "engine": "batched"}, "engine infomap"),
        (gpunet.analyze, {"multilevel": True, "objective": "modularity"}, "objective map"),
        (gpunet.analyze, {"infomap_options": {"flow_model": "precomputed"}}, "cannot be precomputed"),
    ],
)
def test_options_that_cannot_work_are_refused(command, options, message):
    with pytest.raises(gpunet.InputError, match=message):
        command(random_network(), **options)


def test_a_core_lasts_through_small_changes_but_cannot_drift_away():
    sliding = [np.roll([1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0], shift) for shift in range(4)]
    first, second = lasting_cores(sliding, np.ones(12))
    assert (first.first, first.labels, first.always.tolist()) == (0, [1, 1], [1, 2, 3, 4, 5])
    assert (second.first, second.labels) == (2, [1, 1])
    assert len(lasting_cores([np.array([1, 1, 1, 1]), np.array([1, 1, 2, 2])], np.ones(4))) == 3


def test_a_tree_gives_the_modules_at_each_depth_or_the_deepest():
    paths = np.random.default_rng(0).integers(3, size=(5, 40, 3))
    paths[paths[..., 0] == 0] = 0
    trees = Tree(*map(np.array, zip(*map(tree_from, paths), strict=True)))
    for depth in (1, 2, 3, 4):
        for labels, own in zip(modules_at(trees, depth), paths, strict=True):
            assert sets_of(labels) == sets_of([str(path[:depth]) for path in own])


@pytest.mark.parametrize("start", ["batched", "singletons"])
def test_multilevel_finds_both_levels_of_a_planted_hierarchy(nested, start, tmp_path):
    result = gpunet.analyze(nested, multilevel=True, start=start, **QUICKLY)
    nodes, submodules = result.nodes, result.submodules
    assert cores_of(nodes) == sets_of(FIELD) and cores_of(nodes, "_2") == sets_of(SPECIALTY)
    assert submodules["parent"][nodes["module_2"] - 1].tolist() == nodes["module"].tolist()
    assert result.run["summary"]["modules"] == 4 and "multilevel map equation" in result.methods()
    assert "20 submodules, and 20 are significant" in " ".join(result.findings())
    if start == "batched":
        result.save(tmp_path)
        assert_same_result(gpunet.load(tmp_path), result)
        paths = {int(node.id) - 1: node.path.split(":") for node in alluvial.read(tmp_path / "partition.stree").nodes}
        assert sets_of([str(paths[node][:2]) for node in range(160)]) == sets_of(SPECIALTY)
        assert {path[1] for path in paths.values()} == set("12345")


def test_cores_at_every_depth_meet_their_definition(nested):
    thin = np.random.default_rng(1).binomial(nested.to_scipy().toarray().astype(int), 0.1)
    thin[:, 0] = thin[1] = thin[:, 1] = 0  # A node without flow, and one without links.
    result = gpunet.analyze(sp.csr_array(thin), multilevel=True, scheme="poisson", confidence=0.8, **QUICKLY)
    nodes, resampled = result.nodes, result._measured.resampled
    assert 0 < nodes["core_2"].sum() < nodes["core"].sum() and not (nodes["core_2"] & ~nodes["core"]).any()
    assert pd.isna(nodes["module_2"][1]) and (nodes["module"] == nodes["module"][1]).sum() == 1
    labels = modules_at(Tree(resampled["finest"], resampled["forks"]), 2)
    for _, core in nodes[nodes["core_2"]].groupby("module_2"):
        assert (np.ptp(labels[:, core.index], axis=1) == 0).mean() >= 0.8
    assert_no_missing_numbers(" ".join(result.findings()))


def test_a_flat_network_has_no_submodules(corpus, tmp_path):
    result = gpunet.analyze(corpus, multilevel=True, output=tmp_path, **QUICKLY)
    assert result.submodules.empty and "hierarchy is flat" in " ".join(result.findings())


def test_a_result_says_what_its_partition_saves(nested):
    import infomap

    result, links = gpunet.analyze(nested, **QUICKLY), nested.to_scipy().tocoo()
    own = infomap.run(np.column_stack([links.row, links.col, links.data]), directed=True, two_level=True)
    assert result.run["summary"]["one_module_codelength"] == pytest.approx(own.one_level_codelength, abs=1e-6)
    assert f"saves {own.relative_codelength_savings:.1%} of the codelength" in " ".join(result.findings())


def test_multilevel_takes_the_map_equation_also_for_things_that_occur_together():
    tags = pd.DataFrame({"id": range(30), "tags": ["a; b; c", "d; e; f"] * 15})
    result = gpunet.analyze(gpunet.read(tags, article="id", items="tags"), multilevel=True, **QUICKLY)
    assert result.run["settings"]["objective"] == "map" and result.modules["significant"].tolist() == [True, True]


def test_the_report_names_clusters_as_its_map_does_and_keeps_its_advice_whole(nested, tmp_path):
    result = gpunet.scales(nested, engine="batched", resolutions=[1, 30], output=tmp_path, **QUICKLY)
    assert set(result.clusters["name"]) <= set(result.analyses[1].module_labels.values())
    assert any("so this is weak evidence" in finding for finding in result.findings())
    assert '<span class="flag">--resolution</span> 1 ' in (tmp_path / "report.html").read_text("utf-8")
