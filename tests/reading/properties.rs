//! Random files: what is written is read back, and nothing makes a reader panic.

use proptest::prelude::*;
use skewlab::{Place, command};

use super::page::keyed;
use super::*;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_a_csv_writer_writes_is_read_back(
        cells in prop::collection::vec("x[a \",;\r\n\t京]{0,6}|x{300}\"", 1..6),
        separator in prop::sample::select(&b",;\t"[..]),
        crlf in any::<bool>(),
    ) {
        let terminator = if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(separator).terminator(terminator).from_writer(Vec::new());
        writer.write_record(["n", "k"]).unwrap();
        cells.iter().for_each(|cell| writer.write_record(["1", cell]).unwrap());
        let query = command::KeyQuery {
            key: vec![KeyColumn { name: "k".into(), data_type: "STRING".into() }],
            count_column: None,
            null_literal: None,
            reading: Reading::default(),
            api: Api::Sql,
            parallelism: 1,
            max_parallelism: None,
        };
        let file = File::new(std::io::Cursor::new(writer.into_inner().unwrap()), 0);
        let report = json!(command::keys("k.csv", file, &query).unwrap());
        for key in report["keys"].as_array().unwrap() {
            prop_assert_eq!(&key["records"], cells.iter().filter(|cell| key["key"][0] == **cell).count());
        }
        prop_assert_eq!(&report["subtasks"][0], cells.len());
    }

    #[test]
    fn no_file_makes_a_reader_panic(
        parts in prop::collection::vec(prop::sample::select(vec![
            &b"a"[..], b"n", b"1", b",", b";", b"\"", b" ", b"\n", b"\n", b"\r",
            b"\xc7\xf8", b"\xf6", b".", b"{\"a\":1}", b"1/2/24", b":",
        ]), 0..24),
    ) {
        let file = parts.concat();
        let script = "CREATE TABLE t (a STRING, n INT) WITH ('connector' = 'filesystem', 'path' = 't', 'format' = 'csv');
            SELECT * FROM t";
        let refusals = [
            Run::new(&Scenario::from_sql(script), &OneFile(file.clone())).err(),
            Run::new(&keyed(Keys::Counts(String::from_utf8_lossy(&file).into())), &OneFile(Vec::new())).err(),
            Player::default().add_file("t.csv", file).err(),
        ];
        let is_placed = |place: &Place| matches!(place, Place::Line { .. } | Place::File(_));
        prop_assert!(refusals.iter().flatten().all(|refusal| is_placed(refusal.place())));
    }
}
