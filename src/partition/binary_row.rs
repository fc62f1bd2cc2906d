//! The bytes of a `BinaryRowData`, which is what Flink SQL uses as a key.
//!
//! ```text
//! | row kind, then a NULL bit per field | an 8-byte slot per field | whatever does not fit its slot |
//! ```
//!
//! Each part is padded to 8 bytes, and numbers are little-endian. The row's hash code is murmur3 of all of it, so the
//! same value hashes differently here and in a DataStream job.

use smallvec::SmallVec;

use crate::data::{DataType, Value};

/// Most keys fit, and are hashed without allocating.
type Bytes = SmallVec<[u8; 64]>;

const WORD: usize = 8;
const ROW_KIND_BITS: usize = 8;
const SEED: u32 = 42;

pub(crate) fn hash_code(bytes: &[u8]) -> i32 {
    murmur3::murmur3_32_of_slice(bytes, SEED).cast_signed()
}

/// The hash code of a text on its own, as in `BinaryStringData`. Unlike murmur3, it mixes in each of the last one to
/// three bytes as a whole, signed word.
pub(crate) fn text_hash_code(text: &str) -> i32 {
    let (words, tail) = text.as_bytes().as_chunks::<4>();
    let words = words.iter().map(|word| u32::from_le_bytes(*word));
    let mix = |hash: u32, word: u32| {
        let word = word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
        (hash ^ word).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64)
    };
    let hash = words.chain(tail.iter().map(|byte| byte.cast_signed() as u32)).fold(SEED, mix);
    // For no bytes at all, murmur3 only scrambles its seed.
    murmur3::murmur3_32_of_slice(&[], hash ^ text.len() as u32).cast_signed()
}

pub(crate) fn encode(fields: &[Value], types: &[DataType]) -> Bytes {
    let header = (ROW_KIND_BITS + fields.len()).div_ceil(64) * WORD;
    let mut bytes = Bytes::from_elem(0, header + fields.len() * WORD);
    for (index, (value, data_type)) in fields.iter().zip(types).enumerate() {
        if value.is_null() {
            let bit = ROW_KIND_BITS + index;
            bytes[bit / 8] |= 1 << (bit % 8);
        }
        let slot = write_field(value, *data_type, &mut bytes);
        bytes[header + index * WORD..][..WORD].copy_from_slice(&slot.to_le_bytes());
    }
    bytes
}

/// Gives a field's slot, after appending whatever does not fit in it.
fn write_field(value: &Value, data_type: DataType, bytes: &mut Bytes) -> u64 {
    match (value, data_type) {
        // Wide decimals and timestamps keep their room even when NULL, so that they can be updated in place.
        (Value::Null, DataType::Decimal { precision: 19.., .. }) => append(bytes, &[], 16, 0),
        (Value::Null, DataType::Timestamp(4..)) => append(bytes, &[], WORD, 0),
        (Value::Null | Value::Uuid(..), _) => 0,
        (Value::Boolean(boolean), _) => (*boolean).into(),
        (Value::Int(int), DataType::TinyInt) => (*int as u8).into(),
        (Value::Int(int), DataType::SmallInt) => (*int as u16).into(),
        (Value::Int(int), DataType::Int) => (*int as u32).into(),
        (Value::Int(long), _) => long.cast_unsigned(),
        (Value::Float(float), _) => float.to_bits().into(),
        (Value::Double(double), _) => double.to_bits(),
        (Value::Date(days), _) => days.cast_unsigned().into(),
        (Value::Decimal(decimal), DataType::Decimal { precision: 19.., .. }) => {
            let digits = shortest_twos_complement(decimal.unscaled());
            append(bytes, &digits, 16, digits.len() as u64)
        }
        (Value::Decimal(decimal), _) => decimal.unscaled() as u64,
        (Value::Timestamp(time), DataType::Timestamp(4..)) => {
            append(bytes, &time.millis().to_le_bytes(), WORD, time.nano_of_milli().into())
        }
        (Value::Timestamp(time), _) => time.millis().cast_unsigned(),
        (Value::Text(text), _) => write_text(text.as_bytes(), bytes),
    }
}

/// Up to seven bytes of text sit in the slot itself, with a mark and their length in its last byte.
fn write_text(text: &[u8], bytes: &mut Bytes) -> u64 {
    if text.len() >= WORD {
        return append(bytes, text, text.len().next_multiple_of(WORD), text.len() as u64);
    }
    let mut slot = [0; WORD];
    slot[..text.len()].copy_from_slice(text);
    slot[WORD - 1] = 0x80 | text.len() as u8;
    u64::from_le_bytes(slot)
}

/// Appends `data` padded to `room` bytes. The slot holds where it starts, above `low_half`.
fn append(bytes: &mut Bytes, data: &[u8], room: usize, low_half: u64) -> u64 {
    let offset = bytes.len();
    bytes.extend_from_slice(data);
    bytes.resize(offset + room, 0);
    (offset as u64) << 32 | low_half
}

/// Big-endian, as Java's `BigInteger.toByteArray` gives it.
fn shortest_twos_complement(number: i128) -> Vec<u8> {
    let sign_bits = if number < 0 { number.leading_ones() } else { number.leading_zeros() };
    number.to_be_bytes()[(sign_bits as usize - 1) / 8..].to_vec()
}
