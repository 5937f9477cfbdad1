"""The words of two or more languages in one vector space, from plain text and a dictionary.

The public interface is listed in ``__init__.pyi``; the modules behind it are not public.
"""

import lazy_loader

# Imported on first use, so that `isogloss --help` does not wait for NumPy and Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
