// Rollback, recordings, late join, server-led play and the sync test.
#include "kit.h"

#include <stdlib.h>
#include <string.h>

static SdfSettings without_debris(SdfAuthority authority) {
    SdfSettings settings = defaults();
    settings.authority = authority;
    settings.debris = SDF_DEBRIS_MODE_OFF;
    return settings;
}

static void join(SdfWorld late, SdfWorld world) {
    SdfSnapshot snapshot;
    SdfByteList bytes;
    OK(sdf_take_snapshot(world, &snapshot));
    OK(sdf_get_snapshot_bytes(snapshot, true, &bytes));
    OK(sdf_join(late, bytes.data, bytes.count));
    OK(sdf_destroy_snapshot(snapshot));
}

static void a_rollback_a_clone_a_late_peer_and_a_replay_agree(void) {
    SdfSettings settings = without_debris(SDF_AUTHORITY_PEER);
    SdfWorld late = empty_world(settings), clone;
    settings.record = true;
    SdfWorld world = pot_on_crate(settings);
    smash(world, CRATE);
    run(world, 10);
    SdfSnapshot snapshot;
    uint64_t tick, hash;
    OK(sdf_take_snapshot(world, &snapshot) || sdf_clone_world(world, &clone));
    OK(sdf_get_snapshot_tick(snapshot, &tick) || sdf_get_snapshot_hash(snapshot, &hash));
    smash(world, POT);
    OK(sdf_restore(world, snapshot) || sdf_destroy_snapshot(snapshot));
    CHECK(tick == 10 && hash == hash_of(world) && !prop_of(world, POT).destroyed);
    join(late, world);
    run(world, 40), run(late, 40), run(clone, 40);
    CHECK(prop_of(late, POT).destroyed && hash_of(late) == hash_of(world) &&
          hash_of(clone) == hash_of(world));

    SdfByteList bytes;
    SIZED(SdfReplay, replay);
    FAILS(sdf_get_recording(late, 0, &bytes), WRONG_STATE, "record");
    OK(sdf_get_recording(world, 0, &bytes) || sdf_replay(bytes.data, bytes.count, &replay));
    CHECK(replay.ticks == 50 && replay.hash == hash_of(world) && !replay.first_difference.present);
    CHECK(replay.simulation_version == sdf_simulation_version());
    OK(sdf_destroy_world(world) || sdf_destroy_world(late) || sdf_destroy_world(clone));
}

static void a_client_follows_its_server_in_any_order(void) {
    SdfWorld server = pot_on_crate(without_debris(SDF_AUTHORITY_SERVER));
    SdfWorld client = empty_world(without_debris(SDF_AUTHORITY_CLIENT));
    SIZED(SdfSettings, settings);
    OK(sdf_get_settings(client, &settings));
    CHECK(settings.authority == SDF_AUTHORITY_CLIENT);
    join(client, server);
    smash(server, CRATE);
    SdfByteList first, second;
    uint32_t waiting;
    OK(sdf_take_update(server, &first));
    uint8_t *delayed = memcpy(malloc(first.count), first.data, first.count);
    run(server, 50);
    OK(sdf_take_update(server, &second) || sdf_follow(client, second.data, second.count, &waiting));
    CHECK(waiting == 1 && !prop_of(client, CRATE).destroyed);
    FAILS(sdf_follow(client, delayed, first.count - 1, NULL), STORED, "SDF-STORED");
    OK(sdf_follow(client, delayed, first.count, &waiting));
    CHECK(waiting == 0 && prop_of(client, POT).destroyed && hash_of(client) == hash_of(server));
    FAILS(sdf_reset(client, POT), WRONG_STATE, "send it to the server");
    FAILS(sdf_take_update(client, &second), WRONG_STATE, "server");
    FAILS(sdf_start_sync_test(server), WRONG_STATE, "peer");

    SdfWorld stranger = pot_on_crate(without_debris(SDF_AUTHORITY_SERVER));
    for (int count = 0; count < 3; count++) OK(sdf_step(stranger) || sdf_take_update(stranger, &second));
    FAILS(sdf_follow(client, second.data, second.count, NULL), OUT_OF_SYNC, "join again");
    free(delayed);
    OK(sdf_destroy_world(server) || sdf_destroy_world(client) || sdf_destroy_world(stranger));
}

static void the_sync_test_keeps_up_with_commands_and_new_assets(void) {
    SdfWorld world = pot_on_crate(without_debris(SDF_AUTHORITY_PEER));
    SIZED(SdfSyncReport, report);
    SdfAsset stone;
    FAILS(sdf_get_sync_report(world, &report), WRONG_STATE, "no sync test");
    OK(sdf_start_sync_test(world));
    smash(world, CRATE);
    run(world, 5);
    OK(sdf_with_profile(pot_asset, "stone", NULL, &stone));
    place(world, SPARE, stone, (SdfVec3){3, 1, 0});
    run(world, 5);
    OK(sdf_get_sync_report(world, &report));
    CHECK(report.ticks == 9 && !report.first_difference.present && !report.what);
    OK(sdf_destroy_world(world) || sdf_destroy_asset(stone));
}

void test_multiplayer(void) {
    a_rollback_a_clone_a_late_peer_and_a_replay_agree();
    a_client_follows_its_server_in_any_order();
    the_sync_test_keeps_up_with_commands_and_new_assets();
}
