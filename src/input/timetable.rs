//! When each input row is read, where a partition is slow or silent, or watermarks are aligned.
//!
//! All of that is settled before the job starts, since none of it depends on what happens after the sources. The rows are
//! then numbered in the order in which they are read, like those of any other job.
//!
//! Alignment mirrors `SourceOperator` and `SourceCoordinator`: each reader that has a watermark and is not idle reports
//! it, and a partition waits while its own is more than the drift ahead of the lowest in its group. Flink does so once a
//! second and by whole fetches, so it lets a partition run further ahead than it does here.

use std::collections::VecDeque;

use super::{PackedRows, TableScan};
use crate::data::{Map, Value};
use crate::partition::{Subtask, kafka};
use crate::scenario::{Fill, TableTopic};

/// A table that is read as a topic.
#[derive(Clone, Debug)]
pub(crate) struct Topic {
    /// Kafka's name for it, which decides who reads partition 0.
    pub name: String,
    pub settings: TableTopic,
    /// The field that fills it, if one does.
    pub field: Option<usize>,
    pub readers: u32,
}

impl Topic {
    pub(crate) fn reader_of(&self, partition: u32) -> Subtask {
        kafka::reader_of(&self.name, partition, self.readers)
    }
}

/// One row's way into the job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Delivery {
    pub scan: usize,
    /// Its place in the table as it was given.
    pub produced: usize,
    pub partition: u32,
    pub comes_at_us: u64,
    /// `None` if it is never read.
    pub read_at_us: Option<u64>,
}

/// Every row of the streamed tables, in the order of reading, with those that are never read at the end.
/// `number_of` gives a row's place in the order in which all are produced.
pub(super) fn deliveries(
    scans: &[TableScan],
    rows: &[PackedRows],
    number_of: &dyn Fn(usize, usize) -> u64,
    gap_us: u64,
    is_open: bool,
) -> Vec<Delivery> {
    let mut all = Vec::new();
    for (index, scan) in scans.iter().enumerate().filter(|(_, scan)| !scan.source.is_looked_up) {
        let settings = scan.source.topic.as_ref().map(|topic| &topic.settings);
        for (produced, partition) in partitions(scan, &rows[index]).into_iter().enumerate() {
            let delay_us = settings.map_or(0, |it| u64::from(it.delay_ms(partition)) * 1000);
            let comes_at_us = number_of(index, produced) * gap_us + delay_us;
            let read_at_us = Some(comes_at_us).filter(|_| settings.is_none_or(|it| !it.silent.contains(&partition)));
            all.push(Delivery { scan: index, produced, partition, comes_at_us, read_at_us });
        }
    }
    all.sort_by_key(|it| (it.read_at_us.is_none(), it.comes_at_us, number_of(it.scan, it.produced)));
    if scans.iter().any(|scan| scan.source.alignment.is_some()) { aligned(all, scans, rows, is_open) } else { all }
}

fn partitions(scan: &TableScan, rows: &PackedRows) -> Vec<u32> {
    let Some(Topic { settings, field, .. }) = &scan.source.topic else { return vec![0; rows.len()] };
    let (count, column) = (settings.partitions, field.map(|field| scan.places_of(&[field])[0]));
    let mut seen: Map<Value, ()> = Map::default();
    let partition = |nth: usize| match (&settings.fill, column.map(|column| rows.get(nth).row[column].clone())) {
        (_, None | Some(Value::Null)) => (nth % count as usize) as u32,
        (Fill::KeyHash(_), Some(key)) => kafka::partition_of(key.to_string().as_bytes(), count),
        (_, Some(Value::Int(number))) => number.rem_euclid(count.into()) as u32,
        (_, Some(value)) => (seen.insert_full(value, ()).0 % count as usize) as u32,
    };
    (0..rows.len()).map(partition).collect()
}

/// A partition, while the order of reading is worked out.
struct Split<'a> {
    scan: &'a TableScan,
    reader: (usize, u32),
    unread: VecDeque<Delivery>,
    watermark: Option<i64>,
    last_read_us: u64,
}

impl Split<'_> {
    /// When its next row is not there in time, the moment at which it is declared idle.
    fn idle_from(&self) -> Option<u64> {
        let at = self.last_read_us.saturating_add(self.scan.source.idle_timeout_ms?.saturating_mul(1000));
        self.unread.front().is_none_or(|next| at <= next.comes_at_us).then_some(at)
    }

    fn group(&self) -> Option<&str> {
        self.scan.source.alignment.as_ref().map(|(group, _)| group.as_str())
    }
}

fn aligned(all: Vec<Delivery>, scans: &[TableScan], rows: &[PackedRows], is_open: bool) -> Vec<Delivery> {
    let mut splits = Map::default();
    for (index, scan) in scans.iter().enumerate().filter(|(_, scan)| !scan.source.is_looked_up) {
        let topic = scan.source.topic.as_ref();
        for partition in 0..topic.map_or(1, |topic| topic.settings.partitions) {
            let reader = (index, topic.map_or(0, |topic| topic.reader_of(partition).0));
            let split = Split { scan, reader, unread: VecDeque::new(), watermark: None, last_read_us: 0 };
            splits.insert((index, partition), split);
        }
    }
    let (coming, silent): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.read_at_us.is_some());
    coming.into_iter().for_each(|it| splits[&(it.scan, it.partition)].unread.push_back(it));
    let watermarks: Vec<_> = scans.iter().map(TableScan::watermark).collect();

    let (mut read, mut now) = (Vec::new(), 0);
    loop {
        // Input that ends stops counting, as its final watermark comes.
        let counts = |it: &&Split| it.idle_from().is_none_or(|at| now < at) && (is_open || !it.unread.is_empty());
        let mut by_reader: Map<_, Option<i64>> = Map::default();
        for split in splits.values().filter(counts) {
            let lowest = by_reader.entry((split.group(), split.reader)).or_insert(split.watermark);
            *lowest = split.watermark.min(*lowest);
        }
        let is_paused = |split: &Split| {
            let Some((_, drift)) = &split.scan.source.alignment else { return false };
            let group = by_reader.iter().filter(|((group, _), _)| *group == split.group());
            let lowest = group.filter_map(|(_, watermark)| *watermark).min();
            split.watermark.zip(lowest).is_some_and(|(own, lowest)| own > lowest.saturating_add(*drift))
        };
        let ready = splits.values().enumerate().filter(|(_, split)| !is_paused(split));
        let next = ready.filter_map(|(place, split)| Some((split.unread.front()?.comes_at_us, place))).min();
        let goes_idle = splits.values().filter_map(Split::idle_from).filter(|at| *at > now).min();
        match (next, goes_idle) {
            (Some((comes_at, place)), _) if goes_idle.is_none_or(|at| comes_at < at) => {
                let (split, read_at) = (&mut splits[place], now.max(comes_at));
                let Some(delivery) = split.unread.pop_front() else { break };
                let row = rows[delivery.scan].get(delivery.produced).row;
                let watermark = watermarks[delivery.scan].as_ref().and_then(|it| it.after(&row).ok()?);
                split.watermark = split.watermark.max(watermark);
                (now, split.last_read_us) = (read_at, read_at);
                read.push(Delivery { read_at_us: Some(read_at), ..delivery });
            }
            (_, Some(at)) => now = at,
            _ => break,
        }
    }
    let stuck = splits.into_values().flat_map(|split| split.unread).map(|it| Delivery { read_at_us: None, ..it });
    read.into_iter().chain(stuck).chain(silent).collect()
}
