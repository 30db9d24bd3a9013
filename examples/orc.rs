//! Opens a Snappy ORC file, prints its columns and row count, and decodes every stream in it.
//!
//! ```text
//! cargo run --example orc -- testdata/spark.orc
//!
//! file   = "ORC" stripe* metadata footer postscript postscript_len:u8
//! stripe = stream* stripe_footer
//! ```
//!
//! All but the postscript are compressed, each on its own. The messages below hold the fields of
//! ORC's `orc_proto.proto` that it takes to find them.

use std::error::Error;

use hadoop_snappy::{Format, decode_to_vec};
use prost::Message;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SNAPPY: i32 = 2;
/// The kinds of stream that take a key to read.
const ENCRYPTED: [i32; 2] = [9, 10];
const MAX_STREAM_LEN: usize = 1 << 30;

#[derive(Message)]
struct PostScript {
    #[prost(uint64, tag = 1)]
    footer_length: u64,
    #[prost(int32, tag = 2)]
    compression: i32,
    #[prost(uint64, tag = 5)]
    metadata_length: u64,
}

#[derive(Message)]
struct Footer {
    #[prost(message, repeated, tag = 3)]
    stripes: Vec<Stripe>,
    /// The first is the row itself.
    #[prost(message, repeated, tag = 4)]
    types: Vec<Type>,
    #[prost(uint64, tag = 6)]
    number_of_rows: u64,
}

#[derive(Message)]
struct Type {
    #[prost(string, repeated, tag = 3)]
    field_names: Vec<String>,
}

#[derive(Message)]
struct Stripe {
    #[prost(uint64, tag = 1)]
    offset: u64,
    #[prost(uint64, tag = 2)]
    index_length: u64,
    #[prost(uint64, tag = 3)]
    data_length: u64,
    #[prost(uint64, tag = 4)]
    footer_length: u64,
}

#[derive(Message)]
struct StripeFooter {
    /// In the order in which they lie, with no gaps.
    #[prost(message, repeated, tag = 1)]
    streams: Vec<Stream>,
}

#[derive(Message)]
struct Stream {
    #[prost(int32, tag = 1)]
    kind: i32,
    #[prost(uint64, tag = 3)]
    length: u64,
}

fn main() -> Result<()> {
    let file = std::fs::read(std::env::args_os().nth(1).ok_or("usage: orc FILE")?)?;
    let (&postscript_len, mut rest) =
        file.split_last().filter(|_| file.starts_with(b"ORC")).ok_or("not an ORC file")?;
    let postscript = PostScript::decode(take_last(&mut rest, postscript_len.into())?)?;
    if postscript.compression != SNAPPY {
        return Err("the file is not compressed with Snappy".into());
    }
    let footer = Footer::decode(&decode(take_last(&mut rest, postscript.footer_length)?)?[..])?;
    decode(take_last(&mut rest, postscript.metadata_length)?)?;
    println!("columns: {:?}", footer.types.first().ok_or("the file has no schema")?.field_names);
    println!("rows: {}", footer.number_of_rows);

    let (mut count, mut plain_len) = (0, 0);
    for stripe in &footer.stripes {
        let mut rest = &file[..];
        take(&mut rest, stripe.offset)?;
        let mut streams = take(&mut rest, stripe.index_length.saturating_add(stripe.data_length))?;
        for stream in
            StripeFooter::decode(&decode(take(&mut rest, stripe.footer_length)?)?[..])?.streams
        {
            let bytes = take(&mut streams, stream.length)?;
            if !ENCRYPTED.contains(&stream.kind) {
                plain_len += decode(bytes)?.len();
                count += 1;
            }
        }
    }
    println!("streams: {count}, holding {plain_len} bytes");
    Ok(())
}

fn decode(stream: &[u8]) -> Result<Vec<u8>> {
    Ok(decode_to_vec(Format::Orc, stream, MAX_STREAM_LEN)?)
}

fn take<'a>(bytes: &mut &'a [u8], len: u64) -> Result<&'a [u8]> {
    Ok(bytes.split_off(..usize::try_from(len)?).ok_or("a length points outside the file")?)
}

fn take_last<'a>(bytes: &mut &'a [u8], len: u64) -> Result<&'a [u8]> {
    let front = take(bytes, (bytes.len() as u64).wrapping_sub(len))?;
    Ok(std::mem::replace(bytes, front))
}
