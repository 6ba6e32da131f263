// Whatever is wrong with a call, it gives a status and a message, and changes nothing.
#include "kit.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define NO_WORLD(call) FAILS(call, HANDLE, "this world")
#define NO_ROOM(call) FAILS(call, ARGUMENT, "must not be null")

static const SdfVec3 UP = {0, 1, 0};

static void a_handle_that_is_no_world(SdfWorld world) {
    SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, 1);
    SdfPropDef def = sdf_default_prop_def(0);
    SdfEventList events = {(const SdfEvent *)&hit, 7};
    SdfWorld copy = {7};
    SIZED(SdfPropInfo, info);
    info.health = 7;
    NO_WORLD(sdf_step(world));
    NO_WORLD(sdf_hit(world, POT, &hit, NULL));
    NO_WORLD(sdf_spawn(world, POT, &def));
    NO_WORLD(sdf_follow(world, NULL, 0, NULL));
    NO_WORLD(sdf_drain_events(world, SDF_STREAM_ALL, &events));
    NO_WORLD(sdf_clone_world(world, &copy));
    NO_WORLD(sdf_get_prop(world, POT, &info));
    CHECK(!events.data && !events.count && !copy.handle && !info.health && info.struct_size == sizeof info);
}

static void stale_handles(SdfWorld live) {
    SdfWorld gone = empty_world(defaults());
    SdfSnapshot snapshot;
    SdfAsset asset;
    SdfAssetId id;
    OK(sdf_take_snapshot(gone, &snapshot));
    OK(sdf_with_profile(pot_asset, NULL, NULL, &asset));
    OK(sdf_destroy_world(gone) || sdf_destroy_snapshot(snapshot) || sdf_destroy_asset(asset));
    SdfWorld next = empty_world(defaults());
    const SdfWorld wrong[] = {gone, {0}, {UINT64_MAX}, {pot_asset.handle}};
    for (size_t index = 0; index < 4; index++) a_handle_that_is_no_world(wrong[index]);
    NO_WORLD(sdf_destroy_world(gone));
    NO_WORLD(sdf_destroy_world((SdfWorld){pot_asset.handle}));
    FAILS(sdf_destroy_asset(asset), HANDLE, "this asset");
    FAILS(sdf_add_asset(live, asset, &id), HANDLE, "this asset");
    FAILS(sdf_add_asset(live, (SdfAsset){live.handle}, &id), HANDLE, "this asset");
    FAILS(sdf_restore(live, snapshot), HANDLE, "this snapshot");
    FAILS(sdf_restore(live, (SdfSnapshot){live.handle}), HANDLE, "this snapshot");
    OK(sdf_destroy_world((SdfWorld){0}) || sdf_destroy_world(next));
}

static void bad_pointers(SdfWorld world) {
    SdfSettings settings = defaults();
    SdfHit hit = sdf_default_hit(SDF_POWER_MASSIVE, 999);
    SdfWorld made;
    SdfAsset asset;
    NO_ROOM(sdf_create_world(NULL, &made));
    NO_ROOM(sdf_create_world(&settings, NULL));
    NO_ROOM(sdf_take_snapshot(world, NULL));
    NO_ROOM(sdf_get_prop(world, POT, NULL));
    NO_ROOM(sdf_drain_moved(world, NULL));
    NO_ROOM(sdf_spawn(world, SPARE, NULL));
    NO_ROOM(sdf_hit(world, POT, NULL, NULL));
    NO_ROOM(sdf_attack(world, NULL, &hit, NULL));
    NO_ROOM(sdf_despawn_many(world, NULL, 2));
    NO_ROOM(sdf_join(world, NULL, 9));
    NO_ROOM(sdf_read_asset(NULL, 9, "{}", &asset));
    NO_ROOM(sdf_read_asset(NULL, 0, NULL, &asset));
    NO_ROOM(sdf_bake(NULL, &asset));
    uint64_t room[8] = {POT};
    FAILS(sdf_hit(world, POT, &hit, (SdfStruck *)((char *)room + 1)), ARGUMENT, "aligned");
    FAILS(sdf_despawn_many(world, room, (size_t)-1), ARGUMENT, "over 2 GB");
    const char *tags[] = {"fine", NULL};
    hit.tags = (SdfTextList){tags, 2};
    NO_ROOM(sdf_hit(world, POT, &hit, NULL));
    tags[1] = "\xff";
    FAILS(sdf_hit(world, POT, &hit, NULL), ARGUMENT, "UTF-8");
}

static void bad_sizes_and_enums(SdfWorld world) {
    // On the heap, where valgrind sees a byte too many.
    uint32_t *stub = malloc(8);
    const uint32_t sizes[] = {0, 8, sizeof(SdfPropDef) + 8, UINT32_MAX};
    for (size_t index = 0; index < 4; index++) {
        *stub = sizes[index];
        FAILS(sdf_spawn(world, SPARE, (SdfPropDef *)stub), ARGUMENT, "struct_size");
        FAILS(sdf_get_prop(world, POT, (SdfPropInfo *)stub), ARGUMENT, "struct_size");
    }
    free(stub);
    SdfSettings settings = sdf_default_settings((SdfConvention)9);
    SdfHit hit = sdf_default_hit((SdfPower)77, 1);
    SdfLevelDef level = sdf_default_level_def();
    level.shape.kind = (SdfShapeKind)-1;
    SdfWorld made;
    SdfEventList events;
    FAILS(sdf_create_world(&settings, &made), ARGUMENT, "convention: 9");
    FAILS(sdf_hit(world, POT, &hit, NULL), ARGUMENT, "power: 77");
    FAILS(sdf_add_level(world, 1, &level), ARGUMENT, "shape.kind");
    FAILS(sdf_drain_events(world, (SdfStream)3, &events), ARGUMENT, "stream: 3");
    FAILS(sdf_set_physics(world, POT, (SdfPhysicsOverride)3), ARGUMENT, "physics: 3");
    CHECK(!strcmp(sdf_event_name((SdfEventKind)999), "unknown"));
}

static void bad_values(SdfWorld world) {
    const float odd[] = {NAN, INFINITY, -INFINITY};
    for (size_t index = 0; index < 3; index++) {
        const SdfVec3 nowhere = {0, odd[index], 0};
        SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, odd[index]);
        SdfProbe ray = sdf_default_ray(nowhere, UP, 1);
        SdfTouchList touches;
        SdfDebugLineList lines;
        FAILS(sdf_hit(world, POT, &hit, NULL), VALUE, "damage");
        FAILS(sdf_move_prop(world, POT, nowhere, NULL, true), VALUE, "position");
        FAILS(sdf_push(world, POT, nowhere, NULL), VALUE, "impulse");
        FAILS(sdf_query(world, &ray, &touches), VALUE, "origin");
        FAILS(sdf_get_debug_lines(world, (SdfBounds){nowhere, UP}, &lines), VALUE, "bounds");
        SdfFrame frame;
        OK(sdf_advance_clock(world, odd[index], &frame));
        CHECK(frame.ticks <= 15 && isfinite(frame.blend));
    }
    SdfSettings settings = defaults();
    SdfWorld made;
    settings.threads = 2;
    FAILS(sdf_create_world(&settings, &made), VALUE, "threads");

    SdfPropDef defs[] = {sdf_default_prop_def(prop_of(world, POT).asset), sdf_default_prop_def(5)};
    const SdfPropId ids[] = {8, 9};
    FAILS(sdf_spawn(world, POT, defs), DUPLICATE_ID, "2");
    FAILS(sdf_spawn_many(world, ids, 2, defs, 1), ARGUMENT, "1 for 2 ids");
    FAILS(sdf_spawn_many(world, ids, 2, defs, 2), UNKNOWN_ID, "asset");
    FAILS(sdf_despawn(world, 8), UNKNOWN_ID, "8");
    FAILS(sdf_remove_asset(world, defs[0].asset), WRONG_STATE, "prop");
    defs[0].rotation.w = 0;
    FAILS(sdf_spawn(world, SPARE, defs), VALUE, "rotation");

    SdfLevelDef level = sdf_default_level_def();
    const SdfVec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
    const float heights[5] = {0};
    level.shape.kind = SDF_SHAPE_KIND_MESH;
    level.shape.points = (SdfVec3List){points, 3};
    level.shape.triangles = (SdfTriangleList){&(SdfTriangle){0, 1, 3}, 1};
    FAILS(sdf_add_level(world, 1, &level), VALUE, "mesh.triangles");
    level.shape.kind = SDF_SHAPE_KIND_HEIGHTFIELD;
    level.shape.heights = (SdfFloatList){heights, 5};
    level.shape.extent = (SdfVec2){1, 1};
    for (; level.shape.columns < 7; level.shape.columns++)
        FAILS(sdf_add_level(world, 1, &level), VALUE, level.shape.columns ? "heights" : "columns");
}

static void bad_bytes(SdfWorld world) {
    SdfByteList baked, save, joining;
    SdfSnapshot snapshot;
    SdfAsset asset;
    SIZED(SdfLoadReport, report);
    SIZED(SdfReplay, replay);
    OK(sdf_get_asset_bytes(pot_asset, &baked) || sdf_save(world, true, &save));
    OK(sdf_take_snapshot(world, &snapshot) || sdf_get_snapshot_bytes(snapshot, true, &joining));
    for (size_t eighths = 0; eighths < 8; eighths++) {
        FAILS(sdf_read_asset(baked.data, baked.count * eighths / 8, "{}", &asset), ASSET, "SDF-ASSET");
        FAILS(sdf_load(world, save.data, save.count * eighths / 8, &report), STORED, "SDF-STORED");
        FAILS(sdf_join(world, joining.data, joining.count * eighths / 8), STORED, "SDF-STORED");
    }
    FAILS(sdf_replay(save.data, save.count, &replay), STORED, "SDF-STORED");
    FAILS(sdf_read_asset(baked.data, baked.count, "{", &asset), SYNTAX, "SDF-INPUT");
    FAILS(sdf_with_profile(pot_asset, NULL, "{\"max_helth\": 1}", &asset), SYNTAX, "max_health");
    FAILS(sdf_with_profile(pot_asset, "cheese", NULL, &asset), SYNTAX, "cheese");
    OK(sdf_destroy_snapshot(snapshot));
}

static void *step_until_gone(void *world) {
    SdfStatus status;
    while ((status = sdf_step(*(SdfWorld *)world)) == SDF_STATUS_OK) sched_yield();
    return status == SDF_STATUS_HANDLE && said("this world") ? world : NULL;
}

static void a_world_destroyed_under_another_thread(void) {
    SdfWorld world = pot_on_crate(defaults());
    FAILS(sdf_despawn(world, 8), UNKNOWN_ID, "8");
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, step_until_gone, &world));
    for (uint64_t tick = 0; tick < 3 && sdf_get_tick(world, &tick) == SDF_STATUS_OK;) sched_yield();
    OK(sdf_destroy_world(world));
    void *ended_well;
    CHECK(!pthread_join(thread, &ended_well) && ended_well);
    // Each thread has its own message.
    CHECK(said("no prop 8"));
}

void test_misuse(void) {
    SdfWorld world = pot_on_crate(defaults());
    const uint64_t before = hash_of(world);
    stale_handles(world);
    bad_pointers(world);
    bad_sizes_and_enums(world);
    bad_values(world);
    bad_bytes(world);
    SdfEventList events;
    OK(sdf_drain_events(world, SDF_STREAM_ALL, &events));
    CHECK(hash_of(world) == before && events.count == 0);
    OK(sdf_destroy_world(world));
    a_world_destroyed_under_another_thread();
}
