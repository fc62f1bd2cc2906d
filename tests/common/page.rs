//! Driving the player as the page does.

use skewlab::Diagnostic;
use skewlab::player::Player;
use skewlab::player::protocol::*;
use skewlab::scenario::*;

/// A reply as it arrives, having been packed and unpacked.
fn sent(reply: &Reply) -> Reply {
    postcard::from_bytes(&postcard::to_allocvec(reply).unwrap()).unwrap()
}

pub fn try_load(player: &mut Player, scenario: &Scenario) -> Result<Overview, Diagnostic> {
    let mut reply = player.handle(Command::Load { scenario: scenario.clone().into(), at: Bookmark::default() });
    loop {
        match sent(&reply) {
            Reply::Progress { .. } => reply = player.work(),
            Reply::Loaded { overview, .. } => return Ok(*overview),
            Reply::Failed(diagnostic) => return Err(diagnostic),
            other => panic!("{other:?}"),
        }
    }
}

pub fn load(scenario: &Scenario) -> (Player, Overview) {
    let mut player = Player::default();
    let overview = try_load(&mut player, scenario).unwrap_or_else(|error| panic!("{error}\n{}", scenario.to_json()));
    (player, overview)
}

pub fn show(player: &mut Player, step: u64, selection: Option<Selection>) -> Frame {
    match sent(&player.handle(Command::Show { step, focus: Focus { selection, ..Focus::default() } })) {
        Reply::Frame(frame) => *frame,
        other => panic!("{other:?}"),
    }
}
