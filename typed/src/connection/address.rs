//! Spark's connection string: `sc://host:port/;name=value;name=value`.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;

use super::secrets::is_secret_name;
use super::tokens::TokenCallback;
use crate::{Error, ErrorKind, Result};

const DEFAULT_PORT: u16 = 15002;

/// Where a server is, and what to tell it. It holds secrets, so it has no `Debug`.
#[derive(Default)]
pub(crate) struct Address {
    /// An IPv6 address keeps its brackets.
    pub host: String,
    pub port: u16,
    pub use_ssl: Option<bool>,
    pub token: Option<String>,
    /// If set, it is used in place of `token`.
    pub token_callback: Option<TokenCallback>,
    pub user_id: String,
    pub user_agent: Option<String>,
    pub session_id: Option<String>,
    pub max_message_size: Option<usize>,
    pub headers: Vec<(String, String)>,
}

/// The error for a bad URL. It quotes no part of the URL, since a typo can put the token anywhere.
fn malformed(problem: &str) -> Error {
    let message = format!("malformed URL: {problem}; the form is sc://host:port/;name=value");
    Error::new(ErrorKind::Setup, message)
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let rest = url.trim().strip_prefix("sc://");
        let rest = rest.ok_or_else(|| malformed("it does not start with sc://"))?;
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (host, port) = host_and_port(authority)?;
        if !path.is_empty() && !path.starts_with(';') {
            return Err(malformed("it has a path"));
        }
        // Use the same default user as Spark's own clients, so that a session can be shared with
        // one.
        let user_id = ["SPARK_USER", "USER"].into_iter().flat_map(std::env::var).next();
        let user_id = user_id.unwrap_or_default();
        let mut address = Self { host: host.to_owned(), port, user_id, ..Self::default() };
        for parameter in path.split(';').filter(|parameter| !parameter.is_empty()) {
            let (name, value) =
                parameter.split_once('=').ok_or_else(|| malformed("a parameter has no `=`"))?;
            let value = percent_decode_str(value).decode_utf8();
            address.set(name, value.map_err(|_| malformed("a value is not UTF-8"))?.into())?;
        }
        Ok(address)
    }

    fn set(&mut self, name: &str, value: String) -> Result<()> {
        match name.to_ascii_lowercase().as_str() {
            "token" if value.is_empty() => return Err(malformed("the token is empty")),
            "token" => self.token = Some(value),
            "user_id" => self.user_id = value,
            "user_agent" => self.user_agent = Some(value),
            "use_ssl" => {
                let flag = value.to_ascii_lowercase().parse();
                self.use_ssl = Some(flag.map_err(|_| malformed("use_ssl is not true or false"))?);
            }
            "session_id" => {
                uuid::Uuid::try_parse(&value).map_err(|_| malformed("session_id is not a UUID"))?;
                self.session_id = Some(value);
            }
            "grpc_max_message_size" => {
                let size = value.parse();
                self.max_message_size =
                    Some(size.map_err(|_| malformed("grpc_max_message_size is not a number"))?);
            }
            // Accepted because other clients' URLs have them, but ignored: the stall timeout
            // detects a dead connection.
            name if name.starts_with("grpc_keepalive_") => {}
            name => self.headers.push((name.to_owned(), value)),
        }
        Ok(())
    }

    /// Takes the token from the environment, as PySpark does, unless a token or an `authorization`
    /// header is set.
    pub fn default_to_environment_token(&mut self) {
        let is_named = self.token.is_some()
            || self.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization"));
        if !is_named {
            let token = std::env::var("SPARK_CONNECT_AUTHENTICATE_TOKEN");
            self.token = token.ok().filter(|token| !token.is_empty());
        }
    }

    /// Whether to use TLS. Credentials for a host other than loopback turn it on, and make
    /// `use_ssl=false` an error.
    pub fn uses_tls(&self) -> Result<bool> {
        let has_credentials = self.token.is_some()
            || self.token_callback.is_some()
            || self.headers.iter().any(|(name, _)| is_secret_name(name));
        let needed = has_credentials && !self.is_loopback();
        if needed && self.use_ssl == Some(false) {
            let message = "use_ssl=false would send credentials in clear text beyond loopback; \
                           remove it, or connect through a tunnel on localhost";
            return Err(Error::new(ErrorKind::Setup, message));
        }
        Ok(self.use_ssl.unwrap_or(needed))
    }

    pub fn bare_host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    fn is_loopback(&self) -> bool {
        self.host.eq_ignore_ascii_case("localhost")
            || self.bare_host().parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

fn host_and_port(authority: &str) -> Result<(&str, u16)> {
    if authority.contains(';') {
        return Err(malformed("`/` is missing before the parameters"));
    }
    let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
        Some((host, port)) => {
            (host, port.parse().map_err(|_| malformed("the port is not a number up to 65535"))?)
        }
        None => (authority, DEFAULT_PORT),
    };
    let valid = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(ip) => ip.parse::<std::net::Ipv6Addr>().is_ok(),
        None => {
            !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
        }
    };
    valid.then_some((host, port)).ok_or_else(|| malformed("the host is missing or invalid"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_decoded_and_the_rest_become_headers() {
        let address = Address::parse("sc://[::1]/;token=a%3Bb==;user_id=me;X-Team=a%20b;").unwrap();
        assert_eq!((address.host.as_str(), address.port), ("[::1]", 15002));
        assert_eq!((address.token.as_deref(), address.user_id.as_str()), (Some("a;b=="), "me"));
        assert_eq!(address.headers, [("x-team".to_owned(), "a b".to_owned())]);
    }

    #[test]
    fn credentials_never_leave_loopback_in_clear_text() {
        for (url, tls) in [
            ("sc://spark.example", Some(false)),
            ("sc://spark.example/;use_ssl=TRUE", Some(true)),
            ("sc://spark.example/;token=t", Some(true)),
            ("sc://spark.example/;authorization=t", Some(true)),
            ("sc://localhost.example/;token=t", Some(true)),
            ("sc://127.0.0.1.example/;token=t", Some(true)),
            ("sc://spark.example/;token=t;use_ssl=false", None),
            ("sc://spark.example/;x-api-key=t;use_ssl=false", None),
            ("sc://localhost/;token=t", Some(false)),
            ("sc://127.0.0.2:1/;token=t", Some(false)),
            ("sc://[::1]:1/;token=t;use_ssl=true", Some(true)),
        ] {
            assert_eq!(Address::parse(url).unwrap().uses_tls().ok(), tls, "{url}");
        }
    }
}
