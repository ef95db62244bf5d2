"""The second half of a compile: from a routine to this processor's instructions, as a function that Python can call."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import llvmlite.binding as llvm
from numba import _dynfunc
from numba.core import config
from numba.core.environment import Environment
from numba.core.registry import cpu_target

from spillover.kernels.routine import ArgumentTypes, PortableLibrary, Routine


def processor() -> object:
    """What machine code depends on, besides its routine."""
    return _codegen().magic_tuple(), config.OPT, config.LOOP_VECTORIZE, config.SLP_VECTORIZE


@dataclass(frozen=True)
class MachineCode:
    object_file: bytes
    symbol: str
    environment: Environment
    """The Python objects that the code needs, to hand back its result."""

    holds_addresses: bool

    @classmethod
    def of(cls, routine: Routine, arguments: ArgumentTypes) -> Self:
        context, descriptor = cpu_target.target_context, routine.descriptor(arguments)
        context.refresh()
        library, environment = PortableLibrary(routine.symbol), Environment.from_fndesc(descriptor)
        library.add_linking_library(routine.library)
        with context.push_code_library(library):
            context.create_cpython_wrapper(library, descriptor, environment, None, release_gil=True)
        library.finalize()
        module, symbol = library._final_module, descriptor.llvm_cpython_wrapper_name
        optimise(module, _codegen()._pass_builder(), exported=[symbol, environment.env_name])
        return cls(_codegen()._tm.emit_object(module), symbol, environment, routine.holds_addresses)

    def load(self, name: str) -> Any:
        engine = _codegen()._engine._ee
        engine.add_object_file(llvm.ObjectFileRef.from_data(self.object_file))
        address = engine.get_function_address(self.symbol)
        _codegen().set_env(self.environment.env_name, self.environment)
        return _dynfunc.make_function(_dynfunc, name, "", address, self.environment, ())


def optimise(module: llvm.ModuleRef, passes: llvm.PassBuilder, exported: Collection[str]) -> None:
    """Optimise a whole program, which is entered only at the exported names."""
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exported and not value.name.startswith("llvm."):
            value.linkage = "internal"
    passes.getModulePassManager().run(module, passes)


def _codegen() -> Any:
    return cpu_target.target_context.codegen()
