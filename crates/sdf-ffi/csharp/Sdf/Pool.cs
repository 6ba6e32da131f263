#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Sdf
{
    /// <summary>Managed copies of a call's results. Once it has grown to fit them, it makes no garbage.</summary>
    internal sealed unsafe class Pool
    {
        /// <summary>For results without lists or text, which never touch it.</summary>
        public static readonly Pool ForNothing = new Pool();

        /// <summary>Tags are the host's own, so there may be no end to them.</summary>
        private const int MaxNames = 4096;
        private readonly Dictionary<Type, Slab> slabs = new Dictionary<Type, Slab>();
        private readonly Dictionary<int, (byte[] Bytes, string Text)> names = new Dictionary<int, (byte[], string)>();

        public static string Decode(byte* text) => Encoding.UTF8.GetString(text, Length(text));

        public Pool Emptied()
        {
            foreach (var slab in slabs) slab.Value.Used = 0;
            return this;
        }

        /// <summary>Room for a list. It holds whatever was put there before the pool was last emptied.</summary>
        public Memory<T> Take<T>(int count)
        {
            if (count == 0) return default;
            if (!slabs.TryGetValue(typeof(T), out var slab)) slabs[typeof(T)] = slab = new Slab { Items = Array.Empty<T>() };
            var items = (T[])slab.Items!;
            if (count > items.Length - slab.Used)
            {
                // Lists that were taken already keep the old array.
                Array.Resize(ref items, Math.Max(2 * items.Length, slab.Used + count));
                slab.Items = items;
            }
            slab.Used += count;
            return new Memory<T>(items, slab.Used - count, count);
        }

        public ReadOnlyMemory<T> Copy<T>(Native.List list) where T : unmanaged
        {
            var items = Take<T>((int)list.count);
            new ReadOnlySpan<T>(list.data, items.Length).CopyTo(items.Span);
            return items;
        }

        /// <summary>The same string object for a name that it has seen before.</summary>
        public string? Text(byte* text)
        {
            if (text == null) return null;
            var bytes = new ReadOnlySpan<byte>(text, Length(text));
            var key = 0;
            foreach (var part in bytes) key = unchecked((key * 16777619) ^ part);
            if (!names.TryGetValue(key, out var name) || !bytes.SequenceEqual(name.Bytes))
            {
                if (names.Count >= MaxNames) names.Clear();
                names[key] = name = (bytes.ToArray(), Decode(text));
            }
            return name.Text;
        }

        public ReadOnlyMemory<string?> Texts(Native.List list)
        {
            var texts = Take<string?>((int)list.count);
            for (var index = 0; index < texts.Length; index++) texts.Span[index] = Text(((byte**)list.data)[index]);
            return texts;
        }

        private static int Length(byte* text)
        {
            var length = 0;
            while (text[length] != 0) length++;
            return length;
        }

        private sealed class Slab
        {
            public Array? Items;
            public int Used;
        }
    }
}
