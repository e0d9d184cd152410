"""Tensors give tensors, with PyTorch's values."""

import sys
import weakref
from functools import partial

import dyad
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FLOATS, REDUCTIONS, assert_same, operands

torch = pytest.importorskip("torch")

TYPES = ["int8", "uint8", "int16", "int32", "int64", *FLOATS]


def pairs(types):
    """PyTorch promotes by other rules, so both operands have one type. It has no backward strides."""
    arrays = st.sampled_from(types).flatmap(lambda each: operands([each], [each], may_reverse=False))
    return arrays.map(lambda both: [torch.from_numpy(array) for array in both])


def assert_equal(got, wanted):
    assert type(got) is torch.Tensor
    torch.testing.assert_close(got, wanted, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "maximum", "minimum", "less", "not_equal"])
@given(pairs(TYPES))
def test_exact_ops(name, tensors):
    assert_equal(getattr(dyad, name)(*tensors), getattr(torch, name)(*tensors))


@pytest.mark.parametrize("name", ["add", "multiply", "divide", "greater"])
@given(pairs(["float32"]))
def test_bfloat16(name, tensors):
    x, y = (tensor.bfloat16() for tensor in tensors)
    assert_equal(getattr(dyad, name)(x, y), getattr(torch, name)(x, y))


@given(pairs(TYPES))
def test_tensors_give_the_bits_of_numpy_arrays(tensors):
    assert_same(dyad.pow(*tensors).numpy(), dyad.pow(*(tensor.numpy() for tensor in tensors)))


@pytest.mark.parametrize("name", REDUCTIONS)
def test_a_reduction_of_a_tensor_is_a_tensor_with_numpys_bits(name):
    x = torch.randn(40, 50, generator=torch.Generator().manual_seed(1)).T
    for axis in (None, 0, -1):
        got = getattr(dyad, name)(x, axis)
        assert type(got) is torch.Tensor
        assert_same(got.numpy(), getattr(dyad, name)(x.numpy(), axis))


def test_bfloat16_is_summed_in_32_bits():
    assert_equal(dyad.sum(torch.ones(1024, 2).bfloat16(), 0), torch.full((2,), 1024.0).bfloat16())


def test_a_result_comes_from_pytorchs_allocator():
    z = dyad.pow(torch.full((3,), 2.0), 3)
    assert z.untyped_storage().resizable()  # Borrowed memory is not.
    assert dyad.add(torch.ones(3, 1), torch.ones(4), dtype=torch.float16).dtype == torch.float16


def test_a_result_keeps_channels_last():
    x = torch.ones(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
    assert dyad.exp(x).stride() == x.stride()


@pytest.mark.parametrize(
    "x",
    [
        torch.ones(2, 1, 4, 5).contiguous(memory_format=torch.channels_last),
        torch.ones(2, 3, 4).permute(1, 2, 0)[:, ::2],
        torch.ones(4, 1).expand(4, 3),
        torch.ones(3, 0, 2),
        torch.ones(()),
    ],
)
def test_a_result_is_laid_out_as_pytorchs(x):
    for got in (dyad.exp(x), dyad.fuse(torch.exp)(x)):
        moves = [axis for axis, extent in enumerate(x.shape) if extent > 1]
        assert [got.stride(axis) for axis in moves] == [torch.exp(x).stride(axis) for axis in moves]


def test_a_row_beside_a_transposed_tensor_gives_a_transposed_result():
    assert dyad.add(torch.ones(3), torch.ones(3, 4).T).stride() == (1, 4)


def test_a_result_of_a_subclass_has_that_class():
    class Tagged(torch.Tensor):
        pass

    assert type(dyad.exp(torch.ones(2).as_subclass(Tagged))) is Tagged


def test_a_batch_checks_each_of_its_tensors():
    add, xs = dyad.fuse(lambda x: x + 1), [torch.ones(2) for _ in range(3)]
    with pytest.raises(TypeError, match="item 3: .* requires grad"):
        add.batch([*xs, torch.ones(2, requires_grad=True)], out=[*xs, torch.ones(2)])
    add.batch(xs, out=xs)
    assert [(each.tolist(), each._version) for each in xs] == [([2, 2], 1)] * 3


def test_the_first_array_decides_the_kind():
    tensor, array = torch.ones(2), np.ones(2, np.float32)
    assert type(dyad.add(tensor, array)) is torch.Tensor
    assert type(dyad.add(array, tensor)) is np.ndarray
    assert type(dyad.add(np.float32(2), tensor)) is torch.Tensor
    assert type(dyad.add(memoryview(array), tensor)) is torch.Tensor


def test_the_default_device_does_not_move_a_result():
    x = torch.ones(2, 1)
    with torch.device("meta"):
        assert dyad.add(x, x).device == dyad.add(x, x.T).device == x.device


def test_a_tensor_that_requires_grad_is_refused():
    weight = torch.nn.Parameter(torch.ones(2))
    with pytest.raises(TypeError, match=r"y requires grad.*y\.detach"):
        dyad.add(1, weight)
    with pytest.raises(TypeError, match="out requires grad"):
        dyad.add(torch.ones(2), 1, out=weight)
    with pytest.raises(TypeError, match="requires grad"):
        dyad.asarray(weight)
    dyad.add(weight.detach(), 1, out=weight.detach())
    assert weight.tolist() == [2, 2]


@pytest.mark.parametrize(
    "write",
    [
        lambda x: dyad.add(x, x, out=x),
        lambda x: dyad.asarray(x)[1:].__imul__(2),
        lambda x: dyad.fuse(lambda a: a * a + 1)(x, out=x),
        lambda x: dyad.fuse(lambda a: a * a + 1).batch([x], out=[x]),
    ],
)
def test_autograd_notices_a_write(write):
    weight, x = torch.ones(2, requires_grad=True), torch.ones(2)
    loss = (weight * x).sum()
    write(x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_inference_mode():
    with torch.inference_mode():
        x = torch.ones(2)
        assert dyad.add(x, 1, out=x).tolist() == [2, 2]


@pytest.mark.parametrize(
    "make",
    [
        lambda: torch.ones(2, dtype=torch.complex64),
        lambda: torch.ones(2, dtype=torch.complex64).conj().imag,
        lambda: torch.ones(2).to_sparse(),
        lambda: torch.ones(2, device="meta"),
        lambda: torch.ones(2).to(torch.float8_e5m2),
    ],
)
def test_other_tensors_are_refused(make):
    with pytest.raises(TypeError, match=r"^y "):
        dyad.add(1, make())


def test_a_tensor_with_its_own_dispatch_is_refused():
    from torch._subclasses.fake_tensor import FakeTensorMode

    with FakeTensorMode(), pytest.raises(TypeError, match="x is of type FakeTensor, .* the plain tensor"):
        dyad.add(torch.ones(4)[1:], 1)


@pytest.mark.parametrize("start", [0, 1])
def test_a_tensor_with_no_memory_is_refused(start):
    freed = torch.ones(4)[start:]
    freed.untyped_storage().resize_(0)
    for call in (
        lambda: dyad.add(freed, 1),
        lambda: dyad.add(torch._efficientzerotensor(4)[start:], 1),
        lambda: torch.func.functionalize(lambda x: dyad.add(x[start:], 1))(torch.ones(4)),
        lambda: torch.func.vmap(lambda x: dyad.add(x[start:], 1))(torch.ones(3, 4)),
    ):
        with pytest.raises((TypeError, ValueError), match="x cannot be used"):
            call()
    assert dyad.add(torch.ones(0, 4)[:, start:], 1).shape == (0, 4 - start)


def test_a_dual_tensor_is_refused():
    from torch.autograd import forward_ad

    with forward_ad.dual_level():
        x = forward_ad.make_dual(torch.ones(2), torch.ones(2))
        with pytest.raises(TypeError, match=r"x has a tangent.*x\.detach"):
            dyad.multiply(x, 3)
        assert dyad.multiply(x.detach(), 3).tolist() == [3, 3]


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize("function", [lambda x: dyad.multiply(x, 3), lambda x: dyad.asarray(x).__imul__(3)])
def test_tracers_are_refused(function):
    from torch.fx.experimental.proxy_tensor import make_fx

    for trace in (
        make_fx(function),
        make_fx(function, pre_dispatch=True),
        partial(torch.jit.trace, function),
    ):
        with pytest.raises(TypeError, match="PyTorch is tracing"):
            trace(torch.ones(4))


def test_a_mode_that_only_watches_is_no_tracer():
    from torch.utils.flop_counter import FlopCounterMode

    with FlopCounterMode(display=False):
        assert dyad.add(torch.ones(2), 1).tolist() == [2, 2]


@pytest.mark.parametrize(
    "replace",
    [lambda x: setattr(x, "data", torch.zeros(1).double()), lambda x: x.set_(torch.zeros(1))],
)
def test_an_array_keeps_the_storage_that_its_tensor_drops(replace):
    x = torch.ones(1 << 20)
    view, storage = dyad.asarray(x)[:2], weakref.ref(x.untyped_storage())
    replace(x)
    assert storage() is not None
    assert (view + 1).tolist() == [2, 2]
    del view
    assert storage() is None


@pytest.mark.parametrize(
    "move",
    [lambda x: x.resize_(1000), lambda x: x.share_memory_(), lambda x: x.untyped_storage().resize_(0)],
)
@pytest.mark.parametrize(
    "use",
    [
        lambda view: view + 1,
        lambda view: dyad.add(view.size, np.ones(3), out=view),
        dyad.fuse(lambda view: view + 1),
        dyad.Array.tolist,
        str,
        np.asarray,
        torch.from_dlpack,
    ],
)
def test_an_array_notices_that_its_storage_has_moved(move, use):
    x = torch.ones(4)
    view = dyad.asarray(x)[1:]
    move(x)
    with pytest.raises(ValueError, match="memory has since moved"):
        use(view)


def test_a_call_on_arrays_of_tensors_runs_no_python_code():
    x, z = dyad.asarray(torch.ones(3)), dyad.asarray(torch.zeros(3))
    dyad.add(x, 0, out=z)  # The first call with a class asks Python for its library.
    frames, outer = [], sys.getprofile()
    sys.setprofile(lambda frame, event, _: event == "call" and frames.append(frame.f_code.co_name))
    try:
        dyad.add(x, x, out=z)
    finally:
        sys.setprofile(outer)
    assert (frames, z.tolist()) == ([], [2, 2, 2])


@pytest.mark.parametrize("take", [torch.asarray, torch.as_tensor, torch.from_dlpack])
@pytest.mark.parametrize("dtype", TYPES)
def test_pytorch_takes_an_array_with_its_type(take, dtype):
    x = np.arange(8).astype(dtype).reshape(2, 4).T
    assert_same(take(dyad.asarray(x)).numpy(), x)


def test_arrays_of_tensors():
    x = torch.tensor([1, 2, 4], dtype=torch.bfloat16)
    r = 1 / dyad.asarray(x) ** 2
    assert (type(r), r.dtype) == (dyad.Array, "bfloat16")
    back = torch.from_dlpack(r)
    assert_equal(back, 1 / x**2)
    r *= 2
    assert back[0] == 2
    assert (x / r).tolist() == [0.5, 4, 32]


def test_fused_adamw_follows_pytorchs():
    @dyad.fuse
    def adamw(p, m, v, g, rate, t):
        m = 0.9 * m + 0.1 * g
        v = 0.999 * v + 0.001 * g * g
        return p * (1 - rate * 0.01) - rate / (1 - 0.9**t) * m / (dyad.sqrt(v / (1 - 0.999**t)) + 1e-8), m, v

    torch.manual_seed(1)
    theirs = [torch.randn(shape, requires_grad=True) for shape in [(3, 5), (7,), ()]]
    optimizer = torch.optim.AdamW(theirs, lr=0.1)
    ps = [p.detach().clone() for p in theirs]
    ms, vs = ([torch.zeros_like(p) for p in ps] for _ in range(2))
    for t in range(1, 6):
        for p in theirs:
            p.grad = torch.randn_like(p)
        optimizer.step()
        adamw.batch(ps, ms, vs, [p.grad for p in theirs], 0.1, t, out=(ps, ms, vs))
    torch.testing.assert_close(ps, [p.detach() for p in theirs])
