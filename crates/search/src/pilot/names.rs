//! What names suggest. These only decide what is tried first: play overrules each of them.

use super::vector::Vector;

/// The lower-case words of a name such as `game.livesLeft`.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        if !letter.is_alphabetic() || (was_lower && letter.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|it| it.is_alphabetic()));
        was_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| list.split(' ').any(|listed| listed == word))
}

/// An entity's id without the number that tells it from others of its class.
pub fn class_of(id: &str) -> &str {
    let class = id.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('_');
    if class.is_empty() { id } else { class }
}

/// A variable's name without its indices, which the items of one list share.
pub fn family_of(name: &str) -> String {
    let mut parts = name.split('[');
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |family, part| match part.split_once(']') {
        Some((index, rest)) if index.parse::<u32>().is_ok() => family + "[]" + rest,
        _ => family + "[" + part,
    })
}

/// The way that a key usually moves the player.
pub fn direction(key: &str, is_flat: bool) -> Vector {
    let ahead = if is_flat { Vector::UP } else { Vector::BACK * -1.0 };
    match () {
        () if has_word(key, "shift ctrl alt meta mouse page bracket camera look view") => {
            Vector::ZERO
        }
        () if has_word(key, "left a") => Vector::RIGHT * -1.0,
        () if has_word(key, "right d") => Vector::RIGHT,
        () if has_word(key, "up w forward forwards") => ahead,
        () if has_word(key, "down s back backward backwards") => ahead * -1.0,
        () if has_word(key, "space jump") => Vector::UP,
        () => Vector::ZERO,
    }
}

/// Whether a key is the arrow that points this way, under whatever name an engine gives it.
pub fn is_arrow(key: &str, way: &str) -> bool {
    has_word(key, way) && direction(key, true) != Vector::ZERO
}

pub fn turns_view(key: &str) -> bool {
    has_word(key, "camera cam look view zoom")
}

pub fn climbs(key: &str) -> bool {
    has_word(key, "up down w s")
}

pub fn confirms(input: &str) -> bool {
    has_word(input, "return enter space accept start play new begin continue ok next")
}

pub fn operates(key: &str) -> bool {
    has_word(key, "e f x z c return enter use interact action")
}

/// Whether an input usually stops play, or undoes it.
pub fn interrupts(input: &str) -> bool {
    let is_function_key = input.strip_prefix('f').is_some_and(|it| it.parse::<u8>().is_ok());
    is_function_key || has_word(input, "escape q p r quit exit pause restart reset cancel")
}

/// Whether a change in a variable is usually a loss.
pub fn counts_harm(variable: &str) -> bool {
    let last = variable.rsplit('.').next().unwrap_or(variable);
    !variable.contains('[')
        && (!variable.starts_with("next(") || is_player(variable))
        && !has_word(last, "timer time max")
        && has_word(last, "lives life health hp hearts deaths death attempts tries ammo fuel")
}

/// Whether it usually changes when the player has died.
pub fn counts_lives(variable: &str) -> bool {
    has_word(variable.rsplit('.').next().unwrap_or(variable), "lives deaths attempts tries")
}

/// Whether a variable or a class usually serves only what is drawn or heard.
pub fn is_for_show(name: &str) -> bool {
    has_word(name, "cache cached anim animation animations particle particles sound sounds fade")
}

pub fn counts_gain(variable: &str) -> bool {
    has_word(variable.rsplit('.').next().unwrap_or(variable), "score points coins gems stars")
}

pub fn numbers_levels(variable: &str) -> bool {
    let last = variable.rsplit('.').next().unwrap_or(variable);
    !last.starts_with("len(") && has_word(last, "level lvl stage room map scene floor world area")
}

pub fn is_objective(id: &str) -> bool {
    has_word(id, "key door flag exit goal finish portal lever switch button chest gate end")
}

/// Whether an entity is usually a part of the interface, in a game that reads the mouse.
pub fn is_control(id: &str) -> bool {
    has_word(id, "button btn label text menu hud")
}

pub fn is_no_ground(id: &str) -> bool {
    is_danger(id) || has_word(id, "coin coins gem water enemy cloud player hero background")
}

pub fn is_danger(id: &str) -> bool {
    has_word(id, "spike spikes lava hazard saw trap bullet projectile")
}

/// Whether a variable's numbers usually stand for screens or modes, and aren't amounts.
pub fn names_a_mode(variable: &str) -> bool {
    has_word(variable.rsplit('.').next().unwrap_or(variable), "state mode status phase")
}

/// Whether a variable usually tells where something is, or how it moves.
pub fn tells_of_motion(variable: &str) -> bool {
    let last = variable.rsplit('.').next().unwrap_or(variable);
    let list = "x y vel velocity speed accel direction facing angle offset timer ticks frame";
    has_word(last, list) && !numbers_levels(variable)
}

pub fn is_player(name: &str) -> bool {
    has_word(name, "player hero me character avatar")
}

/// Whether a variable that follows the inputs is usually something other than the player's place.
pub fn is_beside_position(name: &str) -> bool {
    has_word(
        name,
        "cam camera scroll offset shift view vel velocity speed vx vy dx dy old prev last",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_count() {
        assert!(counts_harm("game.livesLeft") && !counts_harm("olives") && !counts_harm("hp.x"));
        assert_eq!(direction("move_left", true), Vector::RIGHT * -1.0);
        assert_eq!(direction("left_shift", true), Vector::ZERO);
    }

    #[test]
    fn items_of_a_list_are_one_family() {
        assert_eq!(family_of("coins[12].taken"), "coins[].taken");
        assert_eq!(family_of("state['key'][0]"), "state['key'][]");
        assert_eq!(["Coin_2", "Coin2", "Coin", "7"].map(class_of), ["Coin", "Coin", "Coin", "7"]);
    }
}
