"""`gpunet demo`."""

from pathlib import Path
from typing import Any

import gpunet
from gpunet.cli.terminal import say, summarise


def run_demo(output: Path, seed: int, **options: Any) -> None:
    say("A generated corpus of eight overlapping fields:", style="bold")
    summarise(gpunet.analyze(gpunet.generate_corpus(), rng=seed, output=output, **options), output)
