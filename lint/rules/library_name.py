"""A name that the Python or the numpy of a target version lacks."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace
from ...api_record.masks import EVERY, spans
from ..libraries import NAMES, imported_modules
from ..rule import Rule, Violation

_MODULES = {path.partition(".")[0] for path in NAMES}


def _uses(trace: Trace) -> Iterator[tuple[Site, str]]:
    for site in trace.sites[ast.ImportFrom]:
        node = site.node
        assert isinstance(node, ast.ImportFrom)
        if not node.level and node.module in _MODULES:
            yield from ((site._replace(node=each), f"{node.module}.{each.name}") for each in node.names)
    if modules := {name: module for name, module in imported_modules(trace).items() if module in _MODULES}:
        for path in NAMES:
            module, _, name = path.partition(".")
            for site in trace.untyped_attributes.get(name, ()):
                node = site.node
                assert isinstance(node, ast.Attribute)
                if modules.get(getattr(node.value, "id", "")) == module and not _is_shadowed(trace, site, node.value):
                    yield site, path


def _is_shadowed(trace: Trace, site: Site, name: ast.expr) -> bool:
    variable = getattr(name, "id", "")
    return any(
        getattr(each, "arg", "") == variable
        or (isinstance(each, ast.Name) and each.id == variable and isinstance(each.ctx, ast.Store))
        for each in trace.parents(site.scope)
        if isinstance(each, ast.arg | ast.Name)
    )


def check(trace: Trace) -> Iterator[Violation]:
    for site, path in _uses(trace):
        module, _, name = path.partition(".")
        if path not in NAMES or site.catches("ImportError" if isinstance(site.node, ast.alias) else "AttributeError"):
            continue
        # It asks whether the name is there, or puts it back.
        if name in trace.index.asked or name in trace.index.stored:
            continue
        known, other = NAMES[path]
        if fails := site.live & ~known:
            message = f"{path} is missing on {spans(fails)}" + (f" (it is in {spans(known)})" if known else "")
            advice = f"Use {module}.{other}." if other else "Do without it, or keep it to the versions that have it."
            yield Violation(
                site, message, f"{advice} 5.1 has Python 3.13 and numpy 2." if known else advice, EVERY & ~known
            )


RULE = Rule(
    name="library-name",
    severity="error",
    summary="Use only the names that the Python and the numpy of every target version have.",
    reason="""
        Blender has Python 3.11 and numpy 1 up to 5.0, and Python 3.13 and numpy 2 from 5.1. Both dropped old names,
        such as `numpy.NaN` and `numpy.float_`, and brought new ones, such as `typing.override`.
    """,
    bad="""
        import numpy as np

        heights = np.full(4, np.NaN)
    """,
    good="""
        import numpy as np

        heights = np.full(4, np.nan)
    """,
    check=check,
    raises=("was removed in the NumPy 2.0 release", "module 'numpy' has no attribute"),
)
