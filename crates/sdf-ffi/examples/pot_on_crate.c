// A crate is smashed under a pot and a statue. Run it where `sdf bake` made `crate`, `pot` and `statue`.
#include <inttypes.h>
#include <sdf.h>
#include <stdio.h>
#include <stdlib.h>
#define TRY(call) ((call) == SDF_STATUS_OK ? (void)0 : (fprintf(stderr, "%s\n", sdf_last_error()), exit(1)))

static size_t read_file(const char *path, void *into, size_t room) {
    FILE *file = fopen(path, "rb");
    size_t count = file ? fread(into, 1, room, file) : 0;
    if (!file || fclose(file)) perror(path), exit(1);
    return count;
}
static void place(SdfWorld world, SdfPropId prop, const char *baked, const char *profile, SdfVec3 position) {
    static uint8_t bytes[1 << 24];
    static char json[1 << 16];
    json[read_file(profile, json, sizeof json - 1)] = 0;
    SdfAsset asset;
    TRY(sdf_read_asset(bytes, read_file(baked, bytes, sizeof bytes), json, &asset));
    SdfPropDef def = sdf_default_prop_def(0);
    def.position = position;
    TRY(sdf_add_asset(world, asset, &def.asset) || sdf_spawn(world, prop, &def) || sdf_destroy_asset(asset));
}
int main(void) {
    SdfSettings settings = sdf_default_settings(SDF_CONVENTION_GLTF);
    settings.seed = 1;
    SdfLevelDef ground = sdf_default_level_def();
    ground.shape.size = (SdfVec3){20, 1, 20};
    ground.position.y = -0.5f;
    SdfWorld world;
    TRY(sdf_create_world(&settings, &world) || sdf_add_level(world, 0, &ground));
    place(world, 1, "crate/asset.sdf", "crate/profile.json", (SdfVec3){0, 0, 0});
    place(world, 2, "pot/asset.sdf", "pot/profile.json", (SdfVec3){0.27f, 1, 0.12f});
    place(world, 3, "statue/asset.sdf", "statue/profile.json", (SdfVec3){-0.28f, 1, 0.05f});
    SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, 120);
    hit.point = (SdfOptionalVec3){true, {0, 0.5f, 0.4f}};
    hit.direction = (SdfOptionalVec3){true, {0, 0, -1}};
    for (int tick = 0; tick < 480; tick++) {
        if (tick == 60) TRY(sdf_hit(world, 1, &hit, NULL));
        SdfEventList events;
        TRY(sdf_step(world) || sdf_drain_events(world, SDF_STREAM_ALL, &events));
        for (size_t index = 0; index < events.count; index++) {
            const SdfEvent *event = &events.data[index];
            printf("%" PRIu64 " %s %" PRIu64 "\n", event->tick, sdf_event_name(event->kind), event->id.prop);
        }
    }
    uint64_t hash;
    TRY(sdf_get_hash(world, &hash) || sdf_destroy_world(world));
    printf("c %016" PRIx64 "\n", hash);
}
