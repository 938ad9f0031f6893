//! A network and its file, which docs/formats.md describes.

use std::fmt;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use super::calibration::fit;
use super::features::{MOUNTED, ROWS};
use super::layer::{ALL_ROWS, HALF, HIDDEN, Layer, ONE};
use super::{Calibration, Fit};
use crate::board::bits;
use crate::board::symmetry::{Frame, KINDS};
use crate::rules::{House, Position, Variant};

const MAGIC: [u8; 8] = *b"TACTRNET";
/// Versions 1 and 2, for Crossing and Crossing Advanced, have no `Extension`.
const VERSION: u32 = 3;
/// The bit of `Scope::players` that stands for Crossing Advanced.
const ADVANCED: u32 = 1 << 8;
const KIND_NAMES: [&str; KINDS.len()] = ["a corner", "an edge", "an inner tower", "the centre"];
const DESCRIPTION_BYTES: usize = 512;
const FITS: usize = size_of::<Calibration>() / size_of::<Fit>();
/// No network's file is longer.
pub const MAX_BYTES: usize =
    size_of::<Header>() + size_of::<Extension>() + KINDS.len() * ALL_ROWS * size_of::<PackedRow>();

/// The games that a network can play.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Scope {
    /// A bit for each kind of target.
    pub kinds: u32,
    /// A bit for each number of players, and one for the variant.
    pub players: u32,
}

impl Scope {
    pub fn of<const N: usize, V: Variant>(position: &Position<N, V>) -> Scope {
        let kind = |seat| 1 << Frame::of(position.target(seat)).kind;
        let kinds = position.seats().fold(0, |kinds, seat| kinds | kind(seat));
        Scope { kinds, players: 1 << position.players() }.for_variant_of(position)
    }

    pub fn for_variant_of<const N: usize, V: Variant>(self, position: &Position<N, V>) -> Scope {
        Scope { players: self.players | if position.is_advanced() { ADVANCED } else { 0 }, ..self }
    }

    pub fn is_advanced(self) -> bool {
        self.players & ADVANCED != 0
    }

    /// Which rows of a layer a file holds.
    fn stored_rows(self) -> impl Iterator<Item = usize> + Clone {
        (0..if self.is_advanced() { ROWS } else { MOUNTED }).chain(ROWS..ALL_ROWS)
    }

    fn shape(self) -> [u32; 2] {
        [if self.is_advanced() { ROWS } else { MOUNTED } as u32, HIDDEN as u32]
    }

    pub fn kinds(self) -> impl Iterator<Item = usize> {
        bits(self.kinds.into()).map(|kind| kind as usize)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// The CRC-32 of all that follows it.
    checksum: u32,
    shape: [u32; 2],
    scope: Scope,
    /// Each fit's inner slope and its two log odds.
    fits: [[f32; 3]; FITS],
    /// UTF-8, filled up with zeros.
    description: [u8; DESCRIPTION_BYTES],
}

/// It follows the header.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extension {
    /// The text of the house rules, filled up with zeros.
    house: [u8; 128],
    outer_slopes: [[f32; 2]; FITS],
}

impl Header {
    /// Where the weights begin.
    fn end(&self) -> usize {
        size_of::<Header>() + if self.version < 3 { 0 } else { size_of::<Extension>() }
    }
}

fn filled<const LEN: usize>(text: &str) -> [u8; LEN] {
    std::array::from_fn(|place| text.as_bytes().get(place).copied().unwrap_or(0))
}

fn text_in(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, shape);

/// One row of weights, in a byte each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedRow {
    scale: u8,
    weights: [i8; HALF],
}

impl PackedRow {
    fn of(weights: [f32; HALF]) -> PackedRow {
        let largest = weights.iter().fold(0.0f32, |most, weight| most.max(weight.abs()));
        let scale = (largest * f32::from(ONE) / f32::from(i8::MAX)) as u8;
        let scale = scale.saturating_add(1);
        let step = f32::from(ONE) / f32::from(scale);
        let rounded = |weight: f32| (weight * step + 0.5f32.copysign(weight)) as i8;
        PackedRow { scale, weights: weights.map(rounded) }
    }

    fn unpacked(&self) -> [i16; HALF] {
        self.weights.map(|weight| i16::from(weight) * i16::from(self.scale))
    }
}

/// Why some bytes are no network, or why a network cannot play a game.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unusable(pub String);

pub struct Network {
    header: Header,
    house: House,
    calibration: Calibration,
    /// The file. Each kind of target in the scope has its weights there, in order.
    bytes: Vec<u8>,
    layers: [OnceLock<Layer>; KINDS.len()],
}

impl Network {
    /// `weights` gives a row of a kind, by the kind's place in the scope.
    pub(crate) fn new(
        scope: Scope,
        house: House,
        weights: impl Fn(usize, usize) -> [f32; HALF],
    ) -> Network {
        let header = Header { magic: MAGIC, shape: scope.shape(), scope, ..Header::zeroed() };
        let places = (0..scope.kinds().count())
            .flat_map(|kind| scope.stored_rows().map(move |row| (kind, row)));
        let rows: Vec<_> = places.map(|(kind, row)| PackedRow::of(weights(kind, row))).collect();
        Network::sealed(header, house, Calibration::zeroed(), "", bytemuck::cast_slice(&rows))
    }

    fn sealed(
        mut header: Header,
        house: House,
        calibration: Calibration,
        description: &str,
        weights: &[u8],
    ) -> Network {
        let fits: [Fit; FITS] = bytemuck::cast(calibration);
        (header.version, header.description) = (VERSION, filled(description));
        header.fits = fits.map(|fit| [fit.slope, fit.win, fit.no_loss]);
        let outer_slopes = fits.map(|fit| fit.outer_slopes);
        let extension = Extension { house: filled(&house.to_string()), outer_slopes };
        let mut bytes =
            [bytemuck::bytes_of(&header), bytemuck::bytes_of(&extension), weights].concat();
        header.checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        Network { header, house, calibration, bytes, layers: Default::default() }
    }

    /// The same weights with their calibration, and with a line on what they were trained for.
    pub fn finished(&self, calibration: Calibration, description: &str) -> Network {
        let weights = &self.bytes[self.header.end()..];
        Network::sealed(self.header, self.house, calibration, description, weights)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network, Unusable> {
        let refuse = |cause: &str| Err(Unusable(cause.to_owned()));
        if !bytes.starts_with(&MAGIC) {
            return refuse("it is not a network's file; tactrics train makes one");
        }
        let Some(header) = bytes.get(..size_of::<Header>()) else {
            return refuse("the file is cut short");
        };
        let header: Header = bytemuck::pod_read_unaligned(header);
        if !(1..=VERSION).contains(&header.version) {
            let version = header.version;
            return refuse(&format!(
                "it is of version {version}, and this release reads 1 to {VERSION}"
            ));
        }
        let scope = header.scope;
        let weights = scope.kinds().count() * scope.stored_rows().count() * size_of::<PackedRow>();
        if crc32fast::hash(&bytes[CHECKED_FROM..]) != header.checksum {
            let is_short = bytes.len() < header.end() + weights;
            let cause = if is_short { "cut short" } else { "damaged: its checksum is wrong" };
            return refuse(&format!("the file is {cause}"));
        }
        let is_sound = header.shape == scope.shape()
            && bytes.len() == header.end() + weights
            && header.scope.kinds >> KINDS.len() == 0;
        let (mut fits, mut house) = (header.fits.map(|[a, b, c]| fit(a, b, c)), String::new());
        if is_sound && header.version >= 3 {
            let extension: Extension =
                bytemuck::pod_read_unaligned(&bytes[size_of::<Header>()..header.end()]);
            fits.iter_mut()
                .zip(extension.outer_slopes)
                .for_each(|(fit, own)| fit.outer_slopes = own);
            house = text_in(&extension.house);
        }
        let calibration: Calibration = bytemuck::cast(fits);
        let Some(house) = house.parse().ok().filter(|_| is_sound && calibration.is_sound()) else {
            return refuse("its header does not describe a network of this version");
        };
        Ok(Network {
            header,
            house,
            calibration,
            bytes: bytes.to_vec(),
            layers: Default::default(),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn checksum(&self) -> u32 {
        self.header.checksum
    }

    pub fn scope(&self) -> Scope {
        self.header.scope
    }

    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    pub fn description(&self) -> String {
        text_in(&self.header.description)
    }

    pub fn house(&self) -> House {
        self.house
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
        if house != self.house {
            let (own, wanted) = (self.house.name(), house.name());
            return Err(Unusable(format!("the network was trained for {own}, not for {wanted}")));
        }
        let own = self.header.scope;
        if wanted.players != 0 && own.is_advanced() != wanted.is_advanced() {
            let name = |scope: Scope| {
                if scope.is_advanced() { "Crossing Advanced" } else { "plain Crossing" }
            };
            return Err(Unusable(format!(
                "the network was trained for {}, not for {}",
                name(own),
                name(wanted)
            )));
        }
        let listed = |names: Vec<String>| names.join(" or ");
        let kinds =
            |kinds| listed(Scope { kinds, ..own }.kinds().map(|k| KIND_NAMES[k].into()).collect());
        let counts = |players: u32| {
            listed(bits((players & !ADVANCED).into()).map(|n| n.to_string()).collect())
        };
        let (known, unknown) = match (wanted.kinds & !own.kinds, wanted.players & !own.players) {
            (0, 0) => return Ok(()),
            (0, players) => (format!("{} players", counts(own.players)), counts(players)),
            (missing, _) => (format!("{} as the target", kinds(own.kinds)), kinds(missing)),
        };
        Err(Unusable(format!("the network was trained for {known}, not for {unknown}")))
    }

    /// The weights for a kind of target in the scope.
    pub(crate) fn layer(&self, kind: usize) -> &Layer {
        self.layers[kind].get_or_init(|| {
            let (scope, packed) = (self.header.scope, &self.bytes[self.header.end()..]);
            let before =
                scope.kinds().take_while(|&k| k < kind).count() * scope.stored_rows().count();
            let stored: &[PackedRow] = &bytemuck::cast_slice(packed)[before..];
            let lacking = ALL_ROWS - scope.stored_rows().count();
            Layer::new(kind, |row| match row {
                ROWS.. => stored[row - lacking].unpacked(),
                MOUNTED.. if lacking > 0 => [0; HALF],
                _ => stored[row].unpacked(),
            })
        })
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Network) -> bool {
        self.bytes == other.bytes
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Network({:08x})", self.header.checksum)
    }
}
