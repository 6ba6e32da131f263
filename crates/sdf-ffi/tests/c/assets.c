// Baking, panes, profiles, and the geometry that a host draws.
#include "kit.h"

#include <string.h>

// A cube of 1 m, in Unreal's convention.
static SdfAsset baked_cube(const char *profile_json, const char *choices_json) {
    static const SdfTriangle faces[] = {{0, 1, 2}, {1, 3, 2}, {4, 6, 5}, {5, 6, 7}, {0, 4, 1}, {1, 4, 5},
                                        {2, 3, 6}, {3, 7, 6}, {0, 2, 4}, {2, 6, 4}, {1, 5, 3}, {3, 5, 7}};
    SdfVec3 corners[8];
    for (int at = 0; at < 8; at++) corners[at] = (SdfVec3){100 * (at & 1), 50 * (at & 2), 25 * (at & 4)};
    SdfBakeDef def = sdf_default_bake_def(SDF_CONVENTION_UNREAL);
    def.mesh.positions = (SdfVec3List){corners, 8};
    def.mesh.triangles = (SdfTriangleList){faces, 12};
    const char *materials[] = {"granite"}, *report;
    def.materials = (SdfTextList){materials, 1};
    def.preset = "auto";
    def.profile_json = profile_json;
    def.choices_json = choices_json;
    SdfAsset asset, refused;
    OK(sdf_bake(&def, &asset) || sdf_get_bake_report(asset, &report));
    CHECK(strstr(report, "\"preset\":\"stone\"") && strstr(report, "region1"));
    def.mesh.positions.count = 7;
    FAILS(sdf_bake(&def, &refused), MESH, "SDF-MESH");
    return asset;
}

static void a_bake_comes_back_in_the_hosts_units(SdfWorld world) {
    SdfAsset recut, shared;
    SdfAsset cube = baked_cube(NULL, "{\"pieces\": 4, \"pattern\": \"uniform\", \"second_level_pieces\": 2, "
                                     "\"runtime_cutting\": true}");
    const SdfAssetId id = place(world, 10, cube, (SdfVec3){0, 0, 0});
    SIZED(SdfAssetInfo, info);
    SIZED(SdfGeometry, whole);
    SIZED(SdfGeometry, piece);
    SIZED(SdfCollision, collision);
    OK(sdf_get_asset_info(world, id, &info) || sdf_get_intact_geometry(world, id, &whole));
    CHECK(info.piece_count == 4 && info.bonds.count >= 3 && near(whole.centre.z, 50));
    CHECK(whole.mesh.normals.count == whole.mesh.positions.count && whole.mesh.triangles.count == 12);
    float mass = 0;
    for (uint32_t index = 0; index < info.piece_count; index++) {
        OK(sdf_get_piece_geometry(world, id, index, &piece));
        CHECK(piece.hulls.count > 0 && piece.hulls.data[0].points.count >= 4);
        mass += piece.mass;
    }
    CHECK(near(mass, whole.mass));
    FAILS(sdf_get_piece_geometry(world, id, 99, &piece), UNKNOWN_ID, "no piece 99");
    SIZED(SdfMergedGeometry, merged);
    OK(sdf_get_merged_geometry(world, id, &merged));
    CHECK(merged.pieces.count == merged.mesh.positions.count && info.parts.count == 0);
    CHECK(merged.pieces.data[merged.pieces.count - 1] == info.piece_count + info.second_level_count - 1);
    OK(sdf_get_collision(world, 10, &collision));
    CHECK(collision.as_triangles == (collision.hulls.count == 0));

    SdfHit hit = sdf_default_hit(SDF_POWER_MASSIVE, 1e6f);
    bool split = false;
    OK(sdf_hit(world, 10, &hit, NULL) || sdf_step(world));
    SIZED(SdfPiecePoses, posed);
    OK(sdf_get_piece_poses(world, 10, &posed));
    CHECK(posed.asset == id && posed.poses.count == info.piece_count + info.second_level_count);
    CHECK(posed.poses.data[3].scale.x == 1 && posed.poses.data[4].scale.x == 0);
    for (uint32_t index = 0; index < 4 && !split; index++)
        OK(sdf_split_piece(world, (SdfPieceId){10, 0, index}, 50, &split));
    CHECK(split);

    SdfAssetId again;
    OK(sdf_share_asset(world, id, &shared) || sdf_add_asset(world, shared, &again));
    CHECK(again == id);
    OK(sdf_cut_around(cube, SDF_CONVENTION_UNREAL, (SdfVec3){50, 50, 100}, 7, 1, &recut));
    OK(sdf_add_asset(world, recut, &again) || sdf_get_asset_info(world, again, &info));
    CHECK(info.piece_count > 4);
    OK(sdf_remove_asset(world, again));
    FAILS(sdf_get_asset_info(world, again, &info), UNKNOWN_ID, "asset");
    OK(sdf_destroy_asset(cube) || sdf_destroy_asset(recut) || sdf_destroy_asset(shared));
}

static void a_structure_carries_its_pieces(SdfWorld world) {
    SdfAsset wall = baked_cube("{\"structure\": true}", "{\"pieces\": 4, \"noise\": 0}");
    SdfLevelDef floor = sdf_default_level_def();
    floor.shape.size = (SdfVec3){400, 400, 100};
    floor.position = (SdfVec3){500, 0, -50};
    OK(sdf_add_level(world, 0, &floor));
    place(world, 11, wall, (SdfVec3){500, 0, 0});
    run(world, 5);
    SdfBondLoadList loads;
    SdfPieceInfoList pieces;
    OK(sdf_get_bond_loads(world, 11, &loads) || sdf_get_pieces_of(world, 11, &pieces));
    CHECK(loads.count >= 4 && loads.data[0].integrity == 1 && pieces.count == 4);
    const SdfPieceInfo *last = &pieces.data[3];
    CHECK(last->carrier.kind == SDF_OBJECT_KIND_SECTION && last->carrier.id == 11);
    CHECK(last->state == SDF_PIECE_STATE_ATTACHED && near(last->pose.position.x, 500 + last->offset.x));

    // One more is joined to it, and a third on top of that keeps apart.
    SIZED(SdfPropInfo, info);
    OK(sdf_get_prop(world, 11, &info));
    SdfPropDef def = sdf_default_prop_def(info.asset);
    def.position = (SdfVec3){500, 0, 100};
    OK(sdf_spawn(world, 21, &def));
    def.position.z = 200;
    def.standalone = true;
    OK(sdf_spawn(world, 22, &def));
    run(world, 1);
    SdfEventList events;
    OK(sdf_drain_events(world, SDF_STREAM_GAMEPLAY, &events) || sdf_get_bond_loads(world, 21, &loads));
    CHECK(info.intact && find(events, SDF_EVENT_KIND_UNSUPPORTED)->id.prop == 22);
    size_t joints = 0;
    for (size_t index = 0; index < loads.count; index++)
        joints += loads.data[index].is_joint && loads.data[index].other == 11;
    CHECK(joints > 0);
    OK(sdf_destroy_asset(wall));
}

static void a_pane_cracks_into_shards(SdfWorld world) {
    const SdfVec2 rim[] = {{-60, 0}, {60, 0}, {60, 160}, {-60, 160}};
    SdfAsset pane;
    FAILS(sdf_make_pane(SDF_CONVENTION_UNREAL, rim, 4, &(uint32_t){5}, 1, 0.4f, &pane), ARGUMENT,
          "hole_sizes");
    OK(sdf_make_pane(SDF_CONVENTION_UNREAL, rim, 4, NULL, 0, 0.4f, &pane));
    place(world, 12, pane, (SdfVec3){-500, 0, 0});
    OK(sdf_set_physics(world, 12, SDF_PHYSICS_OVERRIDE_FORCE_STATIC));
    SdfProbe ray = sdf_default_ray((SdfVec3){-500, 300, 80}, (SdfVec3){0, -1, 0}, 900);
    SdfHit hit = sdf_default_hit(SDF_POWER_LIGHT, 10);
    SdfEventList events;
    SdfPieceInfoList pieces;
    SIZED(SdfGeometry, shard);
    OK(sdf_attack(world, &ray, &hit, NULL) || sdf_step(world) || sdf_peek_events(world, 12, &events));
    CHECK(find(events, SDF_EVENT_KIND_SHARD_MADE)->data.shard_made.geometry->mesh.triangles.count >= 8);
    CHECK(find(events, SDF_EVENT_KIND_CRACKS)->data.cracks.lines.count > 3);
    OK(sdf_get_pieces_of(world, 12, &pieces) || sdf_get_shard_geometry(world, pieces.data[0].id, &shard));
    CHECK(pieces.data[0].source.kind == SDF_SOURCE_KIND_SHARD && near(shard.mass, pieces.data[0].mass));
    OK(sdf_destroy_asset(pane));
}

static void a_profile_is_followed(SdfWorld world) {
    const char *changes =
        "{\"damage_stages\": [{\"stage_name\": \"dented\", \"static_mesh\": \"bent\"}],"
        "\"light_impact_sounds\": [{\"sound\": \"knock\"}], \"custom_effects\": [{\"effect\": "
        "\"puff\"}], \"loot_mode\": \"reveal_existing_actor\"}";
    SdfAsset crate, doubtful;
    SdfText json;
    SdfTextList warnings;
    float damage;
    OK(sdf_with_profile(crate_asset, NULL, changes, &crate) || sdf_get_profile_json(crate, &json));
    CHECK(strstr(json, "knock"));
    OK(sdf_with_profile(crate, NULL, "{\"use_health\": false}", &doubtful) ||
       sdf_get_warnings(doubtful, &warnings));
    CHECK(warnings.count > 0 && *warnings.data[0]);
    OK(sdf_get_fall_damage(pot_asset, 200, &damage));
    CHECK(damage > 0);

    place(world, 13, crate, (SdfVec3){0, 900, 0});
    SdfHit hit = sdf_default_hit(SDF_POWER_MEDIUM, 60);
    SIZED(SdfAppearance, looks);
    SIZED(SdfLastRequests, last);
    SdfSelection sound, effect;
    OK(sdf_hit(world, 13, &hit, NULL) || sdf_request_custom_effect(world, 13, &hit));
    OK(sdf_get_appearance(world, 13, &looks) || sdf_get_last_requests(world, &last));
    CHECK(!strcmp(looks.mesh, "bent") && !strcmp(looks.last_change_or_null->name, "dented"));
    CHECK(!strcmp(last.audio_or_null->sound, "knock") && !strcmp(last.vfx_or_null->effect, "puff"));
    OK(sdf_select_sound(crate, SDF_CUE_LIGHT_IMPACT, last.audio_or_null->request.seed, &sound));
    OK(sdf_select_effect(crate, SDF_CUE_CUSTOM, last.vfx_or_null->request.seed, &effect));
    CHECK(sound.pitch == last.audio_or_null->pitch && effect.index == 0);

    SdfEventList events;
    OK(sdf_add_to_reveal(world, 13, 77));
    smash(world, 13);
    OK(sdf_drain_events(world, SDF_STREAM_GAMEPLAY, &events));
    CHECK(find(events, SDF_EVENT_KIND_LOOT)->data.loot.reveal.data[0] == 77);
    OK(sdf_destroy_asset(crate) || sdf_destroy_asset(doubtful));
}

void test_assets(void) {
    SdfWorld world = empty_world(sdf_default_settings(SDF_CONVENTION_UNREAL));
    a_bake_comes_back_in_the_hosts_units(world);
    a_structure_carries_its_pieces(world);
    a_pane_cracks_into_shards(world);
    a_profile_is_followed(world);
    OK(sdf_destroy_world(world));
}
