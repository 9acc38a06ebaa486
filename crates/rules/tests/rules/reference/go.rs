//! Ordinary Go and Benson's algorithm, on an array.

pub(super) const EMPTY: u8 = b'.';
pub(super) const BLACK: u8 = b'X';
pub(super) const WHITE: u8 = b'O';

/// Row by row from `A1`.
pub(super) type Board = [u8; 361];

pub(super) fn beside(point: usize) -> impl Iterator<Item = usize> {
    let (column, row) = (point % 19, point / 19);
    let steps = [(column > 0, -1), (column < 18, 1), (row > 0, -19), (row < 18, 19)];
    steps.into_iter().filter(|step| step.0).map(move |step| point.wrapping_add_signed(step.1))
}

fn connected(start: usize, belongs: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut found, mut seen, mut done) = (vec![start], [false; 361], 0);
    seen[start] = true;
    while let Some(&point) = found.get(done) {
        found.extend(
            beside(point).filter(|&p| belongs(p) && !std::mem::replace(&mut seen[p], true)),
        );
        done += 1;
    }
    found
}

fn parts(belongs: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let (mut parts, mut seen) = (Vec::new(), [false; 361]);
    for point in 0..361 {
        if belongs(point) && !seen[point] {
            let part = connected(point, &belongs);
            part.iter().for_each(|&member| seen[member] = true);
            parts.push(part);
        }
    }
    parts
}

/// The chain at a stone if it has no liberty, and otherwise nothing.
fn dead_chain(board: &Board, stone: usize) -> Vec<usize> {
    let breathes = |&point: &usize| beside(point).any(|next| board[next] == EMPTY);
    if breathes(&stone) {
        return Vec::new();
    }
    let chain = connected(stone, |point| board[point] == board[stone]);
    if chain.iter().any(breathes) { Vec::new() } else { chain }
}

/// The board after a stone, unless the point is taken or the stone is suicide.
pub(super) fn place(before: &Board, colour: u8, point: usize) -> Option<Board> {
    if before[point] != EMPTY {
        return None;
    }
    let mut board = *before;
    board[point] = colour;
    for next in beside(point) {
        if board[next] != EMPTY && board[next] != colour {
            dead_chain(&board, next).into_iter().for_each(|stone| board[stone] = EMPTY);
        }
    }
    dead_chain(&board, point).is_empty().then_some(board)
}

/// Black's unconditionally alive stones, where no region with a barred point is an eye.
pub(super) fn alive(board: &Board, is_barred: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut chains = parts(|point| board[point] == BLACK);
    let mut regions = parts(|point| board[point] != BLACK);
    regions.retain(|region| !region.iter().any(|&point| is_barred(point)));
    loop {
        let before = (chains.len(), regions.len());
        chains.retain(|chain| {
            let is_liberty = |&point: &usize| beside(point).any(|next| chain.contains(&next));
            let is_vital = |region: &&Vec<usize>| {
                region.iter().filter(|&&point| board[point] == EMPTY).all(is_liberty)
            };
            regions.iter().filter(is_vital).count() >= 2
        });
        let stones = chains.concat();
        let is_safe = |point: usize| board[point] != BLACK || stones.contains(&point);
        regions.retain(|region| region.iter().all(|&point| beside(point).all(is_safe)));
        if (chains.len(), regions.len()) == before {
            return stones;
        }
    }
}
