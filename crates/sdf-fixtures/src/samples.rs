//! A sample of every command. Random play, the fuzzer and the stored recording of all commands draw on this one list.
//!
//! Most samples are valid. Their ids may or may not exist, and now and then a number is not one.

use sdf_core::{Purpose, Random};
use sdf_sim::*;
use strum::VariantArray;

/// Ids are drawn from so few that commands often meet what others have made.
const IDS: usize = 8;
/// Random play draws these more often than the rest, since they are what leads to breaks.
const FAVOURED: [CommandKind; 3] = [CommandKind::Spawn, CommandKind::Attack, CommandKind::Attack];

/// Makes random commands.
pub struct Dice {
    /// Its stream, which a test may draw on for choices of its own.
    pub random: Random,
    /// What its `Load` commands load.
    pub save: Save,
    assets: Vec<AssetId>,
}

impl Dice {
    /// Its commands place props from `assets`, and leave level shape 0 alone so that it can be the floor.
    pub fn new(seed: u64, assets: Vec<AssetId>) -> Self {
        let empty = World::new(Settings::default()).expect("the default settings are valid");
        Self { random: Random::new(seed, Purpose::Probe, [0, 0]), save: empty.save(Keep::Damage), assets }
    }

    /// A command of any kind.
    pub fn command(&mut self) -> Command {
        let kind = self.pick(&[CommandKind::VARIANTS, &FAVOURED].concat());
        self.sample(kind)
    }

    /// A command of one kind. The match has no wildcard, so a new command does not compile until it has a sample.
    pub fn sample(&mut self, kind: CommandKind) -> Command {
        let (prop, body, level) = (PropId(self.id()), BodyId(self.id()), LevelId(1 + self.id()));
        let position = self.vector(3.0);
        let rotation = self.sometimes(Self::rotation);
        let point = self.one_in(2).then_some(position);
        let teleport = self.one_in(2);
        match kind {
            CommandKind::Spawn => Command::Spawn { prop, def: self.prop_def() },
            CommandKind::SpawnMany => Command::SpawnMany {
                props: vec![(prop, self.prop_def()), (PropId(self.id()), self.prop_def())],
            },
            CommandKind::Despawn => Command::Despawn { prop },
            CommandKind::DespawnMany => Command::DespawnMany { props: vec![prop, PropId(self.id())] },
            CommandKind::Unload => {
                Command::Unload { props: vec![prop], level: Vec::from_iter(self.sometimes(|_| level)) }
            }
            CommandKind::Hit => {
                let mut hit = self.hit();
                hit.point = point;
                hit.breaks_into = self.one_in(6).then(|| self.asset());
                Command::Hit { prop, hit }
            }
            CommandKind::Attack => Command::Attack { probe: self.probe(), hit: self.hit() },
            CommandKind::Heal => Command::Heal { prop, amount: self.number(50.0) },
            CommandKind::Reset => Command::Reset { prop },
            CommandKind::ResetGroup => Command::ResetGroup { group: self.sometimes(Self::id) },
            CommandKind::Load => Command::Load { save: self.save.clone() },
            CommandKind::AddToReveal => Command::AddToReveal { prop, thing: self.id() },
            CommandKind::SetPhysics => Command::SetPhysics { prop, physics: self.physics() },
            CommandKind::MoveProp => Command::MoveProp { prop, position, rotation, teleport },
            CommandKind::Push => Command::Push { prop, impulse: self.vector(900.0), point },
            CommandKind::ReportLanding => Command::ReportLanding { prop, drop: self.number(4.0), point },
            CommandKind::AddLevel => {
                Command::AddLevel { level, def: LevelDef::new(self.shape()).at(position) }
            }
            CommandKind::RemoveLevel => Command::RemoveLevel { level },
            CommandKind::AddBody => Command::AddBody { body, def: self.body_def().at(position) },
            CommandKind::MoveBody => Command::MoveBody { body, position, rotation, teleport },
            CommandKind::PushBody => Command::PushBody { body, impulse: self.vector(300.0), point },
            CommandKind::RemoveBody => Command::RemoveBody { body },
            CommandKind::PickUp => Command::PickUp { prop, body, position: point, rotation },
            CommandKind::Throw => Command::Throw {
                prop,
                velocity: self.vector(12.0),
                spin: self.vector(5.0),
                instigator: self.sometimes(Self::id),
            },
            CommandKind::SetProfile => Command::SetProfile { prop, asset: self.asset() },
            CommandKind::MoveAndSlide => Command::MoveAndSlide { body, velocity: self.vector(8.0), rotation },
        }
    }

    /// A command of each kind.
    pub fn one_of_each(&mut self) -> Vec<Command> {
        CommandKind::VARIANTS.iter().map(|&kind| self.sample(kind)).collect()
    }

    /// Plays at random, with a step after each command, until `world` has accepted `times` commands of every kind.
    ///
    /// # Panics
    ///
    /// If some kind's sample is hardly ever valid.
    pub fn play_every_command(&mut self, world: &mut World, times: usize) {
        let mut wanted = CommandKind::VARIANTS.repeat(times);
        for _ in 0..100 * wanted.len() {
            // Other commands come between, since a wanted one may need something that is not there yet.
            let command = if self.one_in(2) {
                self.command()
            } else {
                let kind = self.pick(&wanted);
                self.sample(kind)
            };
            let kind = CommandKind::from(&command);
            if world.apply(command).is_err() {
                continue;
            }
            world.step();
            if self.one_in(10) {
                self.save = world.save(Keep::DamageAndPoses);
            }
            if let Some(done) = wanted.iter().position(|&other| other == kind) {
                wanted.remove(done);
            }
            if wanted.is_empty() {
                return;
            }
        }
        panic!("these commands were never accepted: {wanted:?}");
    }

    /// True about once in `count` calls.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.random.index(count) == 0
    }

    fn sometimes<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(2).then(|| make(self))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.index(choices.len())]
    }

    fn id(&mut self) -> u64 {
        self.random.index(IDS) as u64
    }

    fn asset(&mut self) -> AssetId {
        self.assets[self.random.index(self.assets.len())]
    }

    fn number(&mut self, most: f32) -> f32 {
        if self.one_in(150) {
            self.pick(&[f32::NAN, f32::INFINITY, -1.0, 0.0, 1.0e30])
        } else {
            self.random.amount(0.05, most)
        }
    }

    fn vector(&mut self, most: f32) -> Vec3 {
        Vec3::new(self.number(most), self.number(most), self.number(most))
    }

    /// By its parts, since turning an angle into one would take the platform's sine.
    fn rotation(&mut self) -> Rotation {
        Rotation::new_normalize(nalgebra::Quaternion::from_parts(self.number(1.0), self.vector(1.0)))
    }

    fn physics(&mut self) -> PhysicsOverride {
        self.pick(&[
            PhysicsOverride::UseProfile,
            PhysicsOverride::ForceStatic,
            PhysicsOverride::ForceSimulated,
        ])
    }

    fn shape(&mut self) -> ShapeDef {
        match self.random.index(6) {
            0 => ShapeDef::Box(self.vector(2.0)),
            1 => ShapeDef::Ball(self.number(0.6)),
            2 => ShapeDef::Capsule { radius: self.number(0.4), height: self.number(2.0) },
            3 => ShapeDef::Hull((0..6).map(|_| self.vector(1.0)).collect()),
            4 => ShapeDef::Mesh {
                points: (0..4).map(|_| self.vector(2.0)).collect(),
                triangles: vec![[0, 1, 2], [0, 2, 3]],
            },
            _ => ShapeDef::Heightfield {
                heights: (0..3).map(|_| self.vector(0.5).as_slice().into()).collect(),
                size: [3.0, self.number(3.0)],
            },
        }
    }

    fn prop_def(&mut self) -> PropDef {
        let mut def = PropDef::new(self.asset()).at(self.vector(3.0)).group(self.id());
        def.body = self.pick(&[PropBody::Fixed, PropBody::Dynamic, PropBody::Host]);
        def.anchors = vec![Bounds { min: Vec3::repeat(-9.0), max: Vec3::new(9.0, 1.0, 9.0) }];
        def.standalone = self.one_in(8);
        def.parent = self.one_in(6).then(|| BodyId(self.id()));
        def.reveal = Vec::from_iter(self.sometimes(Self::id));
        if self.one_in(4) {
            def.physics = self.physics();
        }
        if self.one_in(3) {
            def.scale = -self.vector(2.0);
        }
        if self.one_in(8) {
            (def.velocity, def.instigator) = (self.vector(9.0), Some(self.id()));
        }
        def
    }

    fn body_def(&mut self) -> BodyDef {
        let dynamic = BodyKind::Dynamic { mass: self.number(50.0) };
        let mut def = BodyDef::new(self.pick(&[BodyKind::Pawn, BodyKind::Kinematic, dynamic]), self.shape());
        def.owner = self.one_in(6).then(|| PropId(self.id()));
        def
    }

    fn hit(&mut self) -> Hit {
        let power = self.pick(&[Power::VeryLight, Power::Light, Power::Medium, Power::Heavy, Power::Massive]);
        let attack = self.random.index(40) as u64;
        let hit = Hit::new(power).damage(self.number(120.0)).impulse(self.number(20.0)).attack(attack);
        if !self.one_in(4) {
            return hit;
        }
        let direction = self.vector(1.0);
        let hit =
            hit.direction(direction).normal(-direction).speed(self.number(9.0)).radius(self.number(1.0));
        hit.tag("fire").instigator(self.id())
    }

    fn probe(&mut self) -> Probe {
        let from = self.vector(3.0);
        let probe = match self.random.index(5) {
            0 => Probe::ray(from, -self.vector(1.0), 9.0),
            2 => Probe::rays(from, [-self.vector(1.0), -self.vector(1.0)], 9.0).pierce(self.number(0.6)),
            1 => Probe::sweep(self.shape(), from, Pose::from_parts(self.vector(3.0).into(), self.rotation())),
            _ => {
                let radius = self.number(3.0);
                let blast = Blast::new(from, radius).inner_radius(radius / 4.0);
                Probe::blast(blast.occlusion(self.one_in(2)).push(self.number(90.0)))
            }
        };
        let id = self.id();
        let ignored =
            self.pick(&[Object::Prop(PropId(id)), Object::Body(BodyId(id)), Object::Level(LevelId(id))]);
        if self.one_in(4) { probe.ignore(ignored).layers(3) } else { probe }
    }
}
