//! Random `lab` levels, and a brute-force search of their rooms that shares no code with `solve`.

use std::collections::VecDeque;

use playproof_core::random::Random;

/// The twentieth burn kills.
const MOST_BURNS: u32 = 19;

struct Door {
    rooms: [usize; 2],
    cell: (usize, usize),
    has_fire: bool,
}

pub struct Puzzle {
    pub rooms: usize,
    pub is_solvable: bool,
    pub csv: String,
}

/// A grid of rooms. The seed also picks its style: how many buttons and links, whether doors start
/// open or burn, and whether the flag is in the room that takes the most presses to get to.
pub fn generate(seed: u64, most_rooms: usize) -> Puzzle {
    let random = &mut Random::new(seed, 0);
    let shapes =
        [(2, 1), (2, 2), (3, 2), (4, 2), (3, 3), (3, 3), (4, 3), (5, 3), (4, 4), (4, 4), (4, 4)];
    let shapes: Vec<_> =
        shapes.into_iter().filter(|(across, down)| across * down <= most_rooms).collect();
    let (across, down) = shapes[random.below(shapes.len())];
    let (rooms, side) = (across * down, 4 + random.below(4));
    let corner = |room: usize| (room % across * (side + 1) + 1, room / across * (side + 1) + 1);
    let mut cells = vec![vec!["w".to_owned(); across * (side + 1) + 1]; down * (side + 1) + 1];
    for (x, z) in (0..rooms).map(corner) {
        cells[z..z + side].iter_mut().for_each(|row| row[x..x + side].fill("f".into()));
    }

    let [loops, fires, open] =
        [[0, 30, 100], [0, 0, 20], [0, 15, 40]].map(|it| it[random.below(3)]);
    let mut walls: Vec<_> = (0..rooms).flat_map(|it| [(it, it + 1), (it, it + across)]).collect();
    walls.retain(|&(a, b)| b < rooms && (b - a == across || a / across == b / across));
    random.shuffle(&mut walls);
    let (mut groups, mut doors, mut start) = (Vec::from_iter(0..rooms), Vec::new(), 0);
    for (a, b) in walls {
        let (kept, merged) = (groups[a], groups[b]);
        if kept != merged || random.below(100) < loops {
            groups.iter_mut().filter(|it| **it == merged).for_each(|it| *it = kept);
            let ((x, z), along) = (corner(a), 1 + random.below(side - 2));
            let cell = if b - a == across { (x + along, z + side) } else { (x + side, z + along) };
            start |= u32::from(random.below(100) < open) << doors.len();
            doors.push(Door { rooms: [a, b], cell, has_fire: random.below(100) < fires });
        }
    }
    for (place, door) in doors.iter().enumerate() {
        let (symbol, fire) =
            (["d", "od"][start as usize >> place & 1], if door.has_fire { ":dhf" } else { "" });
        cells[door.cell.1][door.cell.0] = format!("f:{symbol}^d{place}{fire}");
    }

    let (most_buttons, most_links) = (1 + random.below(3), 1 + random.below(4));
    let (mut buttons, mut table) = (vec![Vec::new(); rooms], String::new());
    for (room, own) in buttons.iter_mut().enumerate() {
        let (x, z) = corner(room);
        cells[z + 1][x + 1] += if fires > 0 { ":dhf" } else { "" };
        let near: Vec<usize> =
            (0..doors.len()).filter(|it| doors[*it].rooms.contains(&room)).collect();
        for (dx, dz) in
            [(side - 1, 0), (0, side - 1), (2, 2)].into_iter().take(1 + random.below(most_buttons))
        {
            let (id, mut mask) = (format!("b{room}_{}", own.len()), 0u32);
            for _ in 0..random.below(most_links + 1) {
                mask |= 1 << random.below(doors.len());
            }
            mask |= u32::from(random.below(3) > 0) << near[random.below(near.len())];
            let targets =
                (0..doors.len()).filter(|it| mask >> it & 1 == 1).map(|it| format!(",d{it}"));
            table += &format!("{id}{}\n", targets.collect::<String>());
            cells[z + dz][x + dx] += &format!(":b^{id}");
            own.push(mask);
        }
    }

    let order = reachable_rooms(&doors, &buttons, start);
    let is_hard = random.below(3) == 0 && order.len() > 1;
    let goal = if is_hard { order[order.len() - 1] } else { 1 + random.below(rooms - 1) };
    cells[corner(goal).1 + side - 1][corner(goal).0 + side - 1] += ":g^Finish";
    cells[1][1] += ":a^agent";
    let rows: Vec<String> = cells.iter().map(|row| row.join(",")).collect();
    let tops = rows.iter().map(|row| {
        row.split(',').map(|it| if it == "w" { "w" } else { "" }).collect::<Vec<_>>().join(",")
    });
    let csv = format!("{table}|{}\n|{}\n", rows.join("\n"), tops.collect::<Vec<_>>().join("\n"));
    Puzzle { rooms, is_solvable: order.contains(&goal), csv }
}

/// The rooms that can be reached alive from room 0, in the order that the search comes to them.
fn reachable_rooms(doors: &[Door], buttons: &[Vec<u32>], start: u32) -> Vec<usize> {
    let (mut seen, mut order) = (vec![0u16; 1 << doors.len()], Vec::new());
    let mut burnt = VecDeque::from([(0, start)]);
    for _ in 0..=MOST_BURNS {
        let mut queue = std::mem::take(&mut burnt);
        while let Some((room, open)) = queue.pop_front().filter(|_| order.len() < buttons.len()) {
            if seen[open as usize] >> room & 1 == 1 {
                continue;
            }
            seen[open as usize] |= 1 << room;
            order.extend((!order.contains(&room)).then_some(room));
            queue.extend(buttons[room].iter().map(|mask| (room, open ^ mask)));
            for (place, door) in doors.iter().enumerate().filter(|(_, it)| it.rooms.contains(&room))
            {
                let beyond = (door.rooms[0] + door.rooms[1] - room, open);
                match (open >> place & 1 == 1, door.has_fire) {
                    (true, true) => burnt.push_back(beyond),
                    (true, false) => queue.push_front(beyond),
                    _ => {}
                }
            }
        }
    }
    order
}
