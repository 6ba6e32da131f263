// Commands, queries, debris and saves.
#include "kit.h"

#include <string.h>

static const SdfVec3 DOWN = {0, -1, 0};

// Returns how many things it drew.
static size_t frame(SdfWorld world, float seconds) {
    SdfFrame due;
    OK(sdf_advance_clock(world, seconds, &due));
    for (uint32_t tick = 0; tick < due.ticks; tick++) OK(sdf_step(world));
    SdfMovedList moves;
    OK(sdf_drain_moved(world, &moves));
    return moves.count;
}

static void a_break_gives_events_and_debris(SdfWorld world) {
    const char *tags[] = {"axe"};
    SdfHit hit = sdf_default_hit(SDF_POWER_HEAVY, 120);
    hit.tags = (SdfTextList){tags, 1};
    hit.instigator = (SdfOptionalId){true, 42};
    SdfProbe blast = sdf_default_blast((SdfVec3){0, 0.2f, 0.6f}, 0.5f);
    blast.inner_radius = 0.5f;
    SdfStruckList struck;
    OK(sdf_attack(world, &blast, &hit, &struck));
    CHECK(struck.count == 1 && struck.data[0].prop == CRATE);
    CHECK(frame(world, 0.051f) == 38 + 1);

    SdfEventList events;
    SdfPieceInfoList pieces;
    SdfTouchList touches;
    SdfDebugLineList lines;
    OK(sdf_drain_events(world, SDF_STREAM_ALL, &events) || sdf_get_pieces(world, &pieces));
    // The events outlive calls to other functions.
    const SdfHit *told = find(events, SDF_EVENT_KIND_HIT_ACCEPTED)->data.hit_accepted.hit;
    CHECK(!strcmp(told->tags.data[0], "axe") && told->instigator.value == 42);
    CHECK(find(events, SDF_EVENT_KIND_PIECE_SPAWNED)->data.piece_spawned.mass == pieces.data[0].mass);
    blast.radius = 9;
    OK(sdf_query_debris(world, &blast, &touches));
    OK(sdf_get_debug_lines(world, (SdfBounds){{-2, 0, -2}, {2, 2, 2}}, &lines));
    CHECK(pieces.count == 38 && touches.count == 38 && lines.count > 38);

    uint64_t before, after;
    SdfBudgets budgets = sdf_default_budgets();
    SIZED(SdfStatistics, statistics);
    const SdfVec3 viewers[] = {{0, 2, 3}, {1e12F, 0, 0}};
    OK(sdf_set_viewers(world, viewers, 1));
    CHECK(sdf_set_viewers(world, viewers, 2) == SDF_STATUS_VALUE);
    budgets.live_pieces = 10;
    budgets.colliding_pieces = 5;
    OK(sdf_get_debris_hash(world, &before) || sdf_set_budgets(world, &budgets));
    OK(sdf_get_debris_hash(world, &after) || sdf_get_budgets(world, &budgets));
    OK(sdf_get_statistics(world, &statistics));
    CHECK(budgets.live_pieces == 10 && budgets.colliding_pieces == 5);
    CHECK(before != after && statistics.evicted_live_pieces == 28);
    OK(sdf_reset_statistics(world) || sdf_get_statistics(world, &statistics));
    CHECK(statistics.live_pieces == 10 && statistics.evicted_live_pieces == 0);
}

static void saves_bring_damage_back(SdfWorld world) {
    const SdfPropId crate = CRATE;
    SdfByteList whole, region;
    SIZED(SdfLoadReport, report);
    smash(world, CRATE);
    OK(sdf_save(world, false, &whole) || sdf_save_region(world, &crate, 1, false, &region));
    OK(sdf_reset_group(world, NULL));
    CHECK(!prop_of(world, CRATE).destroyed);
    OK(sdf_load(world, whole.data, whole.count, &report));
    CHECK(prop_of(world, CRATE).destroyed && report.missing.count == 0);
    OK(sdf_reset(world, CRATE) || sdf_unload(world, &crate, 1, NULL, 0));
    OK(sdf_load(world, region.data, region.count, &report));
    CHECK(prop_of(world, POT).held && report.missing.count == 1 && report.missing.data[0] == CRATE);
}

static void props_take_commands(SdfWorld world) {
    SdfHit hit = sdf_default_hit(SDF_POWER_MEDIUM, 30);
    OK(sdf_hit(world, CRATE, &hit, NULL) || sdf_heal(world, CRATE, 10));
    CHECK(prop_of(world, CRATE).health == 80);
    OK(sdf_push(world, POT, (SdfVec3){0, 20, 0}, NULL) || sdf_step(world));
    CHECK(prop_of(world, POT).velocity.y > 0.5f);
    OK(sdf_set_physics(world, POT, SDF_PHYSICS_OVERRIDE_FORCE_STATIC));
    CHECK(prop_of(world, POT).body == SDF_PROP_BODY_FIXED);

    SdfAsset carried;
    SdfPropDef defs[] = {sdf_default_prop_def(0), sdf_default_prop_def(prop_of(world, CRATE).asset)};
    const SdfPropId ids[] = {8, 9};
    OK(sdf_with_profile(pot_asset, NULL, "{\"physics_mode\": \"keep_existing\"}", &carried));
    OK(sdf_add_asset(world, carried, &defs[0].asset) || sdf_destroy_asset(carried));
    defs[0].body = SDF_PROP_BODY_HOST;
    defs[1].position.x = -4;
    OK(sdf_spawn_many(world, ids, 2, defs, 2) || sdf_move_prop(world, 8, (SdfVec3){4, 0, 0}, NULL, true));
    OK(sdf_report_landing(world, 8, 3, NULL));
    CHECK(prop_of(world, 8).pose.position.x == 4 && prop_of(world, 8).destroyed);
    SdfIdList props;
    OK(sdf_despawn_many(world, ids, 2) || sdf_despawn(world, CRATE) || sdf_get_props(world, &props));
    CHECK(props.count == 1 && props.data[0] == POT);
}

static void bodies_move_and_are_found(SdfWorld world) {
    SdfBodyDef ball = sdf_default_body_def(SDF_BODY_KIND_DYNAMIC);
    ball.shape.kind = SDF_SHAPE_KIND_BALL;
    ball.shape.radius = 0.5f;
    SdfPose pose;
    OK(sdf_add_body(world, 5, &ball) || sdf_move_body(world, 5, (SdfVec3){4, 3, 0}, NULL, true));
    OK(sdf_push_body(world, 5, (SdfVec3){6, 0, 0}, NULL) || sdf_step(world) ||
       sdf_get_body_pose(world, 5, &pose));
    CHECK(near(pose.position.x, 4.1f));

    SdfProbe sweep =
        sdf_default_sweep((SdfPose){{4, 9, 0}, pose.rotation}, (SdfPose){{4, -1, 0}, pose.rotation});
    sweep.shape = ball.shape;
    SdfProbe ray = sdf_default_ray(sweep.origin, DOWN, 20);
    ray.ignore = (SdfObjectList){&(SdfObject){.id = 5, .kind = SDF_OBJECT_KIND_BODY}, 1};
    SdfTouchList touches;
    OK(sdf_query(world, &sweep, &touches));
    CHECK(touches.count == 2 && touches.data[0].object.kind == SDF_OBJECT_KIND_BODY);
    OK(sdf_query(world, &ray, &touches));
    CHECK(touches.count == 1 && near(touches.data[0].distance, 9));
    OK(sdf_remove_body(world, 5) || sdf_remove_level(world, 0) || sdf_query(world, &sweep, &touches));
    CHECK(touches.count == 0);
}

static void a_thrown_pot_breaks_and_names_its_thrower(SdfWorld world) {
    SdfBodyDef pawn = sdf_default_body_def(SDF_BODY_KIND_PAWN);
    pawn.shape.kind = SDF_SHAPE_KIND_BALL;
    pawn.shape.radius = 0.3f;
    pawn.position = (SdfVec3){3, 0.3f, 0};
    pawn.instigator = (SdfOptionalId){true, 77};
    OK(sdf_add_body(world, 5, &pawn) || sdf_pick_up(world, POT, 5, &(SdfVec3){-0.6f, 0.1f, 0}, NULL));
    CHECK(prop_of(world, POT).carrier.value == 5 && prop_of(world, POT).mass > 5);
    OK(sdf_throw(world, POT, (SdfVec3){-12, 0, 0}, (SdfVec3){0, 0, 0}, NULL));
    run(world, 20);
    SdfEventList events;
    OK(sdf_drain_events(world, SDF_STREAM_GAMEPLAY, &events));
    const SdfBumped bump = find(events, SDF_EVENT_KIND_BUMPED)->data.bumped;
    CHECK(bump.is_striker && bump.other.id == CRATE && bump.instigator.value == 77 && bump.speed > 11);
    CHECK(prop_of(world, POT).destroyed && !prop_of(world, CRATE).destroyed);
}

static void an_attack_tells_all_that_it_touched(SdfWorld world) {
    SdfAsset warded;
    SdfAssetId asset;
    OK(sdf_with_profile(crate_asset, NULL, "{\"invulnerable\": true}", &warded));
    OK(sdf_add_asset(world, warded, &asset) || sdf_destroy_asset(warded));
    OK(sdf_set_profile(world, CRATE, asset));

    SIZED(SdfHit, hit);
    OK(sdf_init_hit_for_damage(80, &hit));
    CHECK(hit.power == SDF_POWER_HEAVY);
    const SdfVec3 directions[] = {{-1, 0, 0}, DOWN};
    SdfProbe pellets = sdf_default_rays((SdfVec3){3, 0.5f, 0}, 9);
    pellets.directions = (SdfVec3List){directions, 2};
    SdfReachedList reached;
    OK(sdf_attack(world, &pellets, &hit, NULL) || sdf_get_last_attack(world, &reached));
    CHECK(reached.count == 2 && reached.data[0].struck.rejection == SDF_REJECTION_INVULNERABLE);
    CHECK(!reached.data[1].has_outcome && near(reached.data[1].touch.point.y, 0));
}

static void damage_alone_breaks_a_crate_if_there_is_enough(SdfWorld world) {
    SdfHit scratch = sdf_default_hit_for_damage(1), blow = sdf_default_hit_for_damage(1000);
    CHECK(scratch.power < blow.power);
    SIZED(SdfPropInfo, crate);
    OK(sdf_hit(world, CRATE, &scratch, NULL) || sdf_get_prop(world, CRATE, &crate));
    CHECK(!crate.destroyed);
    OK(sdf_hit(world, CRATE, &blow, NULL) || sdf_get_prop(world, CRATE, &crate));
    CHECK(crate.destroyed);
}

static SdfBodyDef pawn_at(SdfVec3 position) {
    SdfBodyDef def = sdf_default_body_def(SDF_BODY_KIND_PAWN);
    def.shape = (SdfShape){.kind = SDF_SHAPE_KIND_CAPSULE, .radius = 0.3f, .height = 1.8f};
    def.position = position;
    return def;
}

static void a_pawn_slides_up_to_a_crate_that_it_is_too_weak_for(SdfWorld world) {
    SdfBodyDef def = pawn_at((SdfVec3){-3, 0.9f, 0});
    CHECK(def.pawn_mass == 80 && def.pawn_max_slope_degrees == 45 && !def.pawn_push.present);
    def.pawn_mass = 1;
    def.pawn_push = (SdfOptionalFloat){true, 0};
    OK(sdf_add_body(world, 5, &def));
    SIZED(SdfSlide, slide);
    for (int tick = 0; tick < 180; tick++) {
        OK(sdf_move_and_slide(world, 5, (SdfVec3){1.5f, -1, 0}, NULL, &slide));
        CHECK(slide.grounded && slide.touches.count >= 1);
        if (tick == 179) CHECK(slide.touches.data[0].object.id == CRATE && slide.touches.count >= 2);
        OK(sdf_step(world));
    }
    SdfPose pose;
    OK(sdf_get_body_pose(world, 5, &pose));
    CHECK(pose.position.x == slide.position.x && pose.position.x > -1.2f && pose.position.x < -0.5f);
    FAILS(sdf_move_and_slide(world, 6, DOWN, NULL, &slide), UNKNOWN_ID, "body 6");
}

static void a_frame_is_shared_among_its_ticks(SdfWorld world) {
    const SdfBodyId player = 5;
    const SdfVec3 before = {4, 0.9f, 0}, now = {5, 0.9f, 0};
    SdfBodyDef def = pawn_at(before);
    SdfFrame due;
    OK(sdf_add_body(world, player, &def) || sdf_advance_clock(world, 1.0f / 24, &due));
    for (uint32_t tick = 0; tick < due.ticks; tick++) {
        float share;
        OK(sdf_get_clock_progress(world, tick, &share));
        SdfVec3 at = {before.x + (now.x - before.x) * share, before.y + (now.y - before.y) * share,
                      before.z + (now.z - before.z) * share};
        OK(sdf_move_body(world, player, at, NULL, false) || sdf_step(world));
    }
    SdfPose pose;
    OK(sdf_get_body_pose(world, player, &pose));
    CHECK(due.ticks == 2 && near(pose.position.x, 4.8f));
}

void test_play(void) {
    void (*const tests[])(SdfWorld) = {a_break_gives_events_and_debris,
                                       saves_bring_damage_back,
                                       props_take_commands,
                                       bodies_move_and_are_found,
                                       a_thrown_pot_breaks_and_names_its_thrower,
                                       an_attack_tells_all_that_it_touched,
                                       damage_alone_breaks_a_crate_if_there_is_enough,
                                       a_pawn_slides_up_to_a_crate_that_it_is_too_weak_for,
                                       a_frame_is_shared_among_its_ticks};
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        SdfWorld world = pot_on_crate(defaults());
        tests[index](world);
        OK(sdf_destroy_world(world));
    }
}
