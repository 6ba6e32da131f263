#nullable enable
using System;

namespace Sdf
{
    /// <summary>
    /// Owns something of the library's. Once it is disposed of, its methods throw. A span that a method returns is
    /// lent: the next call of that method on that object writes over it, and over all that it refers to.
    /// </summary>
    public abstract class SdfHandle : IDisposable
    {
        private bool destroyed;

        private protected SdfHandle() { }

        /// <summary>Frees what was not disposed of.</summary>
        ~SdfHandle() => Destroy();

        /// <summary>Held while a result is copied out of the library's memory, so that no thread frees that.</summary>
        private protected object Gate { get; } = new object();

        /// <summary>Frees it now.</summary>
        public void Dispose()
        {
            lock (Gate)
            {
                if (!destroyed) Destroy();
                destroyed = true;
            }
            GC.SuppressFinalize(this);
        }

        private protected abstract void Destroy();
    }
}
