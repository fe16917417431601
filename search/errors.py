"""How Blender and Python word a missing name, and the terms under which a name is found by those errors."""

import re
from collections.abc import Iterator

from ..api_record import record
from ..api_record.replacements import Key
from ..lint.rules import all_rules

# In lower case, in the syntax that Python and JavaScript share. Each gives a term, with $1 for a group.
_WORDINGS = (
    (r"(\w+)' (?:object )?has no attribute '(\w+)'", "$1.$2"),
    (r"cannot import name '(\w+)' from '(?:\w+\.)*(\w+)'", "$2.$1"),
    (r'(\w+): attribute "(\w+)" not found', "$1.$2"),
    (r"property not found: (\w+)\.(\w+)", "$1.$2"),
    (r'operator "bpy\.ops\.(\w+\.\w+)" error, could not be found', "$1"),
    (r"unknown operator '(\w+\.\w+)'", "$1"),
    (r"no module named '(\w+)", "module:$1"),
    (r"node type (\w+) undefined", "types.$1"),
    (r'key "([^"]+)" not found', "key:$1"),
    (r"""["']([^"']+)["'] not found in \(""", "item:$1"),
    (r'keyword "(\w+)" (?:unrecognized|is invalid)', "keyword:$1"),
    (r"invalid keyword argument\(s\) \((\w+)", "keyword:$1"),
    (r"unexpected keyword argument '(\w+)'", "keyword:$1"),
    (r"'(\w+)' is an invalid keyword", "keyword:$1"),
    (r"python version \([\d.]+\) isn't compatible", "rule:wheel"),
    (r"(\w+\.\w+)\(\):? (?:takes|error with argument|required parameter)", "call:$1"),
)


def wordings() -> list[tuple[str, str]]:
    of_rules = [(text.lower(), rule.name) for rule in all_rules().values() for text in rule.raises]
    return [*_WORDINGS, *((re.sub(r"[.()[\]*+?]", r"\\\g<0>", text), f"rule:{name}") for text, name in of_rules)]


def terms_of(key: Key) -> Iterator[str]:
    owner, slot, name = key
    last = owner.rpartition(".")[2]
    if slot in ("inputs", "outputs", "passes"):
        yield f"key:{name}"
    elif slot and "(" not in slot and any(form.style for form in record.members(owner, slot)):
        yield f"keyword:{name}"
        yield f"call:{last}.{slot}"
    elif slot:
        yield f"item:{name}"
    elif not owner:
        yield f"module:{name}"
        # What `bpy.types` has called itself, from one release to another.
        yield from (f"{each}.{name}" for each in ("types", "module", "rna_types"))
    else:
        yield from (f"{each}.{name}" for each in (last, *record.descendants(owner)))
        if owner in record.collection_types():
            yield f"bpy_prop_collection.{name}"
