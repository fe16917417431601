"""`@classmethod` on top of `@property`."""

import ast
from collections.abc import Iterator

from ...analysis.trace import Trace, last_name
from ...api_record.masks import mask_of
from ..rule import Rule, Violation

_PYTHON_3_13 = mask_of(">=5.1")
_ADVICE = "Use a class attribute, a classmethod that is called, or a property on a metaclass."


def check(trace: Trace) -> Iterator[Violation]:
    for site in trace.sites[ast.ClassDef]:
        for node in getattr(site.node, "body", ()):
            names = [last_name(each) for each in getattr(node, "decorator_list", ())]
            if names == ["classmethod", "property"]:  # An abstract one is never read.
                message = f"On Python 3.13, the class property {node.name} reads as a method"
                yield Violation(site._replace(node=node.decorator_list[0]), message, _ADVICE, _PYTHON_3_13)


RULE = Rule(
    name="class-property",
    severity="error",
    summary="Do not stack `@classmethod` on `@property`.",
    reason="""
        Python 3.13, which came with 5.1, no longer passes a class method on to the property that it wraps. Reading it
        gives a method that cannot be called, in place of the value.
    """,
    bad="""
        class Wedge:
            @classmethod
            @property
            def label(cls):
                return cls.__name__


        print("Add " + Wedge.label)
    """,
    good="""
        class Wedge:
            @classmethod
            def label(cls):
                return cls.__name__


        print("Add " + Wedge.label())
    """,
    check=check,
    raises=('(not "method") to str',),
)
