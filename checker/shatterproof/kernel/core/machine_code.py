"""Has numba translate a function once, keeps the object code, and calls it in later processes without numba or NumPy.

The code allocates nothing and calls nothing outside itself, so llvmlite alone can load it. It is called in numba's
own convention: `status = function(&result, &exception, argument words...)`.
"""

import ctypes
import marshal
import os
import pickle
import struct
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path
from threading import Lock
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import llvmlite
from llvmlite import binding as llvm

from shatterproof.kernel.core import code_cache

_RETURNED, _RETURNED_NONE, _RAISED = 0, -2, 1
_THIS_FILE = Path(__file__).read_bytes()
_one_at_a_time = Lock()


class _Array(NamedTuple):
    format: str
    dimensions: int
    readonly: bool


class _Tuple(NamedTuple):
    cls: type
    items: tuple["_Type", ...]


_Type = _Array | _Tuple | None
"""None stands for an integer."""


class _Translation(NamedTuple):
    object_code: bytes
    entry: str
    result_format: str
    """As `struct` has it."""
    returns_tuple: bool


class _Exception(ctypes.Structure):
    """It points to the pickle, made with the code, of a class, its arguments and a place."""

    _fields_ = (("pickle", ctypes.c_void_p), ("length", ctypes.c_int32))


def run(function: FunctionType, check_bounds: bool, arguments: tuple[object, ...]) -> Any:
    """What `function(*arguments)` returns or raises. Other threads run meanwhile."""
    words: list[object] = []
    types = tuple(_passed(argument, words) for argument in arguments)
    with _one_at_a_time:
        entry, code = _loaded(function, check_bounds, types, len(words))
    result = ctypes.create_string_buffer(struct.calcsize(code.result_format + "q"))
    exception = ctypes.POINTER(_Exception)()
    status = entry(result, ctypes.byref(exception), *words)
    if status == _RAISED:
        error, details, _ = pickle.loads(ctypes.string_at(exception[0].pickle, exception[0].length))
        raise error(*details or ())
    if status not in (_RETURNED, _RETURNED_NONE):
        raise RuntimeError(f"{function.__name__} ended with the status {status}")
    values = struct.unpack_from(code.result_format, result)
    return values if code.returns_tuple else values[0] if values else None


def _passed(argument: Any, words: list[object]) -> _Type:
    """Append to `words` those that stand for `argument`, and give its type. They keep its memory in place."""
    if isinstance(argument, Integral):
        if (word := ctypes.c_int64(int(argument))).value != argument:
            raise OverflowError(f"{argument} does not fit in 64 bits")
        words.append(word)
        return None
    if isinstance(argument, tuple):
        return _Tuple(type(argument), tuple(_passed(item, words) for item in argument))
    view = memoryview(argument)
    if not view.c_contiguous:
        raise TypeError("an array is not contiguous")
    data: object = argument
    if type(argument) is not bytes:  # ctypes gives the address of no other read-only buffer
        data = view.tobytes() if view.readonly else (ctypes.c_char * view.nbytes).from_buffer(view)
    sizes = map(ctypes.c_int64, (view.nbytes // view.itemsize, view.itemsize))
    layout = map(ctypes.c_int64, (*(view.shape or ()), *(view.strides or ())))
    words += None, None, *sizes, data, *layout  # it has no owner and no parent
    return _Array(view.format, view.ndim, view.readonly)


@cache
def _loaded(
    function: FunctionType, check_bounds: bool, types: tuple[_Type, ...], words: int
) -> tuple[Callable[..., int], _Translation]:
    key = repr([_toolchain(), _described(function), check_bounds, list(map(_layout, types))]).encode()
    if stored := code_cache.read(key):
        code = _Translation(*marshal.loads(stored))
    else:
        code = _translated(function, check_bounds, types, words)
        code_cache.write(key, marshal.dumps(tuple(code)))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_code))
    engine.finalize_object()
    address = engine.get_function_address(code.entry)
    engine.detach()  # never freed: a call that was interrupted may still be running at exit
    return ctypes.CFUNCTYPE(ctypes.c_int32)(address), code


def _processor() -> tuple[str, str, str]:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target() -> Any:
    """This processor, with the options that numba's own loader takes."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = _processor()
    target = llvm.Target.from_triple(triple)
    reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(name, features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True)


def _toolchain() -> object:
    """All that the code depends on besides the function. To ask numba for its version would be to import it."""
    numba = find_spec("numba")
    installed = numba and numba.origin and (numba.origin, os.stat(numba.origin).st_mtime_ns)
    return sys.version, llvmlite.__version__, installed, _processor(), _THIS_FILE


def _described(value: object) -> object:
    """A function as it is in memory, with all that it refers to. Its file may have changed since it was imported."""
    if isinstance(value, FunctionType) and not value.__closure__:
        used = {name: _described(used) for name, used in _globals(value, value.__code__)}
        return marshal.dumps(value.__code__, 2), _described(value.__defaults__), used  # later formats vary by run
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), *map(_described, value)
    if isinstance(value, int | str | bytes | None) or type(value) is type:  # so not an enumeration
        return getattr(value, "_fields", ()), value
    if isinstance(value, ModuleType) and value.__name__ == "numpy":
        return value.__version__
    raise TypeError(f"compiled code cannot use {value!r}, whose changes the cache would miss")


def _globals(function: FunctionType, code: CodeType) -> Iterator[tuple[str, object]]:
    yield from ((name, function.__globals__[name]) for name in code.co_names if name in function.__globals__)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals(function, constant)


def _layout(type_: _Type) -> object:
    if isinstance(type_, _Tuple):
        return getattr(type_.cls, "_fields", ()), *map(_layout, type_.items)
    return type_


def _translated(function: FunctionType, check_bounds: bool, types: tuple[_Type, ...], words: int) -> _Translation:
    from unittest.mock import patch

    import numba
    from numba.np.numpy_support import as_dtype

    signature = tuple(map(_numba_type, types))
    numba.config.reload_config()  # type: ignore[no-untyped-call]
    with patch.multiple(numba.config, BOUNDSCHECK=None, DISABLE_JIT=False):  # the user's settings are for other code
        jitted = _jitted(function, check_bounds)
        jitted.compile(signature)
    compilation = jitted.overloads[signature]
    module, entry = llvm.parse_assembly(jitted.inspect_llvm(signature)), compilation.fndesc.mangled_name
    if outside := [f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")]:
        raise TypeError(f"{function.__name__} needs {', '.join(outside)} of numba's runtime")
    if len(list(module.get_function(entry).arguments)) != 2 + words:
        raise TypeError("this version of numba passes arguments in another way")
    result = compilation.signature.return_type
    returns_tuple = isinstance(result, numba.types.BaseTuple)
    items = result if returns_tuple else [] if result == numba.none else [result]
    if not all(isinstance(item, numba.types.Integer | numba.types.Boolean) for item in items):
        raise TypeError(f"{function.__name__} returns {result}, and not integers")
    result_format = "".join(as_dtype(item).char for item in items)
    return _Translation(_target().emit_object(module), entry, result_format, returns_tuple)


def _numba_type(type_: _Type) -> Any:
    import numba
    import numpy

    if isinstance(type_, _Array):
        return numba.types.Array(numba.from_dtype(numpy.dtype(type_.format)), type_.dimensions, "C", type_.readonly)
    if isinstance(type_, _Tuple):
        items = list(map(_numba_type, type_.items))
        return numba.types.BaseTuple.from_types(items, type_.cls)  # type: ignore[no-untyped-call]
    return numba.int64


def _jitted(function: FunctionType, check_bounds: bool) -> Any:
    """A copy of `function` under numba, which calls such copies in turn."""
    from numba import njit

    names = dict(function.__globals__)
    for name, used in _globals(function, function.__code__):
        if isinstance(used, FunctionType):
            names[name] = _jitted(used, check_bounds)
    copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__)
    standalone: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return njit(boundscheck=check_bounds, **standalone)(copy)
