//! Props and ground come and go in any order, and nothing is lost or broken by that.

use std::collections::BTreeMap;

use sdf_core::{Purpose, Random};

use crate::houses::*;
use crate::kit::*;

fn unload(room: &mut Room, props: &[PropId], level: &[LevelId]) {
    room.send(Command::Unload { props: props.to_vec(), level: level.to_vec() });
}

fn crate_at(room: &mut Room, at: Vec3) {
    room.put(A, &cube(0.5), sturdy(r#""physics_mode": "simulated""#), at);
}

/// It stays put while the floor is away, and lies on it whole and free afterwards.
fn assert_waits_for(room: &mut Room, floor: LevelDef) {
    assert!(room.run(120).info(A).held, "{}", room.position(A));
    room.add_level(FLOOR, floor).unwrap();
    assert!(!room.run(60).info(A).held && !room.is_broken(A));
    assert_near(room.position(A).y, 0.25, 0.01);
}

#[test]
fn a_prop_is_held_through_a_load_and_from_the_air_while_its_floor_is_away() {
    for floor in [box_floor, mesh_floor] {
        let mut room = Room::on(floor(), |_| {});
        crate_at(&mut room, up(0.25));
        let save = room.run(5).strike(blow(10.0)).save(Keep::default());
        unload(&mut room, &[], &[FLOOR]);
        room.run(5).load(&save).unwrap();
        assert_waits_for(&mut room, floor());

        for height in [0.3, 5.0] {
            room.move_prop(A, up(height)).unwrap();
            unload(&mut room, &[], &[FLOOR]);
            assert_waits_for(&mut room, floor());
        }
    }
}

#[test]
fn what_lies_in_another_region_waits_for_its_ground_even_in_a_world_that_never_had_it() {
    let home = |room: &mut Room| {
        room.add_level(LevelId(1), slab(v(4.0, 1.0, 4.0), v(200.0, -0.5, 0.0))).unwrap();
        crate_at(room, v(200.0, 0.25, 0.0));
    };
    let mut room = Room::new();
    home(&mut room);
    room.move_prop(A, up(0.25)).unwrap();
    let save = room.run(5).save(Keep::default());
    unload(&mut room, &[A], &[FLOOR, LevelId(1)]);
    home(room.run(5));
    assert_waits_for(&mut room, box_floor());

    let mut fresh = Room(World::new(Settings::default()).unwrap());
    assert_eq!(fresh.load(&save).unwrap().missing, [A]);
    home(fresh.run(5));
    assert_waits_for(&mut fresh, box_floor());
}

#[test]
fn chunks_wait_for_their_ground_too() {
    let mut room = Room::new();
    let pillar = (block(v(0.8, 5.0, 0.8), 80), masonry(""));
    room.place(A, &pillar, up(2.5)).strike(smash().damage(1.0e5).point(up(1.0)).radius(0.6)).run(500);
    let in_chunks =
        |room: &Room| room.pieces_of(A).filter(|own| matches!(own.carrier, Object::Section(_))).count();
    let before = (room.chunks().len(), in_chunks(&room));
    unload(&mut room, &[A], &[FLOOR]);
    room.run(5).place(A, &pillar, up(2.5)).run(300).add_level(FLOOR, box_floor()).unwrap();
    assert!(before.0 > 0 && (room.run(120).chunks().len(), in_chunks(&room)) == before);
}

#[test]
fn what_has_loaded_ground_under_it_moves_freely_within_the_box_of_an_unloaded_hill() {
    let mut room = Room::new();
    let hill = vec![v(-20.0, -1.0, -20.0), v(20.0, -1.0, -20.0), v(-20.0, -1.0, 15.0), v(-20.0, 20.0, -20.0)];
    room.add_level(LevelId(1), LevelDef::new(ShapeDef::Hull(hill))).unwrap();
    unload(&mut room, &[], &[LevelId(1)]);
    crate_at(&mut room, v(8.0, 3.0, 8.0));
    assert!(!room.run(120).info(A).held && room.position(A).y < 0.3);
}

#[test]
fn the_world_remembers_a_prop_that_is_unloaded_until_its_group_is_reset_or_a_save_says_otherwise() {
    let spawn = |room: &mut Room| {
        let def = room.def(&cube(0.5), sturdy(""), up(0.25)).group(HOUSE);
        room.spawn(A, def).unwrap();
        room.is_broken(A)
    };
    let mut room = Room::new();
    spawn(&mut room);
    let whole = room.save(Keep::default());
    unload(room.strike(blow(100.0)), &[A], &[]);
    let broken = room.save(Keep::default());
    assert!(spawn(&mut room));

    type Step<'a> = &'a dyn Fn(&mut Room);
    let steps: [(Step, bool); 5] = [
        (&|room| room.send(Command::ResetGroup { group: Some(HOUSE + 1) }), true),
        (&|room| drop(room.load(&whole).unwrap()), false),
        (&|room| drop(room.load(&broken).unwrap()), true),
        (&|room| room.send(Command::ResetGroup { group: Some(HOUSE) }), false),
        (&|_| {}, false),
    ];
    for (number, (step, is_broken)) in steps.into_iter().enumerate() {
        unload(&mut room, &[A], &[]);
        step(&mut room);
        assert_eq!(spawn(&mut room), is_broken, "step {number}");
    }
}

/// What the rule speaks of, for one prop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Fate {
    /// And so has given its loot.
    is_broken: bool,
    has_lost_pieces: bool,
    is_solid: bool,
}

/// Walls, crates, pots and panes in a row, each on a tile of its own under the same number.
struct Street {
    room: Room,
    /// Which of the two bakes is in use.
    bake: usize,
}

const PLOTS: u64 = 8;

impl Street {
    fn new(bake: usize) -> Self {
        let mut settings = Settings::default();
        settings.debris = DebrisMode::Off;
        Self { room: Room(World::new(settings).unwrap()), bake }
    }

    fn place(plot: u64) -> Vec3 {
        v(12.0 * plot as f32, 0.0, 0.0)
    }

    fn spawn(&mut self, plot: u64, kinds: &[[(Module, f32); 4]; 2]) {
        let ((asset, profile), height) = &kinds[self.bake][plot as usize % 4];
        let profile = profile.with_json(r#"{"loot_mode": "external_only"}"#).unwrap();
        self.room.put(PropId(plot), asset, profile, Self::place(plot) + up(*height));
    }

    fn fate(&self, plot: u64) -> Option<Fate> {
        let prop = self.room.prop(PropId(plot)).ok()?;
        let is_solid = !prop.destroyed || self.room.pieces_of(prop.id).next().is_some();
        Some(Fate { is_broken: prop.destroyed, has_lost_pieces: !prop.intact, is_solid })
    }
}

#[test]
fn no_mix_of_saves_bakes_streaming_and_rollbacks_changes_what_play_has_left() {
    let kinds = [0, 1].map(|bake| {
        let simulated = sturdy(r#""physics_mode": "simulated""#);
        [
            ((block(v(3.0, 2.0, 0.4), 50 + 17 * bake), masonry("")), 1.0),
            ((block(Vec3::repeat(0.5), 6 + bake), simulated), 0.25),
            (POT.clone(), 0.0),
            ((Asset::pane(&SQUARE, &[], 0.004 + 0.001 * bake as f32).unwrap(), glass("")), 0.8),
        ]
    });
    let mut checked = 0;
    for seed in 0..12 {
        let mut random = Random::new(seed, Purpose::Probe, [0, 0]);
        let untouched = Fate { is_solid: true, ..Fate::default() };
        let (mut street, mut model) =
            (Street::new(0), BTreeMap::from_iter((0..PLOTS).map(|plot| (plot, untouched))));
        let mut saved = (street.room.save(Keep::default()), model.clone());
        let mut tiles = [false; PLOTS as usize];
        for step in 0..120 {
            let plot = random.count(0, PLOTS as u32 - 1) as u64;
            let (id, tile, is_there) = (PropId(plot), LevelId(plot), street.fate(plot).is_some());
            let has_tile = &mut tiles[plot as usize];
            match random.count(0, 11) {
                0..=2 if *has_tile && is_there => {
                    let point = Street::place(plot) + v(random.amount(-0.4, 0.4), 1.2, 0.0);
                    street.room.hit(id, Hit::new(Power::Heavy).damage(80.0).point(point)).unwrap();
                    let loot = street
                        .room
                        .run(40)
                        .events()
                        .iter()
                        .filter(|own| matches!(own, EventKind::Loot(_)))
                        .count();
                    assert!(
                        loot <= usize::from(!model[&plot].is_broken),
                        "seed {seed}, step {step}: loot twice"
                    );
                    model.insert(plot, street.fate(plot).unwrap());
                }
                0..=4 if !*has_tile => {
                    street
                        .room
                        .add_level(tile, slab(v(11.0, 1.0, 11.0), Street::place(plot) - up(0.5)))
                        .unwrap();
                    *has_tile = true;
                }
                3..=6 if !is_there && (*has_tile || model[&plot] != untouched) => {
                    street.spawn(plot, &kinds);
                }
                6 if is_there => unload(&mut street.room, &[id], &[]),
                7 if *has_tile => {
                    unload(&mut street.room, &[], &[tile]);
                    *has_tile = false;
                }
                8 => {
                    saved = (
                        Save::from_bytes(&street.room.save(Keep::default()).to_bytes()).unwrap(),
                        model.clone(),
                    )
                }
                9 => {
                    if random.count(0, 2) == 0 {
                        (street, tiles) = (Street::new(random.count(0, 1) as usize), [false; PLOTS as usize]);
                    }
                    street.room.load(&saved.0).unwrap();
                    model.clone_from(&saved.1);
                }
                10 if is_there => {
                    let snapshot = street.room.snapshot();
                    street.room.hit(id, smash().damage(1000.0)).unwrap();
                    unload(street.room.run(3), &[id], &[]);
                    street.room.events();
                    street.room.restore(&snapshot).unwrap();
                }
                _ => {}
            }
            let events = street.room.run(random.count(1, 20)).events();
            assert!(!events.iter().any(|own| matches!(own, EventKind::Loot(_))), "seed {seed}, step {step}");
            for (plot, fate) in (0..PLOTS).filter_map(|plot| Some((plot, street.fate(plot)?))) {
                assert_eq!(fate, model[&plot], "seed {seed}, step {step}, plot {plot}");
                checked += usize::from(fate != untouched);
            }
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn a_damaged_house_can_come_back_a_module_at_a_time_in_any_order() {
    let mut played = Room::new();
    build_house(&mut played, 2);
    // The front wall of the ground floor is left hanging from its neighbours, and the one above has a hole.
    for x in [-0.8, 0.0, 0.8] {
        played.hit(PropId(11), smash().damage(5000.0).point(v(x, 0.2, 1.5)).radius(0.7)).unwrap();
    }
    played.hit(PropId(21), smash().damage(5000.0).point(v(0.0, 4.0, 1.5)).radius(0.6)).unwrap();
    let standing = |room: &Room| Vec::from_iter(room.props().map(|prop| room.standing(prop.id)));
    let save = played.run(400).save(Keep::default());
    assert!(played.standing(PropId(11)) > 10 && !played.info(PropId(11)).intact);

    for seed in 0..6 {
        let (mut room, mut random) =
            (Room(World::new(Settings::default()).unwrap()), Random::new(seed, Purpose::Probe, [0, 0]));
        let mut steps =
            Vec::from_iter(house(&mut room, 2).into_iter().map(|(prop, def)| Command::Spawn { prop, def }));
        steps.insert(
            if seed < 3 { 0 } else { steps.len() },
            Command::AddLevel { level: FLOOR, def: box_floor() },
        );
        room.load(&save).unwrap();
        room.send(steps.remove(0));
        while !steps.is_empty() {
            room.run(20).send(steps.remove(random.index(steps.len())));
        }
        assert_eq!(standing(room.run(200)), standing(&played), "seed {seed}");
        assert!(room.props().all(|prop| !prop.held));
    }
}

fn rubble(room: &Room) -> Vec<(PropId, u32, Pose)> {
    let fallen = room.pieces().filter(|piece| matches!(piece.carrier, Object::Section(_)));
    fallen.map(|piece| (piece.id.prop, piece.id.index, piece.pose)).collect()
}

fn felled_house() -> Room {
    let mut room = Room::new();
    build_house(&mut room, 2);
    room.send(charge(v(0.0, 0.8, 0.6), 2.0));
    assert!(room.run(900).chunks().len() > 5);
    room
}

#[test]
fn settled_rubble_lies_just_as_it_did_after_a_load_and_after_streaming() {
    let mut room = felled_house();
    let (before, save) = (rubble(&room), room.save(Keep::default()));
    room.load(&save).unwrap();
    assert!(rubble(room.run(120)) == before, "after a load");

    let props = house(&mut room, 2);
    unload(&mut room, &Vec::from_iter(props.iter().map(|(prop, _)| *prop)), &[]);
    room.run(3).send(Command::SpawnMany { props: props.clone() });
    assert!(rubble(room.run(120)) == before, "after streaming all at once");

    for (prop, _) in &props {
        unload(room.run(3), &[*prop], &[]);
    }
    unload(&mut room, &[], &[FLOOR]);
    room.drain_events().for_each(drop);
    room.run(3).add_level(FLOOR, box_floor()).unwrap();
    for (prop, def) in props.into_iter().rev() {
        room.run(3).send(Command::Spawn { prop, def });
    }
    assert!(rubble(room.run(120)) == before, "after streaming a module at a time");
    assert_eq!(room.unsupported(), []);
}

#[test]
fn settled_rubble_falls_if_it_is_loaded_over_ground_that_has_been_lowered() {
    let pillar = (block(v(0.8, 5.0, 0.8), 80), masonry(""));
    let mut played = Room::new();
    played.place(A, &pillar, up(2.5)).strike(smash().damage(1.0e5).point(up(0.3)).radius(0.9)).run(600);
    assert!(!played.chunks().is_empty());

    let mut room = Room::on(slab(v(40.0, 1.0, 40.0), up(-1.5)), |_| {});
    room.place(A, &pillar, up(1.5)).load(&played.save(Keep::default())).unwrap();
    let chunk = Object::Section(room.chunks()[0]);
    let height = |room: &Room| room.pieces().find(|piece| piece.carrier == chunk).unwrap().pose.translation.y;
    let loaded = height(&room);
    assert!(height(room.run(20)) < loaded - 0.3);
}
