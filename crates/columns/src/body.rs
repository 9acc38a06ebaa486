//! The walk through a function's body, which is the same in both directions.

use crate::{Column, leb};

pub(crate) const I32_ADD: u8 = 0x6a;

/// Moves the next piece of a body to its column, or back. `None` means that the input is amiss.
pub(crate) trait Direction {
    fn byte(&mut self, column: Column) -> Option<u8>;
    /// A column holds how far an offset is from the `last` of its kind, since a copy goes in steps.
    fn offset(&mut self, last: &mut u32) -> Option<()>;
    /// A column holds how lately a local was used, which is the same in each inlined copy.
    fn local(&mut self, recent: &mut Recent) -> Option<()>;
    /// Whether the constant that comes next is followed by an addition.
    fn is_addend(&self) -> bool;

    /// Moves a number of any width or sign, and gives its low bits.
    fn number(&mut self, column: Column) -> Option<u32> {
        let (mut number, mut weight) = (0, 1_u32);
        loop {
            let byte = self.byte(column)?;
            number |= weight.wrapping_mul((byte & 0x7f).into());
            weight <<= 7;
            if leb::is_last(byte) {
                return Some(number);
            }
        }
    }

    fn numbers(&mut self, column: Column, count: u32) -> Option<()> {
        (0..count).try_for_each(|_| self.number(column).map(drop))
    }

    fn bytes(&mut self, column: Column, count: u32) -> Option<()> {
        (0..count).try_for_each(|_| self.byte(column).map(drop))
    }
}

/// Moves a whole body. It knows the instructions that Rust makes for wasm32 by default.
pub(crate) fn walk(way: &mut impl Direction) -> Option<()> {
    let groups = way.number(Column::Declarations)?;
    way.numbers(Column::Declarations, groups.checked_mul(2)?)?;
    let (mut recent, mut last_load, mut last_store) = Default::default();
    let mut depth = 1_usize;
    while depth > 0 {
        match way.byte(Column::Opcodes)? {
            // block, loop, if; end
            0x02..=0x04 => {
                depth += 1;
                way.numbers(Column::Opcodes, 1)?;
            }
            0x0b => depth -= 1,
            // br, br_if; br_table
            0x0c | 0x0d => way.numbers(Column::Labels, 1)?,
            0x0e => {
                let cases = way.number(Column::Labels)?;
                way.numbers(Column::Labels, cases.checked_add(1)?)?;
            }
            // call; call_indirect
            0x10 => way.numbers(Column::Callees, 1)?,
            0x11 => way.numbers(Column::Opcodes, 2)?,
            // local.get, local.set, local.tee
            0x20..=0x22 => way.local(&mut recent)?,
            // globals, tables, memory.size, memory.grow, ref.null, ref.func
            0x23..=0x26 | 0x3f | 0x40 | 0xd0 | 0xd2 => way.numbers(Column::Opcodes, 1)?,
            // loads and then stores, each with an alignment
            opcode @ 0x28..=0x3e => {
                way.numbers(Column::Opcodes, 1)?;
                way.offset(if opcode < 0x36 { &mut last_load } else { &mut last_store })?;
            }
            // i32.const, i64.const, f32.const, f64.const
            0x41 if way.is_addend() => way.numbers(Column::Addends, 1)?,
            0x41 => way.numbers(Column::Constants, 1)?,
            0x42 => way.numbers(Column::Others, 1)?,
            0x43 => way.bytes(Column::Others, 4)?,
            0x44 => way.bytes(Column::Others, 8)?,
            // saturating conversions, and then whole memories and tables
            0xfc => match way.number(Column::Opcodes)? {
                0..=7 => {}
                8 | 10 | 12 | 14 => way.numbers(Column::Opcodes, 2)?,
                _ => way.numbers(Column::Opcodes, 1)?,
            },
            0x00 | 0x01 | 0x05 | 0x0f | 0x1a | 0x1b | 0x45..=0xc4 | 0xd1 => {}
            _ => return None,
        }
    }
    Some(())
}

/// A function's locals, by how lately each was used. One that is not among them goes by its
/// distance from the highest so far, since they mostly come into use in order.
#[derive(Default)]
pub(crate) struct Recent {
    /// The latest is last.
    locals: Vec<u32>,
    highest: u32,
}

impl Recent {
    pub(crate) fn write(&mut self, local: u32, column: &mut Vec<u8>) {
        let age = self.locals.iter().rev().position(|&known| known == local);
        leb::put(column, age.map_or(0, |age| age as u32 + 1));
        match age {
            Some(age) => drop(self.locals.remove(self.locals.len() - 1 - age)),
            None => leb::put(column, leb::distance(self.highest, local)),
        }
        self.note(local);
    }

    pub(crate) fn read(&mut self, column: &mut &[u8]) -> Option<u32> {
        let local = match leb::take(column)? as usize {
            0 => leb::travel(self.highest, leb::take(column)?),
            rank => self.locals.remove(self.locals.len().checked_sub(rank)?),
        };
        self.note(local);
        Some(local)
    }

    fn note(&mut self, local: u32) {
        self.locals.push(local);
        self.highest = self.highest.max(local);
    }
}
