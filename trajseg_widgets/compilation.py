"""The one decorator that compiles hot loops. `NUMBA_DISABLE_JIT=1` runs them as plain Python."""

import sys
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(
    *, inline: bool = False, allocates: bool = True, fastmath: set[str] | None = None
) -> Callable[[Function], Function]: ...
def kernel(
    function: Any = None, /, *, inline: bool = False, allocates: bool = True, fastmath: Any = None
) -> Any:
    """Compile on first use, keep the result on disk, and release the GIL while running.

    `inline` pastes the body into its callers, which lets a function that takes functions be
    cached. A kernel that makes no arrays can say so, and is spared numba's reference counting.
    `fastmath` names LLVM flags one by one, since the DP tables hold infinities.
    """
    if function is None:
        return partial(kernel, inline=inline, allocates=allocates, fastmath=fastmath)
    compiled = numba.njit(
        function,
        nogil=True,
        error_model="numpy",
        inline="always" if inline else "never",
        fastmath=fastmath or False,
        **_where_known(_nrt=allocates, no_cfunc_wrapper=True),
    )
    if not inline and not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        # The cache leans on numba's internals. If those change, each process compiles for itself.
        with suppress(Exception):
            from .kernel_cache import KernelCache

            compiled._cache = KernelCache(function)
    return compiled


def helper(function: Function, /) -> Function:
    """A step of a kernel that makes no arrays: compiled into it, and plain Python anywhere else.

    It costs nothing to call, and compiles sooner than a kernel, which needs an entry from Python.
    """
    options = _where_known(forceinline=True, no_cfunc_wrapper=True, _nrt=False)
    return register_jitable(error_model="numpy", **options)(function)


def _where_known(**options: bool) -> dict[str, Any]:
    """Those of numba's undocumented options that this release of it has. They only add speed."""
    with suppress(ImportError):
        from numba.core.cpu import CPUTargetOptions

        return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}
    return {}


COMPILING = "Compiling for this computer, which takes some seconds the first time only…"


@cache
def _print_notice() -> None:
    print(f"trajseg-widgets: {COMPILING}", file=sys.stderr)


# Widgets put their own status line here.
announce_compiling: ContextVar[Callable[[], None]] = ContextVar("announce", default=_print_notice)


class _CompileListener(event.Listener):
    """Hears of real compilations; loading a kernel from disk is none."""

    def on_start(self, compilation: event.Event) -> None:
        function = getattr(compilation.data.get("dispatcher"), "py_func", None)
        if function and function.__module__.startswith(f"{__package__}."):
            announce_compiling.get()()

    def on_end(self, compilation: event.Event) -> None:
        """Required by numba; the end needs no notice."""


event.register("numba:compile", _CompileListener())
