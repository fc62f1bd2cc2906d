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
    (job.keys, job.key) = file_source(info, &job.key);
}
