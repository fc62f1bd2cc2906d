//! A file's columns become a job's key.

use skewlab::player::protocol::FileInfo;
use skewlab::scenario::{Column, KeyColumn, Keys, PartitionJob};

/// Keys, and the fields that go with them.
pub(crate) type Source = (Keys, Vec<KeyColumn>);

pub(crate) fn text_key(name: &str) -> Vec<KeyColumn> {
    vec![KeyColumn { name: name.to_owned(), data_type: "STRING".to_owned() }]
}

pub(crate) fn key_field(column: &Column) -> KeyColumn {
    KeyColumn { name: column.name.clone(), data_type: column.data_type.clone() }
}

/// A file's keys. The key stays if the file has its columns, and is otherwise the first column of text.
pub(crate) fn file_source(info: &FileInfo, key: &[KeyColumn]) -> Source {
    let named = |field: &KeyColumn| info.columns.iter().find(|column| column.name == field.name).map(key_field);
    let guess = info.columns.iter().find(|column| column.data_type == "STRING").or(info.columns.first());
    let key =
        key.iter().map(named).collect::<Option<_>>().unwrap_or_else(|| guess.map(key_field).into_iter().collect());
    let keys = Keys::File {
        file: info.file.clone(),
        count_column: info.count_column.clone(),
        null_literal: info.null_literal.clone(),
        reading: info.preview.chosen.clone(),
    };
    (keys, key)
}

pub(crate) fn read_keys_from(job: &mut PartitionJob, info: &FileInfo) {
    let (keys, key) = file_source(info, &job.key);
    job.choose_keys(keys, key);
}

/// Gives the job's file its new settings. The key with its types, the count column and the text for NULL stay, as long
/// as the file still has those columns. If not, they are set aside until other settings bring the columns back.
pub(crate) fn read_keys_again(job: &mut PartitionJob, old: &FileInfo, new: &FileInfo) {
    let current = (job.keys.clone(), job.key.clone());
    if let Some(source) = carried_over(&current, old, new) {
        return (job.keys, job.key) = source;
    }
    let earlier = job.set_aside.keys_like(&job.keys).and_then(|source| carried_over(source, new, new));
    (job.keys, job.key) = earlier.unwrap_or_else(|| file_source(new, &job.key));
    // A mere guess must not take the place of a choice.
    if current != file_source(old, &text_key("")) {
        job.set_aside.keep_keys(current.0, current.1);
    }
}

/// The same choices among the new columns, if those have them all.
fn carried_over((keys, key): &Source, old: &FileInfo, new: &FileInfo) -> Option<Source> {
    let Keys::File { count_column, null_literal, .. } = keys else { return None };
    let renamed = |name: &String| Some(new.columns[same_column(name, old, new)?].name.clone());
    let field = |field: &KeyColumn| Some(KeyColumn { name: renamed(&field.name)?, ..field.clone() });
    let count_column = match count_column {
        Some(name) => Some(renamed(name)?),
        None => follow(&None, &old.count_column, &new.count_column),
    };
    let keys = Keys::File {
        file: new.file.clone(),
        count_column,
        null_literal: null_literal.clone().or_else(|| follow(&None, &old.null_literal, &new.null_literal)),
        reading: new.preview.chosen.clone(),
    };
    Some((keys, key.iter().map(field).collect::<Option<_>>()?))
}

/// Where a column is under the new settings: by its name, or by its place if only the names have changed.
pub(super) fn same_column(name: &str, old: &FileInfo, new: &FileInfo) -> Option<usize> {
    let place_in = |info: &FileInfo| info.columns.iter().position(|column| column.name == name);
    place_in(new).or_else(|| place_in(old).filter(|_| old.columns.len() == new.columns.len()))
}

/// What was left as it was found follows what is found now. What the user has changed stays.
pub(super) fn follow<T: Clone + PartialEq>(current: &T, found_before: &T, found_now: &T) -> T {
    if current == found_before { found_now.clone() } else { current.clone() }
}
