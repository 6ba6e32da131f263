// A crate is smashed under a pot and a statue, in Unreal's convention: centimetres, with Z up.
// Run it where `sdf bake` made the folders `crate`, `pot` and `statue`.

#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>

#include <sdf.hpp>

// A game picks its own ids, so that they are the same in saves and on other peers.
constexpr SdfLevelId FLOOR = 0;
constexpr SdfPropId CRATE = 1;
constexpr SdfPropId POT = 2;
constexpr SdfPropId STATUE = 3;

// There are 60 ticks in a second. The props get one second to settle, and the pieces seven.
constexpr int HIT_TICK = 60;
constexpr int LAST_TICK = 480;

// SDF itself throws nothing, so an engine without exceptions can handle a status in its own way.
static void or_exit(SdfStatus status) {
    if (status != SDF_STATUS_OK) throw std::runtime_error(sdf_last_error());
}

static std::string read_file(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path);
    return std::string(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
}

// An `sdf::World` destroys its handle when it goes out of scope.
static sdf::World make_world() {
    SdfSettings settings = sdf_default_settings(SDF_CONVENTION_UNREAL);
    settings.seed = 1;
    sdf::World world;
    or_exit(sdf_create_world(&settings, world.out()));

    // A box is centred on its position, so this puts the top of the floor at height 0.
    SdfLevelDef ground = sdf_default_level_def();
    ground.shape.size = {2000, 2000, 100};
    ground.position.z = -50;
    or_exit(sdf_add_level(world, FLOOR, &ground));
    return world;
}

// Adds the asset that was baked into `folder`, and spawns one prop of it.
static void place(SdfWorld world, SdfPropId prop, const std::string &folder, SdfVec3 position) {
    const std::string geometry = read_file(folder + "/asset.sdf");
    const std::string profile = read_file(folder + "/profile.json");
    const auto *bytes = reinterpret_cast<const uint8_t *>(geometry.data());
    sdf::Asset asset;
    or_exit(sdf_read_asset(bytes, geometry.size(), profile.c_str(), asset.out()));

    // The world keeps its own share of the asset, so ours may go out of scope.
    SdfAssetId asset_id;
    or_exit(sdf_add_asset(world, asset, &asset_id));

    SdfPropDef def = sdf_default_prop_def(asset_id);
    def.position = position;
    or_exit(sdf_spawn(world, prop, &def));
}

// A heavy blow to the front of the crate, with more damage than the crate has health.
static void smash_crate(SdfWorld world) {
    SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, 120);
    hit.point.present = true;
    hit.point.value = {0, 40, 50};
    hit.direction.present = true;
    hit.direction.value = {0, -1, 0};
    or_exit(sdf_hit(world, CRATE, &hit, nullptr));
}

static void print_events(SdfWorld world) {
    SdfEventList events;
    or_exit(sdf_drain_events(world, SDF_STREAM_ALL, &events));
    for (const SdfEvent &event : sdf::each(events)) {
        std::cout << event.tick << ' ' << sdf_event_name(event.kind) << ' ' << event.id.prop << '\n';
    }
}

static void play() {
    const sdf::World world = make_world();

    // The crate is 100 cm high.
    place(world, CRATE, "crate", {0, 0, 0});
    place(world, POT, "pot", {27, 12, 100});
    place(world, STATUE, "statue", {-28, 5, 100});

    for (int tick = 0; tick < LAST_TICK; tick++) {
        if (tick == HIT_TICK) smash_crate(world);
        or_exit(sdf_step(world));
        print_events(world);
    }

    // The same scene gives this hash on every platform, in every language and in every convention.
    uint64_t hash;
    or_exit(sdf_get_hash(world, &hash));
    std::cout << "cpp " << std::hex << std::setfill('0') << std::setw(16) << hash << '\n';
}

int main() {
    try {
        play();
        return 0;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
