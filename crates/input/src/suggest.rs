/// Edit distance is quadratic, and nobody mistypes a name this long.
const LONGEST_NAME: usize = 200;
const MOST_LISTED: usize = 12;

/// The candidate that `name` is most likely a slip for. Ties go to the first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let typed = name.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len() <= LONGEST_NAME)
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let distance = strsim::osa_distance(&typed, &lower);
            let overlaps = typed.len().min(lower.len()) >= 3
                && (lower.contains(&typed) || typed.contains(&lower));
            (distance <= allowed || overlaps).then_some((distance, candidate))
        })
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// A hint for an unknown name: the nearest candidate, or else the candidates themselves.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let mut distinct = std::collections::BTreeSet::new();
    let candidates: Vec<&str> = candidates.into_iter().filter(|c| distinct.insert(*c)).collect();
    if let Some(near) = nearest(name, candidates.iter().copied()) {
        return format!("did you mean `{near}`?");
    }
    let listed: Vec<String> =
        candidates.iter().take(MOST_LISTED).map(|c| format!("`{c}`")).collect();
    match candidates.len() {
        0 => "there are none".to_owned(),
        1 => format!("there is only {}", listed[0]),
        2..=MOST_LISTED => format!("there are {}", listed.join(", ")),
        all => format!("there are {} and {} more", listed.join(", "), all - MOST_LISTED),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_finds_its_name() {
        let names = ["health", "score", "x"];
        for (slip, meant) in [("helth", "health"), ("SCORE", "score"), ("socre", "score")] {
            assert_eq!(nearest(slip, names), Some(meant));
        }
    }

    #[test]
    fn an_unrelated_name_gets_the_list() {
        assert_eq!(suggestion("mana", ["health", "score"]), "there are `health`, `score`");
    }
}
