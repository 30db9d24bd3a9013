//! Encoding on worker threads.
//!
//! Plaintext is gathered into batches of whole chunks, so the chunks are the ones that the plain
//! writer would make. What is left at a flush goes through that writer's outbox.

use alloc::vec::Vec;
use core::fmt;
use std::io::{self, Write};

use super::pool::{Job, Pool};
use super::{BATCH_LEN, thread_count};
use crate::Error;
use crate::io::outbox::{Outbox, Packer};
use crate::io::std_io::{flush, on_drop, push};

/// A [`Writer`](crate::Writer) that compresses on worker threads, and writes the same bytes.
///
/// The sink is written on the caller's thread. With the usual chunks it holds about 2 MiB a thread.
/// Flushing, finishing and dropping are as for the plain writer.
///
/// ```
/// use std::io::Write;
///
/// use hadoop_snappy::{Format, Writer, encode_to_vec, parallel};
///
/// let plain = vec![7; 4 << 20];
/// let mut writer = parallel::Writer::new(Writer::new(Format::Hadoop, Vec::new()), 2);
/// writer.write_all(&plain)?;
/// assert_eq!(writer.finish()?, encode_to_vec(Format::Hadoop, &plain)?);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer<W: Write> {
    /// Absent only while the writer is being taken apart.
    inner: Option<crate::Writer<W>>,
    /// Absent for one thread, and for a raw block.
    workers: Option<Workers>,
}

struct Workers {
    pool: Pool<Batch>,
    /// A whole number of chunks.
    batch_len: usize,
    /// The newest plaintext.
    gathered: Vec<u8>,
    /// The oldest batch, on its way to the sink.
    sending: Option<Batch>,
}

struct Batch {
    plain: Vec<u8>,
    packer: Packer,
    result: Result<(), Error>,
}

impl Job for Batch {
    fn run(&mut self) {
        self.result = self.packer.pack(false, &self.plain);
    }
}

impl<W: Write> Writer<W> {
    /// Goes on from where `writer` is, with its options and `threads` workers. For 1 it starts none.
    pub fn new(mut writer: crate::Writer<W>, threads: usize) -> Self {
        let (options, threads) = (writer.outbox.packer.options, thread_count(threads));
        let workers = (threads > 1 && !options.is_raw()).then(|| Workers {
            pool: Pool::new(threads),
            batch_len: BATCH_LEN.next_multiple_of(options.block_len().get()),
            gathered: core::mem::take(&mut writer.outbox.staged),
            sending: None,
        });
        Self { inner: Some(writer), workers }
    }

    /// Ends the stream, flushes the sink and gives it back.
    ///
    /// # Errors
    ///
    /// Those of the sink. To be able to try again, call [`try_finish`](Self::try_finish) first.
    #[expect(clippy::missing_panics_doc, reason = "only this call takes the plain writer")]
    pub fn finish(mut self) -> io::Result<W> {
        let result = self.try_finish();
        let sink = self.inner.take().expect("the plain writer is there").into_sink();
        result.map(|()| sink)
    }

    /// Ends the stream and flushes the sink. Later writes fail.
    ///
    /// # Errors
    ///
    /// Those of the sink. After one such as `WouldBlock`, call again.
    pub fn try_finish(&mut self) -> io::Result<()> {
        self.call(|outbox, _, _| outbox.is_finished = true);
        self.flush()
    }

    fn call<T>(&mut self, call: impl FnOnce(&mut Outbox, &mut W, Option<&mut Workers>) -> T) -> T {
        let inner = self.inner.as_mut().expect("the plain writer is there");
        inner.blocking(on_drop, |outbox, sink| call(outbox, sink, self.workers.as_mut()))
    }
}

impl Workers {
    /// Waits for the oldest batch, sends it, and gives back its buffers.
    fn send_oldest(
        &mut self,
        outbox: &mut Outbox,
        sink: &mut impl Write,
    ) -> io::Result<Option<Batch>> {
        self.sending = self.sending.take().or_else(|| self.pool.collect());
        if let Some(batch) = &mut self.sending {
            batch.result?;
            // The magic, and whatever an interrupted flush left.
            outbox.flush(&mut push(sink))?;
            batch.packer.send(&mut push(sink))?;
        }
        Ok(self.sending.take())
    }

    fn submit(&mut self, outbox: &mut Outbox, sink: &mut impl Write) -> io::Result<()> {
        let is_due = self.pool.is_full() || self.sending.is_some();
        let spare = if is_due { self.send_oldest(outbox, sink)? } else { None };
        let mut batch = spare.unwrap_or_else(|| {
            let Packer { options, max_table_len, .. } = outbox.packer;
            Batch { plain: Vec::new(), packer: Packer::new(options, max_table_len), result: Ok(()) }
        });
        core::mem::swap(&mut batch.plain, &mut self.gathered);
        self.gathered.clear();
        self.pool.submit(batch);
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.call(|outbox, sink, workers| {
            let Some(workers) = workers.filter(|_| !outbox.is_finished) else {
                return Ok(outbox.write(data, &mut push(sink))?);
            };
            if workers.gathered.len() >= workers.batch_len {
                workers.submit(outbox, sink)?;
            }
            let len = data.len().min(workers.batch_len - workers.gathered.len());
            workers.gathered.extend_from_slice(&data[..len]);
            Ok(len)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call(|outbox, sink, workers| {
            if let Some(workers) = workers {
                while workers.send_oldest(outbox, sink)?.is_some() {}
                outbox.staged.append(&mut workers.gathered);
            }
            flush(outbox, sink)
        })
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        if self.inner.as_ref().is_some_and(|inner| inner.on_drop.is_some()) {
            _ = self.try_finish();
            self.inner.take().map(crate::Writer::into_sink);
        }
    }
}

impl<W: Write + fmt::Debug> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("inner", &self.inner).finish_non_exhaustive()
    }
}
