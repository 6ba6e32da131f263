#!/usr/bin/env bash
# Writes the add-on to target/godot/sdf-godot.zip, and the demo project with it to sdf-godot-demo.zip.
# Usage: crates/sdf-godot/package.sh [LIBRARY...]; with none, it builds the library for this machine.
set -euo pipefail
home=$(cd "$(dirname "$0")" && pwd)
out=$home/../../target/godot

if [ $# = 0 ]; then
  cargo build --locked --release --manifest-path "$home/Cargo.toml" --target-dir "$out"
  shopt -s nullglob
  set -- "$out"/release/*sdf_godot.{so,dylib,dll}
fi
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$out" "$stage/addons"
cp -R "$home/addon" "$stage/addons/sdf"
mkdir "$stage/addons/sdf/bin"
cp "$@" "$stage/addons/sdf/bin"
cp "$home/LICENSE" "$stage/addons/sdf"
rm -f "$out"/sdf-godot{,-demo}.zip
(cd "$stage" && zip -qr "$out/sdf-godot.zip" addons)

cp -R "$home/demo/." "$stage"
mkdir "$stage/meshes"
cp "$home"/../../fixtures/meshes/{barrel,bottle,chair,chest,crate,pot,statue,window}.glb "$stage/meshes"
(cd "$stage" && zip -qr "$out/sdf-godot-demo.zip" .)
echo "Wrote sdf-godot.zip and sdf-godot-demo.zip in $(cd "$out" && pwd)"
