//! Which page may change a job. The first to open it claims it, and an edit in any other goes into a copy.
//!
//! A page gives up its claims as it closes. One that crashes cannot, so a claim also lapses unless it is renewed.

use serde::{Deserialize, Serialize};

use super::store::{Store, key};

const CLAIM: &str = "claim.";
const LIFETIME_MS: u64 = 60 * 60 * 1000;

#[derive(Serialize, Deserialize)]
struct Claim {
    page: String,
    renewed: u64,
}

impl Store {
    pub(super) fn is_claimed_elsewhere(&self, job: &str) -> bool {
        let is_live = |claim: &Claim| (self.host.now)().abs_diff(claim.renewed) < LIFETIME_MS;
        self.read(&format!("{CLAIM}{job}")).is_some_and(|claim| is_live(&claim) && claim.page != self.host.page)
    }

    /// Takes or renews the claim, unless another page has it.
    pub(super) fn claim(&self, job: &str) {
        if !self.is_claimed_elsewhere(job) {
            self.note(&format!("{CLAIM}{job}"), &Claim { page: self.host.page.clone(), renewed: (self.host.now)() });
        }
    }

    /// Leaves this page with claims on these jobs and no others, and clears away those that have lapsed.
    pub(super) fn claim_only(&self, jobs: &[String]) {
        for job in self.names_after(CLAIM) {
            if !jobs.contains(&job) && !self.is_claimed_elsewhere(&job) {
                self.host.local.remove(&key(&format!("{CLAIM}{job}")));
            }
        }
        jobs.iter().for_each(|job| self.claim(job));
    }
}
