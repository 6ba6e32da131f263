#nullable enable
using System;

namespace Sdf
{
    internal static unsafe partial class Native
    {
        // These platforms load no shared library, so Unity links the static one into the player.
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "sdf_ffi";
#endif

        /// <summary>Any of the header's lists.</summary>
        internal struct List
        {
            public void* data;
            public UIntPtr count;
        }
    }
}
