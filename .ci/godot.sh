# shellcheck shell=bash
# Finds or installs Godot 4. Source it from the top of the repository, after tools.sh.

# Sets GODOT and GODOT_TEMPLATE, the editor and its template for exported games, unless they name the user's own.
# Debian 12 has only Godot 3, so they come from Debian's unstable suite, in a folder with all that they load.
need_godot() {
  need_debian xvfb xauth
  [ -z "${GODOT:-}" ] || return 0
  local tree=${tools:?}/godot program
  local libraries=$tree/usr/lib/x86_64-linux-gnu
  if [ ! -e "$tree/installed" ]; then
    [ "$(id -u)" = 0 ] || { echo "Set GODOT to Godot 4.4 or later and GODOT_TEMPLATE to its release template, or run as root." >&2 && return 1; }
    need_debian debootstrap
    rm -rf "$tree"
    debootstrap --variant=minbase sid "$tree" >/dev/null
    # Only what tells apt how to reach its mirror. The other files call programs that the folder lacks.
    grep -ls '^Acquire' /etc/apt/apt.conf.d/* | xargs --no-run-if-empty cp -Lt "$tree/etc/apt/apt.conf.d"
    cp -L /etc/hosts /etc/resolv.conf "$tree/etc"
    chroot "$tree" apt-get update -qq
    DEBIAN_FRONTEND=noninteractive chroot "$tree" apt-get install -qq -y --no-install-recommends godot godot-template-release \
      libgl1 libgl1-mesa-dri libglx-mesa0 libvulkan1 mesa-vulkan-drivers libx{cursor1,inerama1,i6,randr2,kbcommon0} patchelf >/dev/null
    # With the folder's own loader and libraries, they and the games that they export run outside it.
    for program in godot godot-template-release; do
      chroot "$tree" patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "/usr/bin/$program"
    done
    # These have search paths of their own, which lead out of the folder.
    chroot "$tree" find /usr/lib/x86_64-linux-gnu -type f \( -name 'libpulse*' -o -name 'libLLVM*' \) -exec patchelf --remove-rpath {} +
    touch "$tree/installed"
  fi
  export GODOT=$tree/usr/bin/godot GODOT_TEMPLATE=$tree/usr/bin/godot-template-release
  export VK_DRIVER_FILES=$tree/usr/share/vulkan/icd.d/lvp_icd.json
}

lint_gdscript() {
  local folder=$tools/gdtoolkit
  [ -x "$folder/bin/gdlint" ] || { python3 -m venv "$folder" && "$folder/bin/pip" install --quiet gdtoolkit==4.5.0; }
  (cd crates/sdf-godot && step "$folder/bin/gdlint" addon demo tests)
  # The generator lays out the profile's classes.
  git ls-files 'crates/sdf-godot/*.gd' | xargs grep -L 'xtask generate' | step xargs "$folder/bin/gdformat" --check
}

# checked COMMAND...: it prints `all ran`. Godot reports no error or warning, but one for each line `EXPECT words` before it.
checked() {
  local log=${outside:?}/godot.log status=0
  timeout 900 "$@" >"$log" 2>&1 || status=$?
  cat "$log"
  [ "$status" = 0 ] && grep -qx 'all ran' "$log" && awk '
    /^EXPECT / { if (wanted) exit 1; wanted = substr($0, 8); next }
    # These are of a screen with no graphics card, and of ticks that follow each other faster than Jolt frees its jobs.
    /V-Sync|Jolt Physics job system/ { next }
    /^(SCRIPT ERROR|ERROR|WARNING)/ { if (!wanted || !index($0, wanted)) { wanted = $0; exit 1 } wanted = "" }
    END { if (wanted) { print "Not as expected: " wanted; exit 1 } }' "$log"
}

on_screen=(xvfb-run --auto-servernum --server-args '-screen 0 1600x1000x24')

import_project() {
  # Godot crashes as it exits from the first import, unless it has loaded the extension from its start.
  mkdir -p "$1/.godot"
  echo res://addons/sdf/sdf.gdextension >"$1/.godot/extension_list.cfg"
  "$GODOT" --headless --path "$1" --import >/dev/null
}

# make_steps_project FOLDER: a new project with the add-on unzipped in it, and not yet enabled.
make_steps_project() {
  local tests=crates/sdf-godot/tests
  mkdir -p "$1"/{meshes,steps}
  unzip -q target/godot/sdf-godot.zip -d "$1"
  cp -R "$tests/editor" "$1/addons/steps"
  cp "$tests/project.godot" "$1"
  sed "s|@TEMPLATE@|$GODOT_TEMPLATE|" "$tests/export_presets.cfg" >"$1/export_presets.cfg"
  cp fixtures/meshes/{barrel,crate,pot,statue,window}.glb "$1/meshes"
  # shellcheck disable=SC2086 # It is a list.
  cp fixtures/meshes/{chest,pot}.glb ${SDF_GODOT_MESHES:-} "$1/steps"
  import_project "$1"
}

# Scripts can name the autoload only once the plugin is enabled.
add_tests() {
  mkdir -p "$1/tests"
  cp -R crates/sdf-godot/tests/{run.tscn,*.gd,play} "$1/tests"
  rm "$1/tests/demo.gd"
  printf '\n[application]\nrun/main_scene="res://tests/run.tscn"\n' >>"$1/project.godot"
}

make_demo_project() {
  unzip -q target/godot/sdf-godot-demo.zip -d "$1"
  mkdir "$1/tests"
  cp crates/sdf-godot/tests/{run.tscn,{run,kit,walker,demo}.gd} "$1/tests"
  import_project "$1"
}

# in_editor PROJECT VISIT
in_editor() { checked "${on_screen[@]}" "$GODOT" --audio-driver Dummy --path "$1" --editor --resolution 1600x1000 -- "$2"; }

# play PROJECT headless|drawn SCRIPT...
play() {
  local command=("$GODOT" --headless)
  [ "$2" = headless ] || command=("${on_screen[@]}" "$GODOT" --audio-driver Dummy)
  checked "${command[@]}" --path "$1" --fixed-fps 60 res://tests/run.tscn -- "${@:3}"
}

# play_exported PROJECT SCRIPT...
play_exported() {
  mkdir -p "$outside/game"
  "$GODOT" --headless --path "$1" --export-release Linux "$outside/game/game.x86_64" >/dev/null
  checked "$outside/game/game.x86_64" --headless --fixed-fps 60 -- "${@:2}"
}
