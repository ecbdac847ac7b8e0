"""How every numba kernel is compiled: cached on disk, free of the GIL, and off the solver's clock."""

import hashlib
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, event

from core.compiled import clock

Function = TypeVar("Function", bound=Callable[..., Any])

ROOT = Path(__file__).parents[2]
KERNEL_IMPORT = re.compile(rb"^from (core\.(?:games|compiled)\.[\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """A compiled function. It must not call itself: numba's cache cannot reload recursion."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return compiled


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references to its arrays, which is slow."""
    compiled = kernel(function)
    compiled.targetoptions["_nrt"] = False  # type: ignore[attr-defined]
    return compiled


def inlined(function: Function) -> Function:
    """A small helper of kernels, which LLVM folds into its callers. Python cannot call it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")(
        function
    )


@cache
def _fingerprint(source: Path) -> bytes:
    text = source.read_bytes()
    imported = [ROOT / f"{module.decode().replace('.', '/')}.py" for module in KERNEL_IMPORT.findall(text)]
    return hashlib.sha256(text + b"".join(_fingerprint(path) for path in imported if path.exists())).digest()


class _Watchful:
    """numba's own stamp misses an edit to a callee in another file, and a change of bounds checking."""

    _py_file: str

    def get_source_stamp(self) -> object:
        return _fingerprint(Path(self._py_file)), numba.config.BOUNDSCHECK


class _ChosenFolder(_Watchful, caching.UserProvidedCacheLocator):
    pass


class _BesideTheSource(_Watchful, caching.InTreeCacheLocator):
    pass


class _UserFolder(_Watchful, caching.UserWideCacheLocator):
    pass


class _TemporaryFolder(_Watchful, caching.InTreeCacheLocator):
    """For when neither the install nor the home folder is writable."""

    @staticmethod
    @cache
    def folder() -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="parlour-")

    def get_cache_path(self) -> str:
        return str(Path(self.folder().name, self.get_suitable_cache_subpath(self._py_file)))


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_ChosenFolder, _BesideTheSource, _UserFolder, _TemporaryFolder)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl


class _OffTheClock(event.Listener):
    def on_start(self, event: object) -> None:
        clock.pause()

    def on_end(self, event: object) -> None:
        clock.resume()


event.register("numba:compiler_lock", _OffTheClock())
