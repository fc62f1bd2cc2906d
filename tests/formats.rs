//! What users keep: links and scenario files. The texts here are of format version 1, and must open for ever.

use skewlab::Scenario;
use skewlab::scenario::{Bookmark, Job, Link, Partitioner};

const PARTITION: &str = r#"{"version":1,"seed":7,"job":{"partition":{"keys":{"list":"a\n上海"},"key":[{"name":"k","type":"STRING"}],"api":"sql","partitioner":{"custom":"MOD(HASH_CODE(key), n)"},"source_parallelism":2,"parallelism":3,"max_parallelism":30}}}"#;
/// Packed with Python's zlib and base64.
const LINK: &str = "s=eJxVjksKwjAQhq8i_6qFLNQuhOzEinWhBetOpUTNovZpk4ol5ALeR_RA4jlMulBczeOb-WYULrwWSVmADggE50fQEcGp3IMqVKyWieyoQspbYWOWCAkKti1ez9v7_oAmloFuFAqWc8NSEMi2smm0Xs2XM-gdAasS0xDnzNCvmdfWeWiELHNDF6HvBOMoiCehP3WM1iW9wrUnRNnUBx6bRZZl3Dxhxoed6Fd7BDm7_s94fa31B0xWThA&at=2.1";

#[test]
fn a_version_1_link_opens_whole() {
    let link = Link::from_fragment(LINK).unwrap();
    assert_eq!(link.at, Bookmark { row: 2, offset: 1 });
    assert_eq!(link.scenario.to_json(), PARTITION);
    let Job::Partition(job) = &link.scenario.job else { panic!() };
    assert_eq!(job.partitioner, Partitioner::Custom("MOD(HASH_CODE(key), n)".into()));
    assert_eq!(Link::from_fragment(&link.to_fragment()).unwrap(), link);
}

#[test]
fn a_link_cut_short_anywhere_is_refused() {
    for length in 0..LINK.find('&').unwrap() {
        assert_eq!(Link::from_fragment(&LINK[..length]).unwrap_err().code(), "damaged-link");
    }
}

#[test]
fn a_newer_or_misspelt_scenario_is_refused_by_name() {
    let refusal = |from, to| Scenario::from_json(&PARTITION.replace(from, to)).unwrap_err();
    assert_eq!(refusal("\"version\":1", "\"version\":2,\"new\":0").code(), "newer-scenario");
    assert!(refusal("max_parallelism", "max_paralelism").message().contains("max_paralelism"));
}

#[test]
fn version_1_files_and_links_of_every_kind_of_job_keep_every_field() {
    /// Whether all that `old` says is still said by `new`, which may add defaults.
    fn is_kept(old: &serde_json::Value, new: &serde_json::Value) -> bool {
        match old {
            serde_json::Value::Object(fields) => fields.iter().all(|(name, value)| is_kept(value, &new[name])),
            serde_json::Value::Array(items) => items.iter().enumerate().all(|(place, item)| is_kept(item, &new[place])),
            _ => old == new,
        }
    }
    // Each line names a file, and has a link to it that Python packed.
    for (name, link) in include_str!("formats/v1-links.txt").lines().map(|line| line.split_once(' ').unwrap()) {
        let text = std::fs::read_to_string(format!("{}/tests/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let scenario = Scenario::from_json(&text).unwrap();
        let written = scenario.to_json();
        assert!(is_kept(&serde_json::from_str(&text).unwrap(), &serde_json::from_str(&written).unwrap()), "{written}");
        assert_eq!(Link::from_fragment(link).unwrap(), Link { scenario, at: Bookmark { row: 2, offset: 1 } });
    }
}
