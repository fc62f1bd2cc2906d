//! Sorting, for code that is in the page's own program.
//!
//! The standard sort is compiled anew for each use, at about a kilobyte of download. This one sorts places through a
//! `dyn` comparison, so there is one copy.

use std::cmp::Ordering;

/// Items with equal keys keep their order.
pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let places = sorted_places(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(places.into_iter().filter_map(|place| unsorted[place].take()));
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
    places
}

#[cfg(test)]
mod tests {
    #[test]
    fn ties_keep_their_order() {
        let mut words = vec!["pear", "fig", "plum", "yam", "kiwi"];
        super::sort_by_key(&mut words, |word| word.len());
        assert_eq!(words, ["fig", "yam", "pear", "plum", "kiwi"]);
    }
}
