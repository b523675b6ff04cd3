"""How fast weather stations are warming, with intervals that hold up. See docs/python.md.

The public names are listed in __init__.pyi. Each is loaded on first use, because the Snakefile
imports this package and should not wait for pandas.
"""

import lazy_loader

__version__ = "0.3.1"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
