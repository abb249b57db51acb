"""Compiles the functions that are only ever called by other compiled code.

Numba optimises each function and makes machine code for it, and does so again within each of its callers. These stay
as LLVM's intermediate code until an outermost function takes them in.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable


class _CodeForCallers(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        """Without machine code there is no place for the function's Python objects, and it has none."""
        return SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _CompilerForCallers(Compiler):
    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        super().__init__(typing, target, _CodeForCallers(target.codegen(), "for callers"), *others)


def for_callers(function: Any, **options: Any) -> Any:
    """Let compiled code call this function. Division by zero in it is as in NumPy. From Python, it stays as it is."""
    without_wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return register_jitable(pipeline_class=_CompilerForCallers, error_model="numpy", **without_wrappers, **options)(
        function
    )
