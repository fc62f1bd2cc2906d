use super::*;

/// The functions are those that the form takes, in Java's order.
fn job(functions: &[&str], parallelism: u32) -> ReduceJob {
    let (form, [identity, accumulator, combiner]) = match *functions {
        [accumulator] => (ReduceForm::Accumulator, ["unread", accumulator, "unread"]),
        [identity, accumulator] => (ReduceForm::Identity, [identity, accumulator, "unread"]),
        _ => (ReduceForm::Combiner, functions.try_into().unwrap()),
    };
    let (identity, accumulator, combiner) = (identity.into(), accumulator.into(), combiner.into());
    ReduceJob { values: "1, 2 3，4,5,6,7,8".into(), form, identity, accumulator, combiner, parallelism }
}

/// The answers at parallelism 1, 2 and 4, and the laws that are broken.
fn outcome(functions: &[&str]) -> ([String; 3], Vec<Law>) {
    let end = Reduce::new(&job(functions, 4)).unwrap().frame(u32::MAX).comparison.unwrap();
    let broken = end.laws.iter().filter(|check| check.broken_by.is_some()).map(|check| check.law).collect();
    ([0, 1, 3].map(|place| end.by_parallelism[place].0.clone().unwrap()), broken)
}

#[test]
fn the_answer_depends_on_the_parallelism_only_when_a_law_is_broken() {
    let cases: [(&[&str], [&str; 3], &[Law]); 8] = [
        (&["a + b"], ["36"; 3], &[]),
        (&["1", "a * b"], ["40320"; 3], &[]),
        (&["0", "a + 1", "a + b"], ["8"; 3], &[]),
        // Joining text is not commutative, and need not be.
        (&["''", "a || CAST(b AS STRING)", "a || b"], ["'12345678'"; 3], &[]),
        // Each subtask adds its own 10.
        (&["10", "a + b"], ["46", "56", "76"], &[Law::Identity]),
        // 1 - 35; (1 - 9) - (5 - 21); (-1 - -1) - (-1 - -1).
        (&["a - b"], ["-34", "8", "0"], &[Law::Associative]),
        // As a combiner, a + 1 counts a whole part as one record: 4 + 1, and (2 + 1) + 1.
        (&["0", "a + 1"], ["8", "5", "4"], &[Law::Identity, Law::Associative]),
        // The largest part's sum: 5 + 6 + 7 + 8, and 7 + 8.
        (&["0", "a + b", "GREATEST(a, b)"], ["36", "26", "15"], &[Law::Compatible]),
    ];
    for (functions, answers, broken) in cases {
        assert_eq!(outcome(functions), (answers.map(String::from), broken.to_vec()), "{functions:?}");
    }
}

#[test]
fn subtasks_take_turns_and_are_then_combined_in_pairs() {
    let run = Reduce::new(&job(&["a + b"], 3)).unwrap();
    let frame = run.frame(2);
    assert_eq!(frame.parts, [0..3, 3..6, 6..8]);
    let results: Vec<_> = frame.calls.iter().map(|call| call.result.as_str()).collect();
    assert_eq!(results, ["1", "4", "7", "3", "9", "15", "6", "15", "21", "36"]);
    assert_eq!((frame.sequential, frame.comparison), (vec!["1".to_owned(), "3".to_owned()], None));
}

#[test]
fn a_mistake_names_its_field() {
    let refusal = |job: ReduceJob| Reduce::new(&job).err().unwrap().to_string();
    let with_values = |values: &str| ReduceJob { values: values.into(), ..job(&["a + b"], 1) };
    assert_eq!(refusal(with_values("1, x")), "values: \"x\" is not a whole number");
    assert_eq!(refusal(with_values(" ")), "values: give from 1 to 12 numbers, not 0");
    assert_eq!(refusal(job(&["a > b"], 2)), "accumulator: this gives BOOLEAN where BIGINT is needed");
    assert_eq!(refusal(job(&["a", "a + b"], 2)), "identity: it must be a constant, such as 0 or ''");
    assert_eq!(refusal(job(&["a + c"], 2)), "accumulator: the only names that it can use are a and b");
    assert!(refusal(job(&["0", "a + b", "a / (b - b)"], 2)).starts_with("combiner: division by zero"));
    assert!(refusal(job(&["a + b"], 9)).starts_with("parallelism: "));
}
