"""Numba's LLVM code, retargeted to WebAssembly. Run as `python -m spillover.viewer.cross_compiler GAME TARGET`.

No linker is needed: the object file is already a module, which imports only its memory and its stack pointer.
"""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba

from spillover.games import find_game
from spillover.kernels.compiler import OPTIONS
from spillover.viewer.exports import FLAG, INTEGER, REAL, Export, exports_of

FEATURES = "+bulk-memory,+nontrapping-fptoint,+sign-ext,+simd128"
LLVM_TYPES = {INTEGER: "i64", REAL: "double", FLAG: "i8"}


def cross_compile(exports: Mapping[str, Export]) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple("wasm32-unknown-unknown").create_target_machine(features=FEATURES, opt=2)

    def retargeted(code: str) -> Any:
        part = llvm.parse_assembly(code)
        part.triple, part.data_layout = machine.triple, str(machine.target_data)
        return part

    module = retargeted("")
    for name, export in exports.items():
        symbol, code = _llvm_code(export)
        module.link_in(retargeted(code))
        module.link_in(retargeted(_plain_entry(name, symbol, export)))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and not value.name.startswith(("export.", "llvm.")):
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _llvm_code(export: Export) -> tuple[str, str]:
    """The kernel's symbol and its module. It is compiled afresh, because code from the cache has no LLVM form."""
    arguments = tuple(numba.from_dtype(dtype) for dtype in export.arguments)
    result = numba.void if export.result is None else numba.from_dtype(export.result)
    source = export.kernel.py_func  # type: ignore[attr-defined]
    options: dict[str, Any] = {**OPTIONS, "no_cpython_wrapper": True}
    compiled: Any = numba.jit(result(*arguments), **options)(source)
    return compiled.overloads[arguments].fndesc.mangled_name, compiled.inspect_llvm(arguments)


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


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(cross_compile(exports_of(find_game(sys.argv[1]))))
