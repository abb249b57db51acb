import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

import gpunet
from gpunet.stats.distances import cores_as_clusters, normalized_mutual_information


@pytest.mark.parametrize("seed", range(5))
def test_partition_distances_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    one, weights = random.integers(6, size=80), random.integers(0, 5, size=80)
    other = np.where(random.random(80) < 0.4, random.integers(9, size=80), one)
    assert normalized_mutual_information(one, other) == pytest.approx(normalized_mutual_info_score(one, other))
    expected = 1 - normalized_mutual_info_score(one.repeat(weights), other.repeat(weights), average_method="max")
    assert gpunet.partition_distance(one, other, weights) == pytest.approx(expected)


def test_the_ends_of_the_scale():
    assert gpunet.partition_distance([1, 1, 1], ["a", "a", "a"]) == 0
    assert gpunet.partition_distance([1, 1, 2], [5, 5, 3]) == pytest.approx(0, abs=1e-15)
    assert gpunet.partition_distance([1, 1, 2, 2], [1, 2, 1, 2]) == pytest.approx(1)
    assert gpunet.ranking_distance([1, 2, 3], [3, 2, 1]) == pytest.approx((0, 1))
    assert gpunet.ranking_distance([1], [1]) == (0, 0)


def test_a_node_outside_a_core_is_a_cluster_of_its_own():
    assert len(set(cores_as_clusters(np.array([1, 1, 1, 1, 2]), np.array([1, 1, 0, 0, 1], bool)))) == 4


@pytest.mark.parametrize("seed", range(3))
def test_ranking_distance_is_what_sampling_pairs_gives(seed):
    random = np.random.default_rng(seed)
    one, weights = random.integers(12, size=40), random.dirichlet(np.full(40, 0.5))
    other = one + random.integers(-3, 4, size=40)
    i, j = random.choice(40, (2, 400_000), p=weights)
    first, second = (np.sign(ranks[i] - ranks[j])[i != j] for ranks in (one, other))
    found = gpunet.ranking_distance(one, other, weights)
    assert found.distance == pytest.approx(
        1 - normalized_mutual_info_score(first, second, average_method="max"), abs=0.005
    )
    assert found.discordant == pytest.approx((first * second < 0).mean(), abs=0.003)
