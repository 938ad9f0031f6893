//! A network: its file, and its weights once they are unpacked.

use std::fmt;
use std::sync::OnceLock;

use super::Calibration;
use super::features::ROWS;
use super::file::File;
pub use super::file::MAX_BYTES;
use super::layer::{BLOCK_UNITS, Layer, MAX_BLOCKS};
pub use super::scope::{Scope, Unusable};
use crate::board::bits;
use crate::board::symmetry::KINDS;
use crate::rules::{House, Position, Variant};

/// A hidden layer's width is a multiple of the first of these, and no more than the second.
pub const WIDTHS: [usize; 2] = [BLOCK_UNITS, MAX_BLOCKS * BLOCK_UNITS];
const KIND_NAMES: [&str; KINDS.len()] = ["a corner", "an edge", "an inner tower", "the centre"];

fn trained_for(known: &str, wanted: &str) -> Result<(), Unusable> {
    Err(Unusable(format!("the network was trained for {known}, not for {wanted}")))
}

pub struct Network {
    file: File,
    /// Each is unpacked when it is first needed.
    layers: [OnceLock<Layer>; KINDS.len()],
}

impl Network {
    fn of(file: File) -> Network {
        Network { file, layers: Default::default() }
    }

    /// `weights` are the packed layers for the scope's kinds of target.
    pub(crate) fn new(scope: Scope, house: House, blocks: usize, weights: &[u8]) -> Network {
        Network::of(File::new(scope, house, blocks, weights))
    }

    /// The same weights with their calibration, and with a line on what they were trained for.
    pub fn finished(&self, calibration: Calibration, description: &str) -> Network {
        Network::of(self.file.finished(calibration, description))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network, Unusable> {
        File::parse(bytes).map(Network::of)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.file.bytes
    }

    pub fn checksum(&self) -> u32 {
        self.file.header.checksum
    }

    pub fn scope(&self) -> Scope {
        self.file.header.scope
    }

    /// The units of its hidden layer.
    pub fn width(&self) -> usize {
        self.file.header.blocks() * BLOCK_UNITS
    }

    /// Whether it has rows for the chief rival's features.
    pub(super) fn knows_chief(&self) -> bool {
        self.file.header.expected_rows() == ROWS
    }

    pub fn calibration(&self) -> &Calibration {
        &self.file.calibration
    }

    pub fn description(&self) -> String {
        self.file.header.description()
    }

    /// Whether it has been trained for the game at `position`.
    pub fn check_for<const N: usize, V: Variant>(
        &self,
        position: &Position<N, V>,
    ) -> Result<(), Unusable> {
        self.check(Scope::of(position), position.house())
    }

    /// Whether it has been trained for all of `wanted`, under `house`.
    pub fn check(&self, wanted: Scope, house: House) -> Result<(), Unusable> {
        let own = self.scope();
        if !own.has(Scope::ANY_HOUSE) && (wanted.has(Scope::ANY_HOUSE) || house != self.file.house)
        {
            return trained_for(&own.house_name(self.file.house), &wanted.house_name(house));
        }
        if !own.has(Scope::BOTH_VARIANTS) && own.variant_name() != wanted.variant_name() {
            return trained_for(own.variant_name(), wanted.variant_name());
        }
        self.check_kinds(wanted)?;
        let counts = |players: u8| Vec::from_iter(bits(players.into()).map(|n| n.to_string()));
        match wanted.players & !own.players {
            0 => Ok(()),
            missing => {
                let known = format!("{} players", counts(own.players).join(" or "));
                trained_for(&known, &counts(missing).join(" or "))
            }
        }
    }

    /// Whether it has weights for every kind of target in `wanted`.
    pub fn check_kinds(&self, wanted: Scope) -> Result<(), Unusable> {
        let names = |kinds: u32| Vec::from_iter(bits(kinds.into()).map(|k| KIND_NAMES[k as usize]));
        match wanted.kinds & !self.scope().kinds {
            0 => Ok(()),
            missing => {
                let known = format!("{} as the target", names(self.scope().kinds).join(" or "));
                trained_for(&known, &names(missing).join(" or "))
            }
        }
    }

    /// The weights for a kind of target in the scope.
    pub(crate) fn layer(&self, kind: usize) -> &Layer {
        self.layers[kind].get_or_init(|| self.file.layer(kind))
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Network) -> bool {
        self.bytes() == other.bytes()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Network({:08x})", self.checksum())
    }
}
