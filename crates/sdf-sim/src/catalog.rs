//! A world's assets, and the collision shapes made from them. Shapes are built at spawn, never at a break.

use std::sync::Arc;

use sdf_core::{
    AssetId, Bounds, Code, DestructionMode, Error, PhysicsStatus, Profile, Result, Rules, Vec3, check,
};
use sdf_fracture::{Asset, Collision, Hull, Piece, Wrap};
use sdf_physics::{BodyMass, Shape, spans_enough};

use crate::ledger::digest;
use crate::pages::Pages;
use crate::structure::Graph;

/// Pieces collide slightly small, so that neighbours do not start out touching and pop apart.
const PIECE_SHRINK: f32 = 0.98;
/// One hull stands in for a loose piece's several if it is nowhere farther from them than this, in metres.
const SNUG: f32 = 0.03;

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    assets: Pages<AssetId, (Asset, Arc<Rules>)>,
    /// By asset and the bits of the scale, with how many props use each.
    forms: Pages<(AssetId, [u32; 3]), (Arc<Form>, u32)>,
    /// The slowest pawn, and the slowest other body, that any profile minds being struck by, in m/s.
    pub(crate) slowest_impacts: [Option<f32>; 2],
}

/// An asset at one scale, ready to simulate.
pub(crate) struct Form {
    pub(crate) id: AssetId,
    pub(crate) asset: Asset,
    pub(crate) rules: Arc<Rules>,
    pub(crate) scale: Vec3,
    /// The box round the mesh and the centre of mass, in the prop's space.
    pub(crate) bounds: Option<Bounds>,
    pub(crate) centre: Vec3,
    pub(crate) kg: f32,
    /// If it is a structure.
    pub(crate) graph: Option<Arc<Graph>>,
    pub(crate) shape: Option<Shape>,
    /// The mass to simulate with, or why the asset cannot simulate.
    pub(crate) mass: std::result::Result<BodyMass, PhysicsStatus>,
    /// Of both levels.
    pub(crate) pieces: Vec<Arc<PieceForm>>,
}

/// One piece at that scale, with its origin at its centre of mass.
pub(crate) struct PieceForm {
    pub(crate) shape: Shape,
    /// One hull round all of it, which collides several times as fast.
    pub(crate) wrapped: Shape,
    /// That hull if it is close enough to `shape` to pass for it in a pile, and else `shape`.
    pub(crate) tumbling: Shape,
    /// For the solver, the square root of `kg`: at a ratio of 1,000 a plank grinds a shard into the floor.
    pub(crate) mass: BodyMass,
    pub(crate) kg: f32,
    /// Its origin in the prop's space.
    pub(crate) centre: Vec3,
    /// From its origin to its farthest corner, and half its size the thinnest way, in metres.
    pub(crate) radius: f32,
    pub(crate) half_thickness: f32,
}

impl Catalog {
    pub(crate) fn add(&mut self, asset: Asset, profile: Profile) -> Result<AssetId> {
        let rules = Rules::new(profile)?;
        if rules.profile().structure && !asset.bonds.iter().any(|bond| bond.area > 0.0) {
            return Err(Error::value(
                "structure",
                "needs pieces that touch, and this asset has no bonds; bake it into more pieces",
            ));
        }
        let id = AssetId(digest(&(asset.fingerprint(), rules.profile())));
        for (slowest, own) in
            self.slowest_impacts.iter_mut().zip([rules.si().pawn_speed, rules.si().body_speed])
        {
            *slowest = slowest.iter().copied().chain(own).reduce(f32::min);
        }
        if self.assets.get(id).is_none() {
            self.assets.insert(id, (asset, Arc::new(rules)));
        }
        Ok(id)
    }

    pub(crate) fn get(&self, id: AssetId) -> Result<&(Asset, Arc<Rules>)> {
        let unknown =
            || Error::new(Code::UnknownId, format!("there is no asset {id}; add it to this world first"));
        self.assets.get(id).ok_or_else(unknown)
    }

    pub(crate) fn remove(&mut self, id: AssetId) -> Result<()> {
        self.get(id)?;
        if self.forms.range((id, [0; 3])..=(id, [u32::MAX; 3])).next().is_some() {
            return Err(Error::new(
                Code::WrongState,
                format!("props are placed from asset {id}; despawn them first"),
            ));
        }
        self.assets.remove(id);
        Ok(())
    }

    pub(crate) fn held(&self, id: AssetId, scale: &Vec3) -> Option<Arc<Form>> {
        self.forms.get(key(id, scale)).map(|(form, _)| form.clone())
    }

    /// The form for a new prop. Call [`Catalog::hold`] if the prop is spawned.
    pub(crate) fn form(&self, id: AssetId, scale: &Vec3) -> Result<Arc<Form>> {
        if let Some(form) = self.held(id, scale) {
            return Ok(form);
        }
        let (asset, rules) = self.get(id)?;
        scale.iter().try_for_each(|factor| check::within("scale", factor.abs(), 1.0e-3..=1.0e3))?;
        let form = Form::new(id, asset, rules, scale);
        form.map(Arc::new)
            .ok_or_else(|| Error::value("scale", "makes a part of the prop too small or too large"))
    }

    /// The same assets, with no prop placed from any.
    pub(crate) fn unused(&self) -> Self {
        Self { forms: Pages::default(), ..self.clone() }
    }

    pub(crate) fn hold(&mut self, form: &Arc<Form>) {
        let key = key(form.id, &form.scale);
        match self.forms.get_mut(key) {
            Some((_, users)) => *users += 1,
            None => drop(self.forms.insert(key, (form.clone(), 1))),
        }
    }

    pub(crate) fn release(&mut self, form: &Form) {
        let key = key(form.id, &form.scale);
        if let Some((_, users)) = self.forms.get_mut(key) {
            *users -= 1;
            if *users == 0 {
                self.forms.remove(key);
            }
        }
    }
}

fn key(id: AssetId, scale: &Vec3) -> (AssetId, [u32; 3]) {
    (id, scale.map(f32::to_bits).into())
}

impl Form {
    /// Whether a hit cracks its panes.
    pub(crate) fn cracks(&self) -> bool {
        !self.asset.panes.is_empty() && self.rules.profile().destruction_mode == DestructionMode::Glass
    }

    /// Whether it is several panes, or has a frame.
    pub(crate) fn is_window(&self) -> bool {
        self.cracks() && self.asset.pieces.len() > 1
    }

    /// Some of its pieces as one shape. `None` if there are none, or it has no such piece.
    pub(crate) fn shape_of(&self, pieces: &[u32]) -> Option<Shape> {
        let part =
            |&index: &u32| self.pieces.get(index as usize).map(|part| (index, part.centre, &part.shape));
        Shape::of_parts(pieces.iter().map(part).collect::<Option<Vec<_>>>()?)
    }

    fn new(id: AssetId, asset: &Asset, rules: &Arc<Rules>, scale: &Vec3) -> Option<Self> {
        let points = Vec::from_iter(
            asset.intact.positions.iter().map(|&point| scale.component_mul(&Vec3::from(point))),
        );
        let bounds = Bounds::of(points.iter().copied());
        if points.iter().any(|point| point.amax() > sdf_core::MAX_COORDINATE) {
            return None;
        }
        let mass = asset.mass.scaled(scale);
        let hulls = match (&asset.collision, &bounds) {
            (_, None) => Err(PhysicsStatus::RefusedNoIntact),
            (Collision::Hulls(hulls), Some(bounds)) => Some(scaled(hulls, scale))
                .filter(|hulls| spans_enough(hulls, bounds))
                .and_then(|hulls| Shape::hulls(&hulls))
                .ok_or(PhysicsStatus::RefusedNoSimpleCollision),
            _ => Err(PhysicsStatus::RefusedComplexAsSimple),
        };
        // Glass and its frame must leave no gap for a ray.
        let shrink = if asset.panes.is_empty() { PIECE_SHRINK } else { 1.0 };
        let weightless_centre = bounds.map_or_else(Vec3::zeros, |bounds| bounds.centre());
        Some(Self {
            id,
            asset: asset.clone(),
            rules: rules.clone(),
            scale: *scale,
            bounds,
            kg: mass.kg(),
            graph: rules.profile().structure.then(|| Arc::new(Graph::new(asset, scale))),
            centre: if mass.kg() > 0.0 { mass.centre() } else { weightless_centre },
            mass: hulls
                .clone()
                .and_then(|_| BodyMass::new(&mass).ok_or(PhysicsStatus::RefusedByPhysicsEngine)),
            shape: hulls.ok().or_else(|| Shape::triangles(&points, &asset.intact.triangles)),
            pieces: asset
                .all_pieces()
                .map(|piece| PieceForm::new(piece, scale, shrink).map(Arc::new))
                .collect::<Option<_>>()?,
        })
    }
}

impl PieceForm {
    /// A box of these full sizes, centred on the origin.
    pub(crate) fn cuboid(size: &Vec3, kg: f32) -> Option<Self> {
        let shape = Shape::cuboid(size);
        Some(Self {
            mass: BodyMass::of_primitive(&shape, kg.sqrt())?,
            wrapped: shape.clone(),
            tumbling: shape.clone(),
            shape,
            kg,
            centre: Vec3::zeros(),
            radius: size.norm() / 2.0,
            half_thickness: size.min() / 2.0,
        })
    }

    pub(crate) fn new(piece: &Piece, scale: &Vec3, shrink: f32) -> Option<Self> {
        let hulls = scaled(&piece.hulls, &(scale * shrink));
        let mass = piece.mass.scaled(scale);
        let corners = || hulls.iter().flat_map(Hull::points);
        let axes = mass.inertia().frame;
        let along_axes = Bounds::of(corners().map(|corner| axes.inverse_transform_vector(corner)))?;
        let shape = Shape::hulls(&hulls)?;
        let wrap = (hulls.len() > 1).then(|| Wrap::around(&hulls)).flatten();
        let wrapped = wrap.as_ref().and_then(|wrap| Shape::hulls(std::slice::from_ref(&wrap.hull)));
        let wrapped = wrapped.unwrap_or_else(|| shape.clone());
        Some(Self {
            tumbling: if wrap.is_some_and(|wrap| wrap.slack <= SNUG) { &wrapped } else { &shape }.clone(),
            wrapped,
            shape,
            mass: BodyMass::new(&mass.centred().with_kg(mass.kg().sqrt()))?,
            kg: mass.kg(),
            centre: mass.centre(),
            radius: corners().map(|corner| corner.norm()).fold(0.0, f32::max),
            half_thickness: along_axes.size().min() / 2.0,
        })
    }
}

fn scaled(hulls: &[Hull], scale: &Vec3) -> Vec<Hull> {
    hulls.iter().map(|hull| hull.transformed(scale, &Vec3::zeros())).collect()
}
