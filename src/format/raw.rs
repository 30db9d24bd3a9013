//! One bare block, and the varint with which every block starts in any container.
//!
//! ```text
//! block = plain_len:varint32 tags
//! ```

use super::{ChunkHeader, Fields, Item, Layout, Parsed, Phase};
use crate::ErrorKind;
use crate::block::{FRAGMENT, max_cost, max_yield};

pub(super) const LAYOUT: Layout = Layout {
    magic: b"",
    header_len: 0,
    can_store: false,
    default_chunk_len: FRAGMENT,
    max_chunk_len: u32::MAX as usize,
};

pub(crate) const MAX_PREAMBLE_LEN: usize = 5;

pub(super) fn read(fields: &mut Fields) -> Parsed {
    let (plain_len, _) = read_preamble(fields, u32::MAX)?;
    let plain_len = plain_len as usize;
    let header = ChunkHeader { plain_len, payload_len: None, stored: false, checksum: None };
    Ok((Item::Chunk(header), Phase::Closed))
}

/// Reads the start of a block that its container says is `block_len` bytes long.
pub(super) fn read_block(fields: &mut Fields, block_len: u32) -> Result<ChunkHeader, ErrorKind> {
    if block_len == 0 {
        return Err(ErrorKind::EmptyBlock);
    }
    let (plain_len, preamble_len) = read_preamble(fields, block_len)?;
    let tags_len = block_len - preamble_len;
    if plain_len > max_yield(tags_len) || tags_len > max_cost(plain_len) {
        return Err(ErrorKind::ImpossibleLength);
    }
    let (plain_len, payload_len) = (plain_len as usize, Some(tags_len as usize));
    Ok(ChunkHeader { plain_len, payload_len, stored: false, checksum: None })
}

/// The plain length, and the bytes that it took, which are at most `block_len`.
fn read_preamble(fields: &mut Fields, block_len: u32) -> Result<(u32, u32), ErrorKind> {
    let mut value = 0;
    for index in 0..block_len.min(MAX_PREAMBLE_LEN as u32) {
        let [byte] = fields.take()?;
        // The fifth byte has room for four bits.
        if index == 4 && byte > 0x0f {
            break;
        }
        value |= u32::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Ok((value, index + 1));
        }
    }
    Err(ErrorKind::BadPreamble)
}

/// Writes the plain length, and gives the bytes that it took.
pub(crate) fn write_preamble(output: &mut [u8], mut plain_len: u32) -> Option<usize> {
    for (index, byte) in output.iter_mut().enumerate() {
        *byte = plain_len as u8 & 0x7f;
        plain_len >>= 7;
        if plain_len == 0 {
            return Some(index + 1);
        }
        *byte |= 0x80;
    }
    None
}
