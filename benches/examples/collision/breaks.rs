//! What a scale costs at a spawn, and at the first break, which builds the pieces for it.

use cpu_time::ThreadTime;
use sdf_author::Baked;
use sdf_sim::{Hit, Power, PropDef, PropId, Vec3};

use crate::{PROP, Result, world_with};

/// The quickest of this many runs counts.
const RUNS: u32 = 20;

/// The seconds that a spawn takes, and a break with the tick after it.
fn costs(baked: &Baked, scale: Vec3) -> Result<[f64; 2]> {
    let mut world = world_with(baked, 1.0)?;
    let (prop, def) = (PropId(2), PropDef::new(world.prop(PROP)?.asset).at(Vec3::x() * 50.0).scale(scale));
    let clock = ThreadTime::now();
    world.spawn(prop, def)?;
    let spawn = clock.elapsed();
    world.hit(prop, Hit::new(Power::Massive).damage(1.0e9))?;
    world.step();
    Ok([spawn, clock.elapsed() - spawn].map(|time| time.as_secs_f64()))
}

pub fn print_costs(baked: &Baked) -> Result<()> {
    for (name, scale) in
        [("1", Vec3::repeat(1.0)), ("even", Vec3::repeat(1.2)), ("uneven", Vec3::new(1.2, 0.9, 1.1))]
    {
        let mut best = [f64::MAX; 2];
        for _ in 0..RUNS {
            let run = costs(baked, scale)?;
            best = [best[0].min(run[0]), best[1].min(run[1])];
        }
        println!(
            "scale {name}: a spawn takes {:.0} µs, and the first break {:.0} µs",
            best[0] * 1.0e6,
            best[1] * 1.0e6
        );
    }
    Ok(())
}
