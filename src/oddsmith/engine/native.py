"""Runs a kernel, a loop over flat arrays, either as it is or as machine code.

Both give the same result, bit for bit. Numba takes over a second to start even when its own cache
is full, so the code that it makes is kept here instead, and later loaded by llvmlite alone.
"""

import ctypes
import marshal
import os
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from oddsmith.errors import OddsmithError
from oddsmith.report.files import write_whole

Kernel = Callable[..., int]
Signature = tuple[str, ...]  # such as "int32[]" and "float64"

# Steps of a kernel, at about four to a microsecond uncompiled, that pay for each way to get code.
WORTH_LOADING, WORTH_COMPILING = 150_000, 4_000_000

_ENTRY = "oddsmith_kernel"
# Numba's code names these for raising exceptions and freeing arrays, which kernels never do.
_UNUSED = ("Py", "_Py", "numba_gil_", "numba_unpickle", "numba_do_raise", "numba_runtime_build",
           "NRT_MemInfo_call_dtor", "NRT_Free")  # fmt: skip
_MOST_UNUSED = 64

_lock = Lock()
_work: Counter[Kernel] = Counter()
_ready: dict[tuple[Kernel, Signature], Any] = {}


def run(kernel: Kernel, *arguments: Any, work: int) -> int:
    """Call a kernel that will take about `work` steps.

    It takes numbers and contiguous one-dimensional arrays, allocates nothing, raises nothing,
    calls no other function of ours, and returns a whole number.
    """
    if code := _machine_code(kernel, arguments, work):
        flat = (part for argument in arguments for part in _as_c(argument))
        return int(code(*flat))
    # Python reads single items from a memoryview several times faster than from an array.
    return kernel(*(x.data if isinstance(x, np.ndarray) else x for x in arguments))


def steps_in(microseconds: float) -> int:
    """About how many steps of a kernel take this long, on a computer with Numba or without."""
    return int(microseconds * (150 if find_spec("numba") else 4))


def _machine_code(kernel: Kernel, arguments: tuple[Any, ...], work: int) -> Any:
    """None until the kernel has had enough work to be worth it, and where there is no Numba."""
    _work[kernel] += work
    key = kernel, tuple(map(_type_name, arguments))
    if key not in _ready and _work[kernel] >= WORTH_LOADING:
        with _lock, suppress(ImportError):
            if code := _loaded(*key) or (_work[kernel] >= WORTH_COMPILING and _compiled(*key)):
                _ready[key] = code
    return _ready.get(key)


def _type_name(argument: Any) -> str:
    if isinstance(argument, np.ndarray):
        assert argument.ndim == 1 and argument.flags.c_contiguous
        return f"{argument.dtype.name}[]"
    return "float64" if isinstance(argument, float) else "int64"


def _as_c(argument: Any) -> tuple[Any, ...]:
    if isinstance(argument, np.ndarray):
        return argument.ctypes.data, len(argument)
    return (argument if isinstance(argument, float) else int(argument),)


def _function(address: int, signature: Signature, owner: object) -> Any:
    by_name: dict[str, list[Any]] = {"float64": [ctypes.c_double], "int64": [ctypes.c_int64]}
    array = [ctypes.c_void_p, ctypes.c_int64]
    types = (kind for name in signature for kind in by_name.get(name, array))
    function = ctypes.CFUNCTYPE(ctypes.c_int64, *types)(address)
    vars(function)["owner"] = owner  # the code lives as long as this does
    return function


def _compiled(kernel: Kernel, signature: Signature) -> Any:
    import numba

    names, types, passed = [], [], []
    for at, name in enumerate(signature):
        kind = numba.from_dtype(np.dtype(name.removesuffix("[]")))
        is_array = name.endswith("[]")
        names += [f"x{at}", f"n{at}"][: 1 + is_array]
        types += [numba.types.CPointer(kind), numba.int64] if is_array else [kind]
        passed.append(f"carray(x{at}, n{at})" if is_array else f"x{at}")
    scope = {"carray": numba.carray, "kernel": numba.njit(error_model="numpy")(kernel)}
    entry = eval(f"lambda {', '.join(names)}: kernel({', '.join(passed)})", scope)
    made = numba.cfunc(numba.int64(*types), error_model="numpy")(entry)
    if code := _standing_alone(made):
        for path in _paths(kernel, signature):
            with suppress(OSError, OddsmithError):  # a full or read-only disk only costs time
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, sha256(code).digest() + code)
                break
    return _function(made.address, signature, made)


def _standing_alone(made: Any) -> bytes | None:
    """An object file that runs without Numba. None if the code needs more than LLVM gives."""
    module = _llvm().parse_assembly(made.inspect_llvm())
    module.get_function(made.native_name).name = _ENTRY
    named = [*module.functions, *module.global_variables]
    outside = [x for x in named if x.is_declaration and not x.name.startswith("llvm.")]
    if len(outside) > _MOST_UNUSED or not all(x.name.startswith(_UNUSED) for x in outside):
        return None
    for at, symbol in enumerate(outside):
        symbol.name = f"oddsmith_unused_{at}"
    return bytes(_machine().emit_object(module))


def _loaded(kernel: Kernel, signature: Signature) -> Any:
    """None if no whole and undamaged copy of the code is kept."""
    for path in _paths(kernel, signature):
        try:
            kept = path.read_bytes()
        except OSError:
            continue
        if sha256(kept[32:]).digest() == kept[:32]:
            llvm = _llvm()
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
            engine.add_object_file(llvm.ObjectFileRef.from_data(kept[32:]))
            engine.finalize_object()
            address = engine.get_function_address(_ENTRY)
            return _function(address, signature, engine) if address else None
    return None


@cache
def _paths(kernel: Kernel, signature: Signature) -> list[Path]:
    """Where the code may be kept. Its name changes with anything that would change the code."""
    body, llvm = kernel.__code__, _llvm()
    constants = [
        x for name in body.co_names if type(x := kernel.__globals__.get(name)) in (int, float)
    ]
    source = marshal.dumps((body.co_code, body.co_consts, body.co_names, constants), 2)
    host = sys.version, llvm.llvm_version_info, llvm.get_process_triple(), _processor()
    name = f"{kernel.__name__}-{sha256(source + repr((signature, host)).encode()).hexdigest()[:24]}"
    folders = [Path(__file__).with_name("__pycache__")]
    with suppress(RuntimeError):  # there may be no home
        own = os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_CACHE_HOME")
        folders.append(Path(own or Path.home() / ".cache", "oddsmith"))
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        folders = [Path(chosen)]
    return [folder / f"{name}.kernel" for folder in folders]


def _machine() -> Any:
    llvm, (name, features) = _llvm(), _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # As Numba chooses: code on x86 must not go through a table of addresses.
    placing = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, 3, placing, "jitdefault", jit=True)


@cache
def _processor() -> tuple[str, str]:
    try:
        return _llvm().get_host_cpu_name(), _llvm().get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features of every processor
        return _llvm().get_host_cpu_name(), ""


@cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    for at in range(_MOST_UNUSED):
        binding.add_symbol(f"oddsmith_unused_{at}", ctypes.cast(_abort, ctypes.c_void_p).value)
    return binding


_abort = ctypes.CFUNCTYPE(None)(os.abort)
