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

// Passes on what one end has to send, unless it is lost.
static void carry(SdfWorld from, SdfWorld to, int frame) {
    SdfPacketList packets;
    OK(sdf_take_packets(from, 1, frame / 60.0, &packets));
    for (size_t index = 0; index < packets.count && frame % 3 != 0; index++) {
        SdfByteList bytes = packets.data[index].bytes;
        CHECK(bytes.count <= 300);
        FAILS(sdf_receive_packet(to, 1, bytes.data, bytes.count - 1), STORED, "damaged");
        OK(sdf_receive_packet(to, 1, bytes.data, bytes.count));
    }
}

static void a_client_catches_up_over_packets_of_which_a_third_are_lost(void) {
    SdfWorld server = pot_on_crate(without_debris(SDF_AUTHORITY_SERVER));
    SdfWorld client = pot_on_crate(without_debris(SDF_AUTHORITY_CLIENT));
    SdfConnectionDef def = sdf_default_connection_def(0x5EC2E7);
    def.packet_bytes = 300;
    OK(sdf_connect(server, 1, &def) || sdf_connect(client, 1, &def));
    SIZED(SdfConnectionInfo, info);
    OK(sdf_get_connection(client, 1, &info));
    CHECK(info.state == SDF_CONNECTION_STATE_JOINING);
    smash(server, CRATE);
    for (int frame = 0; frame < 200; frame++) {
        run(server, frame < 100), run(client, 1);
        carry(server, client, frame), carry(client, server, frame);
    }
    OK(sdf_get_connection(client, 1, &info));
    CHECK(info.state == SDF_CONNECTION_STATE_LIVE && !info.missing_asset.present);
    CHECK(prop_of(client, POT).destroyed && hash_of(client) == hash_of(server));
    OK(sdf_disconnect(server, 1));
    FAILS(sdf_disconnect(server, 1), UNKNOWN_ID, "connection 1");
    OK(sdf_destroy_world(server) || sdf_destroy_world(client));
}

// How the one break among the news stands.
static SdfNewsStatus news_of_a_break(SdfWorld world) {
    SdfNewsList news;
    OK(sdf_drain_news(world, &news));
    size_t index = news.count;
    while (index > 0 && news.data[index - 1].event.kind != SDF_EVENT_KIND_DESTROYED) index--;
    CHECK(index > 0);
    return news.data[index - 1].status;
}

static void a_break_is_new_and_then_undone_or_confirmed(void) {
    SdfWorld world = pot_on_crate(without_debris(SDF_AUTHORITY_PEER));
    SdfSnapshot snapshot;
    OK(sdf_take_snapshot(world, &snapshot));
    smash(world, CRATE);
    CHECK(news_of_a_break(world) == SDF_NEWS_STATUS_NEW);
    OK(sdf_restore(world, snapshot));
    CHECK(news_of_a_break(world) == SDF_NEWS_STATUS_UNDONE);
    smash(world, POT);
    OK(sdf_step(world) || sdf_confirm(world, 1));
    CHECK(news_of_a_break(world) == SDF_NEWS_STATUS_CONFIRMED);
    OK(sdf_destroy_world(world) || sdf_destroy_snapshot(snapshot));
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
    a_client_catches_up_over_packets_of_which_a_third_are_lost();
    a_break_is_new_and_then_undone_or_confirmed();
    the_sync_test_keeps_up_with_commands_and_new_assets();
}
