// The pot on the crate in Unreal's axes and units. Run it where `sdf bake` made `crate`, `pot` and `statue`.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <sdf.hpp>
#include <stdexcept>
#include <string>

static void check(SdfStatus status) {
    if (status != SDF_STATUS_OK) throw std::runtime_error(sdf_last_error());
}

static std::string read_file(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

static void place(SdfWorld world, SdfPropId prop, const std::string &folder, SdfVec3 position) {
    const std::string bytes = read_file(folder + "/asset.sdf"), profile = read_file(folder + "/profile.json");
    const auto *data = reinterpret_cast<const uint8_t *>(bytes.data());
    sdf::Asset asset;
    check(sdf_read_asset(data, bytes.size(), profile.c_str(), asset.out()));
    SdfPropDef def = sdf_default_prop_def(0);
    def.position = position;
    check(sdf_add_asset(world, asset, &def.asset));
    check(sdf_spawn(world, prop, &def));
}

static sdf::World make_world() {
    SdfSettings settings = sdf_default_settings(SDF_CONVENTION_UNREAL);
    settings.seed = 1;
    sdf::World world;
    check(sdf_create_world(&settings, world.out()));
    SdfLevelDef ground = sdf_default_level_def();
    ground.shape.size = {2000, 2000, 100};
    ground.position.z = -50;
    check(sdf_add_level(world, 0, &ground));
    place(world, 1, "crate", {0, 0, 0});
    place(world, 2, "pot", {27, 12, 100});
    place(world, 3, "statue", {-28, 5, 100});
    return world;
}

int main() try {
    const sdf::World world = make_world();
    SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, 120);
    hit.point = {true, {0, 40, 50}};
    hit.direction = {true, {0, -1, 0}};
    for (int tick = 0; tick < 480; tick++) {
        if (tick == 60) check(sdf_hit(world, 1, &hit, nullptr));
        check(sdf_step(world));
        SdfEventList events;
        check(sdf_drain_events(world, SDF_STREAM_ALL, &events));
        for (const SdfEvent &event : sdf::each(events))
            std::cout << event.tick << ' ' << sdf_event_name(event.kind) << ' ' << event.id.prop << '\n';
    }
    uint64_t hash;
    check(sdf_get_hash(world, &hash));
    std::cout << "cpp " << std::hex << std::setfill('0') << std::setw(16) << hash << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
