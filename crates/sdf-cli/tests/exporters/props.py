"""Props of our own, modelled in Blender with the features that exporters treat differently."""

import math
from collections.abc import Callable
from pathlib import Path

import bpy


def box(name: str, size: tuple[float, float, float], at: tuple[float, float, float]) -> bpy.types.Object:
    bpy.ops.mesh.primitive_cube_add(size=1)
    made = bpy.context.object
    made.name = name
    made.location = at
    for vertex in made.data.vertices:
        for axis in range(3):
            vertex.co[axis] *= size[axis]
    return made


def painted(folder: Path) -> bpy.types.Material:
    """A colour texture in TGA, which glTF cannot hold, and a normal map."""
    material = bpy.data.materials.new("paint")
    nodes, links = material.node_tree.nodes, material.node_tree.links
    surface = nodes["Principled BSDF"]

    def texture(name: str, file_format: str, colour: tuple[float, ...]) -> bpy.types.Node:
        image = bpy.data.images.new(name, 8, 8)
        image.pixels = colour * 64
        image.filepath_raw, image.file_format = str(folder / name), file_format
        image.save()
        node = nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.load(image.filepath_raw)
        return node

    links.new(texture("paint.tga", "TARGA", (0.8, 0.2, 0.1, 1)).outputs["Color"], surface.inputs["Base Color"])
    normal_map = nodes.new("ShaderNodeNormalMap")
    links.new(texture("bumps.png", "PNG", (0.5, 0.5, 1, 1)).outputs["Color"], normal_map.inputs["Color"])
    links.new(normal_map.outputs["Normal"], surface.inputs["Normal"])
    return material


def modified(unit: float, folder: Path) -> list[bpy.types.Object]:
    """A textured bench whose shape comes from modifiers."""
    bench = box("Bench", (0.4 * unit, 0.5 * unit, 0.45 * unit), (0.3 * unit, 0.1 * unit, 0.225 * unit))
    bench.modifiers.new("bevel", "BEVEL").width = 0.03 * unit
    bench.modifiers.new("array", "ARRAY").count = 3
    bench.data.materials.append(painted(folder))
    return [bench]


def mirrored(unit: float, _: Path) -> list[bpy.types.Object]:
    """An L of two boxes under a parent that is turned, mirrored and stretched."""
    bpy.ops.object.empty_add(location=(0.5 * unit, 0.2 * unit, 0))
    parent = bpy.context.object
    parent.name, parent.rotation_euler, parent.scale = "Corner", (0, 0, math.radians(30)), (-1.5, 1, 2)
    upright = box("Upright", (0.2 * unit, 0.3 * unit, 0.8 * unit), (0, 0, 0.4 * unit))
    arm = box("Arm", (0.7 * unit, 0.2 * unit, 0.2 * unit), (0.3 * unit, 0, 0.2 * unit))
    upright.parent, arm.parent = parent, upright
    arm.rotation_euler = (math.radians(20), math.radians(-15), math.radians(10))
    return [upright, arm]


def rigged(unit: float, _: Path) -> list[bpy.types.Object]:
    """A post on two bones, under an armature that is scaled and turned as imported rigs are."""
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    lower = rig.data.edit_bones[0]
    lower.name, lower.tail = "lower", (0, 0, 10 * unit)
    upper = rig.data.edit_bones.new("upper")
    upper.head, upper.tail, upper.parent = lower.tail, (0, 0, 20 * unit), lower
    bpy.ops.object.mode_set(mode="OBJECT")
    post = box("Post", (3 * unit, 4 * unit, 20 * unit), (0, 0, 10 * unit))
    for name, side in (("lower", -1), ("upper", 1)):
        held = [vertex.index for vertex in post.data.vertices if vertex.co.z * side > 0]
        post.vertex_groups.new(name=name).add(held, 1, "REPLACE")
    post.modifiers.new("skin", "ARMATURE").object = post.parent = rig
    rig.scale, rig.rotation_euler, rig.location = (0.1, 0.1, 0.1), (math.radians(25), 0, 0.4), (unit, 0, 0)
    return [post]


def morphed(unit: float, _: Path) -> list[bpy.types.Object]:
    """A block with a shape key that is partly on."""
    block = box("Block", (unit, 0.6 * unit, unit), (0, 0, 0.5 * unit))
    block.shape_key_add(name="Basis")
    taller = block.shape_key_add(name="Taller")
    for point in taller.data:
        point.co.z += unit if point.co.z > 0 else 0
    taller.value = 0.7
    return [block]


def with_helpers(unit: float, _: Path) -> list[bpy.types.Object]:
    """A crate among larger boxes that are its collision, a coarser level and a guide."""
    for name in ("UBX_Crate_00", "UBX_Crate_00", "Crate_LOD1", "Guide-noimp"):
        box(name, (1.2 * unit, 1.2 * unit, 1.2 * unit), (0, 0, 0.5 * unit))
    return [box("Crate_LOD0", (unit, 0.9 * unit, 0.8 * unit), (0, 0, 0.5 * unit))]


# Each takes the scene's units in a metre and a folder for textures, and returns the objects that are seen.
PROPS: list[Callable[[float, Path], list[bpy.types.Object]]] = [modified, mirrored, rigged, morphed, with_helpers]
