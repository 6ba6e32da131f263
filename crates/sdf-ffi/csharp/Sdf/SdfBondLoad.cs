namespace Sdf
{
    public partial struct SdfBondLoad
    {
        /// <summary>The load on a bond within one prop.</summary>
        public SdfBondLoad(SdfPiecePair pieces, SdfVec3 centre, SdfVec3 force, SdfVec3 moment, float integrity, float utilisation) : this()
        {
            (Pieces, Centre, Force, Moment, Integrity, Utilisation) = (pieces, centre, force, moment, integrity, utilisation);
        }
    }
}
