//! Runs that are too long to keep whole. Row n moves person n % 100 to city n, so every step's state can be worked out.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use skewlab::File;
use skewlab::player::Player;
use skewlab::player::Upload;

use super::*;

const ROWS: u64 = 6000;

fn long_run() -> Player {
    let rows: Vec<_> = (0..ROWS).map(|row| format!("{},{row}", row % 100)).collect();
    let script = "SELECT person, LAST_VALUE(city) FROM t GROUP BY person";
    load(&scenario(moves(script, &rows.iter().map(String::as_str).collect::<Vec<_>>()))).0
}

#[test]
fn any_jump_shows_the_changelog_and_the_table_of_its_step() {
    let mut player = long_run();
    for rows in [5999, 300, 4100, 4099, ROWS, 101] {
        // One step reads a row and one aggregates it. After the first hundred, each row sends -U and +U.
        let frame = sql_frame(&mut player, 2 * rows, None);
        assert_eq!((frame.rows_read, frame.changelog_rows), (rows, 2 * rows - 100));
        let last = frame.changelog.last().unwrap();
        assert_eq!(text(&last.row), format!("+U[{}, {}]", (rows - 1) % 100, rows - 1));
        assert_eq!((last.index, last.step, last.input), (2 * rows - 101, 2 * rows, Some(rows - 1)));
        let mut cities: Vec<u64> =
            frame.result.rows.iter().map(|row| row.stream.as_ref().unwrap()[1].parse().unwrap()).collect();
        cities.sort_unstable();
        assert_eq!((cities, frame.result.agrees), (Vec::from_iter(rows - 100..rows), Some(true)));
    }
}

#[test]
fn a_row_far_from_the_cursor_can_still_be_asked_why() {
    let frame = sql_frame(&mut long_run(), 2 * ROWS, Some(Selection::Change(100)));
    let change = frame.lineage.unwrap().change;
    assert_eq!((text(&change.row), change.step), ("-U[0, 0]".into(), 202));
    assert_eq!(frame.rows_read, ROWS);
}

#[test]
fn a_slow_batch_answer_is_put_off_only_in_a_hurry() {
    let mut player = long_run();
    let mut left_out = |step, hurried| {
        let reply = player.handle(Command::Show { step, focus: Focus { hurried, ..Focus::default() } });
        let Reply::Frame(frame) = reply else { panic!("{reply:?}") };
        let JobFrame::Sql(frame) = frame.job else { panic!() };
        frame.result.left_out
    };
    let asked = [left_out(200, true), left_out(2 * ROWS, true), left_out(2 * ROWS, false)];
    assert_eq!(asked, [None, Some(LeftOut::ForNow), None]);
}

#[test]
fn a_batch_answer_is_worked_out_in_slices_with_frames_between() {
    const PAIRS: u64 = 200 * 200;
    let mut rows: Vec<_> = (0..200).map(|city| format!("1,{city}")).collect();
    rows.extend((2..ROWS).map(|person| format!("{person},0")));
    let script = "SELECT COUNT(*) FROM t AS a JOIN t AS b ON a.person = b.person";
    let mut player = load(&scenario(moves(script, &rows.iter().map(String::as_str).collect::<Vec<_>>()))).0;
    let end = player.overview().unwrap().steps;
    let result = |player: &mut Player, step| {
        let reply = player.handle(Command::Show { step, focus: Focus { hurried: true, ..Focus::default() } });
        let Reply::Frame(frame) = reply else { panic!("{reply:?}") };
        let JobFrame::Sql(frame) = frame.job else { panic!() };
        frame.result
    };

    // What was begun for another step is not taken for this one's.
    assert_eq!(player.handle(Command::Answer { step: end - 1000 }), Reply::Answering { done: false });
    let mut slices = 1;
    while player.handle(Command::Answer { step: end }) == (Reply::Answering { done: false }) {
        assert_eq!(result(&mut player, end).left_out, Some(LeftOut::ForNow));
        slices += 1;
    }
    assert!(slices > 2, "{slices}");
    let done = result(&mut player, end);
    assert_eq!((done.agrees, &done.rows[0].batch), (Some(true), &Some(vec![(PAIRS + ROWS - 2).to_string()])));
    let earlier = result(&mut player, end - 1000);
    assert_eq!((earlier.left_out, earlier.agrees), (Some(LeftOut::ForNow), None));
}

/// Between slices the page hears Cancel and checks the memory. 150 × 150 rows of 200 fields are twice two million and more.
#[test]
fn few_steps_that_write_much_are_sliced_too() {
    let slices = |width: usize| {
        let columns = vec!["a.n + b.n"; width].join(", ");
        let script = format!("SELECT {columns} FROM t a JOIN t b ON a.k = b.k");
        let rows = (0..150).map(|n| grid_row(RowKind::Insert, &format!("1,{n}"))).collect();
        let scenario = Scenario::new(Job::Sql(sql_job(&script, "k INT, n INT", rows)));
        let mut player = Player::default();
        let first = player.handle(Command::Load { scenario: scenario.into(), at: Bookmark::default() });
        std::iter::successors(Some(first), |reply| matches!(reply, Reply::Progress { .. }).then(|| player.work()))
            .count()
    };
    assert_eq!(slices(200), slices(1) + 2);
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_read() {
    let refusal = Upload::new("big.csv", || File::new(io::repeat(b'a'), 2_000_000_001));
    assert_eq!(refusal.err().unwrap().code(), "file-too-large-for-page");
}

#[test]
fn a_stored_file_that_has_changed_is_named() {
    struct Stored(Rc<Cell<bool>>, Cursor<&'static str>);
    impl Read for Stored {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.0.get() { Err(io::ErrorKind::StaleNetworkFileHandle.into()) } else { self.1.read(buffer) }
        }
    }
    let (mut player, has_changed) = (Player::default(), Rc::new(Cell::new(false)));
    let watched = has_changed.clone();
    let open = move || File::new(Stored(watched.clone(), Cursor::new("k,n\na,1\n")), 8);
    let file = player.add_upload(Upload::new("t.csv", open).unwrap()).unwrap().file;
    has_changed.set(true);
    let error = player.read_file(&file, &Reading::default()).unwrap_err();
    assert_eq!((error.code(), error.place()), ("file-changed", &Place::File("t.csv".into())));
}
