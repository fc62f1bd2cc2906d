//! Sends a value as `postcard`'s bytes: `#[serde(with = "packed")]`.
//!
//! A frame can hold two thousand records, and so many JavaScript objects would take the page longer to receive than it has
//! for one picture. A reader that needs no field names is also far less code to download.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_bytes::ByteBuf;

pub fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&postcard::to_allocvec(value).map_err(ser::Error::custom)?)
}

pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    postcard::from_bytes(&ByteBuf::deserialize(deserializer)?).map_err(de::Error::custom)
}
