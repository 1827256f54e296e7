"""What Shift-Tab shows: each public name has its parameters, its result and an example."""

import doctest
import enum
import inspect
import re

import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts

PACKAGES = [name for name in ts.__all__ if inspect.ismodule(getattr(ts, name))]


def public_callables():
    """Each function and class under its shortest public name."""
    modules = {"ts": ts} | {f"ts.{name}": getattr(ts, name) for name in PACKAGES}
    names = {}
    for prefix, module in modules.items():
        for name in module.__all__:
            value = getattr(module, name)
            if is_ours(value) and (inspect.isfunction(value) or inspect.isclass(value)):
                names.setdefault(value, f"{prefix}.{name}")
    return {name: value for value, name in names.items()}


def is_ours(value):
    return str(getattr(value, "__module__", "")).startswith(ts.__name__)


def public_methods(classes):
    return {
        f"{name}.{method}": value
        for name, cls in classes.items()
        if inspect.isclass(cls)
        for method in vars(cls)
        if not method.startswith("_") and inspect.isroutine(value := getattr(cls, method))
        if is_ours(value) and not inspect.ismethoddescriptor(value)
        if not any(method in vars(base) for base in cls.__mro__[1:])  # The base documents it.
    }


NAMES = public_callables()
METHODS = public_methods(NAMES)
WITH_EXAMPLES = {
    name: value for name, value in (NAMES | METHODS).items() if ">>>" in (value.__doc__ or "")
}


def signature(value):
    """An enum or a plain exception has only the parameters that Python gives it."""
    if isinstance(value, enum.EnumType) or (
        inspect.ismethoddescriptor(value.__init__) and inspect.isclass(value)
    ):
        return inspect.Signature()
    return inspect.signature(value)


def unexplained_parameters(value):
    """The parameters with no entry in the docstring. One entry may name several, with commas."""
    entries = re.findall(r"^\s+([*\w, ]+):\s", inspect.getdoc(value) or "", re.M)
    explained = set(re.findall(r"\w+", " ".join(entries)))
    parameters = signature(value).parameters
    return [name for name in parameters if name not in {"self", *explained} and name[0] != "_"]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_gives_its_parameters_its_result_and_an_example(name):
    value = NAMES[name]
    assert unexplained_parameters(value) == []
    assert not re.search(r"numpy\._|\*\*traits", str(signature(value)))
    if inspect.isfunction(value) and inspect.signature(value).return_annotation is not None:
        assert re.search("^(Returns|Yields):", inspect.getdoc(value), re.M)
    assert name in WITH_EXAMPLES


@pytest.mark.parametrize("name", METHODS)
def test_a_method_gives_its_parameters(name):
    assert inspect.getdoc(METHODS[name])
    assert unexplained_parameters(METHODS[name]) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_example_runs_and_prints_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imported = {"ts": ts, "np": np, "pd": pd}
    text = inspect.getdoc(WITH_EXAMPLES[name])
    example = doctest.DocTestParser().get_doctest(text, imported, name, None, None)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(example).failed == 0
