"""Any node of an FBX file can move a skin, as 3ds Max's helpers do. Blender's importers drop what is not a bone's."""

import re
import struct

from ..measure.fbx import Fbx


def helper_joints(fbx: Fbx) -> set[int]:
    """The ids of the Nulls that move a skin, and of the attributes that say what they are."""
    clusters = {each.values[0] for each in fbx.objects("Deformer") if each.values[-1] == "Cluster"}
    nulls = {each.values[0] for each in fbx.objects("Model") if each.values[-1] == "Null"}
    attributes = {each.values[0] for each in fbx.objects("NodeAttribute")}
    links = fbx.links() if clusters and nulls else []
    joints = {child for child, parent in links if child in nulls and parent in clusters}
    return joints | {child for child, parent in links if child in attributes and parent in joints}


def as_bones(data: bytes, ids: set[int]) -> bytes:
    """The file with these called Limbs. That word is as long as Null, so a binary file keeps its offsets."""
    binary = b"|".join(re.escape(struct.pack("<q", each)) for each in ids)
    text = b"|".join(b"%d" % each for each in ids)
    # A record's values are its id, its name and its kind.
    before_kind = rb'L(?:%b)S.{4}[^\0]*\0\x01\w+S\x04\0{3}|(?:Model|Attribute): *(?:%b), *"[^"]*", *"' % (binary, text)
    return re.sub(b"(%b)Null" % before_kind, rb"\1Limb", data, flags=re.DOTALL)
