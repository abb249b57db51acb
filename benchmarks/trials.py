"""Does trials="auto" take enough searches? The PageRank in cores, beside that under one search and the best of 20."""

from typing import Any

import gpunet
from benchmarks import workloads
from benchmarks.measure import against, announce, command_line, print_row

_MOST_POINTS_LOST = 1.5


def main() -> None:
    parser = command_line(__doc__, [*workloads.REAL, "keywords"])
    parser.add_argument("-n", type=int, default=300)
    arguments = parser.parse_args()
    columns = "auto's searches", "cores with 1, %", "with auto", "with 20", "points lost", "target"
    announce(arguments.backend, "workload", *columns)
    for name in arguments.workloads:
        data = workloads.load(name)
        common: dict[str, Any] = {"n_resamples": arguments.n, "rng": 1, "backend": arguments.backend}
        auto = gpunet.analyze(data, **common)
        n_searches = auto.run["settings"]["trials"]
        one = auto if n_searches == 1 else gpunet.analyze(data, trials=1, **common)
        results = one, auto, gpunet.analyze(data, trials=20, **common)
        shares = [100 * result.run["summary"]["core_pagerank"] for result in results]
        lost = shares[2] - shares[1]
        verdict = against(abs(lost), _MOST_POINTS_LOST, at_most=True)
        print_row(name, n_searches, *(f"{share:.1f}" for share in shares), f"{lost:.1f}", verdict)


if __name__ == "__main__":
    main()
