"""The first half of a compile: from a kernel's Python to LLVM code for no processor in particular.

This half is Numba's, and takes most of the time. Its result is cached for each kernel, so an episode, a batch, an
environment and the browser all build on the same routines, and LLVM optimises only what they finally link.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.funcdesc import ExternalFunctionDescriptor
from numba.core.registry import cpu_target

from spillover.kernels.fingerprint import fingerprint

ArgumentTypes = tuple[Any, ...]

MARK = "kernel_"  # before the fingerprint in a routine's symbol


@dataclass(frozen=True, eq=False)
class Routine:
    """One kernel for one signature, with all that it calls."""

    symbol: str
    result_type: Any
    bitcode: bytes
    holds_addresses: bool
    """It points into this process, at a very large table for instance, so no other can use it."""

    @classmethod
    def of(cls, compiled: Any) -> Self:
        library, descriptor = compiled.library, compiled.fndesc
        library.finalize()
        module = library._final_module
        for function in module.functions:
            if not function.is_declaration and MARK not in function.name:
                function.linkage = "internal"  # Numba's helpers are numbered afresh in each process
        return cls(descriptor.mangled_name, descriptor.restype, module.as_bitcode(), library.has_dynamic_globals)

    def descriptor(self, arguments: ArgumentTypes) -> Any:
        """How Numba is to call it."""
        descriptor = ExternalFunctionDescriptor(self.symbol, self.result_type, arguments)
        descriptor.modname, descriptor.env_name = __name__, f"environment.{self.symbol}"
        return descriptor

    def module(self) -> llvm.ModuleRef:
        return llvm.parse_bitcode(self.bitcode)

    def call(self, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Lower a call of it."""
        context.add_linking_libs([self.library])
        return context.call_internal(builder, self.descriptor(signature.args), signature, arguments)

    @cached_property
    def library(self) -> "PortableLibrary":
        library = PortableLibrary(self.symbol)
        library.add_llvm_module(self.module())
        return library


class PortableLibrary(JITCodeLibrary):
    """Code that is linked, but neither optimised for this processor nor turned into its instructions."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        # Numba keeps every variable in memory, and loads the address of each kernel that it names. Neither is needed.
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_dead_code_elimination_pass()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(module, self.codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _Arguments(tuple[Any, ...]):
    """Numba spells out the arguments' types for every pass's log, which for large records is slow."""

    def __repr__(self) -> str:
        return "(...)"


class RoutineCompiler(Compiler):
    def define_pipelines(self) -> Any:
        state = self.state
        # Code is linked by name, and many closures share one.
        state.func_id.func_qualname = f"{state.func_id.func_name}.{MARK}{fingerprint(state.func_id.func, state.args)}"
        state.library, state.flags.no_compile = PortableLibrary(state.func_id.func_qualname), True
        state.args = _Arguments(state.args)
        return super().define_pipelines()
