import pkgutil
import sys
from importlib import import_module

import benchmarks

for name in sys.argv[1:] or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]:
    if name != "__main__" and (main := getattr(import_module(f"benchmarks.{name}"), "main", None)):
        print(f"\n== {name}", flush=True)
        main()
