"""What the record says of nodes: which a tree takes, and their sockets."""

from functools import cache

from ..api_record import record
from ..api_record.masks import EVERY, union
from . import hints
from .lookup import Found, of_type
from .values import GUESSED, Instance, Value, instance, join, restrict


def creatable(tree: str, node: str) -> int:
    """The releases on which that tree, or any if it is not known which, takes this type of node."""
    trees = (tree,) if tree in record.NODE_TREES else record.NODE_TREES
    return union(record.items(each, "nodes").get(hints.NODE_ALIASES.get(node, node), 0) for each in trees)


@cache
def node_named(nodes: Instance, name: str) -> Value:
    """`nodes["Principled BSDF"]` is the node that Blender gives this name."""
    space = record.namespace("Nodes")
    kinds = [kind for kind, _ in space.kinds.get(name, [])] if space else []
    evidence = nodes.evidence if name in hints.DEFAULT_NODES else GUESSED
    found = [restrict(of_type(kind, evidence), mask) for kind in kinds if (mask := creatable(nodes.detail, kind))]
    return join(found) if found else of_type("Node", nodes.evidence)


@cache
def socket(sockets: Instance, side: str, key: str | int) -> Found | None:
    """A node's socket, by name or by place."""
    space = record.namespace(sockets.detail)
    if space is None or side not in space.sockets:
        return None
    keys = record.items(space.name, side)
    fixed = record.items(space.name, "fixed").get(side, 0)
    mask = keys.get(record.ANY_ITEM, 0) | EVERY & ~space.mask
    mask |= keys.get(key, 0) if isinstance(key, str) else EVERY & ~fixed
    values = []
    for listed, layout in space.sockets[side]:
        if isinstance(key, str):
            matching = [each for each in listed if each.rpartition(":")[0] == key]
        else:
            matching = [listed[key]] if -len(listed) <= key < len(listed) else []
            mask |= layout if matching else 0
        if len(matching) == 1 and layout & fixed:
            name, _, kind = matching[0].rpartition(":")
            if record.exists(f"NodeSocket{kind}"):
                whose = f"{space.name} {side}[{name}]"
                values.append((instance(f"NodeSocket{kind}", "", whose, sockets.evidence), layout & fixed))
    typed = union(layout for _, layout in values)
    rest = (instance("NodeSocket", "", "", sockets.evidence), mask & ~typed)
    return Found(join([tuple(values), (rest,)] if rest[1] or not values else [tuple(values)]), mask, sockets.is_guess)
