//! What js/codec.ts calls. Arguments are checked there, and objects are freed there.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

use alloc::format;
use alloc::vec::Vec;
use core::convert::Infallible;

use embedded_io::{BufRead, ErrorKind, ErrorType, Read, Write};
use hadoop_snappy::{Error, Format, IoError, Level, Reader, Writer, decode_into, decoded_len};
use wasm_bindgen::prelude::*;

/// A fifth of the size of the default allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Only running out of memory gets here. Without `std`, the module need not carry its messages.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    pub type SnappyError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str, kind: &str, offset: f64, needed: Option<f64>) -> SnappyError;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Uint8Array, typescript_type = "Uint8Array<ArrayBuffer>")]
    pub type Bytes;
    /// Copies bytes out of the module's memory.
    #[wasm_bindgen(constructor, js_class = Uint8Array)]
    fn new(bytes: &[u8]) -> Bytes;
}

impl From<Error> for SnappyError {
    fn from(error: Error) -> Self {
        let (kind, needed) = (error.kind(), error.needed().map(|needed| needed as f64));
        Self::new(&format!("{kind}"), name(kind), error.offset() as f64, needed)
    }
}

/// What `Debug` gives, without the kilobyte that its machinery costs.
fn name(kind: hadoop_snappy::ErrorKind) -> &'static str {
    macro_rules! among {
        ($($name:ident)*) => {
            match kind {
                $(hadoop_snappy::ErrorKind::$name { .. } => stringify!($name),)*
                _ => "Other",
            }
        };
    }
    among!(
        Truncated OutputTooSmall WindowTooSmall BadMagic ReservedChunk BadChunkLength BadChecksum
        EmptyBlock BadPreamble ImpossibleLength BlockExceedsFrame BadOffset TagExceedsBlock
        BlockTooShort TrailingBytes Unrecognized UnsupportedChunkLength InputTooLarge
    )
}

/// Formats cross the boundary as their index in [`Format::ALL`].
fn format(index: usize) -> Format {
    Format::ALL.get(index).copied().unwrap_throw()
}

#[wasm_bindgen]
pub fn detect(prefix: &[u8]) -> Result<usize, SnappyError> {
    let found = Format::detect(prefix, true).into_result()?;
    Ok(Format::ALL.iter().position(|&format| Some(format) == found).unwrap_throw())
}

/// An output that is kept between calls, which spares clearing a new one.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workspace(Vec<u8>);

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives nothing if the headers are faulty, or promise more than `limit`.
    pub fn decode(
        &mut self,
        index: usize,
        input: &[u8],
        limit: usize,
    ) -> Result<Option<Bytes>, SnappyError> {
        let Ok(Ok(len)) = decoded_len(format(index), input).map(usize::try_from) else {
            return Ok(None);
        };
        if len > limit {
            return Ok(None);
        }
        self.0.resize(len.max(self.0.len()), 0);
        let output = self.0.get_mut(..len).unwrap_or_default();
        decode_into(format(index), input, output)?;
        Ok(Some(Bytes::new(output)))
    }
}

/// The input that has been pushed. Its error means that more is needed.
#[derive(Default)]
struct Pushed {
    bytes: Vec<u8>,
    read: usize,
    is_last: bool,
}

impl ErrorType for Pushed {
    type Error = ErrorKind;
}

impl Read for Pushed {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let Ok(len) = self.bytes.get(self.read..).unwrap_or_default().read(buffer);
        self.read += len;
        if len > 0 || self.is_last { Ok(len) } else { Err(ErrorKind::TimedOut) }
    }
}

/// The most bytes that a `pull` gives.
const PIECE_LEN: usize = 256 << 10;

#[wasm_bindgen]
pub struct Decoder(Reader<Pushed>);

#[wasm_bindgen]
impl Decoder {
    #[wasm_bindgen(constructor)]
    pub fn new(index: Option<usize>, window_limit: Option<usize>) -> Self {
        let reader = match index {
            Some(index) => Reader::new(format(index), Pushed::default()),
            None => Reader::detect(Pushed::default()),
        };
        Self(match window_limit {
            Some(limit) => reader.with_window_limit(limit),
            None => reader,
        })
    }

    /// Takes more input, once `pull` has given nothing.
    pub fn push(&mut self, bytes: Vec<u8>, is_last: bool) {
        *self.0.get_mut() = Pushed { bytes, read: 0, is_last };
    }

    pub fn pull(&mut self) -> Result<Option<Bytes>, SnappyError> {
        let piece = match self.0.fill_buf() {
            Err(IoError::Codec(error)) => return Err(error.into()),
            Ok([]) | Err(_) => return Ok(None),
            Ok(ready) => ready.get(..PIECE_LEN).unwrap_or(ready),
        };
        let (bytes, len) = (Bytes::new(piece), piece.len());
        self.0.consume(len);
        Ok(Some(bytes))
    }
}

#[wasm_bindgen]
pub struct Encoder {
    writer: Writer<Vec<u8>>,
    /// How much of the writer's output has been pulled.
    pulled: usize,
}

#[wasm_bindgen]
impl Encoder {
    #[wasm_bindgen(constructor)]
    pub fn new(
        index: usize,
        is_dense: bool,
        chunk_len: Option<usize>,
    ) -> Result<Self, SnappyError> {
        let level = if is_dense { Level::Dense } else { Level::Fast };
        let mut writer = Writer::new(format(index), Vec::new()).with_level(level);
        if let Some(len) = chunk_len {
            writer = writer.with_chunk_len(len)?;
        }
        Ok(Self { writer, pulled: 0 })
    }

    /// Takes more input, once `pull` has given nothing.
    pub fn push(&mut self, mut bytes: &[u8], is_last: bool) -> Result<(), SnappyError> {
        self.writer.get_mut().clear();
        self.pulled = 0;
        while !bytes.is_empty() {
            bytes = bytes.get(self.writer.write(bytes)?..).unwrap_or_default();
        }
        if is_last {
            self.writer.try_finish_embedded()?;
        }
        Ok(())
    }

    pub fn pull(&mut self) -> Option<Bytes> {
        let piece = self.writer.get_ref().get(self.pulled..)?.chunks(PIECE_LEN).next()?;
        self.pulled += piece.len();
        Some(Bytes::new(piece))
    }
}

impl From<IoError<Infallible>> for SnappyError {
    fn from(error: IoError<Infallible>) -> Self {
        match error {
            IoError::Codec(error) => error.into(),
            IoError::WriteZero => unreachable!("a vector takes every byte"),
        }
    }
}
