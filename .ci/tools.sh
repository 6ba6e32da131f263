# shellcheck shell=bash
# Installs what the checks need, once. Source it from the top of the repository.

tools=${SDF_TOOLS:-$PWD/target/tools}

step() { printf '\n== %s\n' "$*" && "$@"; }

# need_debian PACKAGE...
need_debian() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
  fi
}

# need_conda NAME PACKAGE...: installs them from conda-forge into $tools/NAME.
need_conda() {
  local folder=$tools/$1
  shift
  if [ "$(cat "$folder/installed" 2>/dev/null)" != "$*" ]; then
    command -v micromamba >/dev/null || { echo "Install micromamba, which fetches: $*" >&2 && return 1; }
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@" >&2
    echo "$*" >"$folder/installed"
  fi
}

# Cargo of the oldest Rust that we support, for other targets. It builds into target/cross.
cross_cargo() {
  need_conda rust rust=1.94.0 rust-src=1.94.0 rust-std-{wasm32-unknown-unknown,aarch64-unknown-linux-gnu}=1.94.0
  RUSTC=$tools/rust/bin/rustc CARGO_TARGET_DIR=$PWD/target/cross "$tools/rust/bin/cargo" "$@"
}

# The one release build that the checks share. Its physics runs on threads; that of the tests and the bindings does not.
# Always name the same packages: others would turn on other features, and Cargo would build it all again.
release=(--locked --release --package=sdf-{benches,cli,fixtures,rollback,sim} --features sdf-cli/parallel)
build_release() { step cargo build "${release[@]}" --lib --bins --example={collision,outcomes,pot_on_crate,server,settling}; }

# The npm package's half and the program that prints the hashes, together, so that what they share compiles once.
build_wasm() {
  cross_cargo build --locked --release --target wasm32-unknown-unknown \
    --package sdf-wasm --package sdf-fixtures --lib --example outcomes
}

# check_licences MANIFEST [RULES]: all that is linked is under a licence of the rules, or of .deny.toml, and comes from crates.io.
check_licences() {
  need_conda deny cargo-deny=0.19.0
  "$tools/deny/bin/cargo-deny" --locked --manifest-path "$1" check --config "${2:-.deny.toml}" licenses sources
}
