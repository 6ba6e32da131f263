//! A baked asset.

use sdf_core::Error;
use sdf_sim::{Asset, Convention};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::boundary::{Result, argument, write};
use crate::geometry::{MassRow, RawMergedMesh, RawMesh, RawPiece, collision};

#[wasm_bindgen]
#[derive(Clone)]
pub struct RawAsset {
    pub(crate) asset: Asset,
    /// That of the world that it was fetched from.
    pub(crate) convention: Convention,
}

impl From<Asset> for RawAsset {
    fn from(asset: Asset) -> Self {
        Self { asset, convention: Convention::Gltf }
    }
}

#[wasm_bindgen]
impl RawAsset {
    pub fn from_bytes(bytes: &[u8]) -> Result<RawAsset> {
        Ok(Asset::from_bytes(bytes)?.into())
    }

    pub fn pane(rim: &str, holes: &str, thickness: &str) -> Result<RawAsset> {
        let (rim, holes): (Vec<_>, Vec<_>) = (argument("rim", rim)?, argument("holes", holes)?);
        Ok(Asset::pane(&rim, &holes, argument("thickness", thickness)?)?.into())
    }

    pub fn cut_around(&self, point: &str, pieces: &str, seed: &str) -> Result<RawAsset> {
        let point = self.convention.to_sdf().vector(argument("point", point)?);
        let asset = self.asset.cut_around(point, argument("pieces", pieces)?, argument("seed", seed)?)?;
        Ok(Self { asset, ..*self })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.asset.to_bytes()
    }

    pub fn fingerprint(&self) -> String {
        self.asset.fingerprint().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn materials(&self) -> Vec<String> {
        self.asset.materials.clone()
    }

    pub fn intact(&self) -> RawMesh {
        RawMesh::new(&self.asset.intact, self.convention)
    }

    pub fn merged_mesh(&self) -> RawMergedMesh {
        let merged = self.asset.merged_mesh();
        RawMergedMesh { mesh: RawMesh::new(&merged.mesh, self.convention), pieces: merged.pieces }
    }

    pub fn parts(&self) -> String {
        write(&self.asset.parts)
    }

    pub fn collision(&self) -> String {
        collision(&self.asset.collision, self.convention)
    }

    pub fn mass(&self) -> String {
        write(&MassRow::new(&self.asset.mass, self.convention))
    }

    pub fn bonds(&self) -> String {
        write(&self.convention.to_host().convert(self.asset.bonds.clone()))
    }

    pub fn piece_count(&self) -> usize {
        self.asset.pieces.len()
    }

    pub fn pane_count(&self) -> usize {
        self.asset.panes.len()
    }

    pub fn piece(&self, index: &str) -> Result<RawPiece> {
        let index = argument("index", index)?;
        let unknown = || {
            let count = self.asset.all_pieces().count();
            Error::value("index", format!("is {index}, but the asset has only {count} pieces"))
        };
        Ok(RawPiece::new(self.asset.piece(index).ok_or_else(unknown)?, self.convention))
    }
}
