"""Arrays on a GPU get the CPU's bits, in order with their producers' streams. These skip without a GPU."""

import operator
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import dyad
import numpy as np
import pytest
from gpu_support import CuPy, Torch, adamw, adamw_state, inputs, require_gpu, three_lines
from support import COPIERS, REDUCTIONS, TYPES, assert_same


@pytest.fixture(params=[Torch, CuPy])
def library(request):
    require_gpu()
    return request.param()


@pytest.fixture
def torch():
    require_gpu()
    return Torch()


def assert_all_same(library, got, wanted):
    for each, expected in zip(got, wanted, strict=True):
        assert_same(library.to_host(each), expected)


def fill_late(library, handle, arrays, values):
    """Queues the values on the current stream, whose handle this is, behind a long wait.

    Loading a kernel or allocating may wait for the whole GPU and so hide a race. So each test runs twice.
    """
    sources = [library.to_gpu(each) for each in values]
    library.hold_up(handle)
    for array, source in zip(arrays, sources, strict=True):
        library.copy(array, source)
    return sources


def test_three_lines(library):
    results = three_lines(*map(library.to_gpu, inputs(0)))
    assert [type(each) for each in results] == [library.kind, dyad.Array, library.kind]
    assert results[1].device == "cuda:0"
    assert_all_same(library, results, three_lines(*inputs(0)))


@pytest.mark.parametrize("name", REDUCTIONS)
def test_a_reduction(library, name):
    x, reduce = inputs(0)[0] / 2, getattr(dyad, name)
    for axis in (None, 0, -1):
        on_gpu = library.to_gpu(x)
        results = reduce(on_gpu, axis), getattr(dyad.asarray(on_gpu), name)(axis)
        assert [type(each) for each in results] == [library.kind, dyad.Array]
        assert_all_same(library, results, [reduce(x, axis)] * 2)


@pytest.mark.parametrize("name", REDUCTIONS)
def test_a_librarys_reduction_is_recorded(library, name):
    x = library.to_gpu(np.random.default_rng(1).uniform(0.9, 1.1, (30, 40)).astype(np.float32))
    function = eval(f"lambda x: (xp.{name}(x * 1), (x * 1).{name}())", {"xp": library.module})
    for got, wanted in zip(dyad.fuse(function)(x), function(x), strict=True):
        assert type(got) is library.kind
        np.testing.assert_allclose(library.to_host(got), library.to_host(wanted), rtol=1e-4, strict=True)
    needs_true_arrays = isinstance(library, CuPy) and name in ("any", "all")
    assert len(dyad.fuse(function).explain(x).passes) == (0 if needs_true_arrays else 1)


def test_a_formula_with_reductions_is_captured(library):
    @dyad.fuse
    def softmax_and_change(x, y):
        powers = dyad.exp(x - dyad.max(x, axis=-1, keepdims=True))
        new = powers / dyad.sum(powers, axis=-1, keepdims=True)
        return new, dyad.max(abs(new - y))

    arrays = [library.to_gpu(each) for each in inputs(0)[:2]]
    assert_all_same(library, softmax_and_change(*arrays), softmax_and_change(*inputs(0)[:2]))
    results, replay = library.capture(lambda: softmax_and_change(*arrays))
    library.copy(arrays[0], library.to_gpu(inputs(1)[0]))
    replay()
    assert_all_same(library, results, softmax_and_change(inputs(1)[0], inputs(0)[1]))


def test_the_current_stream_is_used(library):
    arrays, side = [library.to_gpu(each) for each in inputs(0)], library.new_stream()
    view = dyad.asarray(arrays[0])  # It is made while another stream is current.
    for seed in (1, 2, 3):
        with library.on(side):
            sources = fill_late(library, library.handle(side), arrays, inputs(seed))
            assert_all_same(
                library, (*three_lines(*arrays), view + 1), (*three_lines(*inputs(seed)), inputs(seed)[0] + 1)
            )
        del sources


def test_a_given_stream_waits_for_the_current_one(library):
    arrays, side = [library.to_gpu(each) for each in inputs(0)], library.new_stream()
    for seed in (1, 2, 3):
        sources = fill_late(library, 0, arrays, inputs(seed))
        assert_same(
            library.to_host(dyad.ldexp(arrays[0], arrays[2], stream=side)), three_lines(*inputs(seed))[2]
        )
        del sources


def test_the_current_stream_waits_for_a_given_one(library):
    x, side = library.to_gpu(np.zeros(1000, np.float32)), library.new_stream()
    for count in (1, 2, 3):
        library.hold_up(library.handle(side))
        dyad.add(x, 1, out=x, stream=side)
        assert_same(library.to_host(x), np.full(1000, count, np.float32))


@pytest.mark.parametrize("gives_stream", [False, True])
def test_three_lines_in_a_graph(library, gives_stream):
    arrays = [library.to_gpu(each) for each in inputs(0)]
    side = library.new_stream() if gives_stream else None
    three_lines(*arrays, side)  # A kernel is loaded at its first launch.
    results, replay = library.capture(lambda: three_lines(*arrays, side))
    for seed in (1, 2):
        for array, values in zip(arrays, inputs(seed), strict=True):
            library.copy(array, library.to_gpu(values))
            library.synchronize()
        replay()
        assert_all_same(library, results, three_lines(*inputs(seed)))


@pytest.mark.parametrize("is_batch", [False, True])
def test_adamw_on_a_side_stream_and_in_a_graph(library, is_batch):
    on_host = [adamw_state(shape) for shape in [(257, 33), (768,), (5,)]]
    on_gpu = [[library.to_gpu(each) for each in item] for item in on_host]

    def step(items, t):
        if is_batch:
            ps, ms, vs, gs = zip(*items, strict=True)
            adamw.batch(ps, ms, vs, gs, 1e-2, t, out=(ps, ms, vs))
        else:
            for p, m, v, g in items:
                adamw(p, m, v, g, 1e-2, t, out=(p, m, v))

    def assert_follows_the_cpu(t):
        step(on_host, t)
        for got, wanted in zip(on_gpu, on_host, strict=True):
            assert_all_same(library, got, wanted)

    with library.on(library.new_stream()):
        for t in (1, 2):
            step(on_gpu, t)
            assert_follows_the_cpu(t)
    _, replay = library.capture(lambda: step(on_gpu, 3))
    for _ in range(2):
        replay()
        assert_follows_the_cpu(3)


def test_a_formula_makes_new_results(library):
    state = adamw_state((33, 7))
    results = adamw(*map(library.to_gpu, state), 0.1, 1)
    assert [type(each) for each in results] == [library.kind] * 3
    assert_all_same(library, results, adamw(*state, 0.1, 1))


@pytest.mark.parametrize("dtype", TYPES)
def test_types_and_strides(library, dtype):
    x = np.random.default_rng(1).uniform(0, 5, (6, 10)).astype(dtype)

    def calls(a):
        backward = dyad.asarray(a)[::-1, ::-2]
        return (
            dyad.pow(a.T[::2], a[:, 1]),
            backward * backward[0],
            dyad.add(a[0, 0], np.float32(2)),
            dyad.add(a[:0], a[:0]),
        )

    assert_all_same(library, calls(library.to_gpu(x)), calls(x))


def test_bfloat16(torch):
    x = torch.module.linspace(0.1, 9, 1001).bfloat16()
    got = torch.module.from_dlpack(1 / dyad.asarray(x.cuda()) ** 2)
    assert torch.module.equal(got.cpu(), torch.module.from_dlpack(1 / dyad.asarray(x) ** 2))


def test_an_array_shows_and_exports_what_its_stream_has_queued(library):
    x, side = library.to_gpu(np.zeros(2, np.float32)), library.new_stream()
    with library.on(side):
        library.hold_up(library.handle(side))
        r = dyad.asarray(x) + 1
        assert r.__cuda_array_interface__["stream"] == library.handle(side)
        assert repr(r) == "dyad.Array([1, 1], dtype='float32', device='cuda:0')"
        assert r.tolist() == np.from_dlpack(r, device="cpu").tolist() == [1, 1]


@pytest.mark.parametrize("duplicate", COPIERS)
def test_a_copy_stays_on_the_gpu(library, duplicate):
    x = inputs(0)[0]
    other = duplicate(dyad.asarray(library.to_gpu(x)).T)
    assert other.device == "cuda:0"
    assert_same(library.to_host(other), x.T)


def test_the_two_libraries_mix(torch):
    cupy = CuPy()
    x, y, _ = inputs(0)
    tensor, array = torch.to_gpu(x), cupy.to_gpu(y)
    side = cupy.new_stream()
    for seed in (1, 2, 3):
        with cupy.on(side):
            sources = fill_late(cupy, side.ptr, [array], [inputs(seed)[1]])
            assert_same(torch.to_host(dyad.pow(tensor, array)), dyad.pow(x, inputs(seed)[1]))
            # PyTorch's stream waits for CuPy's, through DLPack.
            cupy.hold_up(side.ptr)
            assert_same(torch.to_host(dyad.asarray(array) + seed), inputs(seed)[1] + seed)
        del sources
    assert cupy.module.asarray(dyad.asarray(tensor)).data.ptr == tensor.data_ptr()
    # CuPy's current stream is outside this graph.
    out = torch.to_gpu(np.zeros_like(x))
    _, replay = torch.capture(lambda: dyad.pow(tensor, array, out=out))
    replay()
    assert_same(torch.to_host(out), dyad.pow(x, inputs(3)[1]))
    _, replay = torch.capture(lambda: dyad.pow(array, tensor, out=out, stream=side))
    replay()
    assert_same(torch.to_host(out), dyad.pow(inputs(3)[1], x))


def by_interface(tensor, side):
    interface = tensor.__cuda_array_interface__ | {"version": 3, "stream": side.cuda_stream}
    return SimpleNamespace(__cuda_array_interface__=interface, tensor=tensor)


def by_dlpack(tensor, _):
    return SimpleNamespace(__dlpack__=tensor.__dlpack__, __dlpack_device__=tensor.__dlpack_device__)


@pytest.mark.parametrize("gives_stream", [False, True])
@pytest.mark.parametrize("disguise", [by_interface, by_dlpack])
def test_a_producer_known_only_by_its_protocol(torch, disguise, gives_stream):
    tensors, side = [torch.to_gpu(each) for each in inputs(0)], torch.new_stream()
    given = torch.new_stream() if gives_stream else None
    for seed in (1, 2, 3):
        with torch.on(side):
            sources = fill_late(torch, side.cuda_stream, tensors, inputs(seed))
            results = three_lines(*(disguise(each, side) for each in tensors), given)
            assert [type(each) for each in results] == [dyad.Array] * 3
            assert_all_same(torch, results, three_lines(*inputs(seed)))
        del sources


def like_pycuda(tensor):
    interface = tensor.__cuda_array_interface__ | {"version": 3, "stream": None}
    return SimpleNamespace(__cuda_array_interface__=interface, tensor=tensor)


def test_an_array_that_names_no_stream_is_on_the_legacy_one(torch):
    x, y = (torch.to_gpu(np.zeros(1000, np.float32)) for _ in range(2))
    side = torch.new_stream()
    for value in (1, 2, 3):
        torch.hold_up(0)
        x.fill_(value)
        with torch.on(side):
            dyad.add(like_pycuda(x), 0, out=y)
            assert_same(torch.to_host(y), np.full(1000, value, np.float32))
        view = dyad.asarray(like_pycuda(x))
        torch.hold_up(0)
        view *= 2
        with torch.on(side):
            assert_same(torch.to_host(view), np.full(1000, 2 * value, np.float32))
        torch.hold_up(side.cuda_stream)
        dyad.add(like_pycuda(x), 1, out=like_pycuda(x), stream=side)
        assert_same(torch.to_host(x), np.full(1000, 2 * value + 1, np.float32))


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: x.numpy(), dyad.asarray])
@pytest.mark.parametrize(
    "multiply",
    [
        dyad.multiply,
        dyad.fuse(lambda x, y: x * y + 0),
        lambda x, y, out: dyad.fuse(lambda x, y: x * y + 0).batch([x], y, out=[out]),
    ],
)
def test_a_pinned_number_is_read_at_once(torch, wrap, multiply):
    x, z = (torch.to_gpu(np.ones(1000, np.float32)) for _ in range(2))
    pinned = torch.module.zeros(()).pin_memory()
    for value in (1, 2, 3):
        pinned.fill_(value)
        torch.hold_up(0)
        multiply(x, wrap(pinned), out=z)
        pinned.fill_(-1)
        assert_same(torch.to_host(z), np.full(1000, value, np.float32))


def test_jax():
    require_gpu()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    if jax.default_backend() != "gpu":
        pytest.skip("this JAX has no CUDA")
    x, y, _ = inputs(0)
    got = dyad.pow(jax.numpy.asarray(x), jax.numpy.asarray(y))
    assert isinstance(got, jax.Array)
    assert_same(got, dyad.pow(x, y))


PYCUDA_PROGRAM = """
import dyad
from gpu_support import adamw, adamw_state, inputs, three_lines
from pycuda import driver, gpuarray
from support import assert_same

z, r, scaled = three_lines(*map(gpuarray.to_gpu, inputs(0)), driver.Stream())
assert type(z) is type(scaled) is gpuarray.GPUArray
wanted = three_lines(*inputs(0))
assert_same(z.get(), wanted[0])
assert r.tolist() == wanted[1].tolist()
assert_same(scaled.get(), wanted[2])

p, m, v, g = map(gpuarray.to_gpu, adamw_state((257, 33)))
adamw(p, m, v, g, 0.1, 1, out=(p, m, v))
assert_same([each.get() for each in (p, m, v)], adamw(*adamw_state((257, 33)), 0.1, 1))
"""


@pytest.mark.parametrize("context", ["autoinit", "autoprimaryctx"])
def test_pycuda(context):
    """It runs in a process of its own, since PyCUDA changes the thread's context."""
    require_gpu()
    pytest.importorskip("pycuda")
    program = f"import pycuda.{context}\n{PYCUDA_PROGRAM}"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parent, check=True)


def in_the_librarys_words(m):
    """Gives a function of exact steps that writes in place, slices, and calls what Dyad lacks."""

    def function(u, v, rate):
        v *= 0.5
        v += m.where(u > 0, u, -u * 0.25)
        u[1:-1] += rate * (u[2:] - u[1:-1] * 2 + u[:-2])
        top = v.max()
        return m.clip(v / top - u, -1, 1), (u > 0) & (v < 1)

    return function


def on_gpu_twice(library, seed):
    values = np.random.default_rng(seed).standard_normal((2, 67, 129), np.float32)
    return [[library.to_gpu(each) for each in values] for _ in range(2)]


def test_a_fused_function_does_what_the_plain_function_does(library):
    function = in_the_librarys_words(library.module)
    mine, theirs = on_gpu_twice(library, 0)
    with library.on(library.new_stream()):
        got, wanted = dyad.fuse(function)(*mine, 0.25), function(*theirs, 0.25)
        assert [type(each) for each in got] == [library.kind] * 2
        assert_all_same(library, [*got, *mine], map(library.to_host, [*wanted, *theirs]))
    assert [each.writes for each in dyad.fuse(function).explain(*mine, 0.25).passes] == [1, 1, 2]


def test_a_fused_function_that_writes_in_a_graph(library):
    scale, rate = library.to_gpu(np.full(129, 2, np.float32)), library.to_gpu(np.array(0.5, np.float32))

    def function(u, v, rate):
        v += u * scale
        u[1:] -= rate * v[:-1]
        return u + v

    fused = dyad.fuse(function)
    mine, theirs = on_gpu_twice(library, 1)
    fused(*mine, rate), function(*theirs, rate)
    library.synchronize()
    result, replay = library.capture(lambda: fused(*mine, rate))
    for _ in range(2):
        replay()
        wanted = function(*theirs, rate)
        assert_all_same(library, [result, *mine], map(library.to_host, [wanted, *theirs]))


@pytest.mark.parametrize("first", ["bool", "uint8", "int32", "int64", "float16", "float32", "float64"])
def test_terms_have_their_librarys_types(library, first):
    x = library.to_gpu(np.arange(1, 5).astype(first))
    arrays = [
        library.to_gpu(np.array(value, dtype))
        for dtype in ("int32", "float32", "float64")
        for value in (2, [2])
    ]
    m = library.module
    for y in (*arrays, 2, 0.5, np.float64(2)):
        for function in (
            operator.add,
            operator.mul,
            operator.truediv,
            operator.lt,
            lambda x, y: m.where(x > 1, x, y),
        ):
            assert_same(library.to_host(dyad.fuse(function)(x, y)), library.to_host(function(x, y)))


def test_a_number_on_the_host_is_read_in_the_programs_order(torch):
    def function(x, k):
        y = x * k
        k += 1
        return y + k

    x, k = torch.to_gpu(np.ones(3, np.float32)), torch.module.tensor(2.0)
    assert (dyad.fuse(function)(x, k).tolist(), k.item()) == ([5, 5, 5], 3)


def test_cupys_other_functions_in_a_fused_function():
    require_gpu()
    cupy = CuPy().module
    x, table = cupy.arange(5.0), cupy.arange(10.0, 15.0)
    for function in (
        lambda x: cupy.concatenate([x + 1, x]),
        lambda x: np.concatenate([x + 1, x]),
        lambda x: x * isinstance(x + 1, cupy.ndarray) * (cupy.get_array_module(x) is cupy),
        lambda x: cupy.sum(x * 2) + cupy.sqrt(x * x) + (x + 1).cumsum(),
        lambda x: table * x + table[x.astype(int)] + cupy.add(x, 1, out=x * 2),
    ):
        assert_same(dyad.fuse(function)(x).get(), function(x).get())
