//! Records where everything was during a run, for pictures and for the animated GLB.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_author::{Material, Mesh, Source};
use sdf_core::{AssetId, BodyId, Pose, PropId, Vec3};
use sdf_scene::{Observer, Scene};
use sdf_sim::{AnyEvent, Command, CosmeticKind, Object, Piece, PieceSource, PieceState, ShapeDef, World};

use crate::shapes::{Outline, crack_ribbons, outline};

pub struct Film<'a> {
    pub scene: &'a Scene,
    /// Whether poses are kept. Names always are.
    rolling: bool,
    asset_index: BTreeMap<AssetId, usize>,
    prop_assets: BTreeMap<PropId, usize>,
    /// Meshes made for the level and the host's bodies.
    scenery: Vec<Source>,
    pub tracks: Vec<Track>,
    /// The track of each thing that is in the world now.
    current: BTreeMap<(Object, Model), usize>,
    fixed: BTreeMap<Object, (Model, Pose)>,
    bodies: BTreeMap<BodyId, Model>,
    /// The shards, and boxes for the scattered meshes that only a host has.
    stand_ins: BTreeMap<PieceSource, Model>,
    shards: Vec<Arc<Piece>>,
    /// By prop, life and pane.
    cracks: BTreeMap<(PropId, u32, u32), Model>,
}

/// Which mesh something shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    Intact { asset: usize },
    Piece { asset: usize, index: u32 },
    Shard { asset: usize, shard: usize },
    Scenery(usize),
}

/// One thing, from when it appears until it goes.
pub struct Track {
    pub object: Object,
    pub model: Model,
    pub scale: Vec3,
    /// Each tick at which its pose changed, the first being its appearance.
    pub poses: Vec<(u64, Pose)>,
    pub gone: Option<u64>,
}

impl Track {
    pub fn pose_at(&self, tick: u64) -> Option<Pose> {
        let latest = self.poses.partition_point(|(since, _)| *since <= tick).checked_sub(1)?;
        self.gone.is_none_or(|gone| tick < gone).then(|| self.poses[latest].1)
    }
}

impl<'a> Film<'a> {
    pub fn new(scene: &'a Scene, rolling: bool) -> Self {
        Self {
            scene,
            rolling,
            asset_index: BTreeMap::new(),
            prop_assets: BTreeMap::new(),
            scenery: Vec::new(),
            tracks: Vec::new(),
            current: BTreeMap::new(),
            fixed: BTreeMap::new(),
            bodies: BTreeMap::new(),
            stand_ins: BTreeMap::new(),
            shards: Vec::new(),
            cracks: BTreeMap::new(),
        }
    }

    pub fn seconds(&self, tick: u64) -> f32 {
        tick as f32 / self.scene.settings.tick_rate as f32
    }

    /// The asset's name and the prop's id, such as `pot 2`.
    pub fn prop_name(&self, prop: PropId) -> String {
        format!(
            "{} {}",
            self.prop_assets.get(&prop).map_or("prop", |&asset| &self.scene.assets[asset].name),
            prop.0
        )
    }

    /// The model of one of an asset's pieces.
    pub fn piece_model(&self, asset: AssetId, index: u32) -> Model {
        Model::Piece { asset: self.asset_index[&asset], index }
    }

    /// The mesh, its materials, and a number that all models with those materials share.
    pub fn model(&self, model: Model) -> (&Mesh, &[Material], usize) {
        let assets = &self.scene.assets;
        match model {
            Model::Intact { asset } => (&assets[asset].asset.intact, &assets[asset].materials, asset),
            Model::Piece { asset, index } => {
                let piece = assets[asset].asset.piece(index).expect("the world has only pieces that exist");
                (&piece.mesh, &assets[asset].materials, asset)
            }
            Model::Shard { asset, shard } => (&self.shards[shard].mesh, &assets[asset].materials, asset),
            Model::Scenery(index) => {
                (self.scenery[index].mesh(), self.scenery[index].materials(), assets.len() + index)
            }
        }
    }

    fn add_scenery(&mut self, outline: Outline, colour: [f32; 4]) -> Model {
        let mut mesh = Mesh::default();
        (mesh.positions, mesh.triangles) = outline;
        self.scenery
            .push(Source::from_mesh(mesh, vec![Material::plain("scenery", colour)]).unwrap_or_default());
        Model::Scenery(self.scenery.len() - 1)
    }
}

impl Observer for Film<'_> {
    fn begin(&mut self, assets: &[AssetId]) {
        self.asset_index = assets.iter().copied().zip(0..).collect();
        for (&asset, loaded) in assets.iter().zip(&self.scene.assets) {
            for (entry, kind) in (0..).zip(&loaded.profile.debris) {
                let colour = loaded.materials.first().map_or([0.6; 4], Material::colour);
                let model = self.add_scenery(outline(&ShapeDef::Box(kind.size_cm / 100.0)), colour);
                self.stand_ins.insert(PieceSource::Scatter { asset, entry }, model);
            }
        }
    }

    fn command(&mut self, command: &Command) {
        let spawned = command.spawns().into_iter();
        self.prop_assets
            .extend(spawned.filter_map(|(prop, def)| Some((prop, *self.asset_index.get(&def.asset)?))));
        match command {
            Command::Unload { level, .. } => {
                self.fixed.retain(|object, _| !level.iter().any(|id| *object == Object::Level(*id)))
            }
            Command::AddLevel { level, def } if self.rolling => {
                // The first is most likely the floor, which the rest must stand out from.
                let mesh = outline(&def.shape);
                let bounds = sdf_core::Bounds::of(mesh.0.iter().map(|&point| point.into()));
                let lies_flat = bounds.is_some_and(|bounds| bounds.size().imin() == 1);
                let is_floor = self.fixed.is_empty() || lies_flat;
                let model = self.add_scenery(
                    mesh,
                    if is_floor { [0.42, 0.43, 0.45, 1.0] } else { [0.22, 0.26, 0.22, 1.0] },
                );
                let rotation = sdf_core::Rotation::new_normalize(def.rotation.into_inner());
                self.fixed
                    .insert(Object::Level(*level), (model, Pose::from_parts(def.position.into(), rotation)));
            }
            Command::AddBody { body, def } if self.rolling => {
                let model = self.add_scenery(outline(&def.shape), [0.12, 0.3, 0.6, 1.0]);
                self.bodies.insert(*body, model);
            }
            Command::RemoveLevel { level } => self.fixed.retain(|object, _| *object != Object::Level(*level)),
            _ => {}
        }
    }

    fn event(&mut self, event: &AnyEvent) {
        let (AnyEvent::Cosmetic(event), true) = (event, self.rolling) else { return };
        let Some(&asset) = self.prop_assets.get(&event.id.prop) else { return };
        match &event.kind {
            CosmeticKind::ShardMade { piece, geometry, .. } => {
                self.stand_ins
                    .insert(PieceSource::Shard(*piece), Model::Shard { asset, shard: self.shards.len() });
                self.shards.push(geometry.clone());
            }
            CosmeticKind::Cracks { pane, lines, .. } => {
                let ribbons = crack_ribbons(&self.scene.assets[asset].asset.panes[*pane as usize], lines);
                let model = self.add_scenery(ribbons, [1.0; 4]);
                self.cracks.insert((event.id.prop, event.id.life, *pane), model);
            }
            _ => {}
        }
    }

    fn frame(&mut self, world: &World) {
        if !self.rolling {
            return;
        }
        let (unscaled, index) = (Vec3::repeat(1.0), &self.asset_index);
        let level = self.fixed.iter().map(|(&object, &(model, pose))| (object, model, unscaled, pose));
        let bodies = self
            .bodies
            .iter()
            .filter_map(|(&id, &model)| Some((Object::Body(id), model, unscaled, world.body_pose(id).ok()?)));
        let props = world.props().filter(|prop| prop.intact);
        let intact = BTreeSet::from_iter(world.props().filter(|prop| prop.intact).map(|prop| prop.id));
        let props = props.map(|prop| {
            (Object::Prop(prop.id), Model::Intact { asset: index[&prop.asset] }, prop.scale, prop.pose)
        });
        let pieces = world
            .pieces()
            .filter(|piece| piece.state != PieceState::Attached || !intact.contains(&piece.id.prop));
        let pieces = pieces.map(|piece| {
            let model = match piece.source {
                PieceSource::Baked { asset, index: piece } => {
                    Model::Piece { asset: index[&asset], index: piece }
                }
                other => self.stand_ins[&other],
            };
            (Object::Piece(piece.id), model, piece.scale, piece.pose)
        });
        let cracks = self.cracks.iter().filter_map(|(&(id, life, _), &model)| {
            world
                .prop(id)
                .ok()
                .filter(|prop| prop.life == life)
                .map(|prop| (Object::Prop(id), model, prop.scale, prop.pose))
        });
        let mut departed = std::mem::take(&mut self.current);
        for (object, model, scale, pose) in level.chain(bodies).chain(props).chain(pieces).chain(cracks) {
            let track = departed.remove(&(object, model)).unwrap_or_else(|| {
                self.tracks.push(Track { object, model, scale, poses: Vec::new(), gone: None });
                self.tracks.len() - 1
            });
            self.current.insert((object, model), track);
            let poses = &mut self.tracks[track].poses;
            if poses.last().is_none_or(|(_, last)| *last != pose) {
                poses.push((world.tick(), pose));
            }
        }
        for track in departed.into_values() {
            self.tracks[track].gone = Some(world.tick());
        }
    }
}
