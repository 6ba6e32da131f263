# shellcheck shell=bash
# What the checks of the npm package share. Source it from the top of the repository.

# shellcheck source=.ci/binding.sh
source .ci/binding.sh

package=$PWD/crates/sdf-wasm
export SDF_FIXTURES=$PWD/fixtures

build_package() {
  local installed=$package/node_modules/.installed-from
  if ! cmp -s "$package/package-lock.json" "$installed"; then
    step npm --prefix "$package" ci --silent
    cp "$package/package-lock.json" "$installed"
  fi
  step build_wasm
  # Later builds of the package take it too, since this machine's own Rust may lack the target.
  export SDF_WASM=$PWD/target/cross/wasm32-unknown-unknown/release/sdf_wasm.wasm
  step npm --prefix "$package" run --silent build
}

# Installs the packed package into $outside, and compiles the examples and tests there against that package's own types.
install_outside() {
  (cd "$package" && npm pack --silent --pack-destination "$outside" >/dev/null)
  echo '{ "private": true, "type": "module" }' >"$outside/package.json"
  step npm --prefix "$outside" install --silent --offline "$outside"/sdf-wasm-*.tgz
  cp -r "$package"/{examples,test,tsconfig.json} "$outside"
  for tool in typescript @types jolt-physics playwright-core vite vite-7; do
    ln -s "$package/node_modules/$tool" "$outside/node_modules/$tool"
  done
  step node "$outside/node_modules/typescript/bin/tsc" --project "$outside"
}
