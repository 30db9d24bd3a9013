//! Google's C++ Snappy. Calling it takes `unsafe`.

use hadoop_snappy::Level;

unsafe extern "C" {
    /// `snappy::RawCompress` with `CompressionOptions`, a struct of one `int`. The C interface has
    /// no levels.
    #[link_name = "_ZN6snappy11RawCompressEPKcmPcPmNS_18CompressionOptionsE"]
    fn raw_compress(
        input: *const u8,
        len: usize,
        output: *mut u8,
        output_len: *mut usize,
        level: i32,
    );
}

pub fn decode(block: &[u8], output: &mut [u8]) {
    let mut len = output.len();
    // SAFETY: both pointers come with their lengths.
    let status = unsafe {
        snappy_src::snappy_uncompress(
            block.as_ptr().cast(),
            block.len(),
            output.as_mut_ptr().cast(),
            &mut len,
        )
    };
    assert_eq!(status, 0);
}

pub fn encode(plain: &[u8], output: &mut [u8], level: Level) -> usize {
    assert!(output.len() >= snap::raw::max_compress_len(plain.len()));
    let (mut len, level) = (0, if level == Level::Dense { 2 } else { 1 });
    // SAFETY: the output has the room that Snappy's bound asks for.
    unsafe { raw_compress(plain.as_ptr(), plain.len(), output.as_mut_ptr(), &mut len, level) };
    len
}
