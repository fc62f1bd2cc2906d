//! A lesson's text in the reader's language. It is only ever put in as text.

use skewlab::lesson::{Piece, Text};
use yew::prelude::*;

use crate::glossary::Term;
use crate::ui::Ui;
use crate::words::Language;

fn pieces<'a>(ui: &Ui, text: &'a Text) -> &'a [Piece] {
    if ui.language == Language::English { &text.en } else { &text.zh }
}

/// For a place where a term could not be a button, such as within a link.
pub(super) fn plain(ui: &Ui, text: &Text) -> String {
    Piece::plain(pieces(ui, text))
}

pub(super) fn marked_up(ui: &Ui, text: &Text) -> Html {
    let stretch = |pieces: &[Piece]| {
        let words: Html = pieces.iter().map(styled).collect();
        match pieces[0].term.clone() {
            Some(id) => html! { <Term {id}>{ words }</Term> },
            None => words,
        }
    };
    pieces(ui, text).chunk_by(|one, next| one.term == next.term).map(stretch).collect()
}

fn styled(piece: &Piece) -> Html {
    let words = if piece.code {
        html! { <code>{ &piece.text }</code> }
    } else {
        Html::from(&piece.text)
    };
    if piece.bold {
        html! { <strong>{ words }</strong> }
    } else {
        words
    }
}
