//! A file as numbered lines of UTF-8, whatever its encoding and its line ends.
//!
//! All the encodings in question agree on ASCII, UTF-16 aside. So the choice waits for the first line that is not
//! ASCII, however far down that is, and the file is still read only once.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

use super::encoding::{self, CHINESE, Decoder, UTF_8, WESTERN};
use super::{File, InputError, InputNotice, MAX_ROW_BYTES, excerpt, unreadable};
use crate::diagnostic::{Cause, Diagnostic, Place, Result};

const BUFFER: usize = 1 << 16;
/// How much of a file is looked at before it is read.
pub(super) const HEAD_LINES: u64 = 10_000;
const HEAD_BYTES: usize = 4 << 20;

pub(super) struct Lines {
    pub name: String,
    reader: Box<dyn BufRead>,
    decoder: Decoder,
    /// Unknown for as long as the text is ASCII.
    pub encoding: Option<String>,
    /// Says so if the encoding was found, and is not UTF-8.
    pub notice: Option<Diagnostic>,
    /// The current line, with its end.
    text: Vec<u8>,
    pub number: u64,
    bytes_read: u64,
    bytes: u64,
}

impl Lines {
    pub(super) fn open(name: &str, file: File) -> Result<Self> {
        let reader = Box::new(BufReader::with_capacity(BUFFER, file.reader));
        let mut lines = Self { name: name.into(), decoder: file.decoder, bytes: file.bytes, ..Self::over(reader) };
        lines.encoding = None;
        let mut start = lines.take_bytes(1024)?;
        if let Some(kind) = encoding::binary_kind(&start) {
            return Err(InputError::NotText { kind: kind.into() }.at(Place::File(name.into())));
        }
        let (marked, mark_length) = encoding::marked(&start).unzip();
        let chosen = file.reading.encoding.as_deref();
        let known = marked.or(chosen).or_else(|| encoding::unmarked_utf16(&start));
        lines.put_back(start.split_off(mark_length.unwrap_or(0)));
        if let Some(label) = known {
            lines.decode_as(label)?;
            let notice = || InputNotice::EncodingMarked { encoding: label.into() }.at(Place::File(name.into()));
            lines.notice = (label != UTF_8 && known != chosen).then(notice);
        }
        Ok(lines)
    }

    /// The lines of text that is UTF-8 already.
    pub(super) fn over(reader: Box<dyn BufRead>) -> Self {
        Self {
            name: String::new(),
            reader,
            decoder: encoding::decode,
            encoding: Some(UTF_8.into()),
            notice: None,
            text: Vec::new(),
            number: 0,
            bytes_read: 0,
            bytes: 0,
        }
    }

    /// The file's first lines. They are still to be read afterwards.
    pub(super) fn head(&mut self) -> Result<Rc<[u8]>> {
        let mut head = Vec::new();
        while self.number < HEAD_LINES && head.len() < HEAD_BYTES && self.advance()? {
            head.extend_from_slice(&self.text);
        }
        let head: Rc<[u8]> = head.into();
        self.put_back(head.clone());
        (self.number, self.bytes_read) = (0, 0);
        Ok(head)
    }

    /// Moves to the next line. Gives false at the end.
    pub(super) fn advance(&mut self) -> Result<bool> {
        self.number += 1;
        self.read_line()?;
        if self.encoding.is_none() && !self.text.is_ascii() {
            self.find_encoding()?;
        }
        self.bytes_read += self.text.len() as u64;
        Ok(!self.text.is_empty())
    }

    /// The current line with its end, which inside quotes is part of a cell.
    pub(super) fn whole(&self) -> &[u8] {
        &self.text
    }

    pub(super) fn text(&self) -> &[u8] {
        let text = self.text.strip_suffix(b"\n").unwrap_or(&self.text);
        text.strip_suffix(b"\r").unwrap_or(text)
    }

    /// Checks a part of a line. Only the cells that a job uses have to be sound.
    #[inline]
    pub(super) fn check<'a>(&self, bytes: &'a [u8]) -> std::result::Result<&'a str, InputError> {
        let encoding = self.encoding.as_deref();
        let is_sound = |text: &&str| encoding.is_none_or(|it| it == UTF_8 || !text.contains('\u{fffd}'));
        let unsound = || InputError::NotInEncoding { text: excerpt(bytes), encoding: encoding.unwrap_or(UTF_8).into() };
        std::str::from_utf8(bytes).ok().filter(is_sound).ok_or_else(unsound)
    }

    pub(super) fn fraction_read(&self) -> f32 {
        (self.bytes_read as f32 / self.bytes.max(1) as f32).min(1.0)
    }

    /// Refuses the row that begins on this line.
    pub(super) fn too_long(&self, line: u64) -> Diagnostic {
        InputError::RowTooLong { limit: MAX_ROW_BYTES }.at(Place::Line { file: self.name.clone(), line, column: None })
    }

    fn read_line(&mut self) -> Result<()> {
        self.text.clear();
        while !self.text.ends_with(b"\n") {
            let buffer = self.reader.fill_buf().map_err(|error| unreadable(&self.name, &error))?;
            let length = match self.text.ends_with(b"\r") {
                true => usize::from(buffer.starts_with(b"\n")),
                false => memchr::memchr2(b'\n', b'\r', buffer).map_or(buffer.len(), |end| end + 1),
            };
            if length == 0 {
                break;
            }
            self.text.extend_from_slice(&buffer[..length]);
            self.reader.consume(length);
            if self.text.len() > MAX_ROW_BYTES {
                return Err(self.too_long(self.number));
            }
        }
        Ok(())
    }

    /// Judges by the current line and what follows it, and reads that line again.
    fn find_encoding(&mut self) -> Result<()> {
        let sample = [self.text.clone(), self.take_bytes(BUFFER)?].concat();
        let place = Place::Line { file: self.name.clone(), line: self.number, column: None };
        let Some(label) = encoding::guess(&sample) else {
            let [chinese, western] = [CHINESE, WESTERN].map(|label| self.as_text_in(label));
            return Err(InputError::AmbiguousEncoding { chinese, western }.at(place));
        };
        self.put_back(sample);
        self.decode_as(label)?;
        self.read_line()?;
        let notice = || InputNotice::EncodingGuessed { encoding: label.into(), text: excerpt(self.text()) }.at(place);
        self.notice = (label != UTF_8).then(notice);
        Ok(())
    }

    /// The current line from the word on that holds its first high byte.
    fn as_text_in(&self, label: &str) -> String {
        let line = self.text();
        let first = line.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
        let start = line[..first].iter().rposition(|byte| !byte.is_ascii_alphanumeric()).map_or(0, |at| at + 1);
        let mut text = Vec::new();
        (self.decoder)(label, Box::new(Cursor::new(line[start..].to_vec()))).map(|mut it| it.read_to_end(&mut text));
        excerpt(&text)
    }

    fn decode_as(&mut self, label: &str) -> Result<()> {
        if ["utf-8", "utf8"].iter().any(|name| name.eq_ignore_ascii_case(label)) {
            self.encoding = Some(UTF_8.into());
            return Ok(());
        }
        let bytes = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        let unknown = || InputError::UnknownEncoding { encoding: label.into() }.at(Place::File(self.name.clone()));
        self.reader = Box::new(BufReader::with_capacity(BUFFER, (self.decoder)(label, bytes).ok_or_else(unknown)?));
        self.encoding = Some(label.into());
        Ok(())
    }

    fn take_bytes(&mut self, most: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader.by_ref().take(most as u64).read_to_end(&mut bytes).map_err(|it| unreadable(&self.name, &it))?;
        Ok(bytes)
    }

    fn put_back(&mut self, bytes: impl AsRef<[u8]> + 'static) {
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(bytes).chain(rest));
    }
}
