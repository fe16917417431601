"""The class that goes with a `type` or a `bl_idname`, such as NodesModifier with NODES."""

from functools import cache

from ..api_record import record
from ..api_record.masks import EVERY, union
from ..api_record.record import Member
from . import hints
from .lookup import family, may_be, of_type
from .values import GUESSED, INFERRED, PROVED, UNKNOWN, Atom, Evidence, Instance, Value, instance, join, only, restrict

KINDS = ("type", "bl_idname")  # The attributes that tell which type of node, modifier or object something is.
_HAVE_KINDS = ("Node", "Modifier", "Constraint", "Strip", "Sequence")


@cache
def of_kind(base: str, kind: str, evidence: Evidence = PROVED) -> Value:
    """NodesModifier for Modifier and NODES. For Object and MESH, an Object whose data is a Mesh."""
    if base == "Object":
        return only(instance(base, hints.OBJECT_DATA.get(kind, ""), "", evidence))
    for each in record.lineage(base):
        space = record.namespace(each)
        listed = space.kinds.get(kind, []) if space else []
        if fitting := [(name, mask) for name, mask in listed if base in record.lineage(name)]:
            return join(restrict(of_type(name, evidence), mask) for name, mask in fitting)
    return of_type(base, evidence)


@cache
def as_kind(atom: Atom, attribute: str, kind: str) -> tuple[Value, bool, int]:
    """What an atom is if its `type` or `bl_idname` is this, whether it surely is, and the releases that have the kind.

    The value is empty if it cannot be.
    """
    if attribute == "bl_idname":
        if not {"Node", "NodeSocket", "NodeTree"}.intersection(record.lineage(kind)):
            return UNKNOWN, False, EVERY
        classes = [(kind, record.exists(kind))]
    elif not isinstance(atom, Instance):
        # Only a kind that nothing else has, such as OUTPUT_FILE, tells the type; a script's own enum may have it too.
        bases = [each for each in _HAVE_KINDS if _classes_of_kind(each, kind)]
        is_telling = len(bases) == 1 and "_" in kind and kind not in record.items("Object", "type")
        evidence = PROVED if kind.startswith(("BSDF_", "TEX_")) else INFERRED
        value = of_kind(bases[0], kind, evidence) if is_telling else UNKNOWN
        return value, False, record.mask_of_members(_classes_of_kind(bases[0], kind)) if is_telling else EVERY
    elif atom.name == "Object":
        data = hints.OBJECT_DATA.get(kind, "")
        is_other = (
            atom.item
            and data
            and not {atom.item, data} <= {"Curve", "TextCurve"}
            and not may_be(instance(atom.item), data)
        )
        return () if is_other else of_kind("Object", kind, atom.evidence), False, EVERY
    else:
        classes = [(each.name, each.mask) for each in _classes_of_kind(atom.name, kind)]
        if not classes:
            return only(atom), False, EVERY
    exists = union(mask for _, mask in classes)
    if not isinstance(atom, Instance):
        return of_type(kind), False, exists
    if any(name == atom.name for name, _ in classes):
        return only(instance(atom.name, atom.item, atom.detail)), not family(atom.name), exists
    # A test of the kind bears a declared type out, but not a guessed one.
    evidence = GUESSED if atom.is_guess and attribute == "type" else PROVED
    fitting = [restrict(of_type(name, evidence), mask) for name, mask in classes if name in family(atom.name)]
    return join(fitting) if fitting else (), False, exists


@cache
def _classes_of_kind(name: str, kind: str) -> tuple[Member, ...]:
    """Among this type's relatives."""
    spaces = filter(None, map(record.namespace, record.lineage(name)))
    listed = next((space.kinds[kind] for space in spaces if kind in space.kinds), [])
    return tuple(Member("", each, mask, "") for each, mask in listed)


@cache
def node_kinds(attribute: str) -> dict[str, int]:
    """What a node's `type`, or its `bl_idname`, may be, each with its releases."""
    if attribute == "bl_idname":
        return {name: record.exists(name) for name in family("Node")}
    space = record.namespace("Node")
    return {kind: record.mask_of_members(_classes_of_kind("Node", kind)) for kind in (space.kinds if space else ())}
