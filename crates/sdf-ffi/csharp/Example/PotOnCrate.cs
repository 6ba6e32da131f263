// The pot on the crate in Unity's axes. Run it where `sdf bake` made `crate`, `pot` and `statue`.
using System;
using System.IO;
using Sdf;

var settings = SdfDefaults.Settings(SdfConvention.Unity);
settings.Seed = 1;
using var world = SdfWorld.Create(settings);

var ground = SdfDefaults.LevelDef();
ground.Shape.Size = new SdfVec3(20, 1, 20);
ground.Position.Y = -0.5f;
world.AddLevel(0, ground);

void Place(ulong prop, string folder, SdfVec3 position)
{
    var profile = File.ReadAllText($"{folder}/profile.json");
    using var asset = SdfAsset.Read(File.ReadAllBytes($"{folder}/asset.sdf"), profile);
    var def = SdfDefaults.PropDef(world.AddAsset(asset));
    def.Position = position;
    world.Spawn(prop, def);
}
Place(1, "crate", new SdfVec3(0, 0, 0));
Place(2, "pot", new SdfVec3(-0.27f, 1, 0.12f));
Place(3, "statue", new SdfVec3(0.28f, 1, 0.05f));

var hit = SdfDefaults.Hit(SdfPower.Heavy, 120);
hit.Point = new SdfVec3(0, 0.5f, 0.4f);
hit.Direction = new SdfVec3(0, 0, -1);
for (var tick = 0; tick < 480; tick++)
{
    if (tick == 60) world.Hit(1, hit);
    world.Step();
    foreach (var happened in world.DrainEvents(SdfStream.All))
        Console.WriteLine($"{happened.Tick} {SdfLibrary.EventName(happened.Kind)} {happened.Id.Prop}");
}
Console.WriteLine($"csharp {world.GetHash():x16}");
