//! A file as numbered lines of UTF-8, whatever its line ends. `encoding_rs` decodes it, and nothing is guessed.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::json::unfolded;
use super::unpack::{Unpacked, unpack};
use super::{File, InputError, InputNotice, MAX_ROW_BYTES, excerpt, peek, unreadable};
use crate::diagnostic::{Cause, Diagnostic, Place, Result};
use crate::scenario::Layout;

const BUFFER: usize = 1 << 16;
/// How much of a file is looked at before it is read.
pub(super) const HEAD_LINES: u64 = 10_000;
const HEAD_BYTES: usize = 4 << 20;

pub(super) struct Lines {
    pub name: String,
    pub extension: String,
    pub encoding: &'static Encoding,
    pub notices: Vec<Diagnostic>,
    pub number: u64,
    reader: Box<dyn BufRead>,
    is_lossy: bool,
    /// The current line, with an end even if the file has none.
    text: String,
    /// Its length without that end.
    length: usize,
    /// How many of the file's own bytes have been read, and how many there are.
    progress: (Rc<Cell<u64>>, u64),
}

struct Counted(Box<dyn Read>, Rc<Cell<u64>>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|read| self.1.update(|before| before + *read as u64))
    }
}

impl Lines {
    pub(super) fn open(name: &str, file: File) -> std::result::Result<Self, InputError> {
        let read = Rc::new(Cell::new(0));
        let Unpacked { mut reader, extension, notice } = unpack(name, Box::new(Counted(file.reader, read.clone())))?;
        let label = file.reading.encoding.as_deref().unwrap_or(UTF_8.name());
        let chosen = Encoding::for_label_no_replacement(label.as_bytes());
        let chosen = chosen.ok_or_else(|| InputError::UnknownEncoding { encoding: label.into() })?;
        let encoding = Encoding::for_bom(&peek(&mut reader, 3)?).map_or(chosen, |(marked, _)| marked);
        let other = (encoding != UTF_8).then_some(encoding);
        let mut text: Box<dyn Read> =
            Box::new(DecodeReaderBytesBuilder::new().encoding(other).utf8_passthru(true).strip_bom(true).build(reader));
        if file.reading.layout.is_none_or(|layout| layout == Layout::Json) {
            text = unfolded(text, &extension)?;
        }
        let decoded = other.map(|it| InputNotice::OtherEncoding { encoding: it.name().into() });
        Ok(Self {
            name: name.into(),
            extension,
            encoding,
            notices: decoded.into_iter().chain(notice).map(|it| it.at(Place::File(name.into()))).collect(),
            is_lossy: file.is_lossy,
            progress: (read, file.bytes),
            ..Self::over(Box::new(BufReader::with_capacity(BUFFER, text)))
        })
    }

    /// The lines of text that has been decoded already.
    pub(super) fn over(reader: Box<dyn BufRead>) -> Self {
        Self {
            name: String::new(),
            extension: String::new(),
            encoding: UTF_8,
            notices: Vec::new(),
            number: 0,
            reader,
            is_lossy: true,
            text: String::new(),
            length: 0,
            progress: Default::default(),
        }
    }

    /// The file's first lines. They are still to be read afterwards.
    pub(super) fn head(&mut self) -> Result<Rc<[u8]>> {
        let mut head = Vec::new();
        while self.number < HEAD_LINES && head.len() < HEAD_BYTES && self.advance()? {
            head.extend_from_slice(self.whole());
        }
        let (head, rest) = (Rc::<[u8]>::from(head), std::mem::replace(&mut self.reader, Box::new(std::io::empty())));
        (self.reader, self.number) = (Box::new(Cursor::new(head.clone()).chain(rest)), 0);
        Ok(head)
    }

    /// Moves to the next line. Gives false at the end.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.number += 1;
        let mut line = std::mem::take(&mut self.text).into_bytes();
        line.clear();
        self.length = 0;
        while !line.ends_with(b"\n") {
            let buffer = self.reader.fill_buf().map_err(|error| unreadable(&self.name, &error))?;
            let length = match line.last() {
                Some(b'\r') if buffer.starts_with(b"\n") => 1,
                Some(b'\r') => break,
                None if buffer.is_empty() => return Ok(false),
                _ => memchr::memchr2(b'\n', b'\r', buffer).map_or(buffer.len(), |end| end + 1),
            };
            line.extend_from_slice(if length == 0 { b"\n" } else { &buffer[..length] });
            self.reader.consume(length);
            if line.len() > MAX_ROW_BYTES {
                return Err(self.too_long(self.number));
            }
        }
        self.text = match String::from_utf8(line) {
            Ok(text) if self.is_sound(&text) => text,
            Ok(text) => self.tolerate(text)?,
            Err(error) => self.tolerate(String::from_utf8_lossy(error.as_bytes()).into_owned())?,
        };
        let text = self.whole().strip_suffix(b"\n").unwrap_or(self.whole());
        self.length = text.strip_suffix(b"\r").unwrap_or(text).len();
        Ok(true)
    }

    /// A decoder puts U+FFFD for what it cannot read. Zeros pass for UTF-8, but are UTF-16 without its mark.
    fn is_sound(&self, text: &str) -> bool {
        (self.encoding == UTF_8 || !text.contains('\u{fffd}')) && (self.number > 2 || !text.contains('\0'))
    }

    /// Refuses a line that is not in the file's encoding, unless the user wants it all the same.
    #[cold]
    fn tolerate(&self, text: String) -> Result<String> {
        if self.is_lossy {
            return Ok(text);
        }
        let near = text.floor_char_boundary(text.find('\u{fffd}').unwrap_or(0).saturating_sub(20));
        let (text, encoding) = (excerpt(text[near..].trim_end().as_bytes()), self.encoding.name().into());
        Err(self.at(self.number, InputError::NotInEncoding { text, encoding }))
    }

    /// The current line with its end, which inside quotes is part of a cell.
    pub(super) fn whole(&self) -> &[u8] {
        self.text.as_bytes()
    }

    #[inline]
    pub(super) fn text(&self) -> &[u8] {
        &self.whole()[..self.length]
    }

    #[inline]
    pub(super) fn as_str(&self) -> &str {
        &self.text[..self.length]
    }

    /// Leaves out the first bytes of the current line.
    pub(super) fn skip(&mut self, bytes: usize) {
        self.text.drain(..bytes);
        self.length -= bytes;
    }

    pub(super) fn fraction_read(&self) -> f32 {
        (self.progress.0.get() as f32 / self.progress.1.max(1) as f32).min(1.0)
    }

    /// Refuses the row that begins on this line.
    pub(super) fn too_long(&self, line: u64) -> Diagnostic {
        self.at(line, InputError::RowTooLong { limit: MAX_ROW_BYTES })
    }

    pub(super) fn at(&self, line: u64, cause: impl Cause) -> Diagnostic {
        cause.at(Place::Line { file: self.name.clone(), line, column: None })
    }
}
