//! A network's file, which docs/code/formats.md describes.

use bytemuck::{Pod, Zeroable};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::calibration::fit;
use super::features::{CHIEF, GOAL, MOUNTED, ROWS};
use super::heads::{ALL_ROWS, BIASES, HEADS, MIX_ROWS, SITUATION_ROWS, STAGES};
use super::layer::{BLOCK_UNITS, HALF, Layer, MAX_BLOCKS, ONE};
use super::policy::POLICY_COLUMNS;
use super::scope::{Scope, Unusable};
use super::{Calibration, Fit};
use crate::board::symmetry::KINDS;
use crate::rules::House;

const MAGIC: [u8; 8] = *b"TACTRNET";
const VERSION: u32 = 6;
/// A network that is still learning is made anew for each generation, so its weights are only
/// stored. Those of a finished one are compressed.
const STORED: u8 = 0;
const COMPRESSED: u8 = 6;
/// The finest steps of the weights, in their fixed point. Finer ones would only lengthen the file.
const LEAST_SCALE: u8 = 4;
const LEAST_POLICY_SCALE: u8 = 64;
const DESCRIPTION_BYTES: usize = 512;
const FITS: usize = size_of::<Calibration>() / size_of::<Fit>();
/// Before version 4, a network has these heads and no others.
pub const OLD_HEADS: usize = 12;
/// No network's file is longer.
pub const MAX_BYTES: usize = size_of::<Header>()
    + size_of::<Extension>()
    + KINDS.len() * ALL_ROWS * (MAX_BLOCKS + 1) * size_of::<PackedRow<HALF>>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    magic: [u8; 8],
    version: u32,
    /// The CRC-32 of all that follows it.
    pub checksum: u32,
    feature_rows: u32,
    hidden_units: u32,
    pub scope: Scope,
    /// Each fit's inner slope and its two log odds.
    fits: [[f32; 3]; FITS],
    /// UTF-8, filled up with zeros.
    description: [u8; DESCRIPTION_BYTES],
}

/// It follows the header, from version 3 on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extension {
    /// The text of the house rules, filled up with zeros.
    house: [u8; 128],
    outer_slopes: [[f32; 2]; FITS],
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, feature_rows);

impl Header {
    /// Where the weights begin.
    fn end(&self) -> usize {
        size_of::<Header>() + if self.version < 3 { 0 } else { size_of::<Extension>() }
    }

    fn is_compressed(&self) -> bool {
        self.version >= 5
    }

    pub fn blocks(&self) -> usize {
        self.hidden_units as usize / BLOCK_UNITS
    }

    pub fn description(&self) -> String {
        text_in(&self.description)
    }

    /// The rows of features that a file of this version and scope must have.
    pub fn expected_rows(&self) -> usize {
        match self.version {
            6.. => ROWS,
            4 | 5 => CHIEF,
            _ if self.scope.knows_riders() => GOAL,
            _ => MOUNTED,
        }
    }

    fn rows_a_block(&self) -> usize {
        self.expected_rows() + if self.version < 4 { OLD_HEADS + 1 } else { ALL_ROWS - ROWS }
    }

    fn block_bytes(&self) -> usize {
        self.rows_a_block() * size_of::<PackedRow<HALF>>()
    }

    /// The length of the weights for one kind of target.
    fn layer_bytes(&self) -> usize {
        let policy = if self.version < 4 {
            0
        } else {
            self.expected_rows() * size_of::<PackedRow<POLICY_COLUMNS>>()
        };
        self.blocks().min(MAX_BLOCKS) * self.block_bytes() + policy
    }

    fn has_sound_shape(&self) -> bool {
        let most_blocks = if self.version < 4 { 1 } else { MAX_BLOCKS };
        self.feature_rows as usize == self.expected_rows()
            && self.hidden_units as usize == self.blocks() * BLOCK_UNITS
            && (1..=most_blocks).contains(&self.blocks())
            && self.scope.kinds >> KINDS.len() == 0
    }
}

fn filled<const LEN: usize>(text: &str) -> [u8; LEN] {
    std::array::from_fn(|place| text.as_bytes().get(place).copied().unwrap_or(0))
}

fn text_in(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}

/// One row of weights, in a byte each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct PackedRow<const LEN: usize> {
    scale: u8,
    weights: [i8; LEN],
}

impl<const LEN: usize> PackedRow<LEN> {
    fn of(weights: [f32; LEN], least_scale: u8) -> Self {
        let largest = weights.iter().fold(0.0f32, |most, weight| most.max(weight.abs()));
        let scale = (largest * f32::from(ONE) / f32::from(i8::MAX)) as u8;
        let scale = scale.saturating_add(1).max(least_scale);
        let step = f32::from(ONE) / f32::from(scale);
        let rounded = |weight: f32| (weight * step + 0.5f32.copysign(weight)) as i8;
        PackedRow { scale, weights: weights.map(rounded) }
    }

    fn unpacked(&self) -> [i16; LEN] {
        self.weights.map(|weight| i16::from(weight) * i16::from(self.scale))
    }
}

/// Adds the weights for one kind of target to `bytes`.
pub(crate) fn pack_layer(
    bytes: &mut Vec<u8>,
    blocks: usize,
    weights: impl Fn(usize, usize) -> [f32; HALF],
    policy: impl Fn(usize) -> [f32; POLICY_COLUMNS],
) {
    for block in 0..blocks {
        for row in 0..ALL_ROWS {
            let packed = PackedRow::of(weights(block, row), LEAST_SCALE);
            bytes.extend_from_slice(bytemuck::bytes_of(&packed));
        }
    }
    for row in 0..ROWS {
        let packed = PackedRow::of(policy(row), LEAST_POLICY_SCALE);
        bytes.extend_from_slice(bytemuck::bytes_of(&packed));
    }
}

/// Which of the old heads serves as this one. The last stage, a whole turn, had none.
pub fn old_head(head: usize) -> usize {
    head / STAGES * (STAGES - 1) + (head % STAGES).min(STAGES - 2)
}

/// A whole file, with what its header says.
pub(super) struct File {
    pub header: Header,
    pub house: House,
    pub calibration: Calibration,
    pub bytes: Vec<u8>,
    /// The weights, if `bytes` has them compressed.
    inflated: Option<Vec<u8>>,
}

impl File {
    /// `weights` are those of [`pack_layer`], for each kind of target in the scope.
    pub fn new(scope: Scope, house: House, blocks: usize, weights: &[u8]) -> File {
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            feature_rows: ROWS as u32,
            hidden_units: (blocks * BLOCK_UNITS) as u32,
            scope,
            ..Header::zeroed()
        };
        File::sealed(header, house, Calibration::zeroed(), weights, STORED)
    }

    /// The same weights with a calibration and a description.
    pub fn finished(&self, calibration: Calibration, description: &str) -> File {
        let version = self.header.version.max(3);
        let header = Header { version, description: filled(description), ..self.header };
        File::sealed(header, self.house, calibration, self.weights(), COMPRESSED)
    }

    fn weights(&self) -> &[u8] {
        self.inflated.as_deref().unwrap_or(&self.bytes[self.header.end()..])
    }

    fn sealed(
        mut header: Header,
        house: House,
        calibration: Calibration,
        weights: &[u8],
        level: u8,
    ) -> File {
        let fits: [Fit; FITS] = bytemuck::cast(calibration);
        header.fits = fits.map(|fit| [fit.slope, fit.win, fit.no_loss]);
        let outer_slopes = fits.map(|fit| fit.outer_slopes);
        let extension = Extension { house: filled(&house.to_string()), outer_slopes };
        let deflated = header.is_compressed().then(|| compress_to_vec_zlib(weights, level));
        let stored = deflated.as_deref().unwrap_or(weights);
        let mut bytes =
            [bytemuck::bytes_of(&header), bytemuck::bytes_of(&extension), stored].concat();
        header.checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        File { header, house, calibration, bytes, inflated: deflated.map(|_| weights.to_vec()) }
    }

    pub fn parse(bytes: &[u8]) -> Result<File, Unusable> {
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
        let length = header.scope.kinds().count() * header.layer_bytes();
        let stored = bytes.get(header.end()..).unwrap_or_default();
        if crc32fast::hash(&bytes[CHECKED_FROM..]) != header.checksum {
            let cause = match stored.len() < length {
                true if header.is_compressed() => "cut short or damaged: its checksum is wrong",
                true => "cut short",
                false => "damaged: its checksum is wrong",
            };
            return refuse(&format!("the file is {cause}"));
        }
        let inflated = (header.is_compressed() && header.has_sound_shape())
            .then(|| decompress_to_vec_zlib_with_limit(stored, length).unwrap_or_default());
        let is_sound = header.has_sound_shape()
            && bytes.len() >= header.end()
            && inflated.as_deref().unwrap_or(stored).len() == length;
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
        Ok(File { header, house, calibration, bytes: bytes.to_vec(), inflated })
    }

    /// The weights for a kind of target in the scope.
    pub fn layer(&self, kind: usize) -> Layer {
        let header = &self.header;
        let before = header.scope.kinds().take_while(|&other| other < kind).count();
        let packed = &self.weights()[before * header.layer_bytes()..];
        let (rows, policy) =
            packed[..header.layer_bytes()].split_at(header.blocks() * header.block_bytes());
        let rows: &[PackedRow<HALF>] = bytemuck::cast_slice(rows);
        let policy: &[PackedRow<POLICY_COLUMNS>] = bytemuck::cast_slice(policy);
        let weights = |block: usize, row: usize| {
            let rows = &rows[block * header.rows_a_block()..][..header.rows_a_block()];
            let (features, heads) = rows.split_at(header.expected_rows());
            match (row.checked_sub(ROWS), header.version) {
                (None, _) => row_or_zeros(features, row),
                (Some(head), 4..) => heads[head].unpacked(),
                (Some(_), _) => from_old_heads(heads, row),
            }
        };
        let policy = (!policy.is_empty()).then_some(|row: usize| row_or_zeros(policy, row));
        Layer::new(kind, header.blocks(), weights, policy)
    }
}

/// A feature that came after a file's version has no effect.
fn row_or_zeros<const LEN: usize>(rows: &[PackedRow<LEN>], row: usize) -> [i16; LEN] {
    rows.get(row).map_or([0; LEN], PackedRow::unpacked)
}

/// One of today's rows for the heads, from those of a version before 4. What they lack is 0.
fn from_old_heads(heads: &[PackedRow<HALF>], row: usize) -> [i16; HALF] {
    match row {
        SITUATION_ROWS..MIX_ROWS => heads[old_head((row - SITUATION_ROWS) % HEADS)].unpacked(),
        BIASES => {
            let biases = heads[OLD_HEADS].unpacked();
            std::array::from_fn(|head| if head < HEADS { biases[old_head(head)] } else { 0 })
        }
        _ => [0; HALF],
    }
}
