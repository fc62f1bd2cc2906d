//! Where keyBy sends one key.

use crate::data::{DataType, Value};
use crate::datastream::key_selector;
use crate::diagnostic::{Cause, Place, Result};
use crate::input::{InputError, InputNotice, read_cell};
use crate::partition::{KeyGroups, KeySelector};
use crate::scenario::{Api, KeyColumn};

/// A hash exchange: `keyBy` in a DataStream job, or `GROUP BY` and the like in SQL. The two hash a key differently.
///
/// ```
/// use skewlab::{Api, KeyBy};
///
/// let route = KeyBy::new(Api::DataStream, &["STRING"], 8, None)?.route(&[Some("UA")])?;
/// assert_eq!((route.hash_code, route.key_group, route.subtask), (2700, 37, 2));
/// # Ok::<(), skewlab::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyBy {
    selector: KeySelector,
    groups: KeyGroups,
}

/// The stages of a key's way to its subtask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    pub hash_code: i32,
    pub key_group: u32,
    /// Counted from 0.
    pub subtask: u32,
}

impl KeyBy {
    /// `types` are SQL's, or `UUID`, one for each field of the key. Without a max parallelism it is Flink's default.
    pub fn new(api: Api, types: &[&str], parallelism: u32, max_parallelism: Option<u32>) -> Result<Self> {
        let parsed = |name: &&str| KeyColumn { name: String::new(), data_type: (*name).into() }.parsed_type();
        let selector = key_selector(api, &types.iter().map(parsed).collect::<Result<Vec<_>>>()?)?;
        Ok(Self { selector, groups: KeyGroups::new(parallelism, max_parallelism)? })
    }

    /// Each field is given as a cell of a file, and `None` is NULL. A DataStream job fails on that, and so does this.
    pub fn route(&self, key: &[Option<&str>]) -> Result<Route> {
        let (types, place) = (&self.selector.types, || Place::Setting("key".into()));
        if key.len() != types.len() {
            return Err(InputError::CellCount { found: key.len(), expected: types.len() }.at(place()));
        }
        let field = |(cell, data_type): (&Option<&str>, &DataType)| match cell {
            Some(text) => read_cell(text, *data_type).map_err(|cause| cause.at(place())),
            None if self.selector.api == Api::Sql => Ok(Value::Null),
            None => Err(InputNotice::NullKeys { records: 1 }.at(place())),
        };
        let hash_code = self.selector.hash_code(&key.iter().zip(types).map(field).collect::<Result<Vec<_>>>()?);
        let group = self.groups.group_of(hash_code);
        Ok(Route { hash_code, key_group: group.0, subtask: self.groups.owner_of(group).0 })
    }
}
