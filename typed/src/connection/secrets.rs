//! Keeps tokens and passwords out of the text that an engine sends back.

use std::sync::{PoisonError, RwLock};

const MASK: &str = "[redacted]";
/// A secret shorter than this is masked only as a whole word, or it would garble unrelated text.
const DISTINCTIVE: usize = 6;

/// Whether the value of an option, a setting or a header of this name is a secret.
pub(super) fn is_secret_name(name: &str) -> bool {
    const PARTS: [&str; 14] = [
        "secret",
        "password",
        "passwd",
        "passphrase",
        "token",
        "credential",
        "authorization",
        "cookie",
        "accesskey",
        "accountkey",
        "privatekey",
        "apikey",
        "signature",
        "jaas",
    ];
    let name = name.to_ascii_lowercase();
    let joined = name.replace(['.', '_', '-'], "");
    PARTS.iter().any(|part| joined.contains(part))
        || name.split(['.', '_', '-']).any(|word| matches!(word, "pwd" | "sas" | "sig"))
}

/// Every secret that a session has sent, longest first.
#[derive(Default)]
pub(crate) struct Secrets(RwLock<Vec<String>>);

impl Secrets {
    pub fn add(&self, secret: &str) {
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if !matches!(secret, "" | "true" | "false") && !known.iter().any(|known| known == secret) {
            known.push(secret.to_owned());
            known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    pub fn add_options(
        &self,
        options: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) {
        for (name, value) in options {
            if is_secret_name(name.as_ref()) {
                self.add(value.as_ref());
            }
            self.add_url(value.as_ref());
        }
    }

    /// Finds the secrets in `scheme://user:password@host` and in `…?password=…`.
    pub fn add_url(&self, url: &str) {
        let authority = url.split_once("://").and_then(|(_, rest)| rest.split('/').next());
        let user = authority.and_then(|authority| authority.rsplit_once('@'));
        if let Some((_, password)) = user.and_then(|(user, _host)| user.split_once(':')) {
            self.add(password);
        }
        for (name, value) in url.split(['?', '&', ';']).skip(1).filter_map(|p| p.split_once('=')) {
            if is_secret_name(name) {
                self.add(value);
            }
        }
    }

    pub fn scrub(&self, text: &str) -> String {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        known.iter().fold(text.to_owned(), |text, secret| mask(&text, secret))
    }
}

fn mask(text: &str, secret: &str) -> String {
    let mut masked = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(secret) {
        let end = start + secret.len();
        let inside_word = text[..start].ends_with(char::is_alphanumeric)
            || text[end..].starts_with(char::is_alphanumeric);
        if secret.len() >= DISTINCTIVE || !inside_word {
            masked.extend([&text[copied..start], MASK]);
            copied = end;
        }
    }
    masked + &text[copied..]
}
