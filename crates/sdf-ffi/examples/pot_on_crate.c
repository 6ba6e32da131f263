// A crate is smashed under a pot and a statue. The pot shatters where it lands, and the statue survives.
// Run it where `sdf bake` made the folders `crate`, `pot` and `statue`.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sdf.h>

// A game picks its own ids, so that they are the same in saves and on other peers.
enum { FLOOR = 0 };
enum { CRATE = 1, POT = 2, STATUE = 3 };

// There are 60 ticks in a second. The props get one second to settle, and the pieces seven.
enum { HIT_TICK = 60, LAST_TICK = 480 };

// A call that fails changes nothing, so a game could go on. This program stops.
static void or_exit(SdfStatus status) {
    if (status != SDF_STATUS_OK) {
        fprintf(stderr, "%s\n", sdf_last_error());
        exit(EXIT_FAILURE);
    }
}

typedef struct {
    char *bytes; // A zero follows them, so that they can be used as text. The caller frees them.
    size_t size;
} Contents;

static void cannot_read(const char *path) {
    perror(path);
    exit(EXIT_FAILURE);
}

static Contents read_file(const char *folder, const char *name) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file) cannot_read(path);

    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    if (size < 0) cannot_read(path);
    rewind(file);

    Contents contents;
    contents.size = (size_t)size;
    contents.bytes = calloc(contents.size + 1, 1);
    if (!contents.bytes || fread(contents.bytes, 1, contents.size, file) != contents.size) cannot_read(path);
    fclose(file);
    return contents;
}

static SdfWorld make_world(void) {
    SdfSettings settings = sdf_default_settings(SDF_CONVENTION_GLTF);
    settings.seed = 1;
    SdfWorld world;
    or_exit(sdf_create_world(&settings, &world));

    // A box is centred on its position, so this puts the top of the floor at height 0.
    SdfLevelDef ground = sdf_default_level_def();
    ground.shape.size = (SdfVec3){20, 1, 20};
    ground.position.y = -0.5f;
    or_exit(sdf_add_level(world, FLOOR, &ground));
    return world;
}

// Adds the asset that was baked into `folder`, and spawns one prop of it.
static void place(SdfWorld world, SdfPropId prop, const char *folder, SdfVec3 position) {
    Contents geometry = read_file(folder, "asset.sdf");
    Contents profile = read_file(folder, "profile.json");
    SdfAsset asset;
    or_exit(sdf_read_asset((const uint8_t *)geometry.bytes, geometry.size, profile.bytes, &asset));

    SdfAssetId asset_id;
    or_exit(sdf_add_asset(world, asset, &asset_id));
    or_exit(sdf_destroy_asset(asset));

    SdfPropDef def = sdf_default_prop_def(asset_id);
    def.position = position;
    or_exit(sdf_spawn(world, prop, &def));

    // SDF keeps no pointer that it is given.
    free(geometry.bytes);
    free(profile.bytes);
}

// A heavy blow to the front of the crate, with more damage than the crate has health.
static void smash_crate(SdfWorld world) {
    SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, 120);
    hit.point = (SdfOptionalVec3){.present = true, .value = {0, 0.5f, 0.4f}};
    hit.direction = (SdfOptionalVec3){.present = true, .value = {0, 0, -1}};
    or_exit(sdf_hit(world, CRATE, &hit, NULL));
}

// The list is lent until the next call that drains events, so there is nothing to free.
static void print_events(SdfWorld world) {
    SdfEventList events;
    or_exit(sdf_drain_events(world, SDF_STREAM_ALL, &events));
    for (size_t index = 0; index < events.count; index++) {
        const SdfEvent *event = &events.data[index];
        printf("%" PRIu64 " %s %" PRIu64 "\n", event->tick, sdf_event_name(event->kind), event->id.prop);
    }
}

int main(void) {
    SdfWorld world = make_world();

    // The crate is 1 m high.
    place(world, CRATE, "crate", (SdfVec3){0, 0, 0});
    place(world, POT, "pot", (SdfVec3){0.27f, 1, 0.12f});
    place(world, STATUE, "statue", (SdfVec3){-0.28f, 1, 0.05f});

    for (int tick = 0; tick < LAST_TICK; tick++) {
        if (tick == HIT_TICK) smash_crate(world);
        or_exit(sdf_step(world));
        print_events(world);
    }

    // The same scene gives this hash on every platform, and in every language.
    uint64_t hash;
    or_exit(sdf_get_hash(world, &hash));
    printf("c %016" PRIx64 "\n", hash);

    or_exit(sdf_destroy_world(world));
    return EXIT_SUCCESS;
}
