"""Speed and quality, measured beside the alternatives. Run each as python -m benchmarks.NAME."""
