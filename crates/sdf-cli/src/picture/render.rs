//! Frames a subject and shades it: textures, one sun with shadows, and light from the sky.

use std::collections::BTreeMap;

use image::RgbImage;
use nalgebra::{Isometry3, Vector3};
use sdf_author::Mesh;
use sdf_core::{Bounds, Pose, Vec3};

use super::cutaway::Cutaway;
use super::look::{Look, encode};
use super::raster::{Camera, Raster};

/// The picture is this many times as wide as its subject needs.
const FRAME_MARGIN: f64 = 1.06;
/// The camera is at least this many of the subject's radii from its middle, and so outside it.
const MIN_DISTANCE: f64 = 1.2;
/// The near plane is at the camera's distance over this.
const DEPTH_RANGE: f64 = 50.0;
/// Shadows are drawn this many of the subject's radii from its middle.
const SHADOW_REACH: f64 = 2.2;
/// The sun is this many of those reaches away, so that its rays are all but parallel.
const SUN_DISTANCE: f64 = 50.0;
/// Its near plane, in the same measure. What is nearer to it casts no shadow.
const SUN_NEAR: f64 = 45.0;
/// A point is lifted by this many pixels of the shadow map, so that it does not shade itself.
const SHADOW_BIAS: f64 = 2.5;
/// The squares of a tiled thing are moved by this share of one, off the round numbers at which floors lie.
const TILE_SHIFT: f64 = 0.013;
/// The darker squares have this share of the colour.
const TILE_SHADE: f32 = 0.9;
/// The light of the sky, a little blue, and of the sun, a little yellow.
const SKY_LIGHT: Vec3 = Vec3::new(0.95, 0.98, 1.08);
const SUN_LIGHT: Vec3 = Vec3::new(0.85, 0.8, 0.7);

type Point = Vector3<f64>;

/// Samples along each side of a pixel.
const SUPERSAMPLING: usize = 2;
/// Pixels along each side of the shadow map.
const SHADOW_SIZE: usize = 1400;
/// Half the picture's height over the distance to it.
const VIEW_SPREAD: f64 = 0.3;
const SKY: [f32; 3] = [0.62, 0.68, 0.76];

/// A mesh in its place.
pub(super) struct Thing<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) looks: &'a [Look],
    pub(super) pose: Pose,
    pub(super) scale: Vec3,
    /// Whether it is of the level, which is drawn with half-metre squares to show scale, and may be cut away.
    pub(super) tiled: bool,
}

impl Thing<'_> {
    fn place(&self, position: Vec3) -> Point {
        (self.pose.rotation * position.component_mul(&self.scale) + self.pose.translation.vector).cast()
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.mesh
            .bounds()
            .into_iter()
            .flat_map(|bounds| bounds.corners())
            .map(|corner| self.place(corner).cast())
    }

    fn triangles(&self) -> impl Iterator<Item = [Point; 3]> + '_ {
        let corner = |index: u32| self.place(self.mesh.positions[index as usize].into());
        self.mesh.triangles.iter().map(move |corners| corners.map(corner))
    }

    /// Leaves out the triangles that are not `kept`, if that list is given.
    fn draw(&self, index: u32, kept: Option<&[bool]>, camera: &Camera, raster: &mut Raster) {
        let points = Vec::from_iter(
            self.mesh.positions.iter().map(|&position| camera.to_view(&self.place(position.into()))),
        );
        let triangles = (0..).zip(&self.mesh.triangles);
        for (triangle, corners) in
            triangles.filter(|(index, _)| kept.is_none_or(|kept| kept[*index as usize]))
        {
            raster.draw(
                corners.map(|corner| points[corner as usize]),
                [index, triangle],
                self.looks[self.mesh.slots[triangle as usize] as usize].opacity,
            );
        }
    }

    /// The colour and the normal, turned towards `eye`, at a point of a triangle.
    fn surface(&self, triangle: usize, point: &Point, eye: &Point) -> (Vec3, Point) {
        let vertices = self.mesh.triangles[triangle].map(|index| self.mesh.vertex(index));
        let [a, b, c] = vertices.map(|vertex| self.place(vertex.position.into()) - point);
        let facing = (b - a).cross(&(c - a));
        let weights = [b.cross(&c), c.cross(&a), a.cross(&b)]
            .map(|area| (area.dot(&facing) / facing.norm_squared()).clamp(0.0, 1.0) as f32);
        let blend =
            |part: &dyn Fn(usize) -> Vec3| (0..3).map(|corner| part(corner) * weights[corner]).sum::<Vec3>();
        let uv = blend(&|corner| Vec3::new(vertices[corner].uv[0], vertices[corner].uv[1], 0.0));
        let tint = blend(&|corner| Vec3::from_row_slice(&vertices[corner].colour.unwrap_or([1.0; 4])[..3]));
        let look = &self.looks[self.mesh.slots[triangle] as usize];
        let mut colour = look.colour_at([uv.x, uv.y]).component_mul(&tint);
        if self.tiled && point.map(|metres| (2.0 * metres + TILE_SHIFT).floor()).sum().rem_euclid(2.0) == 0.0
        {
            colour *= TILE_SHADE;
        }
        let mut normal = blend(&|corner| vertices[corner].normal.into());
        if let (Some(bump), Some([.., handedness])) = (look.normal_at([uv.x, uv.y]), vertices[0].tangent) {
            let tangent =
                blend(&|corner| Vec3::from_row_slice(&vertices[corner].tangent.unwrap_or_default()[..3]));
            normal = tangent * bump.x + normal.cross(&tangent) * (handedness * bump.y) + normal * bump.z;
        }
        let normal = self.pose.rotation * normal.component_div(&self.scale);
        let from_behind = facing.dot(&(eye - point)) * f64::from(self.scale.product()) < 0.0;
        (
            colour,
            normal.cast().try_normalize(0.0).unwrap_or_else(Point::y) * if from_behind { -1.0 } else { 1.0 },
        )
    }
}

/// A camera and a sun, set up for one subject.
pub(super) struct Shot {
    camera: Camera,
    sun: Camera,
    /// The width of a pixel of the shadow map, in metres.
    shadow_grain: f64,
    cutaway: Cutaway,
}

impl Shot {
    /// Looks from the direction `from`, just far enough away to show every point of `subject`.
    pub(super) fn framing(subject: &[Vec3], from: Vec3, size: [u32; 2]) -> Self {
        let bounds = Bounds::of(subject.iter().copied())
            .unwrap_or(Bounds { min: Vec3::repeat(-1.0), max: Vec3::repeat(1.0) });
        let (middle, radius): (Point, f64) =
            (bounds.centre().cast(), f64::from(bounds.size().norm() / 2.0).max(1.0e-4));
        let looking = |from: Point, distance: f64| {
            Isometry3::look_at_rh(&(middle + from.normalize() * distance).into(), &middle.into(), &Point::y())
        };
        let size = size.map(|pixels| pixels as usize * SUPERSAMPLING);
        let (from, focal): (Point, _) = (from.cast(), size[1] as f64 / 2.0 / VIEW_SPREAD);
        let needed = |point: &Vec3| {
            let seen = looking(from, radius).transform_point(&point.cast().into());
            radius
                + seen.z
                + FRAME_MARGIN
                    * 2.0
                    * focal
                    * (seen.x.abs() / size[0] as f64).max(seen.y.abs() / size[1] as f64)
        };
        let distance = subject.iter().map(needed).fold(MIN_DISTANCE * radius, f64::max);
        // The sun is over the camera's left shoulder.
        let towards_sun = from.normalize() * 0.35 + from.cross(&Point::y()).normalize() * 0.6 + Point::y();
        let reach = SHADOW_REACH * radius;
        let sun_focal = SHADOW_SIZE as f64 / 2.0 * SUN_DISTANCE;
        Self {
            camera: Camera { view: looking(from, distance), focal, size, near: distance / DEPTH_RANGE },
            sun: Camera {
                view: looking(towards_sun, SUN_DISTANCE * reach),
                focal: sun_focal,
                size: [SHADOW_SIZE; 2],
                near: SUN_NEAR * reach,
            },
            shadow_grain: 2.0 * reach / SHADOW_SIZE as f64,
            cutaway: Cutaway::new(subject),
        }
    }

    /// At the middle of the subject.
    pub(super) fn pixels_per_metre(&self) -> f64 {
        self.camera.focal / (self.camera.near * DEPTH_RANGE) / SUPERSAMPLING as f64
    }

    /// For each of the thing's slots that can be seen, a pixel in the middle of its longest row.
    pub(super) fn label_places(&self, thing: &Thing) -> BTreeMap<u32, [u32; 2]> {
        let mut raster = Raster::new(self.camera);
        thing.draw(0, None, &self.camera, &mut raster);
        let seen = raster.seen.iter().zip(&raster.nearness);
        let slots = Vec::from_iter(
            seen.map(|([_, triangle], &near)| (near > 0.0).then(|| thing.mesh.slots[*triangle as usize])),
        );
        let (mut longest, mut start) = (BTreeMap::new(), 0);
        for run in slots.chunks(self.camera.size[0]).flat_map(|row| row.chunk_by(|a, b| a == b)) {
            if let Some(best) = run[0].map(|slot| longest.entry(slot).or_insert((0, 0))) {
                *best = (run.len(), start + run.len() / 2).max(*best);
            }
            start += run.len();
        }
        // A label is placed by its corner, and is about this many pixels across.
        let corner = |sample: usize| (sample / SUPERSAMPLING).saturating_sub(14 / 2) as u32;
        let width = self.camera.size[0];
        longest
            .into_iter()
            .map(|(slot, (_, index))| (slot, [index % width, index / width].map(corner)))
            .collect()
    }

    pub(super) fn render(&self, things: &[Thing]) -> RgbImage {
        let eye = self.camera.view.inverse().translation.vector;
        let cut = |thing: &Thing| self.cutaway.kept(&eye, &Vec::from_iter(thing.triangles()));
        let kept = Vec::from_iter(things.iter().map(|thing| if thing.tiled { cut(thing) } else { None }));
        let [view, shadows] = [self.camera, self.sun].map(|camera| {
            let mut raster = Raster::new(camera);
            for (index, thing) in (0..).zip(things) {
                thing.draw(index, kept[index as usize].as_deref(), &camera, &mut raster);
            }
            raster
        });
        let sun = self.sun.view.rotation.inverse() * Point::z();
        let sample = |pixel: [usize; 2]| {
            let index = pixel[1] * self.camera.size[0] + pixel[0];
            if view.nearness[index] == 0.0 {
                return Vec3::from(SKY);
            }
            let (point, [thing, triangle]) =
                (self.camera.unproject(pixel, view.nearness[index]), view.seen[index]);
            let (colour, normal) = things[thing as usize].surface(triangle as usize, &point, &eye);
            let direct = normal.dot(&sun).max(0.0)
                * self.sunlit(&shadows, &(point + normal * SHADOW_BIAS * self.shadow_grain));
            // Some light reaches everything, with more from above and more from the camera, so that shaded
            // faces differ.
            let ambient = 0.27 + 0.1 * normal.y + 0.14 * normal.dot(&(eye - point).normalize()).max(0.0);
            colour.component_mul(&(SKY_LIGHT * ambient as f32 + SUN_LIGHT * direct as f32))
        };
        let [width, height] = self.camera.size.map(|samples| (samples / SUPERSAMPLING) as u32);
        RgbImage::from_fn(width, height, |x, y| {
            let count = SUPERSAMPLING * SUPERSAMPLING;
            let within = |step: usize| {
                [
                    x as usize * SUPERSAMPLING + step % SUPERSAMPLING,
                    y as usize * SUPERSAMPLING + step / SUPERSAMPLING,
                ]
            };
            encode((0..count).map(within).map(sample).sum::<Vec3>() / count as f32)
        })
    }

    /// The share of nine nearby shadow pixels that see past the point.
    fn sunlit(&self, shadows: &Raster, point: &Point) -> f64 {
        let (pixel, nearness) = self.sun.project(&self.sun.to_view(point));
        let lit = (0..9).filter(|step| {
            let [x, y] = [pixel.x + f64::from(step % 3 - 1), pixel.y + f64::from(step / 3 - 1)];
            let on_map = [x, y].iter().all(|at| (0.0..SHADOW_SIZE as f64).contains(at));
            !on_map
                || 1.0 / f64::from(shadows.nearness[y as usize * SHADOW_SIZE + x as usize])
                    > 1.0 / nearness - self.shadow_grain
        });
        lit.count() as f64 / 9.0
    }
}
