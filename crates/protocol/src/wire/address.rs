use std::net::{Ipv4Addr, SocketAddr};
use std::{env, fmt};

use super::{ALLOW_REMOTE_VARIABLE, TOKEN_VARIABLE};

/// What one side of a TCP connection has been allowed.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// Whether addresses beyond loopback may be used. They need a token too.
    pub allow_remote: bool,
    /// The secret that the side which connects has to present.
    pub token: Option<String>,
}

/// Why an address can't be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressError {
    /// It is neither `PORT` nor `HOST:PORT`.
    Malformed(String),
    /// It is beyond loopback, which was not allowed.
    NotAllowed(String),
    /// It is beyond loopback, and there is no token.
    NoToken(String),
}

impl Access {
    /// What `PLAYPROOF_ALLOW_REMOTE` and `PLAYPROOF_TOKEN` say.
    pub fn from_environment() -> Self {
        Self {
            allow_remote: env::var(ALLOW_REMOTE_VARIABLE).is_ok_and(|value| value == "1"),
            token: env::var(TOKEN_VARIABLE).ok().filter(|token| !token.is_empty()),
        }
    }

    /// Gives `address` as `HOST:PORT` if it may be used. It opens no socket and looks up no name.
    pub fn admit(&self, address: &str) -> Result<String, AddressError> {
        let (host, port) = address.rsplit_once(':').unwrap_or(("localhost", address));
        let port = port.parse::<u16>().ok().filter(|_| !host.is_empty() && !host.contains('/'));
        let port = port.ok_or_else(|| AddressError::Malformed(address.into()))?;
        if host.eq_ignore_ascii_case("localhost") {
            return Ok(SocketAddr::from((Ipv4Addr::LOCALHOST, port)).to_string());
        }
        let is_loopback = address.parse::<SocketAddr>().is_ok_and(|it| it.ip().is_loopback());
        match (is_loopback, self.allow_remote, &self.token) {
            (true, ..) | (_, true, Some(_)) => Ok(address.into()),
            (_, false, _) => Err(AddressError::NotAllowed(address.into())),
            (_, true, None) => Err(AddressError::NoToken(address.into())),
        }
    }

    /// Whether a peer that presents `token` may go on.
    pub fn accepts(&self, token: Option<&str>) -> bool {
        let Some(secret) = &self.token else { return true };
        // Look at every byte, so that the time taken doesn't tell how much of a guess was right.
        token.is_some_and(|token| {
            let pairs = secret.bytes().zip(token.bytes());
            secret.len() == token.len() && pairs.fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
        })
    }
}

/// Leaves the token out, to keep it from logs.
impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access").field("allow_remote", &self.allow_remote).finish_non_exhaustive()
    }
}

impl fmt::Display for AddressError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(address) => {
                write!(f, "`{address}` is not an address: write `PORT` or `HOST:PORT`")
            }
            Self::NotAllowed(address) => write!(
                f,
                "`{address}` is not a loopback address: it needs --allow-remote (in a game, \
                 {ALLOW_REMOTE_VARIABLE}=1) and a token in {TOKEN_VARIABLE}"
            ),
            Self::NoToken(address) => write!(
                f,
                "`{address}` is not a loopback address: it needs a token in {TOKEN_VARIABLE}"
            ),
        }
    }
}

impl std::error::Error for AddressError {}
