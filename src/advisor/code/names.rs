//! Names in the code. The user's columns keep theirs, so that the code runs on the user's table, and the names that the
//! code makes up give way.

/// The names that are in use in one scope.
pub(super) struct Names {
    /// The key's, in its order.
    pub key: Vec<String>,
}

impl Names {
    /// A key that has one name twice is numbered from the second.
    pub(super) fn new(wanted: Vec<String>) -> Self {
        let mut key: Vec<String> = Vec::new();
        for name in &wanted {
            let is_taken = |other: &String| key.contains(other) || (other != name && wanted.contains(other));
            key.push(first_free(name, is_taken));
        }
        Self { key }
    }

    /// `name`, or `name_2` if the key has that, and so on.
    pub(super) fn own(&self, name: &str) -> String {
        first_free(name, |other| self.key.contains(other))
    }
}

fn first_free(name: &str, is_taken: impl Fn(&String) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}_{number}");
    }
    candidate
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_of_the_users_gives_way_to_one_that_is_made_up() {
        let names = Names::new(["a", "a", "a_2", "total", "total_2"].map(String::from).into());
        assert_eq!(names.key, ["a", "a_3", "a_2", "total", "total_2"]);
        assert_eq!(["total", "users"].map(|name| names.own(name)), ["total_3", "users"]);
    }
}
