// A crate is smashed under a pot and a statue, in Unity's convention: metres, left-handed, with Y up.
// Run it where `sdf bake` made the folders `crate`, `pot` and `statue`.

using System;
using System.IO;
using Sdf;

// A game picks its own ids, so that they are the same in saves and on other peers.
const ulong Floor = 0;
const ulong Crate = 1;
const ulong Pot = 2;
const ulong Statue = 3;

// There are 60 ticks in a second. The props get one second to settle, and the pieces seven.
const int HitTick = 60;
const int LastTick = 480;

var settings = SdfDefaults.Settings(SdfConvention.Unity);
settings.Seed = 1;
using var world = SdfWorld.Create(settings);

// A box is centred on its position, so this puts the top of the floor at height 0.
var ground = SdfDefaults.LevelDef();
ground.Shape.Size = new SdfVec3(20, 1, 20);
ground.Position.Y = -0.5f;
world.AddLevel(Floor, ground);

// The crate is 1 m high.
Place(Crate, "crate", new SdfVec3(0, 0, 0));
Place(Pot, "pot", new SdfVec3(-0.27f, 1, 0.12f));
Place(Statue, "statue", new SdfVec3(0.28f, 1, 0.05f));

for (var tick = 0; tick < LastTick; tick++)
{
    if (tick == HitTick)
    {
        SmashCrate();
    }
    world.Step();
    foreach (var happened in world.DrainEvents(SdfStream.All))
    {
        Console.WriteLine($"{happened.Tick} {SdfLibrary.EventName(happened.Kind)} {happened.Id.Prop}");
    }
}

// The same scene gives this hash on every platform, in every language and in every convention.
Console.WriteLine($"csharp {world.GetHash():x16}");

// Adds the asset that was baked into `folder`, and spawns one prop of it. The world keeps its own share of the asset.
void Place(ulong prop, string folder, SdfVec3 position)
{
    var profile = File.ReadAllText($"{folder}/profile.json");
    using var asset = SdfAsset.Read(File.ReadAllBytes($"{folder}/asset.sdf"), profile);
    var def = SdfDefaults.PropDef(world.AddAsset(asset));
    def.Position = position;
    world.Spawn(prop, def);
}

// A heavy blow to the front of the crate, with more damage than the crate has health.
void SmashCrate()
{
    var hit = SdfDefaults.Hit(SdfPower.Heavy, 120);
    hit.Point = new SdfVec3(0, 0.5f, 0.4f);
    hit.Direction = new SdfVec3(0, 0, -1);
    world.Hit(Crate, hit);
}
