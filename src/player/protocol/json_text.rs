//! Sends a value as its JSON text: `#[serde(with = "json_text")]`.
//!
//! Serde compiles a reader and a writer for each pair of type and format. Both programs need those of a scenario for
//! JSON, so whatever holds a scenario crosses as JSON too, and the download has no second set.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

pub fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&serde_json::to_string(value).map_err(ser::Error::custom)?)
}

pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}
