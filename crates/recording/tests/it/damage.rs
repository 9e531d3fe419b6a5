use std::fs;
use std::path::Path;

use playproof_core::random::Random;
use playproof_recording::{Key, Recording};

use crate::noise::{read, record};

const START: usize = 16;

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// A chunk with the right checksums, as the format's description has it.
fn chunk(kind: u8, declared: usize, raw: &[u8]) -> Vec<u8> {
    let packed = zstd::bulk::compress(raw, 1).unwrap();
    let mut bytes = vec![kind];
    bytes.extend(
        [packed.len() as u32, declared as u32, checksum(&packed)].map(u32::to_le_bytes).concat(),
    );
    bytes.extend(checksum(&bytes).to_le_bytes());
    [bytes, packed].concat()
}

fn unpack(file: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let (mut rest, mut chunks) = (&file[START..], Vec::new());
    while !rest.is_empty() {
        let end = 17 + u32::from_le_bytes(rest[1..5].try_into().unwrap()) as usize;
        chunks.push((rest[0], zstd::decode_all(&rest[17..end]).unwrap()));
        rest = &rest[end..];
    }
    chunks
}

fn pack(file: &[u8], chunks: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let chunks = chunks.iter().flat_map(|(kind, raw)| chunk(*kind, raw.len(), raw));
    file[..START].iter().copied().chain(chunks).collect()
}

fn refusal(path: &Path, bytes: &[u8]) -> String {
    fs::write(path, bytes).unwrap();
    read(path).map(drop).unwrap_err().to_string()
}

#[test]
fn a_file_cut_anywhere_gives_its_whole_steps_and_no_ending() {
    let folder = tempfile::tempdir().unwrap();
    let (path, steps) = record(&folder.path().join("a.rec"), 3);
    let (bytes, mut most) = (fs::read(&path).unwrap(), 0);
    for length in (0..bytes.len()).step_by(13).chain([bytes.len() - 1]) {
        fs::write(&path, &bytes[..length]).unwrap();
        match read(&path) {
            Ok((read, ending)) => {
                assert!(read.len() >= most && steps.starts_with(&read) && ending.is_none());
                most = read.len();
            }
            Err(_) => assert_eq!(most, 0),
        }
    }
    assert_eq!(most, steps.len());
}

#[test]
fn any_changed_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _) = record(&folder.path().join("a.rec"), 0);
    let bytes = fs::read(&path).unwrap();
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 0x10;
        let cause = ["not a Playproof recording", "from a newer Playproof", "corrupt"]
            [usize::from(place >= 12) + usize::from(place >= START)];
        assert!(refusal(&path, &changed).contains(cause), "{place}");
    }
}

#[test]
fn nonsense_under_right_checksums_never_panics() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _) = record(&folder.path().join("a.rec"), 1);
    let (file, mut random, mut refused) = (fs::read(&path).unwrap(), Random::new(1, 1), 0);
    for _ in 0..600 {
        let mut chunks = unpack(&file);
        let place = random.below(chunks.len());
        let raw = &mut chunks[place].1;
        let place = random.below(raw.len());
        raw[place..]
            .iter_mut()
            .take(1 + random.below(9))
            .for_each(|it| *it = [0xff, 0, 9][random.below(3)]);
        fs::write(&path, pack(&file, &chunks)).unwrap();
        refused += usize::from(read(&path).is_err());
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn a_file_that_expands_without_bound_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _) = record(&folder.path().join("a.rec"), 0);
    let file = fs::read(&path).unwrap();
    let header = pack(&file, &unpack(&file)[..1]);
    let with_steps = |chunks: &[u8]| refusal(&path, &[&header, chunks].concat());
    let (much, full) = (vec![0; 8 << 20], vec![0; 128 << 10]);
    assert!(with_steps(&chunk(2, much.len(), &much)).contains("expands beyond"));
    assert!(with_steps(&chunk(2, 100, &much)).contains("size that it declares"));
    assert!(with_steps(&chunk(2, full.len(), &full).repeat(70_000)).contains("expands beyond"));
    assert!(with_steps(&chunk(2, 6, b"\xff\xff\xff\xff\xff\x01")).contains("expands beyond"));
    assert!(with_steps(&chunk(2, 7, b"\x06\x20\xff\xff\xff\xff\x01")).contains("8 million items"));
}

#[test]
fn a_changed_header_loses_its_seal() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _) = record(&folder.path().join("a.rec"), 0);
    let (file, key) = (fs::read(&path).unwrap(), Key::kept_in(folder.path()).unwrap());
    let secret = fs::read(folder.path().join("recording-key")).unwrap();
    let mut chunks = unpack(&file);
    let seal = hmac_sha256::HMAC::mac(&chunks[0].1[32..], secret);
    chunks[0].1[..32].copy_from_slice(&seal);
    let is_sealed = |chunks: &[_]| {
        fs::write(&path, pack(&file, chunks)).unwrap();
        Recording::open(&path).unwrap().is_sealed_by(&key)
    };
    assert!(is_sealed(&chunks));
    let json = String::from_utf8(chunks[0].1.split_off(32)).unwrap();
    let game = r#""game":{"name":"exec","args":["other"],"settings":[],"files":[],"timeouts":{}}"#;
    chunks[0].1.extend(json.replace(r#""game":null"#, game).bytes());
    assert!(!is_sealed(&chunks));
}
