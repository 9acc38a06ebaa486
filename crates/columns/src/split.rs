//! From a module to its columns.

use crate::body::{self, Direction, I32_ADD, Recent};
use crate::{CODE_SECTION, COLUMNS, Column, MAGIC, join, leb};

/// The magic number and the version.
const PREAMBLE_BYTES: usize = 8;

/// A module in columns, unless [`join`] would not give back these very bytes.
pub fn split(module: &[u8]) -> Option<Vec<u8>> {
    let mut rest = module.get(PREAMBLE_BYTES..)?;
    while leb::take_byte(&mut rest)? != CODE_SECTION {
        leb::take_sized(&mut rest)?;
    }
    let before = &module[..module.len() - rest.len() - 1];
    let mut splitter = Splitter { code: leb::take_sized(&mut rest)?, columns: Default::default() };
    splitter.column(Column::Before).extend(before);
    splitter.column(Column::After).extend(rest);
    for _ in 0..splitter.number(Column::Declarations)? {
        // A body's length follows from the body.
        leb::take(&mut splitter.code)?;
        body::walk(&mut splitter)?;
    }
    let mut whole = MAGIC.to_vec();
    splitter.columns.iter().for_each(|column| leb::put_sized(&mut whole, column));
    (join(whole.clone())? == module).then_some(whole)
}

struct Splitter<'a> {
    code: &'a [u8],
    columns: [Vec<u8>; COLUMNS],
}

impl Splitter<'_> {
    fn column(&mut self, column: Column) -> &mut Vec<u8> {
        &mut self.columns[column as usize]
    }
}

impl Direction for Splitter<'_> {
    fn byte(&mut self, column: Column) -> Option<u8> {
        leb::take_byte(&mut self.code).inspect(|&byte| self.column(column).push(byte))
    }

    fn offset(&mut self, last: &mut u32) -> Option<()> {
        let offset = leb::take(&mut self.code)?;
        leb::put(self.column(Column::Offsets), leb::distance(*last, offset));
        *last = offset;
        Some(())
    }

    fn local(&mut self, recent: &mut Recent) -> Option<()> {
        let local = leb::take(&mut self.code)?;
        recent.write(local, self.column(Column::Locals));
        Some(())
    }

    fn is_addend(&self) -> bool {
        self.code.iter().skip_while(|&&byte| !leb::is_last(byte)).nth(1) == Some(&I32_ADD)
    }
}
