"""The compositor tree of a scene."""

from typing import Any

import bpy


def new_compositor_tree(scene: bpy.types.Scene) -> tuple[bpy.types.NodeTree, bpy.types.NodeSocket]:
    """Replace the scene's compositing with an empty tree. Link the final image into the socket returned."""
    if bpy.app.version < (5, 0):
        # The tree is part of the scene, and ends in a Composite node.
        scene.use_nodes = True
        scene.node_tree.nodes.clear()
        return scene.node_tree, scene.node_tree.nodes.new("CompositorNodeComposite").inputs[0]

    # From 5.0 it is a node group, and ends in a Group Output.
    tree = bpy.data.node_groups.new("Compositing", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    if bpy.app.version < (5, 3):
        scene.compositing_node_group = tree
    else:
        # 5.3 has a stack of groups, and deprecates `compositing_node_group`.
        scene.compositor_effects.clear()
        scene.compositor_effects.new(tree.name).node_group = tree
    return tree, tree.nodes.new("NodeGroupOutput").inputs[0]


def find_compositor_tree(scene: bpy.types.Scene) -> Any:
    """`scene.node_tree`, which went in 5.0. None if the scene has no tree."""
    if bpy.app.version >= (5, 3):
        return next((each.node_group for each in scene.compositor_effects if each.node_group), None)
    return scene.compositing_node_group if bpy.app.version >= (5, 0) else scene.node_tree


def compositor_tree_of(scene: bpy.types.Scene) -> Any:
    """The same for code that has set `use_nodes`, which before 5.0 made a tree with these two nodes."""
    tree = find_compositor_tree(scene)
    if bpy.app.version < (5, 0):
        return tree
    if tree is None:
        tree = bpy.data.node_groups.new("Compositing", "CompositorNodeTree")
        if bpy.app.version >= (5, 3):
            scene.compositor_effects.new(tree.name).node_group = tree
        else:
            scene.compositing_node_group = tree
        layers = tree.nodes.new("CompositorNodeRLayers")
        layers.scene = scene
        tree.links.new(layers.outputs["Image"], new_composite_node(tree.nodes).inputs[0])
    return tree


def new_composite_node(nodes: Any) -> Any:
    """The node that takes the final image: from 5.0 a Group Output."""
    if bpy.app.version < (5, 0):
        return nodes.new("CompositorNodeComposite")
    interface = nodes.id_data.interface
    if not any(getattr(each, "in_out", "") == "OUTPUT" for each in interface.items_tree):
        interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    node = nodes.new("NodeGroupOutput")
    node.name, node.is_active_output = "Composite", True
    return node
