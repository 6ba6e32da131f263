#nullable enable
using System;

namespace Sdf
{
    public sealed partial class SdfEvent
    {
        internal SdfEvent() { }

        private ref readonly T As<T>(SdfEventKind kind, in T data)
        {
            if (Kind != kind) throw new InvalidOperationException($"This event is {Kind}, not {kind}.");
            return ref data;
        }
    }
}
