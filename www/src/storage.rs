//! Texts kept by name: in the browser's storage, or only in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;

use gloo_utils::window;

/// Other pages of the site share the browser's storage, so every name there begins with this.
const PREFIX: &str = "skewlab.";

pub(crate) trait Storage {
    fn names(&self) -> Vec<String>;
    fn get(&self, name: &str) -> Option<String>;
    /// Says whether that worked. If not, what was there stays.
    fn set(&self, name: &str, text: &str) -> bool;
    fn remove(&self, name: &str);
}

/// Holds nothing and takes nothing where the browser blocks it.
pub(crate) struct WebStorage(Option<web_sys::Storage>);

impl WebStorage {
    /// All tabs share it, and it outlives them.
    pub(crate) fn local() -> Self {
        Self(window().local_storage().ok().flatten())
    }

    /// Each tab has its own, which lasts through a reload.
    pub(crate) fn session() -> Self {
        Self(window().session_storage().ok().flatten())
    }
}

impl Storage for WebStorage {
    fn names(&self) -> Vec<String> {
        let Some(storage) = &self.0 else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or_default()).filter_map(|place| storage.key(place).ok()?);
        keys.filter_map(|key| key.strip_prefix(PREFIX).map(str::to_owned)).collect()
    }

    fn get(&self, name: &str) -> Option<String> {
        self.0.as_ref()?.get_item(&format!("{PREFIX}{name}")).ok()?
    }

    fn set(&self, name: &str, text: &str) -> bool {
        self.0.as_ref().is_some_and(|storage| storage.set_item(&format!("{PREFIX}{name}"), text).is_ok())
    }

    fn remove(&self, name: &str) {
        self.0.iter().for_each(|storage| drop(storage.remove_item(&format!("{PREFIX}{name}"))));
    }
}

/// What an embedded page has in place of its visitor's storage.
#[derive(Default)]
pub(crate) struct Memory(RefCell<BTreeMap<String, String>>);

impl Storage for Memory {
    fn names(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }

    fn get(&self, name: &str) -> Option<String> {
        self.0.borrow().get(name).cloned()
    }

    fn set(&self, name: &str, text: &str) -> bool {
        self.0.borrow_mut().insert(name.into(), text.into());
        true
    }

    fn remove(&self, name: &str) {
        self.0.borrow_mut().remove(name);
    }
}
