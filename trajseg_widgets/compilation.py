"""The one decorator that compiles hot loops. `NUMBA_DISABLE_JIT=1` runs them as plain Python."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(
    *, inline: bool = False, fastmath: set[str] | None = None
) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, inline: bool = False, fastmath: Any = None) -> Any:
    """Compile on first use, keep the result on disk, and release the GIL while running.

    `inline` pastes the body into its callers, which lets a function that takes functions be
    cached. `fastmath` names LLVM flags one by one, since the DP tables hold infinities.
    """
    compile_function = numba.njit(
        cache=not inline,
        nogil=True,
        error_model="numpy",
        inline="always" if inline else "never",
        fastmath=fastmath or False,
    )
    return compile_function if function is None else compile_function(function)
