//! Finds the joints between planks that an artist has carved into one board.

use std::collections::BTreeMap;

use crate::frame::Frame;
use crate::{Point, Solid, area_vector};

/// An edge runs along an axis if the cosine between them is above this: within 8°.
const ALONG: f64 = 0.99;
/// It is the bottom of a groove if its faces turn inwards by more than the angle with this cosine: 25°.
const VALLEY: f64 = 0.906;
/// Edges within this share of the board's width of each other are of one groove.
const SAME_GROOVE: f64 = 0.06;
/// A groove runs along at least this share of the board.
const MIN_LENGTH: f64 = 0.5;
/// What is within this share of the board's width of its side is a moulding, and no joint.
const RIM: f64 = 0.1;
/// A board of several planks is at least this many times as wide as it is thick.
const MIN_FLATNESS: f64 = 1.5;

/// The board's box with its first axis along its planks, and the joints between those as shares of its width.
pub(super) fn planks_of(board: &Solid) -> (Frame, Vec<f64>) {
    let (mut frame, valleys) = (Frame::of(board).along_grooves(board), valleys(board));
    // A fold along a beam is a rebate, where a panel met it.
    if frame.size[1] < MIN_FLATNESS * frame.size[2] {
        return (frame, Vec::new());
    }
    let lengthwise = joints(&valleys, &frame);
    let mut turned = frame;
    turned.axes.swap(0, 1);
    turned.size.swap(0, 1);
    let crosswise = joints(&valleys, &turned);
    // One or two notches across a beam are where others met it.
    if lengthwise.is_empty() && crosswise.len() > 2 && frame.size[1] > 3.0 * frame.size[2] {
        frame = turned;
        return (frame, crosswise);
    }
    (frame, lengthwise)
}

/// The edges at which the skin folds inwards.
pub(super) fn valleys(board: &Solid) -> Vec<[Point; 2]> {
    let (mut first_sides, mut found) = (BTreeMap::new(), Vec::new());
    let skin = board
        .triangles
        .iter()
        .zip(board.faces())
        .zip(&board.origins)
        .filter(|(_, origin)| origin.skin().is_some());
    for ((triangle, corners), _) in skin {
        let Some(normal) = area_vector(&corners).try_normalize(0.0) else { continue };
        for side in 0..3 {
            let [from, to, apex] = [0, 1, 2].map(|step| (side + step) % 3);
            match first_sides.remove(&[triangle[to], triangle[from]]) {
                Some(other)
                    if normal.dot(&other) < VALLEY && (corners[apex] - corners[from]).dot(&other) > 0.0 =>
                {
                    found.push([corners[from], corners[to]]);
                }
                Some(_) => {}
                None => _ = first_sides.insert([triangle[from], triangle[to]], normal),
            }
        }
    }
    found
}

fn joints(valleys: &[[Point; 2]], frame: &Frame) -> Vec<f64> {
    let mut edges = Vec::from_iter(valleys.iter().filter_map(|[from, to]| {
        let length = (to - from).dot(&frame.axes[0]).abs();
        let place = ((from + to) / 2.0 - frame.centre).dot(&frame.axes[1]) / frame.size[1] + 0.5;
        (length > ALONG * (to - from).norm() && (RIM..1.0 - RIM).contains(&place)).then_some((place, length))
    }));
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groove = |edges: &[(f64, f64)]| {
        let length: f64 = edges.iter().map(|(_, length)| length).sum();
        (length > MIN_LENGTH * frame.size[0])
            .then(|| edges.iter().map(|(place, own)| place * own).sum::<f64>() / length)
    };
    edges.chunk_by(|a, b| b.0 - a.0 < SAME_GROOVE).filter_map(groove).collect()
}
