"""Exports props from Blender in every format, passes them through optimisers, and bakes each file.

A bake must have the bounds that Blender shows, and those that Blender reads back from the file.
Usage: check.py SDF NODE_BIN FOLDER
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

from props import PROPS

Bounds = NDArray[np.float64]

# Of the prop's longest side, and of its mass.
TOLERANCE = 0.01
OPTIMISERS = {
    "pack": ["gltfpack", "-kn", "-i", "{source}", "-o", "{out}"],
    "packed": ["gltfpack", "-kn", "-cc", "-i", "{source}", "-o", "{out}"],
    "draco": ["gltf-transform", "draco", "{source}", "{out}"],
    "meshopt": ["gltf-transform", "meshopt", "{source}", "{out}"],
    "webp": ["gltf-transform", "webp", "{source}", "{out}"],
}


@dataclass
class Export:
    path: Path
    # What the format cannot say, and so a flag must.
    flags: list[str]
    metres_per_unit: float


def bounds_of(objects: list[bpy.types.Object]) -> Bounds:
    """The lowest and the highest corner as they are shown, in the scene's units with Z up."""
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [each.evaluated_get(graph) for each in objects]
    points = np.array([each.matrix_world @ vertex.co for each in shown for vertex in each.to_mesh().vertices])
    return np.array([points.min(axis=0), points.max(axis=0)])


def read_back(path: Path) -> Bounds:
    """The bounds of what Blender imports, without the meshes that are named as helpers."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True, guess_original_bind_pose=False)
    else:
        importers = {".fbx": bpy.ops.import_scene.fbx, ".obj": bpy.ops.wm.obj_import, ".stl": bpy.ops.wm.stl_import}
        importers[path.suffix](filepath=str(path))

    def is_helper(each: bpy.types.Object | None) -> bool:
        return each is not None and (
            any(mark in each.name for mark in ("UBX", "LOD1", "noimp")) or is_helper(each.parent)
        )

    return bounds_of([each for each in bpy.data.objects if each.type == "MESH" and not is_helper(each)])


def exports(stem: Path, seen: list[bpy.types.Object], metres_per_unit: float) -> Iterator[Export]:
    """Only FBX carries the scene's unit. STL has no names, so only what is seen goes into it."""
    scale = ["--source-scale", str(metres_per_unit)]
    # Applying modifiers would drop the shape keys.
    applies = not bpy.data.shape_keys
    for name, is_compressed in ((".glb", False), ("_blender_draco.glb", True)):
        path = Path(f"{stem}{name}")
        bpy.ops.export_scene.gltf(
            filepath=str(path), export_apply=applies, export_draco_mesh_compression_enable=is_compressed
        )
        yield Export(path, scale, metres_per_unit)
    styles: dict[str, dict[str, object]] = {
        "": {},
        "_units": {"apply_scale_options": "FBX_SCALE_UNITS", "path_mode": "COPY", "embed_textures": True},
        "_z_up": {"axis_up": "Z", "axis_forward": "Y"},
    }
    for name, style in styles.items():
        path = Path(f"{stem}{name}.fbx")
        bpy.ops.export_scene.fbx(filepath=str(path), **style)
        yield Export(path, [], 1)
    bpy.ops.wm.obj_export(filepath=f"{stem}.obj")
    yield Export(Path(f"{stem}.obj"), scale, metres_per_unit)
    for each in bpy.data.objects:
        each.select_set(each in seen)
    for name, is_text in ((".stl", False), ("_text.stl", True)):
        bpy.ops.wm.stl_export(filepath=f"{stem}{name}", ascii_format=is_text, export_selected_objects=True)
        yield Export(Path(f"{stem}{name}"), [*scale, "--up-axis", "z"], metres_per_unit)


def run(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"FAIL {' '.join(command)}\n{done.stdout}{done.stderr}")
    return done.stdout


def optimised(plain: Export, node_bin: Path) -> Iterator[Export]:
    for name, (program, *arguments) in OPTIMISERS.items():
        out = plain.path.with_stem(f"{plain.path.stem}_{name}")
        run([str(node_bin / program), *(part.format(source=plain.path, out=out) for part in arguments)])
        yield Export(out, plain.flags, plain.metres_per_unit)


def faults_of(export: Export, shown: Bounds, sdf: str, masses: list[float]) -> Iterator[str]:
    """`masses` has those of the prop's earlier files, and gains this one's."""
    out = export.path.with_name(export.path.name.replace(".", "_"))
    flags = ["--preset", "generic", "--pieces", "6", "--second-level-pieces", "2", "--json", *export.flags]
    setup = json.loads(run([sdf, "bake", str(export.path), "--out", str(out), *flags]))["setups"][0]
    yield from setup["warnings"]
    masses.append(setup["mass"])
    if abs(masses[-1] / masses[0] - 1) > TOLERANCE:
        yield f"it weighs {masses[-1]} kg, and the GLB {masses[0]} kg"
    references = {"the scene": shown}
    # Blender cannot read meshopt.
    if b"meshopt_compression" not in export.path.read_bytes():
        references["the file read back"] = read_back(export.path) * export.metres_per_unit
    fragments = out / "fragments.glb"
    baked = read_back(fragments)
    for name, expected in references.items():
        if np.abs(baked - expected).max() > TOLERANCE * np.ptp(expected, axis=0).max():
            yield f"its bounds are {baked.tolist()}, and those of {name} {expected.tolist()}"
    if export.path.stem.startswith("modified") and export.path.suffix != ".stl":
        yield from (
            f"it has no {field}"
            for field in ("baseColorTexture", "normalTexture", "TANGENT")
            if field.encode() not in fragments.read_bytes()
        )
    if export.path.stem.startswith("with_helpers") and export.path.suffix != ".stl" and setup["hulls"] != 2:
        yield f"it has {setup['hulls']} hulls for 2"


def main(sdf: str, node_bin: Path, folder: Path) -> None:
    files, faults = 0, []
    for model in PROPS:
        for unit, metres_per_unit in (("m", 1.0), ("cm", 0.01)):
            bpy.ops.wm.read_factory_settings(use_empty=True)
            bpy.context.scene.unit_settings.scale_length = metres_per_unit
            seen = model(1 / metres_per_unit, folder)
            shown = bounds_of(seen) * metres_per_unit
            written = list(exports(folder / f"{model.__name__}_{unit}", seen, metres_per_unit))
            masses: list[float] = []
            for export in [*written, *optimised(written[0], node_bin)]:
                faults += [f"{export.path.name}: {fault}" for fault in faults_of(export, shown, sdf, masses)]
                files += 1
    print(*faults, f"{files} files baked, with {len(faults)} faults", sep="\n", file=sys.stderr)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
