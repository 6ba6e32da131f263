//! Keeps the entities that draw a prop and its pieces as the world has them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::prelude::*;

use crate::inbox::Inbox;
use crate::placing::Directory;
use crate::sdf::{self, AnyEvent, AssetId, CosmeticKind, EventKind, Object, PieceId, PieceSource, PropId};
use crate::skin::Skin;
use crate::{Destruction, Happened, Setup, convert, transform};

/// A piece that stands, falls or lies.
///
/// A baked one is a joint of the skin that draws its whole break. A chip or a shard has its meshes as children, and one
/// of `PieceSource::Scatter` is yours to dress.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
#[cfg_attr(feature = "pbr", require(Visibility))]
#[non_exhaustive]
pub struct Piece {
    /// Which one.
    pub id: PieceId,
    /// What it looks like.
    pub source: PieceSource,
}

#[derive(Resource, Default)]
pub(crate) struct Shown {
    props: BTreeMap<PropId, Drawn>,
    /// The pieces that move with each object, with where they sit on it.
    pub(crate) riders: BTreeMap<Object, Vec<(Entity, Vec3)>>,
}

#[derive(Default)]
struct Drawn {
    /// What all of this was made from.
    setup: Option<Arc<Setup>>,
    intact: Vec<Entity>,
    /// Each with what it moves with.
    pieces: BTreeMap<PieceId, (Entity, Object)>,
    /// By the life that broke, and the asset that it broke as.
    skins: BTreeMap<(u32, AssetId), Skin>,
}

/// The asset in whose skin the piece is a joint. A chip is a second copy of a piece, and so is in none.
fn skin_of(piece: &sdf::PieceInfo) -> Option<AssetId> {
    match piece.source {
        PieceSource::Baked { asset, index } if index == piece.id.index => Some(asset),
        _ => None,
    }
}

fn changes_the_look(event: &AnyEvent) -> bool {
    use EventKind::*;
    match event {
        AnyEvent::Gameplay(event) => {
            matches!(
                event.kind,
                Destroyed { .. } | Chipped { .. } | StructureChanged { .. } | Loaded | Reset | Lost
            )
        }
        AnyEvent::Cosmetic(event) => {
            matches!(
                event.kind,
                CosmeticKind::PieceSpawned { .. }
                    | CosmeticKind::PieceRemoved { .. }
                    | CosmeticKind::ShardMade { .. }
            )
        }
    }
}

/// Whether something has changed the world without a tick.
pub(crate) fn is_stale(inbox: Res<Inbox>, directory: Res<Directory>) -> bool {
    inbox.wants_redraw || !directory.changed.is_empty()
}

pub(crate) fn redraw(
    world: Res<Destruction>,
    (mut happened, mut inbox): (MessageReader<Happened>, ResMut<Inbox>),
    (mut directory, mut shown): (ResMut<Directory>, ResMut<Shown>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let (mut changed, mut shards) = (BTreeSet::from_iter(directory.changed.drain(..)), BTreeMap::new());
    if std::mem::take(&mut inbox.wants_redraw) {
        changed.extend(world.props().map(|prop| prop.id).chain(shown.props.keys().copied()));
    }
    for Happened { prop, event, .. } in happened.read().filter(|message| changes_the_look(&message.event)) {
        changed.insert(*prop);
        if let AnyEvent::Cosmetic(sdf::CosmeticEvent {
            kind: CosmeticKind::ShardMade { piece, geometry, .. },
            ..
        }) = event
        {
            shards.insert(*piece, geometry.clone());
        }
    }
    let mut painter = Painter {
        world: &world,
        directory: &directory,
        shards,
        meshes: &mut meshes,
        commands: &mut commands,
    };
    changed.into_iter().for_each(|prop| painter.draw(prop, &mut shown));
}

/// Gives the pieces that are shrinking away the scale that the world has for them.
pub(crate) fn shrink(
    (world, shown): (Res<Destruction>, Res<Shown>),
    mut happened: MessageReader<Happened>,
    mut shrinking: Local<BTreeSet<PieceId>>,
    mut transforms: Query<&mut Transform, With<Piece>>,
) {
    for Happened { event, .. } in happened.read() {
        let AnyEvent::Cosmetic(event) = event else { continue };
        match event.kind {
            CosmeticKind::PieceShrinking { piece, .. } => _ = shrinking.insert(piece),
            CosmeticKind::PieceRemoved { piece, .. } => _ = shrinking.remove(&piece),
            _ => {}
        }
    }
    let props = BTreeSet::from_iter(shrinking.iter().map(|piece| piece.prop));
    for piece in props.into_iter().flat_map(|prop| world.pieces_of(prop)) {
        let drawn = shown.props.get(&piece.id.prop).and_then(|drawn| drawn.pieces.get(&piece.id));
        if let Some(mut at) = drawn
            .filter(|_| shrinking.contains(&piece.id))
            .and_then(|(entity, _)| transforms.get_mut(*entity).ok())
        {
            at.scale = Vec3::from_array(piece.scale.into());
        }
    }
}

struct Painter<'a, 'w, 's> {
    world: &'a sdf::World,
    directory: &'a Directory,
    /// Those made in this tick.
    shards: BTreeMap<PieceId, Arc<sdf::Piece>>,
    meshes: &'a mut Assets<Mesh>,
    commands: &'a mut Commands<'w, 's>,
}

impl Painter<'_, '_, '_> {
    fn draw(&mut self, id: PropId, shown: &mut Shown) {
        let Drawn { setup: old_setup, intact, pieces: mut old, skins: mut old_skins } =
            shown.props.remove(&id).unwrap_or_default();
        old.values().for_each(|(_, carrier)| _ = shown.riders.remove(carrier));
        let mut drawn = Drawn::default();
        if let Ok(prop) = self.world.prop(id)
            && let Some(setup) = self.directory.look_of(id, prop.asset, self.world)
        {
            let is_alike = old_setup.is_some_and(|old| Arc::ptr_eq(&old, setup));
            drawn.setup = Some(setup.clone());
            if let Some(&entity) = self.directory.entities.get(&Object::Prop(id)).filter(|_| prop.intact) {
                drawn.intact = setup.dress(entity, &setup.intact, self.commands);
            }
            // An intact structure has pieces too, but its one mesh shows them all.
            let is_shown = |piece: &sdf::PieceInfo| !prop.intact || piece.state != sdf::PieceState::Attached;
            let mut joints: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for piece in self.world.pieces_of(id).filter(is_shown) {
                // A rollback can give a shard's id to another shard.
                let kept = (is_alike && !self.shards.contains_key(&piece.id))
                    .then(|| old.remove(&piece.id))
                    .flatten();
                let entity = kept.map_or_else(|| self.spawn(&piece, setup), |(entity, _)| entity);
                shown
                    .riders
                    .entry(piece.carrier)
                    .or_default()
                    .push((entity, Vec3::from_array(piece.offset.into())));
                drawn.pieces.insert(piece.id, (entity, piece.carrier));
                if let Some(asset) = skin_of(&piece) {
                    joints.entry((piece.id.life, asset)).or_default().push((piece.id.index, entity));
                }
            }
            for (key @ (_, asset), pieces) in joints {
                let Some(setup) = self.directory.look_of(id, asset, self.world) else { continue };
                let skin = is_alike
                    .then(|| old_skins.remove(&key))
                    .flatten()
                    .unwrap_or_else(|| Skin::spawn(setup, self.commands));
                skin.show(setup, &pieces, self.commands);
                drawn.skins.insert(key, skin);
            }
            shown.props.insert(id, drawn);
        }
        let skins = old_skins.into_values().flat_map(Skin::entities);
        for gone in old.into_values().map(|(entity, _)| entity).chain(intact).chain(skins) {
            self.commands.entity(gone).try_despawn();
        }
    }

    fn spawn(&mut self, piece: &sdf::PieceInfo, setup: &Setup) -> Entity {
        let at = transform(&piece.pose).with_scale(Vec3::from_array(piece.scale.into()));
        let entity = self.commands.spawn((Piece { id: piece.id, source: piece.source }, at)).id();
        match piece.source {
            PieceSource::Baked { asset, index } if skin_of(piece).is_none() => {
                if let Some(setup) = self.directory.look_of(piece.id.prop, asset, self.world) {
                    setup.dress(entity, &setup.pieces[index as usize], self.commands);
                }
            }
            PieceSource::Shard(id) => {
                let geometry =
                    self.shards.get(&id).map(|made| &**made).or_else(|| self.world.standing_shard(id));
                let parts = geometry.into_iter().flat_map(|shard| convert::meshes(&shard.mesh));
                setup.dress(
                    entity,
                    &parts.map(|(slot, mesh)| (slot, self.meshes.add(mesh))).collect(),
                    self.commands,
                );
            }
            _ => {}
        }
        entity
    }
}
