//! Paths as people type them.

use std::path::{Path, PathBuf};

/// Replaces a leading `~` with the user's home directory.
///
/// No shell does that in `--home=~/games`, in a config file or at a prompt, and none does on
/// Windows. `~name` and `./~` are left as they are.
pub fn expand_tilde(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) if rest.as_os_str().is_empty() => home,
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_tilde_of_its_own_is_the_home_directory() {
        let home = std::env::home_dir().unwrap();
        assert_eq!(expand_tilde("~"), home);
        assert_eq!(expand_tilde("~/games/a.json"), home.join("games").join("a.json"));
        for path in ["~ann/games", "./~", "games/~", "~.json", ""] {
            assert_eq!(expand_tilde(path), Path::new(path));
        }
    }
}
