//! What a tick with 1,000 moving pieces costs through the C functions, over the same tick through `World`.
//!
//! Two equal worlds take turns tick by tick. The C one speaks Unreal's convention, which converts the most.

use std::ffi::CString;
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::path::Path;
use std::time::Instant;

use sdf_author::{Bake, Baked, Disk, Preset, Source};
use sdf_ffi as c;
use sdf_sim::*;

const POTS: u64 = 42;
/// After these, pieces on the floor start to settle.
const TICKS: usize = 12;
const ROUNDS: usize = 40;

/// Whole pots at this height above a floor, in metres.
fn standing(pot: &Baked, height: f32) -> Result<World> {
    let mut world = World::new(Settings::default())?;
    let asset = world.add_asset(pot.asset.clone(), pot.profile.clone())?;
    world.add_level(
        LevelId(0),
        LevelDef::new(ShapeDef::Box(Vec3::new(80.0, 1.0, 80.0))).at([0.0, -0.5, 0.0]),
    )?;
    for id in 0..POTS {
        world.spawn(
            PropId(id),
            PropDef::new(asset).at([(id % 7) as f32 * 2.0, height, (id / 7) as f32 * 2.0]),
        )?;
    }
    Ok(world)
}

/// Calls a function that fills a struct.
unsafe fn filled<T>(call: impl FnOnce(*mut T) -> c::Status) -> T {
    let mut out = MaybeUninit::<T>::zeroed();
    unsafe { out.as_mut_ptr().cast::<u32>().write(size_of::<T>() as u32) };
    assert_eq!(call(out.as_mut_ptr()), c::Status::Ok);
    unsafe { out.assume_init() }
}

fn joined(world: &World, pot: &Baked) -> c::World {
    let (asset, snapshot) = (pot.asset.to_bytes(), world.snapshot().to_bytes());
    let profile = CString::new(serde_json::to_string(&pot.profile).unwrap()).unwrap();
    unsafe {
        let settings = filled(|out| c::sdf_init_settings(MaybeUninit::new(c::Convention::Unreal), out));
        let twin = filled(|out| c::sdf_create_world(&settings, out));
        let asset = filled(|out| c::sdf_read_asset(asset.as_ptr(), asset.len(), profile.as_ptr(), out));
        filled(|out| c::sdf_add_asset(twin, asset, out));
        assert_eq!(c::sdf_join(twin, snapshot.as_ptr(), snapshot.len()), c::Status::Ok);
        twin
    }
}

/// Returns how many things moved.
fn tick_in_rust(world: &mut World) -> usize {
    world.step();
    world.drain_all_events().for_each(|event| _ = black_box(event));
    world.drain_moved().map(black_box).fold(0, |count, _| count + 1)
}

/// Through pointers, as a C program's calls are, so that nothing is inlined.
fn tick_in_c(world: c::World) -> usize {
    let step = black_box(c::sdf_step as extern "C" fn(_) -> _);
    let drain_events = black_box(c::sdf_drain_events as unsafe extern "C" fn(_, _, _) -> _);
    let drain_moved = black_box(c::sdf_drain_moved as unsafe extern "C" fn(_, _) -> _);
    assert_eq!(step(world), c::Status::Ok);
    unsafe {
        let events: c::List<c::Event> =
            filled(|out| drain_events(world, MaybeUninit::new(c::Stream::All), out));
        let moves: c::List<c::Moved> = filled(|out| drain_moved(world, out));
        (0..events.count).for_each(|index| _ = black_box(*events.data.add(index)));
        (0..moves.count).for_each(|index| _ = black_box(*moves.data.add(index)));
        moves.count
    }
}

fn main() -> Result<()> {
    let bake = Bake::new(Preset::named("ceramic", &Disk)?);
    let mesh = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/meshes/pot.glb");
    let pot = bake.run(&Source::read(&mesh, &bake.choices, &Disk)?, &Disk)?;
    for (place, height) in [("on the floor", 0.0), ("in the air", 50.0)] {
        // Each tick's least time in any round, for Rust and for C.
        let mut least = [[f64::INFINITY; 2]; TICKS];
        for round in 0..ROUNDS {
            let mut world = standing(&pot, height)?;
            let twin = joined(&world, &pot);
            for id in 0..POTS {
                world.hit(PropId(id), Hit::new(Power::Massive).damage(1.0e3))?;
                unsafe {
                    let hit = filled(|out| c::sdf_init_hit(MaybeUninit::new(c::Power::Massive), 1.0e3, out));
                    filled(|out| c::sdf_hit(twin, id, &hit, out));
                }
            }
            for (tick, least) in least.iter_mut().enumerate() {
                for side in [round % 2, 1 - round % 2] {
                    let start = Instant::now();
                    let moved = if side == 0 { tick_in_rust(&mut world) } else { tick_in_c(twin) };
                    least[side] = least[side].min(start.elapsed().as_secs_f64());
                    assert!(moved >= 1000, "only {moved} pieces move on tick {tick}");
                }
            }
            assert_eq!(unsafe { filled(|out| c::sdf_get_debris_hash(twin, out)) }, world.debris_hash());
            c::sdf_destroy_world(twin);
        }
        let [rust, c] =
            [0, 1].map(|side| least.iter().map(|tick| tick[side]).sum::<f64>() * 1.0e3 / TICKS as f64);
        println!("{place}: Rust {rust:.3} ms, C {c:.3} ms, ratio {:.3}", c / rust);
    }
    Ok(())
}
