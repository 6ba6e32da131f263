//! Runs SDF and its peers in turn, and prints the table of `docs/performance.md`.
//!
//! Usage: `table [ROW...]`. With no row named it runs them all, for several minutes.

mod buildings;
mod cutting;
mod debris;
mod first_release;
mod frame;
mod report;
mod scaling;
mod sleepers;
mod threads;

const ROWS: [(&str, fn()); 24] = [
    ("rest", frame::rest),
    ("idle", frame::idle),
    ("mover", frame::mover),
    ("trickle", debris::trickle),
    ("chain", debris::chain),
    ("scattered", debris::scattered),
    ("heaps", debris::heaps),
    ("terrain", debris::terrain),
    ("real", debris::real),
    ("tenfold", debris::tenfold),
    ("snapshot", frame::snapshot),
    ("load", frame::load),
    ("resting", first_release::resting),
    ("dropped", first_release::dropped),
    ("sleepers", sleepers::sleepers),
    ("windows", first_release::windows),
    ("felled", first_release::felled),
    ("felled_total", first_release::felled_total),
    ("town", buildings::towns),
    ("collapse", buildings::collapse),
    ("cutting", cutting::cutting),
    ("scaling", scaling::scaling),
    ("threads", threads::storm),
    ("baking", threads::baking),
];

fn main() -> Result<(), String> {
    let named = Vec::from_iter(std::env::args().skip(1));
    if let Some(unknown) = named.iter().find(|name| ROWS.iter().all(|row| row.0 != *name)) {
        return Err(format!("there is no row {unknown}; they are {}", ROWS.map(|row| row.0).join(", ")));
    }
    println!("| Work | SDF | Against | Ratio | Its range |\n|---|---|---|---|---|");
    ROWS.iter()
        .filter(|row| named.is_empty() || named.iter().any(|name| name == row.0))
        .for_each(|row| row.1());
    Ok(())
}
