//! A network and its file, which docs/formats.md describes.

use std::fmt;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use super::Calibration;
use super::features::ROWS;
use super::layer::{ALL_ROWS, HALF, HIDDEN, Layer, ONE};
use crate::board::bits;
use crate::board::symmetry::{Frame, KINDS};
use crate::rules::Position;

const MAGIC: [u8; 8] = *b"TACTRNET";
const VERSION: u32 = 1;
const KIND_NAMES: [&str; KINDS.len()] = ["a corner", "an edge", "an inner tower", "the centre"];
const DESCRIPTION_BYTES: usize = 512;
/// No network's file is longer.
pub const MAX_BYTES: usize = size_of::<Header>() + KINDS.len() * size_of::<Packed>();

/// The games that a network can play.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Scope {
    /// A bit for each kind of target.
    pub kinds: u32,
    /// A bit for each number of players.
    pub players: u32,
}

impl Scope {
    pub fn of<const N: usize>(position: &Position<N>) -> Scope {
        let kind = |seat| 1 << Frame::of(position.target(seat)).kind;
        let kinds = position.seats().fold(0, |kinds, seat| kinds | kind(seat));
        Scope { kinds, players: 1 << position.players() }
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
    calibration: Calibration,
    /// UTF-8, filled up with zeros.
    description: [u8; DESCRIPTION_BYTES],
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, shape);
const SHAPE: [u32; 2] = [ROWS as u32, HIDDEN as u32];

/// One row of weights, in a byte each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedRow {
    scale: u8,
    weights: [i8; HALF],
}

type Packed = [PackedRow; ALL_ROWS];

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
    /// The file. Each kind of target in the scope has its weights there, in order.
    bytes: Vec<u8>,
    layers: [OnceLock<Layer>; KINDS.len()],
}

impl Network {
    /// `weights` has all the rows for each kind in the scope.
    pub(crate) fn new(scope: Scope, weights: impl Iterator<Item = [f32; HALF]>) -> Network {
        let header =
            Header { magic: MAGIC, version: VERSION, shape: SHAPE, scope, ..Header::zeroed() };
        let rows: Vec<PackedRow> = weights.map(PackedRow::of).collect();
        Network::sealed(header, bytemuck::cast_slice(&rows))
    }

    fn sealed(mut header: Header, weights: &[u8]) -> Network {
        let mut bytes = [bytemuck::bytes_of(&header), weights].concat();
        header.checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        Network { header, bytes, layers: Default::default() }
    }

    /// The same weights with their calibration, and with a line on what they were trained for.
    pub fn finished(&self, calibration: Calibration, description: &str) -> Network {
        let mut header = Header { calibration, description: [0; _], ..self.header };
        header.description.iter_mut().zip(description.bytes()).for_each(|(to, byte)| *to = byte);
        Network::sealed(header, &self.bytes[size_of::<Header>()..])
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
        if header.version != VERSION {
            let version = header.version;
            return refuse(&format!(
                "it is of version {version}, and this release reads {VERSION}"
            ));
        }
        let weights = header.scope.kinds().count() * size_of::<Packed>();
        if crc32fast::hash(&bytes[CHECKED_FROM..]) != header.checksum {
            let is_short = bytes.len() < size_of::<Header>() + weights;
            let cause = if is_short { "cut short" } else { "damaged: its checksum is wrong" };
            return refuse(&format!("the file is {cause}"));
        }
        let is_sound = header.shape == SHAPE
            && bytes.len() == size_of::<Header>() + weights
            && header.scope.kinds >> KINDS.len() == 0
            && header.calibration.is_sound();
        if !is_sound {
            return refuse("its header does not describe a network of this version");
        }
        Ok(Network { header, bytes: bytes.to_vec(), layers: Default::default() })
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
        &self.header.calibration
    }

    pub fn description(&self) -> String {
        String::from_utf8_lossy(&self.header.description).trim_end_matches('\0').to_owned()
    }

    /// Whether it has been trained for all of `wanted`.
    pub fn check(&self, wanted: Scope) -> Result<(), Unusable> {
        let own = self.header.scope;
        let listed = |names: Vec<String>| names.join(" or ");
        let kinds =
            |kinds| listed(Scope { kinds, ..own }.kinds().map(|k| KIND_NAMES[k].into()).collect());
        let counts = |players: u32| listed(bits(players.into()).map(|n| n.to_string()).collect());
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
            let packed: &[Packed] = bytemuck::cast_slice(&self.bytes[size_of::<Header>()..]);
            let rows = &packed[self.header.scope.kinds().take_while(|&k| k < kind).count()];
            Layer::new(kind, |row| rows[row].unpacked())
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
