#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Sdf
{
    /// <summary>Native copies of one call's lists and text. They make no garbage.</summary>
    internal unsafe struct Scratch
    {
        /// <summary>Each block starts with the address of the one before, in room that keeps the rest aligned.</summary>
        private const int HeadBytes = 8;
        private IntPtr lastBlock;

        public Native.List List<T>(int count) where T : unmanaged => List(count, sizeof(T));

        public Native.List Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            var list = List<T>(items.Length);
            items.CopyTo(new Span<T>(list.data, items.Length));
            return list;
        }

        public byte* Text(string? text)
        {
            if (text == null) return null;
            var length = Encoding.UTF8.GetByteCount(text);
            var bytes = (byte*)List<byte>(length + 1).data;
            fixed (char* characters = text) Encoding.UTF8.GetBytes(characters, text.Length, bytes, length);
            bytes[length] = 0;
            return bytes;
        }

        public Native.List Texts(ReadOnlySpan<string?> texts)
        {
            var list = List<IntPtr>(texts.Length);
            for (var index = 0; index < texts.Length; index++) ((byte**)list.data)[index] = Text(texts[index]);
            return list;
        }

        public void Free()
        {
            while (lastBlock != IntPtr.Zero)
            {
                var block = lastBlock;
                lastBlock = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
        }

        private Native.List List(int count, int itemBytes)
        {
            if (count == 0) return default;
            var block = Marshal.AllocHGlobal(checked(HeadBytes + (count * itemBytes)));
            *(IntPtr*)block = lastBlock;
            lastBlock = block;
            return new Native.List { data = (byte*)block + HeadBytes, count = (UIntPtr)count };
        }
    }
}
