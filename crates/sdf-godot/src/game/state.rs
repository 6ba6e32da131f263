//! The order of a tick: take in what Godot has changed, step, and show what SDF has.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use sdf_sim::{
    AnyEvent, Bounds, Command, CosmeticKind, EventKind, Layers, Moved, Object, PieceId, PropBody, PropId,
    Result, Settings, Vec3, World,
};

use super::colliders::ShapeCache;
use super::events::{Announcement, Directory};
use super::host_bodies::HostBodies;
use super::props::Props;
use super::scope::{Inbox, Scope};
use crate::convert::{aabb, vec3};
use crate::drawing::{Drawing, Lines, Looks, show_intact};
use crate::report::check;
use crate::solids::can_collide;
use crate::subject::{DESTRUCTIBLE, descendants};
use crate::variants::Names;

/// Collision is drawn within this many metres of the camera.
const DEBUG_REACH: f32 = 30.0;

pub struct Game {
    pub world: World,
    pub props: Props,
    pub(super) bodies: HostBodies,
    /// A client that has connected takes no commands, so its nodes only show what the server has.
    pub has_joined: bool,
    /// The time that the library's steps have taken, and that of all else here. Neither has any effect on play.
    pub spent: [Duration; 2],
    scope: Scope,
    inbox: Rc<Inbox>,
    names: Names,
    instigators: BTreeMap<u64, InstanceId>,
    drawing: Drawing,
    shapes: ShapeCache,
    lines: Option<Lines>,
    /// Props whose colliders and intact meshes are to be looked at again.
    changed: BTreeSet<PropId>,
    /// On a client, props that have their nodes, and that the server has yet to tell of.
    awaited: BTreeSet<PropId>,
    shrinking: BTreeSet<PieceId>,
    /// The moves of whole props in the last tick.
    moving: Vec<(PropId, Moved)>,
    /// Round the props that have gone, been mended or been loaded since the last tick.
    opened: Vec<Aabb>,
}

impl Game {
    /// Everything in the scope is placed at the next [`Game::sync`].
    pub fn new(settings: Settings, scope: Scope, inbox: Rc<Inbox>) -> Result<Self> {
        let nodes =
            scope.space.get_parent().iter().flat_map(descendants).filter(Self::wants).collect::<Vec<_>>();
        inbox.arrived.borrow_mut().extend(nodes.iter().map(Gd::instance_id));
        Ok(Self {
            world: World::new(settings)?,
            props: Props::default(),
            bodies: HostBodies::default(),
            has_joined: false,
            spent: Default::default(),
            scope,
            inbox,
            names: Names::default(),
            instigators: BTreeMap::new(),
            drawing: Drawing::default(),
            shapes: ShapeCache::default(),
            lines: None,
            changed: BTreeSet::new(),
            awaited: BTreeSet::new(),
            shrinking: BTreeSet::new(),
            moving: Vec::new(),
            opened: Vec::new(),
        })
    }

    /// Whether a world has any use for the node.
    pub fn wants(node: &Gd<Node>) -> bool {
        node.is_class("Node3D") && (node.is_class(DESTRUCTIBLE) || can_collide(node))
    }

    /// Gives the world what has come, gone, moved or been retuned. A command that follows then finds it all.
    pub fn sync(&mut self) {
        let arrived = self.inbox.arrived.take();
        if !arrived.is_empty() {
            self.place(arrived);
        }
        for (id, node) in self.placed(self.inbox.retuned.take()) {
            self.changed.insert(id);
            if !self.awaited.contains(&id) {
                check(&node, self.props.by_id[&id].retune(&mut self.world, id, &mut self.names));
            }
        }
        for (id, node) in self.placed(self.inbox.moved.take()).into_iter().filter(|_| !self.has_joined) {
            let prop = self.props.by_id.get_mut(&id).expect("it is placed");
            if check(&node, prop.follow_root(&mut self.world, id)) == Some(true) {
                // A body that was sent there would sweep through all that is on the way.
                prop.colliders = Default::default();
                self.changed.insert(id);
                self.moving.retain(|(moving, _)| *moving != id);
            }
        }
    }

    /// In the order of their ids, which is the same on every peer.
    fn placed(&self, nodes: BTreeSet<InstanceId>) -> BTreeMap<PropId, Gd<Node3D>> {
        let ids = nodes.into_iter().filter_map(|node| self.props.id_of(node));
        ids.map(|id| (id, self.props.by_id[&id].node.clone())).collect()
    }

    fn place(&mut self, arrived: BTreeSet<InstanceId>) {
        let (mut new_props, mut new_bodies) = (Vec::new(), Vec::new());
        for key in arrived {
            match (self.scope.own(key), self.props.id_of(key)) {
                (None, Some(id)) => self.remove_prop(id),
                (None, None) => self.bodies.remove(&mut self.world, key),
                (Some(node), None) if node.is_class(DESTRUCTIBLE) => new_props.push(node),
                (Some(node), None) if !self.bodies.has(key) => new_bodies.push(node),
                // It has only been given another parent.
                (Some(_), _) => {}
            }
        }
        self.shapes.forget_unused();
        let arrivals = self.props.prepare(new_props);
        let ids = BTreeSet::from_iter(
            arrivals.into_iter().filter_map(|arrival| self.props.take_over(arrival, &self.scope)),
        );
        for body in ids.iter().flat_map(|id| &self.props.by_id[id].subject.bodies) {
            self.bodies.look_at(&mut self.world, body.0.instance_id());
        }
        new_bodies.sort_by_cached_key(|node| self.scope.id_of(&node.clone().upcast()));
        for node in new_bodies.into_iter().filter(|_| !self.has_joined) {
            let key = node.instance_id();
            let id = self.bodies.add(&mut self.world, &self.scope, node);
            self.instigators.insert(id, key);
        }
        self.instigators.retain(|_, node| node.lookup_validity());
        for id in ids {
            let prop = &self.props.by_id[&id];
            let def = prop.def(&mut self.world, &mut self.names);
            let spawned =
                def.and_then(|def| if self.has_joined { Ok(()) } else { self.world.spawn(id, def) });
            if check(&prop.node, spawned).is_none() {
                self.remove_prop(id);
            } else {
                self.awaited.insert(id);
            }
        }
        self.find_awaited();
    }

    fn find_awaited(&mut self) {
        for id in std::mem::take(&mut self.awaited) {
            match (self.world.prop(id), self.props.by_id.get_mut(&id)) {
                (Ok(info), Some(prop)) => {
                    if info.body == PropBody::Dynamic {
                        prop.set_free();
                    }
                    self.changed.insert(id);
                }
                (Err(_), Some(_)) => _ = self.awaited.insert(id),
                (_, None) => {}
            }
        }
    }

    fn remove_prop(&mut self, id: PropId) {
        self.opened.extend(self.bounds_of(id));
        self.props.remove(&mut self.world, id);
        self.drawing.forget(id);
        self.shrinking.retain(|piece| piece.prop != id);
    }

    /// Round what is solid of a prop, as Godot has it.
    fn bounds_of(&self, id: PropId) -> Option<Aabb> {
        Bounds::of(self.props.by_id.get(&id)?.colliders.faces().map(vec3)).as_ref().map(aabb)
    }

    /// Returns the tick's events, and the boxes in which what is solid has changed.
    pub fn tick(&mut self) -> (Vec<Announcement>, Vec<Aabb>) {
        let start = Instant::now();
        self.sync();
        if !self.has_joined {
            self.bodies.look_round(&mut self.world);
            self.bodies.follow(&mut self.world);
        }
        let camera = self.scope.space.get_viewport().and_then(|viewport| viewport.get_camera_3d());
        let eye = camera.map(|camera| vec3(camera.get_global_position()));
        _ = self.world.set_viewers(eye.as_slice());

        let before_step = Instant::now();
        self.world.step();
        let (events, moves) =
            (Vec::from_iter(self.world.drain_all_events()), Vec::from_iter(self.world.drain_moved()));
        let step = before_step.elapsed();

        self.find_awaited();
        self.show_changes(&events);
        self.show_moves(&moves);
        let directory = self.directory();
        let announcements = Vec::from_iter(events.iter().filter_map(|event| directory.announce(event)));
        let mut boxes = std::mem::take(&mut self.opened);
        boxes.extend(announcements.iter().filter_map(|announcement| announcement.bounds));
        let boxes = merged(boxes);
        boxes.iter().for_each(|bounds| self.bodies.wake(&self.world, *bounds));
        self.spent[0] += step;
        self.spent[1] += start.elapsed() - step;
        (announcements, boxes)
    }

    fn show_changes(&mut self, events: &[AnyEvent]) {
        use EventKind::*;
        let (mut redrawn, mut renewed) = (BTreeSet::new(), BTreeSet::new());
        for event in events {
            match event {
                AnyEvent::Gameplay(event) => match event.kind {
                    Destroyed { .. } | Chipped { .. } | StructureChanged { .. } | StageChanged(_) => {
                        _ = self.changed.insert(event.id.prop)
                    }
                    Loaded | Reset | Lost => _ = renewed.insert(event.id.prop),
                    _ => {}
                },
                AnyEvent::Cosmetic(event) => {
                    match &event.kind {
                        CosmeticKind::ShardMade { piece, geometry, .. } => {
                            self.drawing.add_shard(*piece, geometry.clone())
                        }
                        CosmeticKind::PieceShrinking { piece, .. } => _ = self.shrinking.insert(*piece),
                        CosmeticKind::PieceRemoved { piece, .. } => _ = self.shrinking.remove(piece),
                        CosmeticKind::PieceSpawned { .. } => {}
                        _ => continue,
                    }
                    redrawn.insert(event.id.prop);
                }
            }
        }
        for id in std::mem::take(&mut self.changed).union(&renewed).copied() {
            let before = renewed.contains(&id).then(|| self.bounds_of(id)).flatten();
            self.show_prop(id);
            let after = renewed.contains(&id).then(|| self.bounds_of(id)).flatten();
            self.opened.extend(before.into_iter().chain(after));
            redrawn.insert(id);
        }
        redrawn.extend(self.shrinking.iter().map(|piece| piece.prop));
        for id in redrawn {
            match self.props.by_id.get(&id).filter(|prop| prop.subject.root.is_instance_valid()) {
                Some(prop) => {
                    self.drawing.redraw(
                        &self.world,
                        id,
                        &Looks { subject: &prop.subject, bake: &prop.bake, names: &self.names },
                    );
                    self.drawing.set_visible(id, prop.node.is_visible_in_tree());
                }
                None => self.drawing.forget(id),
            }
        }
    }

    /// Gives a prop's own nodes and its colliders the state that it has now.
    fn show_prop(&mut self, id: PropId) {
        let (Ok(info), Some(prop)) = (self.world.prop(id), self.props.by_id.get_mut(&id)) else { return };
        if std::mem::replace(&mut prop.life, info.life) != info.life {
            prop.colliders = Default::default();
        }
        let layers = if info.carrier.is_some() { Layers { on: 0, collides_with: 0 } } else { prop.layers };
        prop.colliders.rebuild(&self.world, &info, &prop.node, layers, &mut self.shapes);
        if info.intact {
            prop.stage.show(
                self.world.appearance(id).unwrap_or_default(),
                &prop.subject,
                &prop.bake,
                &self.names,
            );
        }
        show_intact(&prop.subject, info.intact);
        if prop.is_led(&self.world, &info) {
            prop.show_at(&info.pose);
        }
    }

    fn show_moves(&mut self, moves: &[Moved]) {
        self.drawing.take_moves(moves);
        self.moving.clear();
        for moved in moves {
            let Some((id, prop)) =
                moved.object.prop().and_then(|id| Some((id, self.props.by_id.get_mut(&id)?)))
            else {
                continue;
            };
            prop.colliders.move_to(moved.object, &moved.current);
            let Some(info) =
                matches!(moved.object, Object::Prop(_)).then(|| self.world.prop(id).ok()).flatten()
            else {
                continue;
            };
            if self.has_joined {
                // A client hears of no pick-up or throw.
                prop.colliders.set_layers(if info.carrier.is_some() {
                    Layers { on: 0, collides_with: 0 }
                } else {
                    prop.layers
                });
            }
            if prop.is_led(&self.world, &info) {
                prop.show_at(&moved.current);
                self.moving.push((id, *moved));
            }
        }
    }

    /// Draws what moves `share` of the way through the last tick.
    pub fn blend(&mut self, share: f32) {
        let start = Instant::now();
        self.drawing.blend(share);
        for (id, moved) in &self.moving {
            if let Some(prop) = self.props.by_id.get_mut(id) {
                prop.blend_to(&moved.blended(share));
            }
        }
        self.spent[1] += start.elapsed();
    }

    /// Before the scripts of a tick run, puts the nodes of whole props exactly where those are.
    pub fn finish_blend(&mut self) {
        for (id, moved) in &self.moving {
            if let Some(prop) = self.props.by_id.get_mut(id) {
                prop.blend_to(&moved.current);
            }
        }
    }

    pub fn show_collision(&mut self, is_shown: bool) {
        self.lines = None;
        let Some(viewport) = self.scope.space.get_viewport().filter(|_| is_shown) else { return };
        let Some((camera, scene)) = viewport.get_camera_3d().zip(viewport.find_world_3d()) else { return };
        let (eye, reach) = (vec3(camera.get_global_position()), Vec3::repeat(DEBUG_REACH));
        self.lines = self
            .world
            .debug_lines(&Bounds { min: eye - reach, max: eye + reach })
            .ok()
            .map(|lines| Lines::new(&scene, &lines));
    }

    pub(super) fn directory(&self) -> Directory<'_> {
        Directory {
            props: &self.props,
            bodies: &self.bodies,
            instigators: &self.instigators,
            names: &self.names,
        }
    }

    /// The world's name for a node that does something.
    pub(super) fn instigator(&mut self, node: &Gd<Node>) -> u64 {
        let id = self.bodies.id_of(node.instance_id()).unwrap_or_else(|| self.scope.id_of(node));
        self.instigators.insert(id, node.instance_id());
        id
    }

    /// Holds the prop's centre of mass at the node. The nearest body above that answers for what the prop does.
    pub fn pick_up(&mut self, prop: PropId, hand: &Gd<Node3D>) -> Result<()> {
        let mut ancestors =
            std::iter::successors(Some(hand.clone().upcast::<Node>()), |node| node.get_parent());
        let holder =
            ancestors.find(|node| node.is_class("PhysicsBody3D")).unwrap_or_else(|| hand.clone().upcast());
        let (instigator, info) = (self.instigator(&holder), self.world.prop(prop)?);
        let no_hand = || {
            sdf_sim::Error::value("hand", "cannot carry anything; use a Marker3D under the player's camera")
        };
        let body =
            self.bodies.hand(&mut self.world, &self.scope, hand.clone(), instigator).ok_or_else(no_hand)?;
        let turn = self.world.body_pose(body)?.rotation.inverse() * info.pose.rotation;
        let centre = self.world.asset(info.asset)?.0.mass.centre().component_mul(&info.scale);
        self.apply(prop, Command::PickUp { prop, body, position: Some(-(turn * centre)), rotation: None })
    }

    /// Applies a command that changes how a prop collides, and sends no event of that.
    pub fn apply(&mut self, prop: PropId, command: Command) -> Result<()> {
        self.world.apply(command)?;
        self.changed.insert(prop);
        Ok(())
    }

    /// The triangles of a prop's colliders. It may have been placed since the last tick, and have none yet.
    pub fn solid_faces(&mut self, id: PropId) -> PackedVector3Array {
        self.show_prop(id);
        self.props.by_id.get(&id).iter().flat_map(|prop| prop.colliders.faces()).collect()
    }

    pub fn batch_count(&self) -> usize {
        self.drawing.batch_count()
    }

    /// Leaves every node as it was before it was placed.
    pub fn close(mut self) {
        for id in Vec::from_iter(self.props.by_id.keys().copied()) {
            self.props.remove(&mut self.world, id);
        }
    }
}

/// Boxes that overlap, as one each.
fn merged(boxes: Vec<Aabb>) -> Vec<Aabb> {
    let mut apart: Vec<Aabb> = Vec::new();
    for mut next in boxes {
        while let Some(index) = apart.iter().position(|other| other.intersects(next)) {
            next = next.merge(apart.swap_remove(index));
        }
        apart.push(next);
    }
    apart
}
