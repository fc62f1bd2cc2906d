//! The files that the user has opened in the page.

use std::io::{self, BufReader, Cursor};
use std::rc::Rc;

use super::limits;
use super::protocol::FileInfo;
use crate::diagnostic::{Cause, Place, Result};
use crate::input::{Decoder, File, Files, Glance, InputError, file_name, glance, unreadable};
use crate::scenario::{FileRef, Reading};

/// Opens a file at its start, as often as it is asked to.
pub(super) type Opener = Box<dyn Fn() -> File>;

#[derive(Default)]
pub(super) struct Uploads {
    files: Vec<(FileRef, Opener)>,
    pub decoder: Option<Decoder>,
}

pub(super) fn in_memory(bytes: Vec<u8>) -> Opener {
    let bytes: Rc<[u8]> = bytes.into();
    Box::new(move || File::new(Cursor::new(bytes.clone()), bytes.len() as u64))
}

impl Uploads {
    pub(super) fn add(&mut self, name: &str, open: Opener) -> Result<FileInfo> {
        let File { reader, bytes, .. } = open();
        limits::check_file(name, bytes)?;
        let file = FileRef::read(name, &mut BufReader::new(reader)).map_err(|error| unreadable(name, &error))?;
        let info = self.describe(&file, &open, &Reading::default())?;
        self.files.retain(|(known, _)| *known != file);
        self.files.push((file, open));
        Ok(info)
    }

    pub(super) fn read_again(&self, file: &FileRef, reading: &Reading) -> Result<FileInfo> {
        let missing = || InputError::MissingFile { name: file.name.clone() }.at(Place::File(file.name.clone()));
        let (_, open) = self.files.iter().find(|(known, _)| known == file).ok_or_else(missing)?;
        self.describe(file, open, reading)
    }

    fn describe(&self, file: &FileRef, open: &Opener, reading: &Reading) -> Result<FileInfo> {
        let Glance { columns, null_literal, count_column, preview } =
            glance(&file.name, || open().with_decoder(self.decoder), reading)?;
        Ok(FileInfo { file: file.clone(), columns, null_literal, count_column, preview })
    }
}

impl Files for Uploads {
    /// A browser knows no folders, so a script's path finds the latest file of that name.
    fn open(&self, name: &str, hash: Option<&str>) -> io::Result<Option<File>> {
        let is_wanted = |file: &FileRef| hash.map_or_else(|| file.name == file_name(name), |hash| file.hash == hash);
        Ok(self.files.iter().rfind(|(file, _)| is_wanted(file)).map(|(_, open)| open().with_decoder(self.decoder)))
    }
}
