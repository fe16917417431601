"""A call that Python 3.11 and numpy 1 put up with, and Python 3.13 and numpy 2 do not."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Site, Trace, last_name
from ...analysis.values import FRACTIONAL, Instance, Method
from ...api_record import record
from ...api_record.masks import mask_of
from ..libraries import imported_modules
from ..rule import Rule, Violation

_NEWER = mask_of(">=5.1")
_MAKE_ARRAYS = {"array", "asarray", "zeros", "ones", "empty", "full", "arange", "linspace", "frombuffer", "fromiter"}
_MAKE_ARRAYS |= {"zeros_like", "ones_like", "empty_like", "concatenate", "stack", "vstack", "hstack", "isnan"}
_KEEP_ARRAYS = {"reshape", "astype", "copy", "ravel", "flatten", "transpose"}
_METHODS = {
    "ptp": "numpy.ptp(array)",
    "tostring": "array.tobytes()",
    "itemset": "array[index] = value",
    "newbyteorder": "array.view(array.dtype.newbyteorder())",
}
_LITERALS = (ast.List, ast.Tuple, ast.ListComp)


def _origin(trace: Trace, site: Site, node: ast.expr) -> ast.expr:
    """What a variable holds, if its function assigns to it only once."""
    if isinstance(node, ast.Name):
        stores = [each for each in trace.reads(site.scope, node.id) if isinstance(each.ctx, ast.Store)]
        holder = trace.parent(site, stores[0]) if len(stores) == 1 else None
        is_parameter = any(getattr(each, "arg", "") == node.id for each in trace.parents(site.scope))
        if isinstance(holder, ast.Assign) and not is_parameter and (holder.end_lineno or 0) < node.lineno:
            return holder.value
    return node


def _function_of(trace: Trace, node: ast.AST, module: str) -> str:
    """`any` for `np.any(...)`."""
    owner = getattr(getattr(node, "func", None), "value", None)
    return last_name(node) if imported_modules(trace).get(getattr(owner, "id", "")) == module else ""


def _is_array(trace: Trace, site: Site, node: ast.expr) -> bool:
    node = _origin(trace, site, node)
    if isinstance(node, ast.Compare | ast.BinOp):
        is_each = not isinstance(node, ast.Compare) or not isinstance(
            node.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn
        )
        return is_each and _is_array(trace, site, node.left)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _KEEP_ARRAYS:
        return _is_array(trace, site, node.func.value)
    return _function_of(trace, node, "numpy") in _MAKE_ARRAYS


def _is_numpy_bool(trace: Trace, site: Site, node: ast.expr) -> bool:
    node = _origin(trace, site, node)
    if not (isinstance(node, ast.Call) and last_name(node) in ("any", "all")) or node.keywords:
        return False
    if _function_of(trace, node, "numpy"):
        return len(node.args) == 1
    return isinstance(node.func, ast.Attribute) and not node.args and _is_array(trace, site, node.func.value)


def _calls(trace: Trace, *names: str) -> Iterator[tuple[Site, ast.Call]]:
    for site in (site for name in names for site in trace.called.get(name, ())):
        if isinstance(site.node, ast.Call):
            yield site, site.node


def _booleans(trace: Trace) -> Iterator[tuple[Site, ast.expr]]:
    """What is given to one of Blender's boolean properties, or to `select_set` or `hide_set`."""
    for name, writes in trace.writes.items():
        for site, _, _ in writes:
            owners = trace.atoms(getattr(site.node, "value", None))
            forms = [
                form.type
                for each in owners
                if isinstance(each, Instance) and not each.is_guess and "." not in each.name
                for form in record.members(each.name, name)
            ]
            if set(forms) == {"bool"} and isinstance(holder := trace.parent(site), ast.Assign):
                yield site, holder.value
    for site, call in _calls(trace, "select_set", "hide_set"):
        if call.args and any(
            isinstance(each, Method) and each.owner.name == "Object" for each in trace.atoms(call.func)
        ):
            yield site, call.args[0]


def _of_numpy(trace: Trace) -> Iterator[tuple[Site, str, str]]:
    for site, call in _calls(trace, *_METHODS):
        if isinstance(call.func, ast.Attribute) and _is_array(trace, site, call.func.value):
            yield site, f"An array of numpy 2 has no {call.func.attr}", f"Use {_METHODS[call.func.attr]}."
    for site, call in _calls(trace, "array", "fromstring"):
        name, keywords = _function_of(trace, call, "numpy"), {each.arg: each.value for each in call.keywords}
        if name == "fromstring" and len(call.args) < 4 and keywords.keys().isdisjoint(("sep", None)):
            yield site, "fromstring of numpy 2 does not read binary data", "Use numpy.frombuffer."
        is_uncopied = name == "array" and call.args and getattr(keywords.get("copy"), "value", None) is False
        if is_uncopied and isinstance(_origin(trace, site, call.args[0]), _LITERALS):
            yield site, "With copy=False, numpy 2 refuses what has to be copied", "Use numpy.asarray."
    if "any" in trace.called or "all" in trace.called:
        for site, given in _booleans(trace):
            if _is_numpy_bool(trace, site, given):
                yield site, "Blender refuses a boolean of numpy 2", "Convert it with bool(...)."


def _of_python(trace: Trace) -> Iterator[tuple[Site, str, str]]:
    for site, call in _calls(trace, "randint", "randrange"):
        for atoms in map(trace.atoms, call.args if _function_of(trace, call, "random") else ()):
            if atoms and all(each is FRACTIONAL or type(getattr(each, "value", 0)) is float for each in atoms):
                advice = "Convert it with int(...), divide with //, or use random.uniform."
                yield site, f"On Python 3.13, random.{last_name(call)} takes no float, even a whole one", advice


def check(trace: Trace) -> Iterator[Violation]:
    has_numpy = "numpy" in imported_modules(trace).values()
    for site, message, advice in (*(_of_numpy(trace) if has_numpy else ()), *_of_python(trace)):
        if not site.catches("TypeError", "ValueError", "OverflowError"):
            yield Violation(site, message, advice, _NEWER)


RULE = Rule(
    name="library-call",
    severity="error",
    summary="Call numpy and `random` in ways that numpy 2 and Python 3.13 still take.",
    reason="""
        From 5.1 a boolean of numpy is no longer an integer, so Blender's properties refuse it. Arrays have lost `ptp`,
        `itemset` and `tostring`, `copy=False` raises where a copy is needed, and `randint` takes no float.
    """,
    bad="""
        import bpy
        import numpy as np

        heights = np.zeros(4)
        bpy.data.objects.new("Lake", None).hide_render = np.any(heights > 1)
    """,
    good="""
        import bpy
        import numpy as np

        heights = np.zeros(4)
        bpy.data.objects.new("Lake", None).hide_render = bool(np.any(heights > 1))
    """,
    check=check,
    raises=("not numpy.bool",),
)
