"""The installed package as a whole."""

import importlib.metadata
import inspect
import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dyad
import numpy as np
import pytest
from support import COPIERS, assert_same

EXAMPLES = Path(__file__).parent.parent.parent / "examples" / "python"


def test_it_imports_no_other_library():
    program = "import sys, dyad; dyad.add(b'a', 1); print({'numpy', 'torch'} & set(sys.modules))"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (ran.stdout, ran.stderr) == ("set()\n", "")


CALLS = """
import numpy as np, dyad
x, formula = np.ones(100_000), dyad.fuse(lambda a: a * 2 + 1)
few = dyad.asarray(x)[:10]

class Slow:
    def __dlpack_device__(self):
        return x.__dlpack_device__()

    def __dlpack__(self, **options):
        x.sum()  # This releases the GIL below Dyad's frames.
        return x[:1].__dlpack__(**options)
"""


def run_python(*arguments):
    ran = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=60)
    return ran.returncode, ran.stderr


@pytest.mark.parametrize(
    "call", ["dyad.add(x, x)", "formula(x, out=x)", "few.tolist()", "dyad.add(Slow(), 1)", "few + few"]
)
def test_python_exits_while_a_daemon_thread_is_in_a_call(call):
    program = f"""{CALLS}
import threading, time
started = threading.Event()

class SlowToExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.05)  # The thread asks for the GIL meanwhile.

def loop():
    while True:
        {call}
        started.set()

time.slow_to_exit = SlowToExit()
threading.Thread(target=loop, daemon=True).start()
started.wait()
"""
    assert run_python("-c", program) == (0, "")


def test_nothing_is_leaked_at_exit():
    program = f"{CALLS}\nkept = formula(few), dyad.add(Slow(), 1), np.from_dlpack(few), few.data"
    assert run_python("-X", "dev", "-c", program) == (0, "")
    leak = "\nimport ctypes; ctypes.pythonapi.Py_IncRef(ctypes.py_object(few))"
    assert "leaked 1 instances" in run_python("-X", "dev", "-c", program + leak)[1]


def test_it_is_described():
    assert dyad.__version__ == importlib.metadata.version("dyad")
    assert {"py.typed", "_core.pyi", "_signatures.pyi"} <= {
        path.name for path in Path(dyad.__file__).parent.iterdir()
    }
    assert all(inspect.getdoc(getattr(dyad, name)) for name in dyad.__all__)
    assert dyad.atan2.__doc__.startswith("atan2(y, x, /, *, out=None, dtype=None, stream=None)")


def test_every_function_has_a_type():
    arities = {"Unary": 1, "Binary": 2, "Where": 3}
    declared = {name: arities[kind] for name, kind in dyad._functions.__annotations__.items()}
    native = [name for name in dyad._functions.NAMES if not inspect.isfunction(getattr(dyad, name))]
    assert declared == {name: dyad._core.NUMPY_FUNCTIONS[name][1] for name in native}
    assert (
        set(dyad._reductions.__annotations__) == set(dyad._reductions.__all__) == set(dyad._core.REDUCTIONS)
    )
    assert dyad.power is dyad.pow


@pytest.mark.parametrize(
    "name",
    [
        "quickstart.py",
        "first.py",
        "fusing.py",
        "on_dask.py",
        "plain_arrays.py",
        "tour.py",
        "reducing.py",
        "k_means.py",
        "heat.py",
    ],
)
def test_an_example_prints_what_it_says(name):
    source = EXAMPLES / name
    ran = subprocess.run([sys.executable, source], capture_output=True, text=True, check=True)
    lines = source.read_text().splitlines()
    assert ran.stdout.splitlines() == [line.split("# prints: ")[1] for line in lines if "# prints: " in line]


@pytest.mark.parametrize("duplicate", COPIERS)
@pytest.mark.parametrize("module", [dyad, dyad.ops])
def test_functions_are_copied_by_name(duplicate, module):
    for name in set(module.__all__) - {"ops"}:
        assert duplicate(getattr(module, name)) is getattr(module, name)


def test_functions_and_arrays_reach_another_process():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(dyad.sqrt, [dyad.asarray(np.array([4.0, 9.0]))]).tolist() == [2, 3]


def test_the_thread_count():
    before = dyad.threads()
    dyad.set_threads(1)
    assert dyad.threads() == 1
    dyad.set_threads(before)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: dyad.sin(x),
        lambda x: dyad.sin(x, out=x),
        dyad.fuse(lambda x: x * x + 1),
        dyad.sum,
        dyad.fuse(lambda x: x.max()),
    ],
)
def test_a_long_call_releases_the_gil(call):
    """Python is told never to switch threads by itself, so the other runs only if a call lets it."""
    x, ran, gate = np.ones(1 << 20), [], threading.Event()
    other = threading.Thread(target=lambda: gate.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        for _ in range(2000):
            if ran:
                break
            call(x)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_formula():
    scale = dyad.fuse(lambda x, k: x * k + k)

    def work(k):
        x = np.arange(3000 + k % 5, dtype=[np.float32, np.int64][k % 2])
        assert_same(scale(x, k), x * k + k)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(400)))
