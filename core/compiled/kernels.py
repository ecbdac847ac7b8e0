"""How every numba kernel is compiled: cached on disk, free of the GIL, and off the solver's clock."""

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, event

from core.compiled import clock

Function = TypeVar("Function", bound=Callable[..., Any])

CORE = Path(__file__).parents[1]
# All that a game may import from outside its own folder. import-linter holds games to this.
SHARED_SOURCES = ("*.py", "games/*.py", "compiled/**/*.py", "contract/**/*.py", "i18n/**/*.py")
# The settings of numba that change the machine code, but that its own cache ignores.
COMPILE_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")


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
def _fingerprint(folder: Path) -> bytes:
    """A digest of all the source that a kernel in this folder could use, however it is imported."""
    if folder.parent.parent.is_relative_to(CORE / "games"):  # a folder inside a game's folder
        return _fingerprint(folder.parent)
    shared = [path for pattern in SHARED_SOURCES for path in CORE.glob(pattern)]
    sources = sorted({*shared, *folder.rglob("*.py")})
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).digest()


class _FullStamp:
    """A cached kernel is used only while its stamp is the same. numba's own covers just the kernel's file."""

    _py_file: str

    def get_source_stamp(self) -> object:
        settings = [repr(getattr(numba.config, name)) for name in COMPILE_SETTINGS]
        return _fingerprint(Path(self._py_file).parent), settings


class _ChosenFolder(_FullStamp, caching.UserProvidedCacheLocator):
    pass


class _BesideTheSource(_FullStamp, caching.InTreeCacheLocator):
    pass


class _UserFolder(_FullStamp, caching.UserWideCacheLocator):
    pass


class _TemporaryFolder(_FullStamp, caching.InTreeCacheLocator):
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
