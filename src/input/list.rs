//! Finding the title and the header above a single column.
//!
//! In a table, a title gives itself away by having one cell. In a list every line has one, so all that is left to go by is
//! how the first lines differ from those below. A line that comes again is a key. A title is wordier than any key, and a
//! header is a usual name for a column or is written unlike the keys: `carrier` above `UA` and `B6`.

use super::header::is_same_name;
use super::spelling::Look;
use super::total::is_total_label;
use super::{InputNotice, excerpt};
use crate::diagnostic::{Cause, Diagnostic, Place};

/// A line that is not blank, with its number.
pub(super) type Line<'a> = (u64, &'a str);

const MOST_TITLE_LINES: usize = 5;
/// What the name of a column of keys often is, or ends in.
const USUAL_NAMES: [&str; 32] = [
    "key", "keys", "id", "name", "code", "user", "customer", "account", "city", "country", "region", "category",
    "type", "product", "item", "sku", "value", "email", "url", "ip", "键", "名称", "姓名", "编号", "编码", "用户",
    "客户", "城市", "地区", "类型", "类别", "商品",
];

/// What stands above a list's keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Top {
    /// How many of the lines are its title.
    pub title: usize,
    pub has_header: bool,
}

/// The title of a list, if it has one. `names` are what the user calls its column.
pub(super) fn find_title(lines: &[Line<'_>], names: &[&str], expects_header: bool) -> Option<Top> {
    let lines = without_total(lines);
    let top = |count: usize| {
        let (title, [(number, next), rest @ ..]) = lines.split_at_checked(count)? else { return None };
        let keys: Vec<_> = rest.iter().map(|(_, key)| *key).collect();
        let title_texts = || title.iter().map(|(_, text)| *text);
        if keys.len() < 2 || title_texts().any(|it| it == *next || keys.contains(&it) || Look::of(it) == Look::Number) {
            return None;
        }
        let follows_gap = *number > title[count - 1].0 + 1 && !has_gap(&lines[count..]);
        let is_named = is_usual_name(next) || names.iter().any(|name| is_same_name(name, next));
        let could_head = !keys.contains(next) && Look::of(next) == Look::Text;
        let stands_out = could_head && is_unlike(next, &keys);
        let is_header = stands_out || (could_head && is_named);
        let are_values = keys.iter().all(|key| Look::of(key) != Look::Text);
        let is_wordy = title_texts().all(|text| is_wordier(text, &keys));
        let is_title = match follows_gap {
            true => is_header || (is_wordier(title[0].1, &keys) && !is_usual_name(title[0].1)),
            false => {
                is_header && (is_wordy || (count == 1 && (are_values || (is_named && (expects_header || stands_out)))))
            }
        };
        is_title.then_some(Top { title: count, has_header: is_header || (could_head && expects_header) })
    };
    // The second line of a title can pass for a header, so the longest title goes first.
    (1..=MOST_TITLE_LINES).rev().find_map(top)
}

/// The second line, if no title was found and yet the first could be one.
pub(super) fn possible_header<'a>(lines: &[Line<'a>]) -> Option<Line<'a>> {
    let [first, second, rest @ ..] = lines else { return None };
    let keys: Vec<_> = rest.iter().map(|(_, key)| *key).collect();
    let is_apart = (second.0 > first.0 + 1 && !has_gap(&lines[1..])) || is_wordier(first.1, &keys);
    let is_new = |line: &Line<'_>| !keys.contains(&line.1) && Look::of(line.1) == Look::Text;
    (keys.len() > 1 && is_apart && is_new(first) && is_new(second) && !is_usual_name(first.1)).then_some(*second)
}

/// A pasted list is taken exactly as typed, so a header or a total in it is only pointed out.
pub(crate) fn doubts_about_list(text: &str) -> Vec<Diagnostic> {
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty());
    let first_lines: Vec<_> = lines().take(200).collect();
    let header = match find_title(&first_lines, &[], false) {
        Some(top) => first_lines.get(if top.has_header { top.title } else { 0 }),
        None => first_lines.first().filter(|(_, line)| is_usual_name(line)),
    };
    let odd = header.copied().into_iter().chain(lines().last().filter(|(_, line)| is_total_label(line)));
    let doubt = |(line, text): Line<'_>| {
        InputNotice::OddKeyInList { text: excerpt(text.as_bytes()) }.at(Place::Line {
            file: "keys".into(),
            line,
            column: None,
        })
    };
    odd.filter(|(_, text)| lines().filter(|(_, other)| other == text).count() == 1).map(doubt).collect()
}

fn without_total<'a, 'b>(lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    lines.split_last().filter(|((_, last), _)| is_total_label(last)).map_or(lines, |(_, above)| above)
}

fn has_gap(lines: &[Line<'_>]) -> bool {
    lines.windows(2).any(|pair| pair[1].0 > pair[0].0 + 1)
}

/// `city`, `user_id`, `Order ID`, `用户编号`
fn is_usual_name(text: &str) -> bool {
    let last_word = text.trim().rsplit([' ', '_']).next().unwrap_or_default();
    USUAL_NAMES.iter().any(|name| is_same_name(name, last_word) || (!name.is_ascii() && last_word.ends_with(name)))
}

/// It has more words than any key, or is half as long again as the longest.
fn is_wordier(text: &str, keys: &[&str]) -> bool {
    let (words, length) = (|it: &str| it.split_whitespace().count(), |it: &str| it.chars().count());
    let has_more_words = keys.iter().all(|key| words(text) > words(key));
    // One word of English is a name, however long.
    has_more_words
        || ((words(text) > 1 || !text.is_ascii()) && keys.iter().all(|key| 2 * length(text) > 3 * length(key)))
}

/// All of the keys are written in some way, and it is not.
fn is_unlike(text: &str, keys: &[&str]) -> bool {
    let ways: [fn(&str) -> bool; 4] = [
        |it| it.contains(char::is_numeric),
        |it| it.contains(char::is_uppercase) && !it.contains(char::is_lowercase),
        |it| it.starts_with(char::is_uppercase),
        |it| !it.is_ascii(),
    ];
    ways.iter().any(|is_so| !is_so(text) && keys.iter().all(|key| is_so(key)))
}
