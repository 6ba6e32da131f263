//! Rounds, medians and the printing of a row.

use sdf_benches::Tally;

/// Which way a ratio is read.
#[derive(Clone, Copy)]
pub enum Sense {
    /// Theirs over ours.
    Faster,
    /// Ours over theirs.
    Cost,
}

/// Five, or `SDF_BENCH_ROUNDS`.
pub fn rounds<T>(round: impl FnMut() -> T) -> Vec<T> {
    let count = std::env::var("SDF_BENCH_ROUNDS").ok().and_then(|count| count.parse().ok());
    std::iter::repeat_with(round).take(count.unwrap_or(5).max(1)).collect()
}

/// The least, the median and the greatest.
pub fn spread(values: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    [values[0], values[values.len() / 2], values[values.len() - 1]]
}

fn time(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1.0e3, "ms"), (1.0e6, "µs")]
        .into_iter()
        .find(|(scale, _)| seconds * scale >= 1.0)
        .unwrap_or((1.0e9, "ns"));
    format!("{:.*} {unit}", usize::from(seconds * scale < 100.0), seconds * scale)
}

/// Each round is our time and then theirs, in seconds.
pub fn row(work: &str, against: &str, sense: Sense, rounds: &[[f64; 2]]) {
    let [ours, theirs] = [0, 1].map(|side| time(spread(rounds.iter().map(|round| round[side]))[1]));
    let faster = matches!(sense, Sense::Faster);
    let [low, ratio, high] =
        spread(rounds.iter().map(|[ours, theirs]| if faster { theirs / ours } else { ours / theirs }));
    let word = if faster { "faster" } else { "the cost" };
    println!("| {work} | {ours} | {theirs}, {against} | {ratio:.2}× {word} | {low:.2}–{high:.2} |");
}

pub fn tally(who: &str, tally: Option<Tally>) {
    let Some(Tally {
        spawned,
        alone,
        evicted,
        lost,
        moving,
        fewest,
        usual_overlap,
        worst_overlap,
        height,
        unsupported,
    }) = tally
    else {
        return;
    };
    let thawed =
        unsupported.map_or(String::new(), |share| format!("; {:.1}% fall when thawed", share * 100.0));
    println!(
        "| ↳ {who}: {spawned} spawned, {alone} alone, {evicted} evicted, {lost} lost, {moving} moving; at least {fewest} \
         left of each break; overlap {:.1} mm, at worst {:.1}; {height:.2} m high{thawed} | | | | |",
        usual_overlap * 1000.0,
        worst_overlap * 1000.0
    );
}
