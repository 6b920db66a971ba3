"""A pytest plugin under which the package can import no library but NumPy.

The tests themselves still can, for their references, as can the real data sets.
"""

import builtins
import sys

ALLOWED = {"numpy", "lazy_loader", "pcabook", *sys.stdlib_module_names}
real_import = builtins.__import__


def refusing_import(name, globals=None, locals=None, fromlist=(), level=0):
    caller = (globals or {}).get("__name__", "")
    ours = caller.startswith("pcabook.") and caller != "pcabook.datasets"
    if ours and not level and name.partition(".")[0] not in ALLOWED:
        raise ModuleNotFoundError(f"No module named {name!r}")
    return real_import(name, globals, locals, fromlist, level)


builtins.__import__ = refusing_import
