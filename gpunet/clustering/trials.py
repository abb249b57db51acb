"""Several searches of one network: what they agree on, and how many each resample gets under trials="auto"."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from gpunet.kernels.random import random_bits

# A resample gets several searches from this disagreement up. benchmarks/trials.py shows what they give.
_DISAGREEMENT_WORTH_TRIALS = 0.014
MOST_AUTOMATIC_TRIALS = 5
# Searches differ on so many lighter pieces, each by itself, that the best of several is hardly better than one.
_LIGHTEST_PIECE = 0.001


def agreed_groups(partitions: np.ndarray) -> np.ndarray:
    """From trials × networks × nodes, the groups of nodes that share a module in every trial on their network."""
    signatures = np.zeros(partitions.shape[1:], np.uint64)
    for trial in partitions:
        signatures = random_bits(signatures, trial)
    return np.array([pd.factorize(row)[0] for row in signatures])


def disagreement(partitions: np.ndarray, node_flows: np.ndarray) -> float:
    """The share of the flow that two searches of one network place differently, on average.

    They are not compared with the best one, as a single lucky search would then make all the others look noisy.
    """
    pairs = zip(partitions, np.roll(partitions, 1, axis=0), strict=True)
    return float(np.mean([_flow_placed_otherwise(one, other, node_flows) for one, other in pairs]))


def trials_for(disagreement: float) -> int:
    return MOST_AUTOMATIC_TRIALS if disagreement >= _DISAGREEMENT_WORTH_TRIALS else 1


def _flow_placed_otherwise(one: np.ndarray, other: np.ndarray, node_flows: np.ndarray) -> float:
    """The flow outside the largest piece of each module, where one partition cuts up the other's modules."""
    pieces = sp.csr_array((node_flows, (one, other)))
    pieces.data[pieces.data < _LIGHTEST_PIECE] = 0
    return max(0.0, pieces.sum() - min(pieces.max(axis=0).sum(), pieces.max(axis=1).sum()))
