"""An `__init__` that does not forward what Blender gives it."""

import ast
from collections.abc import Iterator

from ...analysis.definitions import Function, OwnClass
from ...analysis.trace import Trace, last_name
from ...api_record import record
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_GIVEN_ARGUMENTS = mask_of(">=4.4")
_ADVICE = "Write `def __init__(self, *args, **kwargs):` and begin it with `super().__init__(*args, **kwargs)`."


def _fault(node: ast.FunctionDef | ast.AsyncFunctionDef) -> tuple[ast.AST, str] | None:
    if not node.args.vararg and len(node.args.posonlyargs) + len(node.args.args) < 2:
        return node, "takes no arguments"
    calls = [each for each in ast.walk(node) if isinstance(each, ast.Call) and last_name(each) == "__init__"]
    is_passed_on = any(last_name(argument) != "self" for call in calls for argument in call.args)
    return None if is_passed_on else (calls[0] if calls else node, "does not pass its arguments on")


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.sites[ast.ClassDef]:
        cls = trace.atoms(site.node)[0]
        if not isinstance(cls, OwnClass) or "bpy_struct" not in record.lineage(cls.api_base):
            continue
        # A mix-in that is listed after Blender's class is never asked.
        first = trace.atoms(getattr(site.node, "bases")[0])  # noqa: B009
        makers = (
            each.members["__init__"]
            for each in (cls.lineage if first[:1] == cls.parents[:1] else [cls])
            if "__init__" in each.members
        )
        for maker, mask in next(makers, ()):
            if isinstance(maker, Function) and maker.trace is trace and (fault := _fault(maker.node)):
                message = f"This __init__ {fault[1]}, so Blender cannot make the {cls.api_base}"
                yield Violation(
                    site._replace(node=fault[0]), message, _ADVICE, _GIVEN_ARGUMENTS & mask & maker.defined_on
                )


RULE = Rule(
    name="constructor-arguments",
    severity="error",
    summary="In a class that Blender makes, let `__init__` take any arguments and pass them on.",
    reason="""
        From 4.4 Blender passes its own data to the constructor of an operator, a panel, a node or a render engine.
        One that refuses it, or does not hand it to the base class, cannot be used.
    """,
    bad="""
        import bpy


        class OBJECT_OT_tally(bpy.types.Operator):
            bl_idname = "object.tally"
            bl_label = "Tally"

            def __init__(self):
                self.seen = []

            def execute(self, context):
                return {"FINISHED"}


        bpy.utils.register_class(OBJECT_OT_tally)
        bpy.ops.object.tally()
    """,
    good="""
        import bpy


        class OBJECT_OT_tally(bpy.types.Operator):
            bl_idname = "object.tally"
            bl_label = "Tally"

            def __init__(self, *args, **kwargs):
                super().__init__(*args, **kwargs)
                self.seen = []

            def execute(self, context):
                return {"FINISHED"}


        bpy.utils.register_class(OBJECT_OT_tally)
        bpy.ops.object.tally()
    """,
    check=check,
    raises=("__init__() takes 1 positional argument", "could not create instance of"),
)
