//! The `embedded_io` traits.

use embedded_io::{BufRead, ErrorType, Read, Write};

use super::{IoError, Reader, Writer};

impl<E: embedded_io::Error> embedded_io::Error for IoError<E> {
    fn kind(&self) -> embedded_io::ErrorKind {
        match self {
            Self::Io(error) => error.kind(),
            Self::Codec(_) => embedded_io::ErrorKind::InvalidData,
            Self::WriteZero => embedded_io::ErrorKind::WriteZero,
        }
    }
}

fn uninterrupted<T, E: embedded_io::Error>(mut call: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    loop {
        match call() {
            Err(error) if error.kind() == embedded_io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

fn pull<R: Read>(source: &mut R) -> impl FnMut(&mut [u8]) -> Result<usize, R::Error> {
    |buffer| uninterrupted(|| source.read(buffer))
}

fn push<W: Write>(sink: &mut W) -> impl FnMut(&[u8]) -> Result<usize, W::Error> {
    |bytes| uninterrupted(|| sink.write(bytes))
}

impl<R: ErrorType> ErrorType for Reader<R> {
    type Error = IoError<R::Error>;
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, output: &mut [u8]) -> Result<usize, Self::Error> {
        self.intake.read(output, pull(&mut self.source))
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> Result<&[u8], Self::Error> {
        self.intake.fill(pull(&mut self.source))
    }

    fn consume(&mut self, len: usize) {
        self.intake.consume(len);
    }
}

impl<W: ErrorType> ErrorType for Writer<W> {
    type Error = IoError<W::Error>;
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, data: &[u8]) -> Result<usize, Self::Error> {
        self.blocking(on_drop, |outbox, sink| outbox.write(data, &mut push(sink)))
    }

    fn flush(&mut self) -> Result<(), Self::Error> {
        self.blocking(on_drop, |outbox, sink| {
            outbox.flush(&mut push(sink))?;
            uninterrupted(|| sink.flush()).map_err(IoError::Io)
        })
    }
}

impl<W: Write> Writer<W> {
    /// Ends the stream, flushes an `embedded_io` sink and gives it back.
    ///
    /// # Errors
    ///
    /// Those of the sink. To be able to try again, call
    /// [`try_finish_embedded`](Self::try_finish_embedded) first.
    pub fn finish_embedded(mut self) -> Result<W, IoError<W::Error>> {
        let result = self.try_finish_embedded();
        let sink = self.into_sink();
        result.map(|()| sink)
    }

    /// Ends the stream and flushes an `embedded_io` sink. Later writes fail.
    ///
    /// # Errors
    ///
    /// Those of the sink. After one that passes, call again.
    pub fn try_finish_embedded(&mut self) -> Result<(), IoError<W::Error>> {
        self.outbox.is_finished = true;
        self.flush()
    }
}

fn on_drop<W: Write>(writer: &mut Writer<W>) {
    _ = writer.try_finish_embedded();
}
