#!/usr/bin/env bash
# Bakes the examples' setups into a folder: by default this crate's `assets`.
set -euo pipefail
cd "$(dirname "$0")/../../.."
out=${1:-crates/sdf-bevy/assets}

for prop in crate:wooden_crate pot:ceramic statue:stone barrel:wooden_barrel window:glass_window; do
  [ -d "$out/${prop%:*}" ] ||
    "${SDF:-sdf}" bake "fixtures/meshes/${prop%:*}.glb" --preset "${prop#*:}" --out "$out/${prop%:*}" >/dev/null
done
