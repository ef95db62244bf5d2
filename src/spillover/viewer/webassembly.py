"""A game's kernels as a WebAssembly module, compiled on first use and then kept in the cache.

No linker is needed: the object file is already a module, which imports only its memory and its stack pointer.
"""

from collections.abc import Mapping
from functools import cache
from typing import cast

import llvmlite.binding as llvm
import numba

from spillover.game import Game
from spillover.kernels.cache import compiled_once
from spillover.kernels.compiler import Kernel
from spillover.kernels.fingerprint import fingerprint
from spillover.kernels.native import optimise
from spillover.viewer.exports import FLAG, INTEGER, REAL, Export, exports_of

FEATURES = "+bulk-memory,+nontrapping-fptoint,+sign-ext,+simd128"
LLVM_TYPES = {INTEGER: "i64", REAL: "double", FLAG: "i8"}


@cache
def module_of(game: Game) -> bytes:
    exports = exports_of(game)
    digest = fingerprint(tuple(exports.items()), _cross_compile, numba.config.BOUNDSCHECK)
    return compiled_once(f"wasm/{game.name}-{digest}", lambda: _cross_compile(exports))


def _cross_compile(exports: Mapping[str, Export]) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple("wasm32-unknown-unknown").create_target_machine(features=FEATURES, opt=2)

    def retargeted(part: llvm.ModuleRef) -> llvm.ModuleRef:
        part.triple, part.data_layout = machine.triple, str(machine.target_data)
        return part

    module = retargeted(llvm.parse_assembly(""))
    for name, export in exports.items():
        routine = cast(Kernel, export.kernel).routine(tuple(map(numba.from_dtype, export.arguments)))
        module.link_in(retargeted(llvm.parse_assembly(_plain_entry(name, routine.symbol, export))))
        module.link_in(retargeted(routine.module()))
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    optimise(module, passes, exported=[f"export.{name}" for name in exports])
    return bytes(machine.emit_object(module))


def _plain_entry(name: str, symbol: str, export: Export) -> str:
    """An exported function that returns its result. Numba's own write it, or an exception, through two pointers."""
    types = [LLVM_TYPES.get(dtype, "ptr") for dtype in export.arguments]
    arguments = ", ".join(f"{kind} %argument{index}" for index, kind in enumerate(types))
    result = LLVM_TYPES[FLAG if export.result is None else export.result]
    return f"""
        declare i32 @"{symbol}"(ptr, ptr, {", ".join(types)})
        define {"zeroext " * (result == "i8")}{result} @export.{name}({arguments}) "wasm-export-name"="{name}" {{
            %result = alloca i64
            %exception = alloca i64
            call i32 @"{symbol}"(ptr %result, ptr %exception, {arguments})
            %value = load {result}, ptr %result
            ret {result} %value
        }}
    """
