"""What a name tells an engine: that the object is a LOD, a collider or a socket, or an order to the importer."""

import re
from dataclasses import dataclass

RENDER, COLLIDER, SOCKET = "render", "collider", "socket"

_COPY_NUMBER = re.compile(r"\.\d{3,}$")
_LOD = re.compile(r"(.*)_LOD(\d{1,3})", re.I | re.S)
_UNREAL_COLLIDER = re.compile(r"U(?:CX|BX|CP|SP)_(.+)", re.S)
_PLAIN_COLLIDER = re.compile(r".*[-_]collider(?:[-_]?\d+)?", re.I | re.S)
_GODOT_NODE_ORDERS = {
    "noimp": "leaves it out",
    "convcolonly": "makes it an unseen convex collider",
    "colonly": "makes it an unseen collider",
    "convcol": "gives it a convex collider",
    "col": "gives it a collider",
    "occonly": "makes it an unseen occluder",
    "occ": "gives it an occluder",
    "navmesh": "makes it a navigation mesh",
    "rigid": "makes it a rigid body",
    "vehicle": "makes it a vehicle body",
    "wheel": "makes it a vehicle's wheel",
}
_GODOT_MATERIAL_ORDERS = {"alpha": "makes it transparent", "vcol": "colours it by vertex"}
_DEFAULT_NAME = re.compile(
    r"""(cube|plane|circle|sphere|uv[ ]?sphere|icosphere|cylinder|cone|torus|grid|suzanne|box|text|b[eé]zier\w+
    |object|mesh|node|geometry|untitled|default|defaultobject|material|mat|lambert|phong|blinn|standardsurface
    |polysurface|p(cube|sphere|cylinder|cone|plane|torus))([ ._#-]*\d+)*""",
    re.I | re.X,
)


@dataclass(frozen=True)
class Role:
    """`base` is the name without its marks. `engine` is the one whose rule the name follows, if only one's."""

    kind: str
    base: str
    lod: int | None = None
    convex: bool = False
    engine: str = ""

    @property
    def is_marked(self) -> bool:
        return self.kind != RENDER or self.lod is not None


def role_of(name: str) -> Role:
    plain = _COPY_NUMBER.sub("", name)
    if found := _UNREAL_COLLIDER.fullmatch(plain):
        return Role(COLLIDER, found[1], convex=True, engine="unreal")
    if (order := _godot_order(name, _GODOT_NODE_ORDERS)[1]) in ("colonly", "convcolonly"):
        return Role(COLLIDER, plain, convex=order == "convcolonly", engine="godot")
    if _PLAIN_COLLIDER.fullmatch(plain):
        return Role(COLLIDER, plain, convex=True)
    if plain.startswith(("SOCKET_", "SKT_")):
        return Role(SOCKET, plain)
    if found := _LOD.fullmatch(plain):
        return Role(RENDER, found[1], int(found[2]))
    return Role(RENDER, plain)


def is_default_name(name: str) -> bool:
    return bool(_DEFAULT_NAME.fullmatch(name))


def godot_surprise(name: str, material: bool = False) -> str:
    """What Godot would do for this name that its author hardly meant, or nothing."""
    orders = _GODOT_MATERIAL_ORDERS if material else _GODOT_NODE_ORDERS
    mark, order = _godot_order(name, orders)
    # The manual spells orders with a hyphen, but a wheel is just as well named so by chance.
    meant = order.endswith("only") or (mark == "-" and order not in ("wheel", "vehicle"))
    return f"Godot {orders[order]}, for its {mark}{order}" if order and not meant else ""


def _godot_order(name: str, orders: dict[str, str]) -> tuple[str, str]:
    """Godot ignores case and a trailing number, and takes a `$` order anywhere in the name."""
    trimmed = name.lower().rstrip("0123456789._ ")
    for order in orders:
        if f"${order}" in trimmed:
            return "$", order
        if trimmed.endswith((f"-{order}", f"_{order}")):
            return trimmed[-len(order) - 1], order
    return "", ""
