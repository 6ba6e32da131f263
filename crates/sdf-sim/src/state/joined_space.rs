//! The physics space of a world that joins: a peer's is as it was sent, and a client's is built from the rest.

use std::collections::BTreeMap;

use sdf_core::{BodyId, Layers};
use sdf_physics::{BodySpec, Motion, Omitted, Packed, Space};

use super::gameplay::Gameplay;
use super::physics_bodies::{SURFACE, prop_motion, section_body};
use crate::api::Object;
use crate::prototype::build_shape;

/// The space of `joined`, which is still empty, filled. `None` unless it holds just what `joined` does.
pub(super) fn unpack_space(joined: &Gameplay, packed: &Packed) -> Option<Space<Object>> {
    let single =
        |tag, handle, shape| Omitted { tag, handles: std::slice::from_ref(handle), shape, is_static: false };
    let mut omitted = Vec::new();
    for (id, fixed) in joined.level.iter() {
        omitted.push(Omitted {
            tag: Object::Level(id),
            handles: &fixed.tiles,
            shape: fixed.shape.clone(),
            is_static: true,
        });
    }
    for (id, prop) in joined.props.iter() {
        if let Some(handle) = &prop.handle {
            omitted.push(single(Object::Prop(id), handle, prop.shape()?));
        }
    }
    for (id, body) in joined.bodies.iter() {
        omitted.push(single(Object::Body(id), &body.handle, build_shape(&body.shape_def).ok()?));
    }
    for (id, section) in joined.sections.iter() {
        let shape =
            joined.props.get(id.prop)?.section_shape(id.index, &section.pieces, section.is_chunk())?;
        omitted.push(single(Object::Section(id), &section.handle, shape));
    }
    let space = joined.space.clone().unpack(packed, omitted)?;
    let clusters_are_fixed =
        joined.sections.iter().all(|(_, section)| section.is_chunk() || space.is_fixed(section.handle));
    clusters_are_fixed.then_some(space)
}

/// Gives all that is solid in a client a body. Each host body has its layers in `solidity`, and whether it is fixed.
pub(super) fn build_space(joined: &mut Gameplay, solidity: &BTreeMap<BodyId, (Layers, bool)>) -> Option<()> {
    let Gameplay { space, level, props, bodies, sections, waiting, .. } = joined;
    for (id, fixed) in level.clone().iter() {
        let tiles = space.add_static(Object::Level(id), &fixed.shape, &fixed.pose, SURFACE, fixed.layers);
        level.edit(id, |fixed| fixed.tiles = tiles);
    }
    for (id, prop) in props.clone().iter() {
        let motion = prop_motion(prop, waiting.contains(Object::Prop(id)));
        let handle = prop.shape().map(|shape| {
            space.add(
                Object::Prop(id),
                &BodySpec::new(&shape, motion, prop.state, SURFACE).on(prop.solid_layers()),
            )
        });
        props.edit(id, |prop| prop.handle = handle);
    }
    for (id, body) in bodies.clone().iter() {
        let ((layers, is_fixed), shape) = (solidity[&id], build_shape(&body.shape_def).ok()?);
        let motion = if is_fixed { Motion::Fixed } else { body.motion };
        let handle =
            space.add(Object::Body(id), &BodySpec::new(&shape, motion, body.state, SURFACE).on(layers));
        bodies.edit(id, |body| body.handle = handle);
    }
    for (id, section) in sections.clone().iter() {
        let prop = props.get(id.prop)?;
        let shape = prop.section_shape(id.index, &section.pieces, section.is_chunk())?;
        let motion = if waiting.contains(Object::Section(id)) { Motion::Fixed } else { section.motion };
        let handle =
            space.add(Object::Section(id), &section_body(&shape, motion, section.state).on(prop.layers));
        sections.edit(id, |section| section.handle = handle);
    }
    Some(())
}
