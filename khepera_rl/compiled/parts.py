"""Calls from compiled code to our small functions and methods.

Numba's own ways would optimise each callee and make machine code of it, and then do both again
inside every caller, which is half of the time that compiling takes. Here a callee stays LLVM's IR
until it is inlined. This leans on numba's internals, and every test fails if they move.
"""

import functools
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import codegen, compiler
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

# Without `_nrt=False`, counting references to a tuple's arrays costs more than a whole tick.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Unfinished(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@functools.cache
def _compile(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    options = {"nopython": True, "forceinline": True, "no_cpython_wrapper": True}
    cpu_target.options.parse_as_flags(flags, OPTIONS | options)
    flags.no_compile = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _Unfinished(cpu_target.target_context.codegen(), function.__qualname__)
    return compiler.compile_extra(*contexts, function, args, None, flags, {}, library)


@functools.cache
def template(function: Callable[..., Any]) -> Any:
    """What numba needs to type and to lower a call, whether or not it is bound to a tuple."""

    class Call(templates.AbstractTemplate):
        key, this = function, None

        def generic(self, args: Any, keywords: Any) -> Any:
            if keywords:
                return None
            bound = () if self.this is None else (self.this,)
            signature = _compile(function, (*bound, *map(types.unliteral, args))).signature
            return signature.replace(args=signature.args[len(bound) :], recvr=self.this)

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = _compile(function, tuple(signature.args))
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, args)

    return Call
