#include "kit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SdfAsset crate_asset, pot_asset;
static int checks, failures;

void check(bool truth, const char *text, const char *file, int line) {
    checks++;
    if (truth) return;
    failures++;
    fprintf(stderr, "%s:%d: %s\n    the last error: %s\n", file, line, text, sdf_last_error());
}

bool said(const char *words) { return strstr(sdf_last_error(), words) != NULL; }

bool near(float value, float expected) {
    return fabsf(value - expected) <= 0.01f * fmaxf(1, fabsf(expected));
}

static size_t read_file(const char *path, void *into, size_t room) {
    FILE *file = fopen(path, "rb");
    size_t count = file ? fread(into, 1, room, file) : 0;
    if (!file || fclose(file)) perror(path), exit(1);
    return count;
}

static SdfAsset read_asset(const char *baked, const char *profile) {
    static uint8_t bytes[1 << 22];
    static char json[1 << 16];
    json[read_file(profile, json, sizeof json - 1)] = 0;
    SdfAsset asset;
    OK(sdf_read_asset(bytes, read_file(baked, bytes, sizeof bytes), json, &asset));
    return asset;
}

SdfSettings defaults(void) { return sdf_default_settings(SDF_CONVENTION_GLTF); }

SdfWorld empty_world(SdfSettings settings) {
    SdfWorld world;
    SdfAssetId id;
    OK(sdf_create_world(&settings, &world));
    OK(sdf_add_asset(world, crate_asset, &id));
    OK(sdf_add_asset(world, pot_asset, &id));
    return world;
}

SdfAssetId place(SdfWorld world, SdfPropId prop, SdfAsset asset, SdfVec3 position) {
    SdfPropDef def = sdf_default_prop_def(0);
    def.position = position;
    OK(sdf_add_asset(world, asset, &def.asset));
    OK(sdf_spawn(world, prop, &def));
    return def.asset;
}

SdfWorld pot_on_crate(SdfSettings settings) {
    SdfWorld world = empty_world(settings);
    SdfLevelDef floor = sdf_default_level_def();
    floor.shape.size = (SdfVec3){20, 1, 20};
    floor.position.y = -0.5f;
    OK(sdf_add_level(world, 0, &floor));
    place(world, CRATE, crate_asset, (SdfVec3){0, 0, 0});
    place(world, POT, pot_asset, (SdfVec3){0, 1, 0});
    return world;
}

void smash(SdfWorld world, SdfPropId prop) {
    SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, 120);
    SdfStruck struck;
    OK(sdf_hit(world, prop, &hit, &struck));
    CHECK(struck.prop == prop && struck.outcome == SDF_OUTCOME_KIND_DESTROYED);
}

void run(SdfWorld world, int ticks) {
    while (ticks--) OK(sdf_step(world));
}

uint64_t hash_of(SdfWorld world) {
    uint64_t hash;
    OK(sdf_get_hash(world, &hash));
    return hash;
}

SdfPropInfo prop_of(SdfWorld world, SdfPropId prop) {
    SIZED(SdfPropInfo, info);
    OK(sdf_get_prop(world, prop, &info));
    return info;
}

const SdfEvent *find(SdfEventList events, SdfEventKind kind) {
    for (size_t index = 0; index < events.count; index++)
        if (events.data[index].kind == kind) return &events.data[index];
    fprintf(stderr, "there is no %s among %zu events\n", sdf_event_name(kind), events.count);
    exit(1);
}

int main(void) {
    CHECK(sdf_version() == SDF_VERSION && !*sdf_last_error());
    crate_asset = read_asset("crate/asset.sdf", "crate/profile.json");
    pot_asset = read_asset("pot/asset.sdf", "pot/profile.json");
    test_misuse();
    test_assets();
    test_play();
    test_multiplayer();
    OK(sdf_destroy_asset(crate_asset));
    OK(sdf_destroy_asset(pot_asset));
    printf("%d of %d checks failed\n", failures, checks);
    return failures > 0;
}
