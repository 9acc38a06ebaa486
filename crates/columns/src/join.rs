//! From the columns to a module.

use crate::body::{self, Direction, I32_ADD, Recent};
use crate::{CODE_SECTION, COLUMNS, Column, MAGIC, leb};

/// Undoes [`split`](crate::split), and gives anything that was never split back as it is.
pub fn join(whole: Vec<u8>) -> Option<Vec<u8>> {
    let Some(mut rest) = whole.strip_prefix(MAGIC) else { return Some(whole) };
    let mut joiner = Joiner { columns: Default::default(), output: Vec::new() };
    for column in &mut joiner.columns {
        *column = leb::take_sized(&mut rest)?;
    }
    let functions = joiner.number(Column::Declarations)?;
    let mut code = std::mem::take(&mut joiner.output);
    for _ in 0..functions {
        body::walk(&mut joiner)?;
        leb::put_sized(&mut code, &joiner.output);
        joiner.output.clear();
    }
    let mut module = joiner.column(Column::Before).to_vec();
    module.push(CODE_SECTION);
    leb::put_sized(&mut module, &code);
    module.extend_from_slice(joiner.column(Column::After));
    Some(module)
}

struct Joiner<'a> {
    columns: [&'a [u8]; COLUMNS],
    output: Vec<u8>,
}

impl<'a> Joiner<'a> {
    fn column(&mut self, column: Column) -> &mut &'a [u8] {
        &mut self.columns[column as usize]
    }
}

impl Direction for Joiner<'_> {
    fn byte(&mut self, column: Column) -> Option<u8> {
        leb::take_byte(self.column(column)).inspect(|&byte| self.output.push(byte))
    }

    fn offset(&mut self, last: &mut u32) -> Option<()> {
        *last = leb::travel(*last, leb::take(self.column(Column::Offsets))?);
        leb::put(&mut self.output, *last);
        Some(())
    }

    fn local(&mut self, recent: &mut Recent) -> Option<()> {
        let local = recent.read(self.column(Column::Locals))?;
        leb::put(&mut self.output, local);
        Some(())
    }

    fn is_addend(&self) -> bool {
        self.columns[Column::Opcodes as usize].first() == Some(&I32_ADD)
    }
}
