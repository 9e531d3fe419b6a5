//! What a browser asks the server for.

pub enum Request {
    Page,
    /// The keys and values of its query.
    Step(Vec<(String, String)>),
}

impl Request {
    /// Reads the head of a request, or gives the status that refuses it.
    pub fn parse(head: &str) -> Result<Self, &'static str> {
        let mut lines = head.lines();
        let request: Vec<_> = lines.next().unwrap_or("").split(' ').collect();
        let fields = lines.filter_map(|line| line.split_once(':'));
        let hosts: Vec<_> = fields.filter(|(name, _)| name.eq_ignore_ascii_case("host")).collect();
        // Another site can point its own name at this address, and its pages would then read ours.
        if !matches!(hosts[..], [(_, host)] if is_loopback(host.trim())) {
            return Err("403 Forbidden");
        }
        let ["GET" | "HEAD", target, _] = request[..] else {
            return Err("405 Method Not Allowed");
        };
        match target.split_once('?').unwrap_or((target, "")) {
            ("/" | "/report.html", _) => Ok(Self::Page),
            ("/step", query) => {
                let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
                Ok(Self::Step(pairs.map(|(key, value)| (decoded(key), decoded(value))).collect()))
            }
            _ => Err("404 Not Found"),
        }
    }
}

/// Any port will do, since an SSH tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok()
}

fn decoded(text: &str) -> String {
    let text = text.replace('+', " ");
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or("").as_bytes().to_vec();
    for piece in pieces {
        let escape = piece.split_at_checked(2);
        let (byte, rest) = escape
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)))
            .unwrap_or((b'%', piece));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}
