"""Speed and memory, measured. `python -m benchmarks [NAME]...` runs the modules here that have a `main`."""
