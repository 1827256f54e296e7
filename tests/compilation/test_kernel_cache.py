import os
import subprocess
import sys

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="nothing is compiled"),
]

KERNEL = "from trajseg_widgets.compilation import kernel\n"
SOURCES = {
    "__init__.py": "",
    "constants.py": "K = 2\n",
    "inner.py": f"{KERNEL}from .constants import K\n@kernel\ndef scale(x): return K * x\n",
    "outer.py": f"{KERNEL}from .inner import scale\n@kernel\ndef answer(x): return scale(x) + 1\n",
}
RUN = "from demo.outer import answer; print(answer(10), sum(answer.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    (tmp_path / "demo").mkdir()
    for name, source in SOURCES.items():
        (tmp_path / "demo" / name).write_text(source)
    return tmp_path / "demo"


def answer_and_cache_hits(package, before="", **environment):
    command = [sys.executable, "-B", "-c", f"{before}\n{RUN}"]
    output = subprocess.check_output(command, cwd=package.parent, env=os.environ | environment)
    return tuple(map(int, output.split()))


def test_a_change_two_imports_away_is_compiled_in(package):
    assert answer_and_cache_hits(package) == (21, 0)
    assert answer_and_cache_hits(package) == (21, 1)
    (package / "constants.py").write_text("K = 3\n")
    assert answer_and_cache_hits(package) == (31, 0)


def test_kernels_run_with_nowhere_to_keep_them(package):
    # A file where each folder would go stops even a user who may write anywhere.
    (blocked := package / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert answer_and_cache_hits(package, **nowhere) == (21, 0)
    assert not list(package.parent.rglob("*.nbc"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda code: b"",
        lambda code: code[: len(code) // 2],
        lambda code: code.replace(b"ELF", b"FLE"),
    ],
    ids=["emptied", "cut short", "altered"],
)
def test_a_damaged_file_costs_one_compilation(package, damage):
    assert answer_and_cache_hits(package) == (21, 0)
    for file in package.rglob("*.nbc"):
        file.write_bytes(damage(file.read_bytes()))
    assert answer_and_cache_hits(package) == (21, 0)
    assert answer_and_cache_hits(package) == (21, 1)


@pytest.mark.parametrize(
    "internal",
    [
        "caching.CompileResultCacheImpl",
        "caching.CompileResultCacheImpl.rebuild",
        "caching.CacheImpl.locator",
        "compiler.CompileResult._rebuild",
    ],
)
def test_kernels_run_when_numba_has_lost_an_internal_name(package, internal):
    assert answer_and_cache_hits(package) == (21, 0)
    lose = f"from numba.core import caching, compiler; del {internal}"
    assert answer_and_cache_hits(package, lose) == (21, 0)


def test_kernels_run_when_numba_has_lost_an_undocumented_option(package):
    lose = (
        "from numba.core import cpu, options; del cpu.CPUTargetOptions.__bases__[0]._nrt\n"
        "from trajseg_widgets.compilation import helper, kernel\n"
        "half = helper(lambda x: x / 2)\n"
        "assert kernel(lambda x: half(x), allocates=False)(3) == 1.5"
    )
    assert answer_and_cache_hits(package, lose) == (21, 0)
