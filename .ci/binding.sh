# shellcheck shell=bash
# What the checks of all bindings share. Source it from the top of the repository.

# shellcheck source=.ci/tools.sh
source .ci/tools.sh
need_debian jq shellcheck

root=$PWD
built=${CARGO_TARGET_DIR:-$root/target}/release
# A folder away from the checkout, to install into and to run in.
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# Bakes the pot on the crate's setups into $outside, and keeps what the command makes of that scene.
bake_props() {
  local prop
  for prop in crate:wooden_crate pot:ceramic statue:stone; do
    "$built/sdf" bake "$root/fixtures/meshes/${prop%:*}.glb" --preset "${prop#*:}" --out "$outside/${prop%:*}" >/dev/null
  done
  "$built/sdf" run "$root/fixtures/scenes/pot_on_crate.json" --json >"$outside/expected.json"
}

# check_scene NAME FORM COMMAND...: the command prints the events of `sdf run`, and then NAME and its hash.
# FORM is `json` for whole events, or `words` for a line of tick, type and prop.
check_scene() {
  local name=$1 form=$2 printed=$outside/printed
  shift 2
  (cd "$outside" && "$@") >"$printed"
  # `sdf run` lists the events of pieces apart from the rest.
  local of_piece='"type":"piece_|^[0-9]+ piece_' line='"\(.tick) \(.type) \(.prop)"'
  { sed -E "\$d; /$of_piece/d" "$printed" && sed -En "/$of_piece/p" "$printed"; } >"$outside/found"
  if [ "$form" = json ]; then
    step diff <(jq --slurp --sort-keys . "$outside/found") <(jq --sort-keys '.events + .debris_events' "$outside/expected.json")
  else
    step diff "$outside/found" <(jq -r "(.events + .debris_events)[] | $line" "$outside/expected.json")
  fi
  step diff <(tail -1 "$printed") <(jq -r --arg name "$name" '"\($name) \(.hash)"' "$outside/expected.json")
  tail -1 "$printed"
}

# check_excerpts PAGE LANGUAGE FILE...: the page has blocks in that language, and each is in one of the files.
check_excerpts() {
  local page=$1 language=$2
  shift 2
  jq --null-input --rawfile page "$page" --rawfile code <(cat "$@") --arg language "$language" --arg name "$page" '
    def flat: split("\n") | map(sub("^[ \t]+"; "")) | join("\n");
    ($code | flat) as $code
    | [$page | flat | split("\n```\($language)\n")[1:][] | split("```")[0]]
    | if . == [] then error("\($name) has no \($language) block") else .[] end
    | select(. as $block | $code | contains($block) | not)
    | error("\($name) has a block that is in no example:\n\(.)")'
}

# Installs the C library into $outside/sdf, as its manual says to.
install_library() {
  need_debian cmake pkg-config
  build_release
  # Alone, since the rest of the workspace would turn on threads in it.
  step cargo build --locked --release --package sdf-ffi --features bake
  step cmake -S crates/sdf-ffi -B "$outside/package" -DSDF_BUILT="$built" -DCMAKE_INSTALL_LIBDIR=lib --log-level=WARNING
  step cmake --install "$outside/package" --prefix "$outside/sdf"
}

# build_example TARGET: builds one of the C library's examples against the installed package.
build_example() {
  local strict='-Wall -Wextra -Wpedantic -Werror'
  cp -r crates/sdf-ffi/examples "$outside"
  step cmake -S "$outside/examples" -B "$outside/build" -DCMAKE_PREFIX_PATH="$outside/sdf" \
    -DCMAKE_C_FLAGS="-std=c99 $strict" -DCMAKE_CXX_FLAGS="-std=c++11 $strict"
  step cmake --build "$outside/build" --target "$1"
}

# An error or a leak fails it.
under_valgrind() {
  valgrind --quiet --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=all --show-leak-kinds=all \
    --suppressions="$root/crates/sdf-ffi/valgrind.supp" "$@"
}
