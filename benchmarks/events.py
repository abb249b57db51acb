"""How often does the timeline find a planted change, and how often one that is not there?"""

from typing import Any

import gpunet
from benchmarks.measure import against, announce, command_line, print_row

SEEDS = range(20)
# From one field, through where resamples disagree, to two.
ATTACHMENTS = (1, 0.5, 0.3, 0.26, 0.24, 0.22, 0.2, 0.18, 0.1, 0.03)


def main() -> None:
    parser = command_line(__doc__, ["split", "merge", "birth", "end", "none", "borderline"])
    parser.add_argument("-n", type=int, default=200)
    parser.add_argument("--engine", default="infomap")
    arguments = parser.parse_args()
    announce(arguments.backend, "planted", "outcome", f"series of {len(SEEDS)}", "target")

    def kinds(change: str, seed: int, **planted: Any) -> list[str]:
        history = gpunet.generate_history(change, seed, **planted)
        options: Any = {"n_resamples": arguments.n, "engine": arguments.engine, "backend": arguments.backend}
        return gpunet.timeline(history, rng=seed, **options).events["event"].tolist()

    for change in arguments.workloads:
        if change in ("none", "borderline"):
            attachments = ATTACHMENTS if change == "none" else ATTACHMENTS[3:7]
            count = sum(bool(kinds("none", seed, attachment=attachments[seed % len(attachments)])) for seed in SEEDS)
            print_row(change, "any event", count, against(count, 2 if change == "none" else None, at_most=True))
            continue
        series = [kinds(change, seed) for seed in SEEDS]
        count = sum(change in events for events in series)
        print_row(change, "found", count, against(count, 18))
        if change == "split":
            count = sum("split" in events and "early signal" in events[: events.index("split")] for events in series)
            print_row(change, "signalled earlier", count, against(count, 15))
        count = sum(bool(set(events) - {change, "early signal" if change == "split" else change}) for events in series)
        print_row(change, "other kinds of event", count, "")


if __name__ == "__main__":
    main()
