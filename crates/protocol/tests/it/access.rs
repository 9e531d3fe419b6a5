use playproof_protocol::wire::{Access, AddressError};

fn access(allow_remote: bool, token: Option<&str>) -> Access {
    let mut access = Access::default();
    (access.allow_remote, access.token) = (allow_remote, token.map(Into::into));
    access
}

#[test]
fn loopback_needs_no_permission() {
    for (given, meant) in [
        ("7777", "127.0.0.1:7777"),
        ("localhost:0", "127.0.0.1:0"),
        ("127.0.0.2:9", "127.0.0.2:9"),
        ("[::1]:9", "[::1]:9"),
    ] {
        assert_eq!(Access::default().admit(given).unwrap(), meant);
    }
}

#[test]
fn any_other_address_needs_both_the_flag_and_a_token() {
    for address in ["0.0.0.0:1", "[::]:1", "192.0.2.1:1", "game.invalid:1", "127.0.0.1.invalid:1"] {
        let refusal = |allow, token| access(allow, token).admit(address).unwrap_err();
        assert_eq!(refusal(false, None), AddressError::NotAllowed(address.into()));
        assert_eq!(refusal(false, Some("t")), AddressError::NotAllowed(address.into()));
        assert_eq!(refusal(true, None), AddressError::NoToken(address.into()));
        assert_eq!(access(true, Some("t")).admit(address).unwrap(), address);
    }
}

#[test]
fn a_malformed_address_is_refused() {
    for address in ["", "localhost", ":1", "localhost:65536", "tcp://localhost:1"] {
        assert_eq!(Access::default().admit(address), Err(AddressError::Malformed(address.into())));
    }
}

#[test]
fn only_the_whole_token_is_accepted() {
    let guarded = access(false, Some("secret"));
    assert!(guarded.accepts(Some("secret")));
    for wrong in [None, Some(""), Some("secre"), Some("secrets"), Some("Secret")] {
        assert!(!guarded.accepts(wrong));
    }
}
