// What the bindings add to the C library: layouts, copies, lifetimes, exceptions, and frames without garbage.
// Run it beside the baked `pot`, and a `sizes.txt` that has the size of each of the header's structs.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Sdf;

using var pot = SdfAsset.Read(File.ReadAllBytes("pot/asset.sdf"), File.ReadAllText("pot/profile.json"));
foreach (var check in new[] { LayoutsMatch, ValuesSurviveTheCopy, MisuseThrows, ClientsFollow, ClientsConnect, FramesMakeNoGarbage })
    check();
Console.WriteLine("All C# checks passed.");

static void Expect<T>(T found, T expected)
{
    if (!Equals(found, expected)) throw new InvalidOperationException($"Found {found}, not {expected}.");
}

static SdfStatus StatusOf(Action call)
{
    try { call(); }
    catch (SdfException error) when (error.Message.Length > 0) { return error.Status; }
    return SdfStatus.Ok;
}

SdfWorld WorldWithPot(SdfAuthority authority = SdfAuthority.Peer)
{
    var settings = SdfDefaults.Settings(SdfConvention.Godot);
    settings.Authority = authority;
    var world = SdfWorld.Create(settings);
    var def = SdfDefaults.PropDef(world.AddAsset(pot));
    var floor = SdfDefaults.LevelDef();
    (floor.Shape.Size, floor.Position.Y) = (new SdfVec3(20, 1, 20), -0.5f);
    world.AddLevel(0, floor);
    if (authority != SdfAuthority.Client) world.SpawnMany(new ulong[] { 7 }, new[] { def });
    return world;
}

static void LayoutsMatch()
{
    var bindings = typeof(SdfWorld).Assembly;
    var structs = File.ReadAllLines("sizes.txt").Select(line => line.Split(' '))
        .Where(words => !words[0].EndsWith("List", StringComparison.Ordinal) && !words[0].Contains("Optional"));
    Expect(structs.Count() > 60, true);
    foreach (var words in structs)
    {
        var type = bindings.GetType($"Sdf.Native+{words[0][3..]}") ?? bindings.GetType($"Sdf.{words[0]}", true)!;
        Expect($"{words[0]} {Marshal.SizeOf(type)}", string.Join(' ', words));
    }
    // Binds every import, and throws if the library lacks one.
    var imports = bindings.GetType("Sdf.Native", true)!.GetMethods(BindingFlags.Static | BindingFlags.NonPublic);
    foreach (var import in imports) Marshal.Prelink(import);
}

void ValuesSurviveTheCopy()
{
    using var world = WorldWithPot();
    var hit = SdfDefaults.Hit(SdfPower.Heavy, 500);
    (hit.Tags, hit.Instigator) = (new[] { "épée", "" }, ulong.MaxValue);
    Expect(world.Hit(7, hit).Outcome, SdfOutcomeKind.Destroyed);
    world.Step();
    var events = world.DrainEvents(SdfStream.All).ToArray();
    var told = events[0].HitAccepted.Hit;
    Expect((string.Join('|', told.Tags.ToArray()), told.Instigator, told.Speed), ("épée|", ulong.MaxValue, null));

    var spawned = events.Last(happened => happened.Kind == SdfEventKind.PieceSpawned).PieceSpawned;
    var geometry = world.GetPieceGeometry(spawned.Source.Asset, spawned.Source.Index);
    var piece = world.GetPiecesOf(7)[^1];
    Expect((piece.Id, piece.Mass, piece.Carrier.Index), (spawned.Piece, geometry.Mass, spawned.Piece.Index));
    world.Dispose();
    // Nothing points into the world.
    var corners = geometry.Mesh.Triangles.ToArray().SelectMany(face => new[] { face.A, face.B, face.C });
    Expect((int)corners.Max() + 1, geometry.Mesh.Positions.Length);
    Expect(geometry.Hulls.Span[0].Points.Length >= 4, true);

    var bake = SdfDefaults.BakeDef(SdfConvention.Godot);
    (bake.Mesh, bake.Preset, bake.ChoicesJson) = (geometry.Mesh, "stone", "{\"pieces\": 3}");
    bake.Mesh.Slots = default;
    using var rubble = SdfAsset.Bake(bake);
    using var other = WorldWithPot();
    Expect(other.GetAssetInfo(other.AddAsset(rubble)).PieceCount, 3u);
}

void MisuseThrows()
{
    var world = WorldWithPot();
    Expect(StatusOf(() => world.Reset(8)), SdfStatus.UnknownId);
    Expect(StatusOf(() => world.Hit(7, SdfDefaults.Hit(SdfPower.Light, float.NaN))), SdfStatus.Value);
    Expect(StatusOf(() => world.Hit(7, SdfDefaults.Hit((SdfPower)77, 1))), SdfStatus.Argument);
    Expect(StatusOf(() => world.Spawn(8, default)), SdfStatus.Value);
    Expect(StatusOf(() => world.AddAsset(null!)), SdfStatus.Handle);
    Expect(StatusOf(() => SdfAsset.Read(default, null!)), SdfStatus.Argument);
    Expect(StatusOf(() => world.Join(new byte[9])), SdfStatus.Stored);
    world.Hit(7, SdfDefaults.Hit(SdfPower.Heavy, 500));
    try
    {
        _ = world.DrainEvents(SdfStream.Gameplay)[0].Loot;
        throw new InvalidDataException("A hit was read as loot.");
    }
    catch (InvalidOperationException error) { Expect(error.Message, "This event is HitAccepted, not Loot."); }
    world.Dispose();
    world.Dispose();
    Expect(StatusOf(world.Step), SdfStatus.Handle);
}

void ClientsFollow()
{
    using var server = WorldWithPot(SdfAuthority.Server);
    using var client = WorldWithPot(SdfAuthority.Client);
    using (var snapshot = server.TakeSnapshot()) client.Join(snapshot.GetBytes());
    server.Hit(7, SdfDefaults.Hit(SdfPower.Heavy, 500));
    server.Step();
    Expect(client.Follow(server.TakeUpdate()), 0u);
    Expect((client.GetProp(7).Destroyed, client.GetHash()), (true, server.GetHash()));
}

void ClientsConnect()
{
    using var server = WorldWithPot(SdfAuthority.Server);
    using var client = WorldWithPot(SdfAuthority.Client);
    server.Connect(1, SdfDefaults.ConnectionDef(99));
    client.Connect(1, SdfDefaults.ConnectionDef(99));
    server.Hit(7, SdfDefaults.Hit(SdfPower.Heavy, 500));
    for (var frame = 0; frame < 30; frame++)
    {
        foreach (var packet in client.TakePackets(1, frame / 60.0)) server.ReceivePacket(1, packet.Bytes.Span);
        foreach (var packet in server.TakePackets(1, frame / 60.0)) client.ReceivePacket(1, packet.Bytes.Span);
        client.Step();
    }
    Expect((client.GetConnection(1).State, client.GetHash()), (SdfConnectionState.Live, server.GetHash()));
    var news = client.DrainNews()[0];
    Expect((news.Status, news.Event.Kind), (SdfNewsStatus.New, SdfEventKind.Loaded));
}

void FramesMakeNoGarbage()
{
    using var world = WorldWithPot();
    var (spawned, drawn, tags) = (0, 0, new[] { "arrow" });
    void Spawn(in SdfPieceSpawned piece) => spawned++;
    void Draw(in SdfMoved moved, float blend) => drawn++;
    void Frame(float seconds)
    {
        var due = world.AdvanceClock(seconds);
        for (var tick = 0; tick < due.Ticks; tick++) world.Step();
        foreach (var happened in world.DrainEvents(SdfStream.All))
            if (happened.Kind == SdfEventKind.PieceSpawned) Spawn(happened.PieceSpawned);
        foreach (ref readonly var moved in world.DrainMoved()) Draw(moved, due.Blend);
    }
    long BytesOfOneBreak()
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        world.Reset(7);
        var hit = SdfDefaults.Hit(SdfPower.Heavy, 500);
        hit.Tags = tags;
        world.Attack(SdfDefaults.Blast(new SdfVec3(0, 0.2f, 0), 2), hit);
        for (var frame = 0; frame < 300; frame++) Frame(1 / 60f);
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
    // The buffers grow during the first breaks.
    Expect(BytesOfOneBreak() + BytesOfOneBreak() > 0, true);
    (spawned, drawn) = (0, 0);
    Expect((BytesOfOneBreak(), spawned, drawn > 500), (0L, 24, true));
}
