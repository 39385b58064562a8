"""Runs a kernel, a loop over flat arrays, either as it is or as machine code.

Both give the same result, bit for bit. Numba would take eight seconds over the kernels of one game,
so they go straight to LLVM, which takes a few hundredths of a second over each. Nothing is kept on
disk, and a first run is as quick as any other.
"""

import ctypes
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import Any

import numpy as np

Kernel = Callable[..., int]
Signature = tuple[str, ...]  # such as "int32[]" and "float64"

WORTH_COMPILING = 100_000  # steps of a kernel, at about four to a microsecond uncompiled
_FIRST = 6  # times as many, for the kernel that must also pay for loading LLVM

_C_TYPES: dict[str, list[Any]] = {"float64": [ctypes.c_double], "int64": [ctypes.c_int64]}
_C_ARRAY = [ctypes.c_void_p, ctypes.c_int64]

_lock = Lock()
_work: Counter[Kernel] = Counter()


def run(kernel: Kernel, *arguments: Any, work: int) -> int:
    """Call a kernel that will take about `work` steps.

    It takes numbers and contiguous one-dimensional arrays, allocates nothing, raises nothing,
    calls no other function of ours, and returns a whole number.
    """
    with _lock:
        _work[kernel] += work
        is_hot = _work[kernel] >= WORTH_COMPILING * (1 if "llvmlite" in sys.modules else _FIRST)
        code = _compiled(kernel, tuple(map(_type_name, arguments))) if is_hot else None
    if code:
        return int(code(*(part for argument in arguments for part in _as_c(argument))))
    # Python reads single items from a memoryview several times faster than from an array.
    return kernel(*(x.data if isinstance(x, np.ndarray) else x for x in arguments))


def steps_in(microseconds: float) -> int:
    """About how many steps of a kernel take this long, on a computer with LLVM or without."""
    return int(microseconds * (150 if find_spec("llvmlite") else 4))


def _type_name(argument: Any) -> str:
    if isinstance(argument, np.ndarray):
        assert argument.ndim == 1 and argument.flags.c_contiguous
        return f"{argument.dtype.name}[]"
    return "float64" if isinstance(argument, float) else "int64"


def _as_c(argument: Any) -> tuple[Any, ...]:
    if isinstance(argument, np.ndarray):
        return argument.ctypes.data, len(argument)
    return (argument if isinstance(argument, float) else int(argument),)


@cache
def _compiled(kernel: Kernel, signature: Signature) -> Any:
    """None where there is no LLVM, no source to translate, or no leave to make machine code."""
    try:
        from llvmlite import binding as llvm

        from oddsmith.engine.native.translation import translated

        llvm.check_jit_execution()
        module = llvm.parse_assembly(translated(kernel, signature))
    except (ImportError, OSError):
        return None
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # As Numba chooses: code on x86 must not go through a table of addresses.
    placing = "static" if target.name.startswith("x86") else "default"
    machine = target.create_target_machine(opt=1, reloc=placing, jit=True)
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()  # puts variables in registers; other passes cost more than they save
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    types = (kind for name in signature for kind in _C_TYPES.get(name, _C_ARRAY))
    function = ctypes.CFUNCTYPE(ctypes.c_int64, *types)(
        engine.get_function_address(kernel.__name__)
    )
    vars(function)["engine"] = engine  # the code lives as long as this does
    return function
