//! Receiving a compressed firmware image over a UART, in 4.5 KiB of RAM.
//!
//! ```text
//! update = stream_len:u32le sha256_of_image:[u8; 32] stream
//! ```
//!
//! The stream is `.sz`, from `hsnap compress --format framed --window 4K`. Its checksums keep
//! damaged bytes out of flash. But it has no end marker and a UART never ends, so the length says
//! where it stops, and the digest shows that no whole chunk was lost.

use embedded_io::{Read, ReadExactError};
use hadoop_snappy::{Decoder, Format, Status};
use sha2::{Digest, Sha256};

pub const PAGE_LEN: usize = 256;
pub const ERASED: u8 = 0xff;
const WINDOW_LEN: usize = 4096;

/// The flash that takes the new image.
pub trait Slot {
    /// Programs the next page. Gives `false` if that fails, or the slot is full.
    fn append(&mut self, page: &[u8; PAGE_LEN]) -> bool;
}

#[derive(Debug, PartialEq)]
pub enum UpdateError<E> {
    Link(ReadExactError<E>),
    Stream(hadoop_snappy::Error),
    Flash,
    Digest,
}

/// Writes the image to `slot`, and gives its length. Boot from the slot only if this succeeds.
pub fn receive<U: Read>(
    uart: &mut U,
    slot: &mut impl Slot,
) -> Result<usize, UpdateError<U::Error>> {
    let (mut stream_len, mut expected) = ([0; 4], [0; 32]);
    uart.read_exact(&mut stream_len).map_err(UpdateError::Link)?;
    uart.read_exact(&mut expected).map_err(UpdateError::Link)?;
    let mut unread = u32::from_le_bytes(stream_len) as usize;

    let mut window = [0; WINDOW_LEN];
    let mut decoder = Decoder::new(Format::Framed, &mut window);
    let (mut buffer, mut input) = ([0; 64], &[][..]);
    let (mut page, mut filled) = ([0; PAGE_LEN], 0);
    let (mut digest, mut image_len) = (Sha256::new(), 0);
    loop {
        let progress = decoder
            .decode_into(input, &mut page[filled..], unread == 0)
            .map_err(UpdateError::Stream)?;
        input = &input[progress.consumed..];
        filled += progress.written;

        if filled == PAGE_LEN || progress.status == Status::Done && filled > 0 {
            digest.update(&page[..filled]);
            page[filled..].fill(ERASED);
            if !slot.append(&page) {
                return Err(UpdateError::Flash);
            }
            (image_len, filled) = (image_len + filled, 0);
        }
        match progress.status {
            Status::NeedInput => {
                let piece = &mut buffer[..unread.min(64)];
                uart.read_exact(piece).map_err(UpdateError::Link)?;
                unread -= piece.len();
                input = piece;
            }
            Status::NeedOutput => {}
            Status::Done if digest.finalize_reset()[..] == expected => return Ok(image_len),
            Status::Done => return Err(UpdateError::Digest),
        }
    }
}
