#nullable enable
using System;

namespace Sdf
{
    /// <summary>A call was refused, and changed nothing.</summary>
    public sealed class SdfException : Exception
    {
        private SdfException(SdfStatus status) : base(SdfLibrary.LastError()) => Status = status;

        /// <summary>What kind of fault it was.</summary>
        public SdfStatus Status { get; }

        internal static void Check(SdfStatus status)
        {
            if (status != SdfStatus.Ok) throw new SdfException(status);
        }
    }
}
